"""The turns of one chat, which follow the newest words unless the owner has scrolled away."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from psos.app.conversations import Turn
from psos.app.ui.chat.turn_view import TurnView
from psos.app.ui.desk import Desk
from psos.app.ui.tasks.card import TaskCard
from psos.app.ui.widgets import centred, clear, column, frame, scrolling

WIDTH = 760


class Transcript(QWidget):
    def __init__(self, desk: Desk, retry: Callable[[bool], None], give: Callable[[str, str], None]) -> None:
        super().__init__()
        self._desk, self._retry, self._give = desk, retry, give
        self.views: dict[str, TurnView] = {}
        self._turns = column(spacing=26)
        area = scrolling(column(centred(frame(self._turns), WIDTH), None, margin=24))
        area.setAccessibleName("Conversation")
        self.setLayout(column(area))
        self._following, self._bar = True, area.verticalScrollBar()
        self._bar.valueChanged.connect(self._scrolled)
        self._bar.rangeChanged.connect(self._grown)

    @property
    def tasks(self) -> list[str]:
        return [view.turn.answer.task for view in self.views.values() if view.turn.answer.task]

    def fill(self, turns: list[Turn]) -> None:
        if [turn.id for turn in turns] != list(self.views):
            clear(self._turns)
            self.views = {}
        for turn in turns:
            self.present(turn)

    def present(self, turn: Turn) -> None:
        self._place(turn)
        cards = (
            [card for view in self.views.values() for card in view.findChildren(TaskCard)]
            if turn.answer.task
            else []
        )
        for card in [card for card in cards if card.task == turn.answer.task][-2:-1]:
            card.give_way()

    def _place(self, turn: Turn) -> None:
        if view := self.views.get(turn.id):
            view.present(turn)
            return
        if self.views:
            next(reversed(self.views.values())).set_last(False)
        self.views[turn.id] = TurnView(self._desk, turn, self._retry, self._give)
        self._turns.addWidget(self.views[turn.id])
        self._following = True

    def _scrolled(self, value: int) -> None:
        self._following = value >= self._bar.maximum() - 8

    def _grown(self) -> None:
        if self._following:
            self._bar.setValue(self._bar.maximum())
