"""The lists on Today: the agenda, memories that want a look, and tasks that have ended."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QFrame

from psos.app.improving.news import Tiding
from psos.app.today import Day
from psos.app.ui.desk import Desk
from psos.app.ui.tasks.parts import StatePill
from psos.app.ui.widgets import Button, Label, Part, card, column, frame, row
from psos.app.wording import moment, shortened
from psos.core.links import Link
from psos.core.memory.memory import Memory, Standing
from psos.core.schedule.agenda import Item
from psos.core.tasks.task import Task

MOST_ROWS = 100
MOST_ENDED = 10
NAME_CHARS = 60
MEMORY_NEWS = {
    Standing.PROPOSED: "Shall I remember this?",
    Standing.BELIEVED: "I now believe this.",
    Standing.SUPERSEDED: "Something newer has replaced this.",
    Standing.EXPIRED: "This has expired.",
    Standing.DOUBTED: "Your later tasks disagree with this.",
    Standing.REJECTED: "This was turned down.",
}


def _line(record: str, lead: Sequence[Part], text: str, detail: str, *rest: Part) -> QFrame:
    words = column(Label(shortened(text, 300), selectable=True), Label(detail, "small"), spacing=2)
    layout = row(*lead, words, *rest, spacing=8)
    layout.setStretch(len(lead), 1)
    line = frame(layout)
    line.setObjectName(record)  # for a link to find it by
    return line


def _section(title: str, lines: Iterator[QFrame], count: int, most: int = MOST_ROWS) -> Iterator[QFrame]:
    if count:
        shown = [line for _, line in zip(range(most), lines, strict=False)]
        yield card(title, *shown, Label(f"… and {count - most:,} more" if count > most else "", "small"))


class Sections:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._host = desk, desk.host

    def of(self, day: Day, ended: list[Task]) -> Iterator[QFrame]:
        upcoming = (self._upcoming(due, item) for due, item in day.upcoming)
        yield from _section("Due now", map(self._ringing, day.ringing), len(day.ringing))
        yield from _section("Improve", map(self._tiding, day.news), len(day.news))
        yield from _section("To do", (self._ticked(item, "") for item in day.todos), len(day.todos))
        yield from _section("Coming up", upcoming, len(day.upcoming))
        yield from _section("Memories", map(self._memory, day.memories), len(day.memories))
        yield from _section("In the last day", map(self._ended, ended), len(ended), MOST_ENDED)

    def _ringing(self, item: Item) -> QFrame:
        if item.what == "task":
            return self._ticked(item, "This task could not be started. Its folder may be gone.")
        return self._ticked(item, f"Rang {moment(item.fired.timestamp())}" if item.fired else "")

    def _ticked(self, item: Item, detail: str) -> QFrame:
        tick_off = partial(self._desk.change, partial(self._host.today.agenda.tick_off, item.id))
        tick = Button("", tick_off, "quiet", "circle", f"Tick off: {shortened(item.text, NAME_CHARS)}")
        return _line(item.id, [tick], item.text, detail)

    def _upcoming(self, due: datetime, item: Item) -> QFrame:
        remove = partial(self._desk.change, partial(self._host.today.remove, item.id))
        when = moment(due.timestamp())
        details = [when[0].upper() + when[1:]]
        details += (
            [item.when.described(datetime.now().astimezone())] if item.when and item.when.repeat else []
        )
        details += ["I will do this as a task"] if item.what == "task" else []
        button = Button("", remove, "quiet", "x", f"Remove: {shortened(item.text, NAME_CHARS)}")
        return _line(item.id, [], item.text, " · ".join(details), button)

    def _memory(self, memory: Memory) -> QFrame:
        memories, name = self._host.memories, shortened(memory.text, NAME_CHARS)
        verb = "Accept" if memory.state is Standing.PROPOSED else "Keep"
        confirm, dismiss = (
            partial(self._desk.change, partial(act, memory.id))
            for act in (memories.confirm, memories.dismiss)
        )
        why = partial(self._desk.link_wanted.emit, Link(kind="memory", id=memory.id))
        buttons = (
            Button("Why?", why, "quiet", name=f"Why: {name}"),
            Button("Dismiss", dismiss, name=f"Dismiss: {name}"),
            Button(verb, confirm, name=f"{verb}: {name}"),
        )
        detail = MEMORY_NEWS[memory.state]
        detail += f" {memory.derivation}" if memory.state is Standing.PROPOSED else ""
        return _line(memory.id, [], memory.text, detail, *buttons)

    def _tiding(self, tiding: Tiding) -> QFrame:
        link = Link(kind="run" if tiding.what == "no_gain" else "version", id=tiding.id)
        link = link.but(kind="lineage") if tiding.what == "offered" else link
        verb = "Review" if tiding.what == "proposed" else "Show"
        dismiss = partial(self._desk.change, partial(self._host.news.mark_seen, tiding))
        buttons = [Button(verb, partial(self._desk.link_wanted.emit, link), name=f"{verb}: {tiding.about}")]
        if tiding.what == "no_gain":  # once it is shown, it has been seen
            buttons[0].clicked.connect(lambda: dismiss())
        if tiding.what not in ("proposed", "offered", "problem"):
            buttons.append(Button("", dismiss, "quiet", "x", f"Dismiss: {tiding.about}"))
        return _line(tiding.id, [], tiding.text, tiding.about, *buttons)

    def _ended(self, task: Task) -> QFrame:
        (state := StatePill()).present(task)
        show = partial(self._desk.link_wanted.emit, Link(kind="task", id=task.id))
        button = Button(
            "", show, "quiet", "caret-right", f"Show the task: {shortened(task.title, NAME_CHARS)}"
        )
        return _line(task.id, [], shortened(task.title, 140), shortened(task.summary, 140), state, button)
