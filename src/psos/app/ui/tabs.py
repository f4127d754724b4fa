"""A page of tabs, and views that load what they show off the UI thread, only while they are in sight."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, cmp_to_key
from itertools import pairwise
from typing import Generic, Protocol, TypeVar, cast

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QTabBar, QWidget

from psos.app.ui.background import Latest
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Label, centred, column, frame, row, scrolling
from psos.core.links import Link
from psos.errors import PsosError

T = TypeVar("T")
WIDTH, MARGIN = 760, 24
LAYOUT_MS = 50


class Revealing(Protocol):
    def reveal(self, link: Link) -> None: ...


class Loaded(QWidget, Generic[T]):
    """`load` runs off the UI thread. `present` is called only for news, so that focus and scrolling stay."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self._loads = desk, Latest(desk.background)
        self.found: T | None = None
        self.problem = Label(kind="error", selectable=True)
        desk.changed.connect(self.refresh)

    @abstractmethod
    def load(self) -> T: ...

    @abstractmethod
    def present(self, found: T) -> None: ...

    def refresh(self) -> None:
        def attempt(_: object) -> T | PsosError:
            try:
                return self.load()
            except PsosError as error:
                return error

        if self.isVisible():
            self._loads.run(attempt, self._arrive)

    def renew(self) -> None:
        """Presents even what has not changed."""
        self.found = None
        self.refresh()

    def drop_load(self) -> None:
        self._loads.drop()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _arrive(self, found: T | PsosError) -> None:
        self.problem.say(str(found) if isinstance(found, PsosError) else "")
        if not isinstance(found, PsosError) and found != self.found:
            self.found = found
            self.present(found)


class Usher(QWidget):
    """Passes the focus on to `first`. A focus proxy would be a stop for Tab, and turn it in a circle."""

    first: QWidget | None = None

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.first:
            self.first.setFocus()


class Later(Usher):
    """Stands in for a page, which is imported and made when it is first wanted."""

    def __init__(self, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make, self._layout = make, column()
        self.setLayout(self._layout)

    @cached_property
    def page(self) -> QWidget:
        self._layout.addWidget(page := self._make())
        self.first = page
        return page

    def showEvent(self, event: QShowEvent) -> None:
        self.page.show()

    def reveal(self, link: Link) -> None:
        cast("Revealing", self.page).reveal(link)


class Tabs(Usher):
    def __init__(self, title: str, views: Mapping[str, QWidget], *beside_title: QWidget) -> None:
        super().__init__()
        self._views, self._stack = list(views.values()), QStackedWidget()
        self._bar = QTabBar(expanding=False, drawBase=False, usesScrollButtons=False)
        self._bar.setAccessibleName(f"Parts of {title}")
        for name, view in views.items():
            area = scrolling(column(centred(view, WIDTH), None, margin=MARGIN))
            area.setAccessibleName(name)
            self._stack.addWidget(area)
            self._bar.addTab(name)
        self._bar.currentChanged.connect(self._stack.setCurrentIndex)
        heading = row(Label(title, "title", wrap=False), None, *beside_title)
        top = centred(frame(column(heading, row(self._bar, None), spacing=8)), WIDTH)
        top.setContentsMargins(MARGIN, MARGIN, MARGIN, 0)
        self.setLayout(column(top, frame(row(), "rule"), self._stack, spacing=0))
        self.first = self._bar

    def turn_to(self, view: QWidget) -> None:
        self._bar.setCurrentIndex(self._views.index(view))

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tab_stops(self)
        return super().focusNextPrevChild(forward)


def order_tab_stops(parent: QWidget) -> None:
    """Qt's own order is that of making, which would put every row that was loaded later last."""
    for first, second in pairwise(_in_reading_order(parent)):
        QWidget.setTabOrder(first, second)


def _in_reading_order(parent: QWidget) -> Iterator[QWidget]:
    def compare(one: QWidget, other: QWidget) -> int:
        a, b = one.geometry(), other.geometry()
        return a.left() - b.left() if a.top() <= b.bottom() and b.top() <= a.bottom() else a.top() - b.top()

    children = [c for c in parent.children() if isinstance(c, QWidget) and c.isVisible() and not c.isWindow()]
    for child in sorted(children, key=cmp_to_key(compare)):
        takes_focus = child.focusPolicy() & Qt.FocusPolicy.TabFocus
        if takes_focus:
            yield child
        if not takes_focus or isinstance(child, QScrollArea):
            yield from _in_reading_order(child)


def scroll_to(widget: QWidget, top: bool = False) -> None:
    """Once it has been laid out."""

    def scroll() -> None:
        above = widget.parentWidget()
        while above and not isinstance(above, QScrollArea):
            above = above.parentWidget()
        if isinstance(above, QScrollArea) and top:
            bar = above.verticalScrollBar()
            bar.setValue(bar.value() + widget.mapTo(above.viewport(), QPoint()).y() - MARGIN)
        elif isinstance(above, QScrollArea):
            above.ensureWidgetVisible(widget, 0, 80)

    QTimer.singleShot(LAYOUT_MS, widget, scroll)


def work_for(
    desk: Desk, work: Callable[[], object], done: Callable[[], object], refused: Callable[[str], object]
) -> None:
    """Changes the vault and lets every page know, or says why not where the owner is looking."""

    def succeed(_: object) -> None:
        done()
        desk.refresh()

    desk.background.run(lambda _: work(), succeed, refused)
