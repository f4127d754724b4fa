"""The Chat page: which chat is open, and the one answer that is being written."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from psos.agents.answering.answer import Answer
from psos.app.conversations import Setup, Turn
from psos.app.ui.background import Latest, Trickle
from psos.app.ui.chat import colouring
from psos.app.ui.chat.chat_list import ChatList
from psos.app.ui.chat.composer import Composer
from psos.app.ui.chat.reading import Reading
from psos.app.ui.chat.reading_ahead import ReadingAhead
from psos.app.ui.chat.strip import WIDTH
from psos.app.ui.chat.transcript import Transcript
from psos.app.ui.chat.turn_view import goes_on
from psos.app.ui.desk import Desk
from psos.app.ui.library.indexing import Indexing
from psos.app.ui.tasks.approval import review
from psos.app.ui.widgets import Button, EmptyState, centred, column, row
from psos.core.tasks.task import State, Task
from psos.progress import Progress, Watch
from psos.vault.library.library import Scope

Reply = Callable[[Watch, Callable[[Turn], None]], Turn]
DRAFT_MS = 250  # between two showings of a reply's words, each of which takes time from the model


class ChatPage(QWidget):
    def __init__(self, desk: Desk, indexing: Indexing) -> None:
        super().__init__()
        self._desk, self._conversations, self._loads = desk, desk.host.conversations, Latest(desk.background)
        self._chat: str | None = None
        self._answering: Watch | None = None
        self._waiting = False  # Enter was pressed during an answer
        self._live: Turn | None = None  # the turn being written, in this chat or another
        self.chats, self.composer = ChatList(desk, self.begin), Composer(desk, indexing.offer)
        self.transcript = Transcript(desk, self._retry, self._give)
        self._reading = Reading(desk, self.transcript)
        settings = Button("Choose a model", lambda: desk.page_wanted.emit("Settings"), "primary")
        self._no_model = EmptyState(
            "cpu", "No model yet", "Answers and work need a model, which runs on this computer.", settings
        )
        self._no_documents = EmptyState(
            "chat-circle-text",
            "Ask me, or give me work",
            "Add your documents, and I answer from them with quotes. Or choose a folder below and tell me "
            "what to do there, such as “sort the PDFs into folders”. Try “What can you do?”",
            *indexing.buttons(),
        )
        self._ready = EmptyState(
            "chat-circle-text",
            "Ask your documents, or give me work",
            "Each answer quotes its source, and when your documents don't say, you are told so. "
            "Choose a folder below, and I can also total, write, sort and fix what is in it. "
            "You see each step, and can undo it all.",
        )
        self._views = QStackedWidget()
        for view in (self.transcript, self._no_model, self._no_documents, self._ready):
            self._views.addWidget(view)
        bottom = centred(self.composer, WIDTH)
        bottom.setContentsMargins(24, 0, 24, 20)
        main = column(self._views, bottom, spacing=0)
        main.setStretch(0, 1)
        self.setLayout(row(self.chats, main, spacing=0))
        self.setFocusProxy(self.composer)
        self._ahead = ReadingAhead(self, desk, lambda: (self._chat, self.composer.choices.setup))
        self.composer.input.textChanged.connect(self._read_ahead)
        self.composer.submitted.connect(self._send)
        self.composer.stop_wanted.connect(self._stop)
        self.chats.opened.connect(self._open)
        self.chats.deleted.connect(self._leave)
        desk.changed.connect(self._reload)
        desk.task_changed.connect(self._ask_if_watched)
        desk.errands.changed.connect(self._show_busy)
        QShortcut(QKeySequence.StandardKey.New, self, self.begin)

    @property
    def is_in_use(self) -> bool:
        return bool(self._chat or self._answering or self.composer.input.toPlainText())

    def begin(self, scope: Scope | None = None) -> None:
        self._loads.drop()
        self._chat = None
        choices = self.composer.choices
        choices.choose(choices.setup.but(scope=scope or Scope(), general=False, agent=""))
        self._show(0, [])
        self.chats.refresh(None)
        self.composer.setFocus()

    def make_room(self, viewer_open: bool) -> None:
        self.chats.setVisible(not viewer_open)

    def _open(self, chat: str) -> None:
        def opened(found: tuple[Setup, tuple[int, list[Turn]]]) -> None:
            self.composer.choices.choose(found[0])
            self._show(*found[1])

        self._chat = chat
        self._loads.run(lambda _: (self._conversations.setup(chat), self._reading.latest(chat)), opened)

    def _leave(self, chat: str) -> None:
        if self._live and self._live.chat == chat:
            self._stop()
        if self._chat == chat:
            self.begin()

    def _reload(self) -> None:
        """The vault has changed: an answer on screen may have been erased, or its chat shredded."""
        self.chats.refresh(chat := self._chat)
        if not chat:
            return self._show(0, [])
        return self._loads.run(
            lambda _: self._reading.latest(chat),
            lambda found: self._show(*found) if found[1] else self.begin(),
        )

    def _show(self, start: int, turns: list[Turn]) -> None:
        self._reading.show(self._chat, start, turns)
        if self._live and self._live.chat == self._chat:
            self.transcript.present(self._live)
        overview = self._desk.overview
        empty = (
            self._no_model
            if not overview.has_model
            else self._ready
            if overview.documents
            else self._no_documents
        )
        self._views.setCurrentWidget(self.transcript if self.transcript.views else empty)
        self._show_busy()

    def _read_ahead(self) -> None:
        self._ahead.typed("" if self._answering else self.composer.input.toPlainText())

    def _send(self) -> None:
        chat, question, setup = self._chat, self.composer.input.toPlainText(), self.composer.choices.setup
        self._waiting = self._answering is not None
        if question.strip() and not self._answering:
            self._ahead.sent()
            self.composer.input.clear()
            self._answer(
                lambda watch, show: self._conversations.say(chat, question, setup, watch, show), question
            )

    def _retry(self, without_documents: bool) -> None:
        setup = self.composer.choices.setup
        if (chat := self._chat) and not self._answering:
            self._answer(
                lambda watch, show: self._conversations.retry(chat, setup, watch, show, without_documents), ""
            )

    def _give(self, question: str, agent: str) -> None:
        chat, setup = self._chat, self.composer.choices.setup
        if not self._answering:
            self._answer(
                lambda watch, show: self._conversations.say(chat, question, setup, watch, show, agent), ""
            )

    def _answer(self, reply: Reply, typed: str) -> None:
        background, asked_in = self._desk.background, self._chat

        def drafted(turn: Turn) -> None:
            if not self._live and self._chat == asked_in:
                if self.transcript.turns[:1] and self.transcript.turns[0].chat != turn.chat:
                    self._open(turn.chat)  # it was still being read
                else:
                    self._loads.drop()
                self._chat = turn.chat
                self.chats.refresh(turn.chat)
            self._live = turn
            if turn.answer.task and self._answering:
                self._desk.errands.adopt(turn.answer.task, self._answering)
            if turn.chat == self._chat:
                self.transcript.present(turn)
                self._views.setCurrentWidget(self.transcript)

        drafts, last = Trickle(background, drafted, DRAFT_MS), Answer()

        def offer(turn: Turn) -> None:
            nonlocal last
            colouring.get_ready_for(turn.answer.text)
            drafts.offer(turn, urgent=not goes_on(last, turn.answer))
            last = turn.answer

        def answered(turn: Turn) -> None:
            drafts.drop()
            drafted(turn)
            self._rest()
            if self._waiting:
                self._send()

        def refused(problem: str) -> None:
            drafts.flush()
            if not self._live and not self.composer.input.toPlainText():
                self.composer.input.setPlainText(typed)  # it was not saved, so it must not be lost
            self._rest()
            self._reload()
            background.complain(problem)

        self.composer.set_busy(True)
        self._answering = background.run(lambda watch: reply(watch, offer), answered, refused, self._report)

    def _report(self, progress: Progress) -> None:
        if self._live and (view := self.transcript.views.get(self._live.id)):
            view.report(str(progress))

    def _stop(self) -> None:
        self._waiting = False
        if self._answering:
            self._answering.cancel()
        elif running := self._running():
            self._desk.errands.cancel(running[-1])

    def _running(self) -> list[str]:
        """This chat's tasks that are at work, as they are again after an approval or a reply."""
        return [task for task in self.transcript.tasks if self._desk.errands.is_running(task)]

    def _show_busy(self) -> None:
        self.composer.set_busy(bool(self._answering or self._running()))

    def _ask_if_watched(self, task: Task) -> None:
        waits = task.state is State.WAITING and not task.question
        if waits and task.id in self.transcript.tasks and self.isVisible():
            review(self, self._desk, task.id)

    def _rest(self) -> None:
        watch, turn = self._answering, self._live
        self._answering = self._live = None
        self._ahead.answered()
        if watch and turn and turn.answer.task:
            self._desk.errands.release(turn.answer.task, watch)
        self._show_busy()
