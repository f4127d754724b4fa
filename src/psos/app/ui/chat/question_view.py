"""The owner's message, with the way to edit it and to move between its versions."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from psos.app.chatting.talk import Turn
from psos.app.ui.widgets import Button, Label, column, frame, row

BUBBLE_WIDTH = 560


class QuestionView(QWidget):
    def __init__(self, turn: Turn, edit: Callable[[Turn], None], switch: Callable[[str], None]) -> None:
        super().__init__()
        self._turn, self._switch = turn, switch
        question = Label(turn.question, "question", selectable=True)
        question.ensurePolished()
        width = question.fontMetrics().size(0, turn.question).width() + 40
        question.setMaximumWidth(min(width, BUBBLE_WIDTH))
        pencil = Button("", lambda: edit(self._turn), "quiet", "pencil-simple", "Edit this message")
        bubble = row(None, pencil, question, spacing=4)
        bubble.setStretch(2, 1000)
        self._earlier = Button("", lambda: self._step(-1), "quiet", "caret-left", "Earlier branch")
        self._later = Button("", lambda: self._step(1), "quiet", "caret-right", "Later branch")
        self._place = Label(kind="small", wrap=False)
        self._branches = frame(row(None, self._earlier, self._place, self._later, spacing=2))
        self.setLayout(column(bubble, self._branches, spacing=2))
        if not turn.question:  # ChatGPT spoke first
            pencil.hide()
        self.present(turn)

    def present(self, turn: Turn) -> None:
        self._turn, versions = turn, turn.versions
        self._branches.setVisible(bool(versions))
        if versions:
            self._place.say(f"Branch {versions.index(turn.id) + 1} of {len(versions)}")
            self._earlier.setEnabled(turn.id != versions[0])
            self._later.setEnabled(turn.id != versions[-1])

    def _step(self, by: int) -> None:
        self._switch(self._turn.versions[self._turn.versions.index(self._turn.id) + by])
