"""The turns of one chat, which follow the newest words unless the owner has scrolled away.

Only the turns around those in sight have views. Each pass of the event loop makes or drops one.
"""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from psos.app.chatting.talk import Turn
from psos.app.ui.chat.strip import Strip
from psos.app.ui.chat.turn_view import Actions, TurnView
from psos.app.ui.desk import Desk
from psos.app.ui.tabs import order_tab_stops
from psos.app.ui.widgets import Button, column, frame, row

USUAL_VIEWS = 16
SCREENS_READY = 1  # above and below what is in sight


class Transcript(QWidget):
    earlier_wanted = Signal()  # the first of its turns has a view

    def __init__(self, desk: Desk, actions: Actions) -> None:
        super().__init__()
        self._desk, self._actions = desk, actions
        self.turns: list[Turn] = []  # as far back as has been read, and up to the last
        self._first = 0  # the place among them of the first view
        self._views: list[TurnView] = []
        self._spent: list[TurnView] = []
        self._strip = Strip()
        self._strip.setAccessibleName("Conversation")
        self._back = frame(row(None, Button("Go to the latest", self._restart, "quiet", "arrow-down"), None))
        self._back.hide()
        self.setLayout(column(self._strip, self._back, spacing=0))
        self.bar, self._steps = self._strip.verticalScrollBar(), QTimer(self, singleShot=True, interval=1)
        self._steps.timeout.connect(self._step)
        self._strip.scrolled.connect(self._steps.start)
        self.bar.rangeChanged.connect(lambda: self._steps.start())

    @property
    def views(self) -> dict[str, TurnView]:
        return {view.turn.id: view for view in self._views}

    @property
    def tasks(self) -> list[str]:
        return [turn.answer.task for turn in self.turns if turn.answer.task]

    def fill(self, turns: list[Turn]) -> None:
        """The owner's place is kept, unless the chat has a new end."""
        ids, shown = [turn.id for turn in turns], [view.turn.id for view in self._views]
        is_same, self.turns = shown and shown[0] in ids and ids[-1] == self.turns[-1].id, turns
        if is_same:
            self._first = ids.index(shown[0])
            for view, turn in zip(self._views, turns[self._first :], strict=False):
                view.present(turn)
            self._steps.start()
        else:
            self._restart()

    def prepend(self, earlier: list[Turn]) -> None:
        self.turns, self._first = earlier + self.turns, self._first + len(earlier)
        self._steps.start()

    def present(self, turn: Turn) -> None:
        """A turn as it now is, or a new one, which may branch off before the end."""
        if turn.id in (ids := [known.id for known in self.turns]):
            self.turns[ids.index(turn.id)] = turn
            if view := self.views.get(turn.id):
                view.present(turn)
                self._strip.settle()
        elif turn.versions and turn.parent in (parents := [known.parent for known in self.turns]):
            self.turns = [*self.turns[: parents.index(turn.parent)], turn]
            self._restart()
        elif self._views and self._is_at_end:
            self.turns.append(turn)
            self._views[-1].set_last(False)
            self._strip.follow_the_end()
            self._add(len(self._views))
        else:
            self.turns.append(turn)
            self._restart()
        for view in self._views if turn.answer.task else ():
            if view.turn.answer.task == turn.answer.task and view.turn.id != turn.id:
                view.give_way()

    def reveal(self, turn: str) -> None:
        if turn in (ids := [known.id for known in self.turns]):
            self._restart(ids.index(turn))
            self._strip.hold(self._views[0])

    def report(self, turn: str, activity: str) -> None:
        if view := self.views.get(turn):
            view.report(activity)

    def showEvent(self, event: QShowEvent) -> None:
        self._steps.start()

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tab_stops(self)
        return super().focusNextPrevChild(forward)

    @property
    def _is_at_end(self) -> bool:
        return self._first + len(self._views) == len(self.turns)

    def _restart(self, at: int | None = None) -> None:
        while self._views:
            self._drop(-1)
        self._first = max(0, len(self.turns) - 1) if at is None else at
        if self.turns:
            self._add(0)
        self._note_end()

    def _note_end(self) -> None:
        self._strip.is_open_ended = not self._is_at_end
        self._back.setVisible(not self._is_at_end)

    def _step(self) -> None:
        if self._spent:
            self._spent.pop().deleteLater()
            self._steps.start()
        elif self._views and self.isVisible():
            self._adjust()
            self._note_end()

    def _adjust(self) -> None:
        reach, spare = SCREENS_READY * self.height(), len(self._views) - USUAL_VIEWS
        above, below = self.bar.value() - reach, self.bar.maximum() - self.bar.value() - reach
        if not self._is_at_end and below < 0:
            self._add(len(self._views))
        elif self._first and (above < 0 or spare < 0):
            self._first -= 1
            self._add(0)
        elif spare > 0 and above > self._views[0].height() + reach:
            self._first += 1
            self._drop(0)
        elif spare > 0 and below > self._views[-1].height() + reach:
            self._drop(-1)
        if not self._first:
            self.earlier_wanted.emit()

    def _add(self, place: int) -> None:
        turn, *later = self.turns[self._first + place :]
        self._views.insert(place, view := TurnView(self._desk, turn, self._actions, not later))
        self._strip.insert(place, view)
        if turn.answer.task and any(other.answer.task == turn.answer.task for other in later):
            view.give_way()
        self._steps.start()

    def _drop(self, place: int) -> None:
        self._strip.remove(view := self._views.pop(place))
        self._spent.append(view)
        self._steps.start()
