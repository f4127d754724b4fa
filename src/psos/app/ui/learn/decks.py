"""Anki's packages, in and out."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from psos.app.learning.decks import Moved
from psos.app.ui.dialogs import file_kinds, pick_target
from psos.app.ui.learn.chore import Chore
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.widgets import Label, field
from psos.core.learning.course import Course
from psos.progress import Watch
from psos.text.counting import counted

PACKAGES = file_kinds("Anki packages", (".apkg", ".colpkg"))


def bring_in(parent: QWidget, classroom: Classroom, file: Path) -> None:
    host, name = classroom.desk.host, field("Name of the course (optional)")

    def begin() -> None:
        def read(watch: Watch) -> tuple[str, str]:
            moved = host.decks.bring_in(file, watch, typed)
            course = host.courses.find(moved.course)
            return course.id if course else "", _told("Added", moved)

        typed = name.text()
        chore.work("Opening the package", read, lambda where: classroom.course_wanted.emit(*where))

    advice = Label(
        "Its cards come with their pictures and history. What you already have is merged.", "muted"
    )
    chore = Chore(parent, classroom.desk, f"Import “{file.name}”", [advice, name], "Import", begin)


def send_out(parent: QWidget, classroom: Classroom, course: Course) -> None:
    def write(file: Path) -> None:
        def begin() -> None:
            chore.work(
                "Writing the package",
                lambda watch: classroom.desk.host.decks.send_out(course, file, watch),
                lambda moved: classroom.course_wanted.emit(course.id, _told(f"{file.name} now holds", moved)),
            )

        advice = Label("The package holds its cards and your review history, and is not encrypted.", "muted")
        chore = Chore(parent, classroom.desk, f"Export to “{file.name}”", [advice], "Export", begin)
        begin()

    name = "".join(letter if letter.isalnum() or letter in " -" else "_" for letter in course.name)
    kinds = "Anki packages (*.apkg)"
    pick_target(parent, "Export to Anki, unencrypted", write, f"{name}.apkg", kinds, suffix="apkg")


def _told(lead: str, moved: Moved) -> str:
    counts = f"{lead} {counted(moved.cards, 'card')} and {counted(moved.reviews, 'review')}."
    return "\n".join([counts, *moved.warnings])
