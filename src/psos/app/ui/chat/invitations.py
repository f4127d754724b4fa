"""What the Chat page says while a chat has no turns, and what marks a private one."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QStackedWidget

from psos.app.ui.desk import Desk
from psos.app.ui.library.indexing import Indexing
from psos.app.ui.widgets import Button, EmptyState, Label, frame, row


class Invitations(QStackedWidget):
    def __init__(self, desk: Desk, indexing: Indexing) -> None:
        super().__init__()
        self._desk = desk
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
        self._private = EmptyState(
            "eye-slash",
            "Ask in private",
            "Ask your documents, an attached file or the model alone. I keep no message, file or memory "
            "from here, so I also start no task.",
        )
        for view in (self._no_model, self._no_documents, self._ready, self._private):
            self.addWidget(view)

    def present(self, is_private: bool) -> None:
        overview = self._desk.overview
        usual = self._private if is_private else self._ready if overview.documents else self._no_documents
        self.setCurrentWidget(usual if overview.has_model else self._no_model)


def private_banner(end: Callable[[], None]) -> QFrame:
    says = Label("Nothing here is stored. It ends when you lock, or go to another chat or page.")
    line = row(
        Label("Private chat", "strong", wrap=False), says, Button("End it", end), spacing=12, margin=10
    )
    line.setStretch(1, 1)
    banner = frame(line, "alarm")
    banner.hide()
    return banner
