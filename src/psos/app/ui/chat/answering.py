"""The one answer that is being written, in the open chat or another."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from psos.agents.answering.answer import Answer
from psos.app.chatting.talk import Show, Turn
from psos.app.ui.background import Trickle
from psos.app.ui.chat import colouring
from psos.app.ui.chat.turn_view import goes_on
from psos.app.ui.desk import Desk
from psos.progress import Watch

Reply = Callable[[Watch, Show], Turn]
DRAFT_MS = 250  # between two showings of a reply's words, each of which takes time from the model


class Answering(QObject):
    drafted = Signal(object)  # the turn, as it now is
    reported = Signal(str, str)  # the turn, and what is being done for it
    ended = Signal()

    def __init__(self, parent: QObject, desk: Desk) -> None:
        super().__init__(parent)
        self._desk = desk
        self.watch: Watch | None = None
        self.live: Turn | None = None

    def start(self, reply: Reply, begun: Show, refused: Callable[[str, bool], None]) -> None:
        """`begun` hears of the turn once it is kept. `refused` hears why it failed, and if it was kept."""

        def drafted(turn: Turn) -> None:
            if not self.live:
                begun(turn)
            self.live = turn
            if turn.answer.task and self.watch:
                self._desk.errands.adopt(turn.answer.task, self.watch)
            self.drafted.emit(turn)

        drafts, last = Trickle(self._desk.background, drafted, DRAFT_MS), Answer()

        def offer(turn: Turn) -> None:
            nonlocal last
            colouring.get_ready_for(turn.answer.text)
            drafts.offer(turn, urgent=not goes_on(last, turn.answer))
            last = turn.answer

        def answered(turn: Turn) -> None:
            drafts.drop()
            drafted(turn)
            self._rest()

        def failed(problem: str) -> None:
            drafts.flush()
            refused(problem, self.live is not None)
            self._rest()

        self.watch = self._desk.background.run(
            lambda watch: reply(watch, offer),
            answered,
            failed,
            lambda progress: self.reported.emit(self.live.id, str(progress)) if self.live else None,
        )

    def _rest(self) -> None:
        watch, turn = self.watch, self.live
        self.watch = self.live = None
        if watch and turn and turn.answer.task:
            self._desk.errands.release(turn.answer.task, watch)
        self.ended.emit()
