"""The open vault: a sidebar, the pages, and a document viewer beside them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QButtonGroup, QFrame, QLabel, QSplitter, QStackedWidget, QWidget

from psos.app.host import Host
from psos.app.ui import theme
from psos.app.ui.chat.page import ChatPage
from psos.app.ui.desk import Desk
from psos.app.ui.library.indexing import Indexing
from psos.app.ui.library.page import LibraryPage
from psos.app.ui.settings.page import SettingsPage
from psos.app.ui.viewer import Viewer
from psos.app.ui.widgets import Button, Label, column, frame, led_by, row
from psos.vault.library.library import Scope

PICTURES = {"Chat": "chat-circle-text", "Library": "books", "Settings": "gear-six"}


def _local_paths(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]


class Workspace(QWidget):
    def __init__(self, host: Host, lock: Callable[[bool], None]) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.desk = desk = Desk(self, host)
        self.indexing, self.viewer = Indexing(desk), Viewer(desk)
        self.chat, self.library = ChatPage(desk, self.indexing), LibraryPage(desk, self.indexing)
        self.settings = SettingsPage(desk, lambda: lock(True))
        self._pages, self._tabs = QStackedWidget(), QButtonGroup(self)
        for page in (self.chat, self.library, self.settings):
            self._pages.addWidget(page)

        self._message = Label(selectable=True)
        self._notice = frame(
            led_by(self._message, Button("", self._dismiss, "quiet", "x", "Dismiss"), margin=10), "notice"
        )
        self._notice.hide()
        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(self._pages)
        splitter.addWidget(self.viewer)
        splitter.setSizes([600, 460])
        main = column(self._notice, splitter, self.indexing, spacing=0)
        main.setStretch(1, 1)
        self.setLayout(row(self._sidebar(lambda: lock(False)), main, spacing=0))

        desk.background.complaint.connect(self.notify)
        desk.page_wanted.connect(self.turn_to)
        desk.question_wanted.connect(self._ask_about)
        self.viewer.shown.connect(self.chat.make_room)
        self.settings.model_activated.connect(self._get_ready)
        self.setFocusProxy(self.chat)
        self.turn_to("Chat")
        self._get_ready()
        if host.vault.damaged:
            self.notify("\n".join(host.vault.damaged.values()))

    def turn_to(self, page: str) -> None:
        index = list(PICTURES).index(page)
        if index != self._pages.currentIndex():
            self.viewer.dismiss()
        self._pages.setCurrentIndex(index)
        self._tabs.button(index).setChecked(True)
        (self.chat, self.library, self.settings)[index].setFocus()

    def notify(self, message: str) -> None:
        self._message.say(message)
        self._notice.show()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the file manager delete them
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.indexing.offer(_local_paths(event.mimeData()))

    def _sidebar(self, lock: Callable[[], None]) -> QFrame:
        logo = QLabel()
        logo.setPixmap(theme.logo().pixmap(28, 28))
        for index, (page, picture) in enumerate(PICTURES.items()):
            tab = Button(page, partial(self.turn_to, page), "page", picture)
            tab.setCheckable(True)
            self._tabs.addButton(tab, index)
            QShortcut(QKeySequence(f"Ctrl+{index + 1}"), self, partial(self.turn_to, page))
        QShortcut(QKeySequence("Ctrl+L"), self, lock)
        QShortcut(QKeySequence("Ctrl+."), self, self.desk.host.stop_work)
        stop = Button("Stop", self.desk.host.stop_work, "page", "stop-circle", "Stop all work (Ctrl+.)")
        brand = row(logo, Label("Singularity", "heading", wrap=False), None, margin=8)
        parts = (
            brand,
            *self._tabs.buttons(),
            None,
            stop,
            Button("Lock", lock, "page", "lock-simple", "Lock (Ctrl+L)"),
        )
        sidebar = frame(column(*parts, spacing=4, margin=10), "sidebar")
        sidebar.setFixedWidth(170)
        return sidebar

    def _get_ready(self) -> None:
        self.desk.refresh()
        self.indexing.resume()
        self.desk.background.run(
            self.desk.host.asking.warm_up, failed=lambda _: None
        )  # a question will say why

    def _ask_about(self, scope: Scope) -> None:
        self.turn_to("Chat")
        self.chat.begin(scope)

    def _dismiss(self) -> None:
        self._notice.hide()
