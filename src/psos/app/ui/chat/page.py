"""The Chat page: which chat is open, and what is sent to it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from psos.app.chatting.attachments import MOST_FILES, Attached
from psos.app.chatting.private import PrivateChat
from psos.app.chatting.talk import Setup, Talk, Turn
from psos.app.ui.background import Latest
from psos.app.ui.chat.answering import Answering, Reply
from psos.app.ui.chat.chat_list import ChatList
from psos.app.ui.chat.composer import Composer
from psos.app.ui.chat.importing import Importing
from psos.app.ui.chat.invitations import Invitations, private_banner
from psos.app.ui.chat.reading import Reading, Stretch
from psos.app.ui.chat.reading_ahead import ReadingAhead
from psos.app.ui.chat.strip import WIDTH
from psos.app.ui.chat.transcript import Transcript
from psos.app.ui.chat.turn_view import Actions
from psos.app.ui.desk import Desk
from psos.app.ui.dropping import accept_as_copy, dragged, is_chat_export
from psos.app.ui.library.indexing import Indexing
from psos.app.ui.tasks.approval import review
from psos.app.ui.widgets import centred, column, row
from psos.core.calendars.calendars import is_calendar
from psos.core.tasks.task import State, Task
from psos.progress import Watch
from psos.vault.library.library import Scope

PRIVATE_KEYS = "Ctrl+Shift+N"
COMMANDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


def _files_for_a_chat(event: QDropEvent) -> list[Path]:
    """Folders, calendars and heaps of files go on to the window."""
    paths = dragged(event)
    is_elsewhere = len(paths) > MOST_FILES or all(map(is_calendar, paths))
    return [] if is_elsewhere or any(map(Path.is_dir, paths)) else paths


class ChatPage(QWidget):
    rested = Signal()  # an answer has ended
    filled = Signal(bool)  # whether anything shows above the composer

    def __init__(self, desk: Desk, indexing: Indexing, compact: bool = False) -> None:
        """A `compact` page has no list of chats, and only its composer until there is more to show."""
        super().__init__()
        self.setAcceptDrops(True)
        self._desk, self._loads, self._compact = desk, Latest(desk.background), compact
        self._private: PrivateChat | None = None
        self._chat: str | None = None
        self._is_private_answer = False
        self._waiting = False  # Enter was pressed during an answer, or while a file was read
        self._answering, self.importing = Answering(self, desk), Importing(desk, indexing)
        self.chats = ChatList(desk, self.begin, self.begin_private, self.import_chatgpt)
        self.composer = Composer(desk, indexing.offer)
        self.transcript = Transcript(desk, Actions(self._retry, self._give, self.composer.edit, self._switch))
        self._reading, self._invitations = Reading(desk, self.transcript), Invitations(desk, indexing)
        self._views, self._banner = QStackedWidget(), private_banner(self.begin)
        self._views.addWidget(self.transcript)
        self._views.addWidget(self._invitations)
        bottom = centred(self.composer, WIDTH)
        bottom.setContentsMargins(*((12, 12, 12, 12) if compact else (24, 0, 24, 20)))
        main = column(self._banner, self._views, bottom, self.importing, spacing=0)
        main.setStretch(1, 1)
        self.setLayout(row(self.chats, main, spacing=0))
        self.setFocusProxy(self.composer)
        self._ahead = ReadingAhead(self, desk, lambda: (self._chat, self.composer.choices.setup))
        self._connect()
        if compact:
            self.chats.hide()
            self._views.hide()

    @property
    def current(self) -> str | None:
        """The saved chat that is open."""
        return None if self._private else self._chat

    @property
    def is_answering(self) -> bool:
        return self._answering.watch is not None

    @property
    def is_in_use(self) -> bool:
        return bool(self._chat or self._private or self.is_answering or self.composer.input.toPlainText())

    def begin(self, scope: Scope | None = None) -> None:
        self._turn_to(None)
        choices = self.composer.choices
        choices.choose(choices.setup.but(scope=scope or Scope(), general=False, agent=""))
        self._show(Stretch(self._talk))
        self.composer.setFocus()

    def begin_private(self) -> None:
        self.begin()
        self._private = self._desk.host.private_chat()
        self._ahead.typed("")
        self._mark_privacy()
        self._show(Stretch(self._talk))

    def open(self, chat: str, turn: str = "") -> None:
        """A saved chat, at its end or at one of its turns."""
        self._turn_to(chat)
        talk = self._talk

        def read(_: Watch) -> tuple[Setup, Stretch]:
            if turn:
                talk.switch(chat, turn)
            return talk.setup(chat), self._reading.latest(talk, chat, whole=bool(turn))

        def opened(found: tuple[Setup, Stretch]) -> None:
            self.composer.choices.choose(found[0])
            self._show(found[1], turn)

        self._loads.run(read, opened)

    def attach(self, paths: list[Path]) -> None:
        attach = (self._private or self._desk.host.attachments).attach
        work = partial(attach, self._chat, paths, self.composer.choices.setup)
        self.composer.attaching.start(work, self._talk.is_private)

    def import_chatgpt(self) -> None:
        self.importing.choose()

    def make_room(self, viewer_open: bool) -> None:
        self.chats.setVisible(not (viewer_open or self._compact))
        self.composer.choices.set_narrow(viewer_open)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._private and not event.spontaneous():  # which is only minimising
            self.begin()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """What is typed after a click in the transcript still goes to the message."""
        if event.text().strip() and event.text().isprintable() and not event.modifiers() & COMMANDING:
            self.composer.setFocus()
            self.composer.input.insertPlainText(event.text())
        else:
            event.ignore()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files_for_a_chat(event):
            accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if files := _files_for_a_chat(event):
            accept_as_copy(event)
            if is_chat_export(files):
                self.importing.offer(files[0])
            else:
                self.attach(files)

    @property
    def _talk(self) -> Talk:
        return self._private or self._desk.host.conversations

    def _connect(self) -> None:
        desk, composer = self._desk, self.composer
        composer.input.textChanged.connect(self._read_ahead)
        composer.submitted.connect(self._send)
        composer.stop_wanted.connect(self._stop)
        composer.files_picked.connect(self.attach)
        composer.attaching.attached.connect(self._attached)
        composer.attaching.given_up.connect(self._hold_back)
        self._answering.drafted.connect(self._present)
        self._answering.reported.connect(self.transcript.report)
        self._answering.ended.connect(self._rest)
        self.chats.opened.connect(self.open)
        self.chats.deleted.connect(self._leave)
        desk.changed.connect(self._reload)
        desk.task_changed.connect(self._ask_if_watched)
        desk.errands.changed.connect(self._show_busy)
        QShortcut(QKeySequence.StandardKey.New, self, self.begin)
        QShortcut(QKeySequence(PRIVATE_KEYS), self, self.begin_private)

    def _turn_to(self, chat: str | None) -> None:
        """Leaves what was open. A private chat ends, with its answer and with what was typed for it."""
        self._loads.drop()
        self._waiting = False
        self.composer.leave(keep_words=not self._private)
        if private := self._private:
            if self._answering.watch and self._is_private_answer:
                self._answering.watch.cancel()
            self._private = None
            self.composer.choices.choose(self.composer.choices.setup.but(scope=Scope()))
            self._mark_privacy()
            self._show(Stretch(self._talk))
            self._desk.background.run(lambda _: private.close(), failed=lambda _: None)
        self._chat = chat
        self.chats.select(chat)

    def _mark_privacy(self) -> None:
        self._banner.setVisible(self._talk.is_private)
        self.composer.set_private(self._talk.is_private)

    def _leave(self, chat: str) -> None:
        if (live := self._answering.live) and live.chat == chat:
            self._stop()
        if self._chat == chat:
            self.begin()

    def _reload(self) -> None:
        """The vault has changed: an answer on screen may have been erased, or its chat shredded."""
        talk, chat = self._talk, self._chat
        if not self._compact:
            self.chats.refresh()
        if not chat:
            return self._show(Stretch(talk))
        return self._loads.run(
            lambda _: self._reading.latest(talk, chat),
            lambda found: self._show(found) if found.turns else self.begin(),
        )

    def _switch(self, turn: str) -> None:
        talk, chat = self._talk, self._chat
        if chat and not self.is_answering:

            def switch(_: Watch) -> Stretch:
                talk.switch(chat, turn)
                return self._reading.latest(talk, chat)

            self._loads.run(switch, lambda found: self._show(found, turn))

    def _show(self, stretch: Stretch, at: str = "") -> None:
        self._reading.show(stretch)
        if live := self._answering.live:
            self._present(live)
        if at:
            self.transcript.reveal(at)
        self._invitations.present(self._talk.is_private)
        self._arrange()
        self._show_busy()

    def _present(self, turn: Turn) -> None:
        if turn.chat == self._chat:
            self.transcript.present(turn)
            self._arrange()

    def _arrange(self) -> None:
        has_turns = bool(self.transcript.turns)
        self._views.setCurrentWidget(self.transcript if has_turns else self._invitations)
        is_filled = has_turns or not self._desk.overview.has_model
        if self._compact and is_filled == self._views.isHidden():
            self._views.setVisible(is_filled)
            self.filled.emit(is_filled)

    def _read_ahead(self) -> None:
        """Never in a private chat, as what is read ahead is audited and held like any question."""
        is_off = self.is_answering or self._private or self.composer.edited
        self._ahead.typed("" if is_off else self.composer.input.toPlainText())

    def _attached(self, result: Attached) -> None:
        if result.documents:
            self.composer.choices.ask_only(result.setup.scope, result.documents)
        if self._waiting:
            self._send()

    def _hold_back(self) -> None:
        """A message that waited for its files is not sent without them."""
        self._waiting = False

    def _send(self) -> None:
        composer, talk, chat = self.composer, self._talk, self._chat
        question, setup, edited = composer.input.toPlainText(), composer.choices.setup, composer.edited
        self._waiting = self.is_answering or composer.attaching.is_busy
        if question.strip() and not self._waiting:
            self._ahead.sent()
            composer.sent()
            instead_of = edited.id if edited else ""
            self._answer(partial(talk.say, chat, question, setup, instead_of=instead_of), question, edited)

    def _retry(self, without_documents: bool) -> None:
        if (chat := self._chat) and not self.is_answering:
            setup = self.composer.choices.setup
            self._answer(partial(self._talk.retry, chat, setup, without_documents=without_documents))

    def _give(self, question: str, agent: str) -> None:
        if not self.is_answering:
            self._answer(partial(self._talk.say, self._chat, question, self.composer.choices.setup, to=agent))

    def _answer(self, reply: Reply, typed: str = "", edited: Turn | None = None) -> None:
        talk, asked_in = self._talk, self._chat

        def begun(turn: Turn) -> None:
            if self._talk is talk and self._chat == asked_in:
                if self.transcript.turns[:1] and self.transcript.turns[0].chat != turn.chat:
                    self.open(turn.chat)  # it was still being read
                else:
                    self._loads.drop()
                self._chat = turn.chat
                self.chats.select(self.current)
            self.chats.refresh()

        def refused(problem: str, was_kept: bool) -> None:
            self._waiting = False
            if talk.is_private and self._talk is not talk:
                return
            if not was_kept:  # so it must not be lost
                self.composer.restore(typed, edited if self._chat == asked_in else None)
            self._reload()
            self._desk.background.complain(problem)

        self._is_private_answer = talk.is_private
        self.composer.set_busy(True)
        self._answering.start(reply, begun, refused)

    def _stop(self) -> None:
        self._waiting = False
        if self._answering.watch:
            self._answering.watch.cancel()
        elif running := self._running():
            self._desk.errands.cancel(running[-1])

    def _running(self) -> list[str]:
        """This chat's tasks that are at work, as they are again after an approval or a reply."""
        return [task for task in self.transcript.tasks if self._desk.errands.is_running(task)]

    def _show_busy(self) -> None:
        self.composer.set_busy(bool(self.is_answering or self._running()))

    def _ask_if_watched(self, task: Task) -> None:
        waits = task.state is State.WAITING and not task.question
        if waits and task.id in self.transcript.tasks and self.isVisible():
            review(self, self._desk, task.id)

    def _rest(self) -> None:
        self._ahead.answered()
        self._show_busy()
        self.rested.emit()
        if self._waiting:
            self._send()
