"""Changes a card's words. Its schedule and history stay."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from psos.app.ui import dialogs
from psos.app.ui.controls import TextBox
from psos.app.ui.desk import Desk
from psos.app.ui.learn.answer_box import CodeBox
from psos.app.ui.learn.keys import bind
from psos.app.ui.widgets import Label, column, frame
from psos.core.learning.course import Course
from psos.core.learning.exercise import BLANK, Exercise, Form


def captioned(caption: str, control: QWidget, note: str = "") -> QWidget:
    return frame(column(Label(caption, "strong"), control, Label(note, "small"), spacing=4))


def edit_card(
    parent: QWidget, desk: Desk, course: Course, card: str, exercise: Exercise, then: Callable[[], object]
) -> None:
    is_code = exercise.form is Form.PYTHON
    boxes = {"question": TextBox("Question", lines=4)}
    boxes["answer"] = CodeBox("Answer", 6) if is_code else TextBox("Answer", lines=2)
    if is_code:
        boxes["tests"] = CodeBox("Tests", 4)
    if exercise.form is Form.CHOICE:
        boxes["choices"] = TextBox("Choices", lines=5)
    for name, box in boxes.items():
        box.setPlainText("\n".join(exercise.choices) if name == "choices" else getattr(exercise, name))
    notes = {"choices": "One on each line.", "tests": "One assert on each line."}
    notes["question"] = f"The gap is written {BLANK}." if exercise.form is Form.CLOZE else ""

    def save(form: dialogs.Form) -> None:
        def saved(_: object) -> None:
            form.finish()
            then()

        changes: dict[str, object] = {name: box.toPlainText().strip() for name, box in boxes.items()}
        if "choices" in boxes:
            changes["choices"] = tuple(filter(None, map(str.strip, str(changes["choices"]).splitlines())))
        form.agree.setEnabled(False)
        desk.background.run(
            lambda _: desk.host.school.curriculum.edit(course, card, **changes), saved, form.complain
        )

    fields = [captioned(box.accessibleName(), box, notes.get(name, "")) for name, box in boxes.items()]
    form = dialogs.Form(parent.window(), "Edit this card", fields, "Save", save)
    bind(form, form.agree.click, "Ctrl+Return", "Ctrl+Enter")
    boxes["question"].setFocus()
