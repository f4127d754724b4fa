"""The palette: one box that picks an action or a page, or finds a record."""

from collections.abc import Callable, Sequence
from functools import partial

import shiboken6
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QLabel, QWidget

from psos.app.finding.finder import MAX_QUERY_CHARS
from psos.app.finding.hits import Group, Hit, Kind
from psos.app.ui import theme
from psos.app.ui.desk import Desk
from psos.app.ui.palette.actions import Action, matching
from psos.app.ui.palette.rows import Row, Rows
from psos.app.ui.sidebar import SEARCH_KEYS
from psos.app.ui.tasks.stopping import STOP_KEYS
from psos.app.ui.widgets import Label, column, field, frame, icon, led_by, literal, row
from psos.app.wording import moment
from psos.progress import Watch

WIDTH, HEIGHT, TOP = 680, 520, 60
PAUSE_MS = 120
FEW, MANY = 4, 200  # hits of each kind; of one kind, once more are asked for
STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_PageDown: 8, Qt.Key.Key_PageUp: -8}
HINT = "↑ ↓ to choose · Enter to open · Esc to close"
PICTURES = {
    Kind.DOCUMENT: "file-text",
    Kind.EVENT: "calendar-blank",
    Kind.ITEM: "bell",
    Kind.MEMORY: "brain",
    Kind.DRAFT: "pen-nib",
    Kind.GOAL: "flag",
    Kind.HABIT: "repeat",
    Kind.AGENT: "robot",
    Kind.COURSE: "graduation-cap",
    Kind.LESSON: "book-open",
    Kind.TASK: "check-square",
    Kind.REVIEW: "clipboard-text",
    Kind.REPORT: "flask",
    Kind.CHAT: "chat-circle-text",
    Kind.CARD: "cards",
}


class Palette(QDialog):
    """A dialog, so that locking closes it. It remembers nothing, not even that a compartment was included."""

    def __init__(
        self, parent: QWidget, desk: Desk, actions: Sequence[Action], reveal: Callable[[Hit], object]
    ) -> None:
        super().__init__(parent, Qt.WindowType.Dialog | Qt.WindowType.FramelessWindowHint)
        self.setWindowTitle("Search and commands")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("kind", "palette")
        self._desk, self._actions, self._reveal = desk, actions, reveal
        self._search, self._is_searching, self._is_wanted = Watch(), False, False
        self.box, self.list, self._status = field("Search or run a command"), Rows(), Label(kind="small")
        self.box.setProperty("kind", "palette")
        self.box.setMaxLength(MAX_QUERY_CHARS)
        self._included = {
            domain.name: QCheckBox(f"Include {literal(domain.name)}")
            for domain in desk.overview.domains
            if domain.compartment
        }
        glass = QLabel()
        glass.setPixmap(icon("magnifying-glass", theme.colours().muted).pixmap(20, 20))
        top, bottom = row(glass, self.box), led_by(self._status, *self._included.values(), spacing=14)
        top.setContentsMargins(18, 6, 12, 6)
        bottom.setContentsMargins(18, 8, 14, 8)
        middle = column(self.list, margin=8)
        self.setLayout(
            column(top, frame(row(), "rule"), middle, frame(row(), "rule"), bottom, spacing=0, margin=1)
        )
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._find)
        self.box.textChanged.connect(self._start_over)
        self.list.itemClicked.connect(self._run)
        for tick in self._included.values():
            tick.toggled.connect(self._start_over)
        QShortcut(QKeySequence(SEARCH_KEYS), self, self.reject)
        for action in actions:  # the window's own keys do not reach a dialog
            if action.keys and action.keys != STOP_KEYS:
                QShortcut(QKeySequence(action.keys), self, partial(self._leave_for, action.run))
        self.resize(min(WIDTH, parent.width() - TOP), min(HEIGHT, parent.height() - 2 * TOP))
        self.move(parent.mapToGlobal(QPoint((parent.width() - self.width()) // 2, TOP)))
        self._start_over()
        self.show()
        self.activateWindow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := STEPS.get(Qt.Key(event.key())):
            self.list.step(step)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._run()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.ActivationChange and self.isVisible() and not self.isActiveWindow():
            self.reject()  # by a click beside it

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause.stop()
        self._search.cancel()

    def _start_over(self) -> None:
        self._search.cancel()
        self._is_searching, self._is_wanted = bool(self.box.text().strip()), False
        self.list.empty()
        actions = matching(self._actions, self.box.text())
        self.list.extend("Actions and pages", list(map(_action_row, actions)))
        self._status.say("Searching…" if self._is_searching else HINT)
        self.box.setFocus()
        self._pause.start() if self._is_searching else self._pause.stop()

    def _find(self, *kinds: Kind) -> None:
        query, background, finder = self.box.text(), self._desk.background, self._desk.host.finder
        ticked = [name for name, tick in self._included.items() if tick.isChecked()]
        domains = (
            [d.name for d in self._desk.overview.domains if not d.compartment] + ticked if ticked else []
        )

        def if_current(tell: Callable[[], None]) -> None:
            if shiboken6.isValid(self) and not search.cancelled:
                tell()

        def work(watch: Watch) -> None:
            for group in finder.find(query, domains, MANY if kinds else FEW, watch, kinds):
                background.post(partial(if_current, partial(self._present, group, bool(kinds))))

        def end(problem: str | None) -> None:
            if_current(partial(self._end, problem or ""))

        search = self._search = background.run(work, end, end)

    def _present(self, group: Group, is_alone: bool) -> None:
        rows = [
            Row(hit.title, partial(self._reveal, hit), PICTURES[hit.kind], hit.excerpt, _whereabouts(hit))
            for hit in group.hits
        ]
        heading = group.kind.heading
        if group.has_more and is_alone:
            heading += f": the first {MANY}"
        elif group.has_more:
            rows.append(
                Row(f"More {heading.lower()}", partial(self._widen, group.kind), "dots-three", stays=True)
            )
        self.list.extend(heading, rows)
        if self._is_wanted:
            self._run()

    def _widen(self, kind: Kind) -> None:
        self._search.cancel()
        self.list.empty()
        self._find(kind)

    def _end(self, problem: str) -> None:
        self._is_searching = self._is_wanted = False
        self._status.say(problem or (HINT if self.list.chosen else "Nothing found. Try fewer words."))

    def _run(self) -> None:
        """Enter that comes before any hit waits for the first."""
        self._is_wanted = self._is_searching and not self.list.chosen
        if (chosen := self.list.chosen) and chosen.run:
            chosen.run() if chosen.stays else self._leave_for(chosen.run)

    def _leave_for(self, run: Callable[[], object]) -> None:
        self.accept()
        run()


def _action_row(action: Action) -> Row:
    keys = QKeySequence(action.keys).toString(QKeySequence.SequenceFormat.NativeText)
    return Row(action.name, action.run, action.picture, aside=keys)


def _whereabouts(hit: Hit) -> str:
    when = "" if hit.at is None else moment(hit.at, short=hit.kind is not Kind.EVENT).removeprefix("on ")
    return " · ".join(filter(None, (f"page {hit.page}" if hit.page else "", when, hit.domain)))
