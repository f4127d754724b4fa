"""The Chat page: which chat is open, and the one answer that is being written."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from psos.app.conversations import Setup, Turn
from psos.app.ui.background import Latest
from psos.app.ui.chat.chat_list import ChatList
from psos.app.ui.chat.composer import Composer
from psos.app.ui.chat.transcript import WIDTH, Transcript
from psos.app.ui.desk import Desk
from psos.app.ui.library.indexing import Indexing
from psos.app.ui.widgets import Button, EmptyState, centred, column, row
from psos.progress import Progress, Watch
from psos.vault.library.library import Scope

Reply = Callable[[Watch, Callable[[Turn], None]], Turn]


class ChatPage(QWidget):
    def __init__(self, desk: Desk, indexing: Indexing) -> None:
        super().__init__()
        self._desk, self._conversations, self._loads = desk, desk.host.conversations, Latest(desk.background)
        self._chat: str | None = None
        self._answering: Watch | None = None
        self._waiting = False  # Enter was pressed during an answer
        self._live: Turn | None = None  # the turn being written, in this chat or another
        self.chats, self.composer = ChatList(desk, self.begin), Composer(desk)
        self.transcript = Transcript(desk, self._retry)
        settings = Button("Choose a model", lambda: desk.page_wanted.emit("Settings"), "primary")
        self._no_model = EmptyState(
            "cpu", "No model yet", "Answers need a model, which runs on this computer.", settings
        )
        self._no_documents = indexing.invitation()
        self._ready = EmptyState(
            "chat-circle-text",
            "Ask your documents",
            "Ask for a fact, a summary, a comparison or a total. Each answer quotes its source, "
            "and when your documents don't say, you are told so.",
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
        self.composer.submitted.connect(self._send)
        self.composer.stop_wanted.connect(self._stop)
        self.chats.opened.connect(self._open)
        self.chats.deleted.connect(self._leave)
        desk.changed.connect(self._reload)
        QShortcut(QKeySequence.StandardKey.New, self, self.begin)

    def begin(self, scope: Scope | None = None) -> None:
        self._loads.drop()
        self._chat = None
        self.composer.choose(Setup(scope=scope or Scope()))
        self._show([])
        self.chats.refresh(None)
        self.composer.setFocus()

    def make_room(self, viewer_open: bool) -> None:
        self.chats.setVisible(not viewer_open)

    def _open(self, chat: str) -> None:
        def opened(found: tuple[Setup, list[Turn]]) -> None:
            self.composer.choose(found[0])
            self._show(found[1])

        self._chat = chat
        self._loads.run(lambda _: (self._conversations.setup(chat), self._conversations.turns(chat)), opened)

    def _leave(self, chat: str) -> None:
        if self._live and self._live.chat == chat:
            self._stop()
        if self._chat == chat:
            self.begin()

    def _reload(self) -> None:
        """The vault has changed: an answer on screen may have been erased, or its chat shredded."""
        self.chats.refresh(chat := self._chat)
        if not chat:
            return self._show([])

        def load(_: Watch) -> list[Turn]:
            return (
                self._conversations.turns(chat)
                if any(c.id == chat for c in self._conversations.find())
                else []
            )

        return self._loads.run(load, lambda turns: self._show(turns) if turns else self.begin())

    def _show(self, turns: list[Turn]) -> None:
        self.transcript.fill(turns)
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

    def _send(self) -> None:
        chat, question, setup = self._chat, self.composer.input.toPlainText(), self.composer.setup
        self._waiting = self._answering is not None
        if question.strip() and not self._answering:
            self.composer.input.clear()
            self._answer(
                lambda watch, show: self._conversations.say(chat, question, setup, watch, show), question
            )

    def _retry(self, without_documents: bool) -> None:
        setup = self.composer.setup
        if (chat := self._chat) and not self._answering:
            self._answer(
                lambda watch, show: self._conversations.retry(chat, setup, watch, show, without_documents), ""
            )

    def _answer(self, reply: Reply, typed: str) -> None:
        background, asked_in = self._desk.background, self._chat

        def drafted(turn: Turn) -> None:
            if not self._live and self._chat == asked_in:
                self._loads.drop()
                self._chat = turn.chat
                self.chats.refresh(turn.chat)
            self._live = turn
            if turn.chat == self._chat:
                self.transcript.present(turn)
                self._views.setCurrentWidget(self.transcript)

        def answered(turn: Turn) -> None:
            drafted(turn)
            self._rest()
            if self._waiting:
                self._send()

        def refused(problem: str) -> None:
            if not self._live and not self.composer.input.toPlainText():
                self.composer.input.setPlainText(typed)  # it was not saved, so it must not be lost
            self._rest()
            self._reload()
            background.complain(problem)

        self.composer.set_busy(True)
        self._answering = background.run(
            lambda watch: reply(watch, lambda turn: background.post(lambda: drafted(turn))),
            answered,
            refused,
            self._report,
        )

    def _report(self, progress: Progress) -> None:
        if self._live and (view := self.transcript.views.get(self._live.id)):
            view.report(str(progress))

    def _stop(self) -> None:
        self._waiting = False
        if self._answering:
            self._answering.cancel()

    def _rest(self) -> None:
        self._answering = self._live = None
        self.composer.set_busy(False)
