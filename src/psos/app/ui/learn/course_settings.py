"""A course's name, pace and reminder, its updating and its deletion."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from psos.app.learning.curriculum import MOST_NEW_PER_DAY
from psos.app.ui.dialogs import Form
from psos.app.ui.learn.card_editor import captioned
from psos.app.ui.learn.chore import Chore
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.tabs import work_for
from psos.app.ui.widgets import Label, field
from psos.core.learning.course import Course


def offer_settings(parent: QWidget, classroom: Classroom, course: Course, reminder: str) -> None:
    curriculum, name, when = classroom.school.curriculum, field("Name"), field("Reminder")
    name.setText(course.name)
    when.setText(reminder)
    when.setPlaceholderText("every day at 8, or weekdays at 18:30")
    pace = QSpinBox(maximum=MOST_NEW_PER_DAY, value=course.new_per_day)
    pace.setAccessibleName("New cards a day")
    pace.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    paused = QCheckBox("Pause this course: it stays off Today")
    paused.setChecked(course.state == "paused")

    def save(form: Form) -> None:
        def change() -> None:
            changed = curriculum.configure(course, *chosen)
            if words != reminder:
                curriculum.remind(changed, words)

        chosen, words = (name.text(), pace.value(), paused.isChecked()), when.text().strip()
        work_for(classroom.desk, change, form.finish, form.complain)

    fields = (
        captioned("Name", name),
        captioned("New cards a day", pace),
        captioned("Reminder", when, "In plain words. Leave it empty for none."),
        paused,
    )
    Form(parent, "Course settings", fields, "Save", save)
    name.setFocus()


def offer_to_delete(parent: QWidget, classroom: Classroom, course: Course) -> None:
    def delete(form: Form) -> None:
        def deleted() -> None:
            form.finish()
            classroom.course_wanted.emit("", "")

        form.agree.setEnabled(False)
        work_for(classroom.desk, lambda: classroom.desk.host.courses.remove(course), deleted, form.complain)

    advice = Label(
        "Its lessons, its cards and your whole review history go too, and this cannot be undone. "
        "To keep them, export it to Anki first. Its documents stay in the library."
    )
    Form(parent, f"Delete “{course.name}”?", [advice], "Delete", delete, danger=True)


def update(parent: QWidget, classroom: Classroom, course: Course) -> None:
    def updated(notice: str) -> None:
        classroom.documents_added.emit()
        classroom.course_wanted.emit(course.id, f"The course is up to date. {notice}".strip())

    def begin() -> None:
        work = partial(classroom.school.curriculum.update, course)
        chore.work("Reading its files again", work, updated)

    advice = Label("What has changed is written anew. Your review history is kept.", "muted")
    chore = Chore(parent, classroom.desk, f"Update “{course.name}”", [advice], "Update", begin)
    begin()
