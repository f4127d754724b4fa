"""The open vault: a sidebar, the pages, and a document viewer beside them."""

import time
from collections.abc import Callable
from functools import partial
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from psos.app.host import Host
from psos.app.today import Day
from psos.app.ui.activity.page import ActivityPage
from psos.app.ui.chat.page import PRIVATE_KEYS, ChatPage
from psos.app.ui.constitution.page import ConstitutionPage
from psos.app.ui.desk import Desk
from psos.app.ui.dropping import accept_as_copy, dragged, is_chat_export
from psos.app.ui.improve.page import ImprovePage
from psos.app.ui.learn.classroom import Classroom, Entrance
from psos.app.ui.library.indexing import Indexing
from psos.app.ui.library.page import LibraryPage
from psos.app.ui.settings.page import SettingsPage
from psos.app.ui.sidebar import LOCK_KEYS, PAGE_KEYS, PICTURES, SEARCH_KEYS, Sidebar
from psos.app.ui.tabs import Later, Revealing
from psos.app.ui.tasks.stopping import STOP_KEYS, StoppedBanner
from psos.app.ui.today.calendars import offer_calendars
from psos.app.ui.today.page import TodayPage, wanting
from psos.app.ui.viewer import Viewer
from psos.app.ui.widgets import Button, Label, column, frame, led_by, row
from psos.app.ui.write.page import WritePage
from psos.app.wording import shortened
from psos.core.calendars.calendars import is_calendar
from psos.core.links import Link
from psos.core.schedule.agenda import Item
from psos.progress import Watch
from psos.vault.library.library import Scope

KEPT_ON = {
    "task": "Activity",
    "audit": "Activity",
    "item": "Today",
    "memory": "Agents",
    "tool": "Agents",
    "agent": "Agents",
    "release": "Agents",
    "lineage": "Agents",
    "workshop": "Agents",
    "foundry": "Agents",
    "course": "Learn",
    "version": "Improve",
    "run": "Improve",
    "constitution": "Constitution",
    "study": "Specialists",
    "health": "Specialists",
    "review": "Specialists",
    "week": "Specialists",
}
MOST_ANNOUNCED = 3
PAGE_BESIDE_VIEWER = 604  # pixels, with which the chat's choices are whole


def _specialists(desk: Desk) -> QWidget:
    from psos.app.ui.specialists.page import SpecialistsPage

    return SpecialistsPage(desk)


def _agents(desk: Desk) -> QWidget:
    from psos.app.ui.agents.page import AgentsPage

    return AgentsPage(desk)


class Workspace(QWidget):
    turned = Signal(str)  # to this page

    def __init__(self, host: Host, lock: Callable[[bool], None], first_page: str = "Chat") -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.lock = lock  # or, with True, seal
        self.desk = desk = Desk(self, host)
        self.indexing, self.viewer = Indexing(desk), Viewer(desk)
        self.chat, self.library = ChatPage(desk, self.indexing), LibraryPage(desk, self.indexing)
        self.settings = SettingsPage(desk, lambda: lock(True))
        self.write, self.agents, self.constitution = (
            WritePage(desk),
            Later(partial(_agents, desk)),
            ConstitutionPage(desk),
        )
        self.improve, self.specialists = ImprovePage(desk), Later(partial(_specialists, desk))
        self.classroom = classroom = Classroom(desk)
        self.learn = Entrance(classroom)
        self.today, self.activity = TodayPage(desk, classroom), ActivityPage(desk)
        self._pages, self._sidebar = (
            QStackedWidget(),
            Sidebar(self.turn_to, self.search, desk.halt, lambda: lock(False)),
        )
        self._opening = first_page if first_page in PICTURES else "Chat"  # until the day is known
        daily = (self.today, self.chat, self.library, self.learn, self.write, self.specialists)
        pages = (*daily, self.agents, self.improve, self.constitution, self.activity, self.settings)
        self._named: dict[str, QWidget] = dict(zip(PICTURES, pages, strict=True))
        for page in pages:
            self._pages.addWidget(page)

        self._message, self._announcing = Label(selectable=True), False  # that it tells of a ringing item
        self._notice = frame(
            led_by(self._message, Button("", self._dismiss, "quiet", "x", "Dismiss"), margin=10), "notice"
        )
        self._notice.hide()
        splitter = self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._viewer_open = False
        splitter.addWidget(self._pages)
        splitter.addWidget(self.viewer)
        banner = StoppedBanner(self.resume)
        main = column(banner, self._notice, splitter, self.indexing, spacing=0)
        main.setStretch(2, 1)
        self.setLayout(row(self._sidebar, main, spacing=0))
        self._bind_keys()

        desk.background.complaint.connect(self.notify)
        desk.adding_wanted.connect(self.indexing.offer)
        desk.page_wanted.connect(self.turn_to)
        desk.link_wanted.connect(self._follow)
        desk.stopped_changed.connect(banner.setVisible)
        desk.day_changed.connect(self._count_up)
        desk.question_wanted.connect(self._ask_about)
        self.viewer.shown.connect(self.chat.make_room)
        self.viewer.shown.connect(self.write.make_room)
        self.viewer.shown.connect(self._share_width)
        classroom.documents_closed.connect(self.viewer.dismiss)
        classroom.documents_added.connect(self.indexing.resume)
        self.settings.model_activated.connect(classroom.preparing.resume)
        self.settings.model_activated.connect(self._get_ready)
        self.turn_to(self._opening)
        self._get_ready()
        if host.vault.damaged:
            self.notify("\n".join(host.vault.damaged.values()))

    def turn_to(self, page: str) -> None:
        index = list(PICTURES).index(page)
        if index != self._pages.currentIndex():
            self.viewer.dismiss()
        self._pages.setCurrentIndex(index)
        self._sidebar.mark(page)
        self.setFocusProxy(self._named[page])
        self.setFocus()
        self.turned.emit(page)

    def on(self, page: str, then: Callable[[], object]) -> Callable[[], None]:
        """An action that first turns to its page."""

        def act() -> None:
            self.turn_to(page)
            then()

        return act

    def search(self) -> None:
        from psos.app.ui.palette.dialog import Palette
        from psos.app.ui.palette.offered import offered
        from psos.app.ui.palette.opening import reveal

        Palette(self.window(), self.desk, offered(self), partial(reveal, self))

    def resume(self) -> None:
        self._dismiss()  # it may hold a refusal that came from the stop
        self.desk.change(self.desk.host.stop.resume)

    def notify(self, message: str) -> None:
        self._announcing = False
        self._message.say(message)
        self._notice.show()

    def ring(self, items: list[Item]) -> None:
        due = [
            f"{'Scheduled task' if item.what == 'task' else 'Due now'}: {shortened(item.text, 120)}"
            for item in items[:MOST_ANNOUNCED]
        ]
        more = len(items) - MOST_ANNOUNCED
        self.notify("\n".join([*due, f"… and {more:,} more, on Today"] if more > 0 else due))
        self._announcing = all(item.state == "ringing" for item in items)
        self.desk.look_at_day()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dragged(event):
            accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_as_copy(event)
        paths = dragged(event)
        if is_chat_export(paths):
            self.turn_to("Chat")
            self.chat.importing.offer(paths.pop())
        if calendars := [path for path in paths if is_calendar(path)]:
            offer_calendars(self, self.desk, calendars)
        if documents := [path for path in paths if not is_calendar(path)]:
            self.indexing.offer(documents)

    def _bind_keys(self) -> None:
        for page, keys in PAGE_KEYS.items():
            QShortcut(QKeySequence(keys), self, partial(self.turn_to, page))
        # Some pages have these keys themselves, and Qt would run neither of two that clash.
        new = QShortcut(QKeySequence.StandardKey.New, self, self.on("Chat", self.chat.begin))
        private = QShortcut(QKeySequence(PRIVATE_KEYS), self, self.on("Chat", self.chat.begin_private))
        self.turned.connect(lambda page: new.setEnabled(page not in ("Chat", "Write", "Learn")))
        self.turned.connect(lambda page: private.setEnabled(page != "Chat"))
        QShortcut(QKeySequence(SEARCH_KEYS), self, self.search)
        QShortcut(QKeySequence(LOCK_KEYS), self, partial(self.lock, False))
        QShortcut(
            QKeySequence(STOP_KEYS), self, self.desk.halt, context=Qt.ShortcutContext.ApplicationShortcut
        )

    def _get_ready(self) -> None:
        self.desk.refresh()
        self.indexing.resume()
        self.desk.background.run(self._warm_up, failed=lambda _: None)  # a question will say why

    def _warm_up(self, watch: Watch) -> None:
        self.desk.host.asking.warm_up(watch)
        self.desk.host.dispatch.warm_up(watch)

    def _count_up(self, day: Day) -> None:
        self._sidebar.count(count := wanting(day))
        if self._announcing and not day.ringing:
            self._dismiss()
        if self._opening:
            first, self._opening = self._named[self._opening], ""
            # What came due while the vault was sealed is only about to ring.
            overdue = any(due.timestamp() <= time.time() for due, _ in day.upcoming)
            untouched = self._pages.currentWidget() is first and not self.chat.is_in_use
            if (count or overdue) and untouched:
                self.turn_to("Today")

    def _follow(self, link: Link) -> None:
        self.turn_to(name := KEPT_ON[link.kind])
        cast("Revealing", self._named[name]).reveal(link)

    def _ask_about(self, scope: Scope) -> None:
        self.turn_to("Chat")
        self.chat.begin(scope)

    def _share_width(self, viewer_open: bool) -> None:
        """The page in sight may shrink as far as it can. A stack would ask for room for its widest."""
        in_sight = self._pages.currentWidget() if viewer_open else None
        self._pages.setMinimumWidth(in_sight.minimumSizeHint().width() if in_sight else 0)
        if viewer_open and not self._viewer_open:
            width = self._splitter.width()
            page = max(width // 2, PAGE_BESIDE_VIEWER)
            self._splitter.setSizes([page, max(width - page, 1)])
        self._viewer_open = viewer_open

    def _dismiss(self) -> None:
        self._notice.hide()
