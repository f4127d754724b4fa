"""The Today page: what waits for the owner, what is due, and what has changed."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from psos.app.today import Day
from psos.app.ui.desk import Desk
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.moving.cards import MovingNotices
from psos.app.ui.tasks.card import TaskCard
from psos.app.ui.tasks.parts import Entry
from psos.app.ui.today.brief import BriefView
from psos.app.ui.today.calendars import pick_calendars
from psos.app.ui.today.learning import Learning
from psos.app.ui.today.sections import Sections
from psos.app.ui.widgets import (
    Button,
    EmptyState,
    Label,
    centred,
    clear,
    column,
    frame,
    led_by,
    scrolling,
    set_kind,
)
from psos.core.links import Link
from psos.core.schedule.agenda import Item
from psos.core.tasks.task import State

WIDTH = 760
LAYOUT_MS = 50


def wanting(day: Day) -> int:
    """How many things wait for the owner, or ring."""
    held = [status for status in day.open_tasks if status.task.state is not State.WORKING]
    news = sum(tiding.wants_a_look for tiding in day.news)
    return len(held) + len(day.ringing) + len(day.memories) + len(day.problems) + news


class TodayPage(QWidget):
    def __init__(self, desk: Desk, classroom: Classroom) -> None:
        super().__init__()
        self._desk, self._sections = desk, Sections(desk)
        self._learning, self._is_clear = Learning(classroom), False
        self.brief = BriefView(desk)
        self._cards: dict[str, TaskCard] = {}
        self._listed: object = None  # what the lists were last made from
        self._wanted = ""  # the record that a link points to
        self._date, self._refusal = Label(kind="muted"), Label(kind="error")
        self._entry = Entry("Add a to-do, or a reminder such as “call Bo tomorrow at 9”", "Add", self._add)
        self._problem, self._heading = Label(selectable=True), Label(kind="heading")
        self._problems = frame(column(self._problem, margin=14), "notice")
        self._tasks, self._lists = column(spacing=12), column(spacing=16)
        self._queue = frame(column(self._heading, self._tasks))
        self._empty = EmptyState(
            "sun",
            "Nothing waits for you",
            "Your day's events, approvals, reminders, to-dos and finished work show up here. "
            "Add a to-do or a calendar above, or give me some work.",
            Button("Go to Chat", lambda: desk.page_wanted.emit("Chat")),
        )
        self._empty.setMinimumHeight(340)
        add_calendar = Button(
            "Calendar…",
            partial(pick_calendars, self, desk),
            "",
            "calendar-plus",
            "Choose a calendar file to add",
        )
        top = led_by(column(Label("Today", "title"), self._date, spacing=2), add_calendar)
        listed = (self.brief, self._queue, self._learning, self._lists)
        parts = (
            top,
            self._entry,
            self._refusal,
            self._problems,
            MovingNotices(desk),
            *listed,
            self._empty,
            self.brief.calendars,
        )
        self._area = scrolling(column(centred(frame(column(*parts, spacing=16)), WIDTH), None, margin=24))
        self._area.setAccessibleName("Today")
        self.setLayout(column(self._area))
        for part in (self._problems, self._queue, self._empty):
            part.hide()
        self.setFocusProxy(self._entry)
        desk.day_changed.connect(self._present)
        self._learning.presented.connect(self._show_if_clear)
        self.brief.presented.connect(self._show_if_clear)

    def reveal(self, link: Link) -> None:
        self._wanted, self._listed = link.id, None
        self._desk.look_at_day()

    def showEvent(self, event: QShowEvent) -> None:
        self._desk.look_at_day()

    def hideEvent(self, event: QHideEvent) -> None:
        """A task that ends in sight keeps its card until now, with its result and its Undo."""
        if not event.spontaneous():
            clear(self._tasks)
            self._cards, self._wanted = {}, ""
            self._queue.hide()

    def _present(self, day: Day) -> None:
        if not self.isVisible():
            return
        now = datetime.now().astimezone()
        self._date.say(f"{now:%A}, {now.day} {now:%B}")
        self._problem.say("\n".join(f"Upkeep found a problem: {problem}" for problem in day.problems))
        self._problems.setVisible(bool(day.problems))
        for status in day.open_tasks:
            if status.task.id not in self._cards:
                card = self._cards[status.task.id] = TaskCard(self._desk, status.task.id)
                self._tasks.addWidget(card)
                card.present(status)
        waiting = any(status.task.state is not State.WORKING for status in day.open_tasks)
        self._heading.say("Waiting for you" if waiting else "At work" if day.open_tasks else "Just now")
        self._queue.setVisible(bool(self._cards))
        ended = [task for task in day.ended if task.id not in self._cards]
        listed = (now.date(), day.ringing, day.todos, day.upcoming, day.memories, day.news, ended)
        if listed != self._listed:
            self._listed = listed
            clear(self._lists)
            for section in self._sections.of(day, ended):
                self._lists.addWidget(section)
                self._point_out(section)
            self._wanted = ""
        self._is_clear = not (self._cards or self._lists.count() or day.problems)
        self._show_if_clear()

    def _show_if_clear(self) -> None:
        self._empty.setVisible(self._is_clear and self._learning.is_clear and self.brief.is_clear)

    def _point_out(self, section: QFrame) -> None:
        if self._wanted and (line := section.findChild(QFrame, self._wanted)):
            set_kind(line, "pointed")
            QTimer.singleShot(LAYOUT_MS, line, lambda: self._area.ensureWidgetVisible(line))

    def _add(self, text: str) -> None:
        def added(item: Item) -> None:
            self._entry.field.clear()
            refused("")
            self.reveal(Link(kind="item", id=item.id))

        def refused(problem: str) -> None:
            self._refusal.say(problem)
            self._entry.setEnabled(True)
            self._entry.setFocus()

        self._entry.setEnabled(False)
        self._desk.background.run(lambda _: self._desk.host.today.add("todo", text), added, refused)
