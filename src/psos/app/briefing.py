"""The morning brief. Code counts the owner's records and words them, so nothing in it is made up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from psos.app.learning.timetable import Timetable
from psos.app.today import DAY_SECONDS, Day
from psos.app.wording import shortened
from psos.core.calendars.calendars import Calendar, Calendars
from psos.core.calendars.events import DAY, Meeting
from psos.core.growth.goals import Portfolio
from psos.core.tasks.task import State
from psos.progress import Watch
from psos.text.counting import counted, listed
from psos.vault.library.library import Library, Scope

Topic = Literal[
    "problems", "events", "due", "waiting", "todos", "learning", "goals", "overnight", "documents", "tomorrow"
]
MOST_NAMED, NAME_CHARS = 3, 50
GOAL_NOTICE = 7 * DAY
OUTCOMES = {State.DONE: "done", State.BLOCKED: "blocked", State.FAILED: "failed", State.UNDONE: "undone"}


@dataclass(frozen=True)
class Line:
    topic: Topic
    count: int
    text: str


@dataclass(frozen=True)
class Morning:
    day: date
    greeting: str
    lines: list[Line]
    meetings: list[tuple[Meeting, Calendar]]  # today's


class Briefing:
    def __init__(
        self, calendars: Calendars, timetable: Timetable, goals: Portfolio, library: Library
    ) -> None:
        self._calendars, self._timetable, self._goals, self._library = calendars, timetable, goals, library

    def of(self, day: Day, now: datetime, watch: Watch) -> Morning:
        """`now` is local."""
        assert now.tzinfo
        near = self._calendars.meetings(today := now.date(), 2, now.tzinfo, watch)
        meetings = [pair for pair in near if pair[0].first_day <= today]
        lines = (
            *self._problems(day),
            *_events([meeting for meeting, _ in meetings], now),
            *_due(day, now),
            *_waiting(day),
            *self._learning(now),
            *self._deadlines(today),
            *_overnight(day),
            *self._documents(now),
            *_tomorrow([meeting for meeting, _ in near if meeting.first_day > today]),
        )
        part = "morning" if 4 <= now.hour < 12 else "afternoon" if 12 <= now.hour < 18 else "evening"
        return Morning(today, f"Good {part}", [line for line in lines if line.count], meetings)

    def _problems(self, day: Day) -> Iterator[Line]:
        yield Line("problems", int(day.stopped), "All agents are stopped.")
        yield from (Line("problems", 1, problem) for problem in day.problems)
        for calendar in self._calendars.all():
            if calendar.problem:
                yield Line("problems", 1, f"Calendar {_named([calendar.name])}: {calendar.problem}")

    def _learning(self, now: datetime) -> Iterator[Line]:
        ready = [one for one in self._timetable.all(now.timestamp()) if one.course.state == "active"]
        due, new = sum(one.due for one in ready), sum(one.new for one in ready)
        parts = [f"{counted(due, 'card')} to review"] * bool(due) + [counted(new, "new card")] * bool(new)
        courses = _named([one.course.name for one in ready if one.due or one.new])
        yield Line("learning", due + new, f"{' and '.join(parts)}, in {courses}.")

    def _deadlines(self, today: date) -> Iterator[Line]:
        for goal in self._goals.all():
            if goal.state == "open" and goal.by and today <= goal.by <= today + GOAL_NOTICE:
                days = (goal.by - today).days
                when = {0: "today", 1: "tomorrow"}.get(days, f"in {days} days")
                yield Line("goals", 1, f"Your goal {_named([goal.text])} is due {when}.")

    def _documents(self, now: datetime) -> Iterator[Line]:
        """Not those in a compartment, which show only when they are asked for."""
        since = now.timestamp() - DAY_SECONDS
        new = [one.name for one in self._library.documents(Scope()) if one.added >= since and not one.deleted]
        yield Line("documents", len(new), f"{counted(len(new), 'new document')}: {_named(new)}.")


def _events(meetings: list[Meeting], now: datetime) -> Iterator[Line]:
    timed = [meeting for meeting in meetings if not meeting.event.all_day]
    text = f"{counted(len(meetings), 'event')} today."
    if coming := next((one for one in timed if one.start.timestamp() >= now.timestamp()), None):
        text += f" Next: {_named([coming.event.title])} at {coming.start:%H:%M}."
    yield Line("events", len(meetings), text)


def _tomorrow(meetings: list[Meeting]) -> Iterator[Line]:
    if first := next((meeting for meeting in meetings if not meeting.event.all_day), None):
        opening = f"{_named([first.event.title])} at {first.start:%H:%M}"
        told = f"{counted(len(meetings), 'event')}, starting with {opening}" if meetings[1:] else opening
    else:
        told = _named([meeting.event.title for meeting in meetings])
    yield Line("tomorrow", len(meetings), f"Tomorrow: {told}.")


def _due(day: Day, now: datetime) -> Iterator[Line]:
    today = [(due.astimezone(now.tzinfo), item) for due, item in day.upcoming]
    today = [(due, item) for due, item in today if due.date() <= now.date()]
    # One whose time has come rings only at the next poll.
    rung = [*day.ringing, *(item for due, item in today if due <= now and item not in day.ringing)]
    later = [f"{_named([item.text])} at {due:%H:%M}" for due, item in today if due > now]
    yield Line("due", len(rung), f"Due now: {_named([item.text for item in rung])}.")
    yield Line("due", len(later), f"Later today: {listed(later, MOST_NAMED)}.")
    todos = [item.text for item in day.todos]
    yield Line("todos", len(todos), f"{counted(len(todos), 'to-do')}: {_named(todos)}.")


def _waiting(day: Day) -> Iterator[Line]:
    held = [status for status in day.open_tasks if status.task.state is not State.WORKING]
    counts = {
        ("approval", ""): sum(len(status.approvals) for status in held),
        ("task", " to go on with"): sum(not status.approvals for status in held),
        ("memory", " to look at"): len(day.memories),
        ("change", " from practice"): sum(tiding.wants_a_look for tiding in day.news),
    }
    parts = [counted(count, noun) + rest for (noun, rest), count in counts.items() if count]
    yield Line("waiting", sum(counts.values()), f"Waiting for you: {listed(parts)}.")


def _overnight(day: Day) -> Iterator[Line]:
    ends = Counter(task.state for task in day.ended)
    parts = [f"{counted(ends[state], 'task')} {word}" for state, word in OUTCOMES.items() if ends[state]]
    yield Line("overnight", len(day.ended), f"In the last day: {listed(parts)}.")


def _named(names: Sequence[str]) -> str:
    return listed([f"“{shortened(name, NAME_CHARS)}”" for name in names], MOST_NAMED)
