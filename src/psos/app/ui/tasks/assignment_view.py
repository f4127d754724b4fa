"""A step that the owner does: the help given so far, what was seen of their work, and how it ended."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from psos.app.practice_wording import Section, marked, sections
from psos.app.ui.tasks.parts import mark
from psos.app.ui.tasks.step_view import LOOKS
from psos.app.ui.widgets import Button, Label, Part, column, frame, row
from psos.app.wording import shortened
from psos.core.tasks.task import Step

MOST_CHARS = 3000


def _section(section: Section) -> QWidget:
    text = "\n".join(section.lines)
    kind = "caution" if section.tone == "unverified" else "small"
    words = Label(text if len(text) <= MOST_CHARS else f"{text[:MOST_CHARS]}…", selectable=True)
    is_set_off = section.tone != "plain"
    layout = column(Label(section.title, kind), words, spacing=3, margin=10 * is_set_off)
    return frame(layout, "pointed" if is_set_off else "")


class AssignmentView(QWidget):
    """It never names the tool, which would be a hint."""

    def __init__(self, step: Step, stage: str, overrule: Callable[[], object] | None) -> None:
        super().__init__()
        assignment = step.assignment
        is_wrong = assignment is not None and assignment.right is False
        words, picture, colour = LOOKS["failed" if is_wrong else stage]
        result = marked(assignment) if assignment else ""
        self.setAccessibleName(f"{result or words}: {shortened(step.words, 80)}")
        title = Label(f"“{shortened(step.words, 300)}”", "strong")
        parts: list[Part] = [*map(_section, sections(assignment) if assignment else ())]
        parts += [row(Button("Mine was right", overrule), None)] if overrule else []
        sign = mark(picture, colour, result or words)
        layout = row(sign, column(title, Label(result), *parts, spacing=8), spacing=10)
        layout.setAlignment(sign, Qt.AlignmentFlag.AlignTop)
        layout.setStretch(1, 1)
        self.setLayout(layout)
