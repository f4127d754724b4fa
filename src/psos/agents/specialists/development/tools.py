"""The Human Development Agent's tools."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial

from psos.agents.specialists.development.matching import CLAUSES, Wording, days_in, likeliest, named_in
from psos.agents.specialists.development.review import review, title_of
from psos.agents.specialists.development.wishes import activity, frequency
from psos.agents.specialists.development.wording import habit_line, tally
from psos.agents.tools.job import Job, Tool, Unclear, Work
from psos.core.development.habit import WEEK, Habit, HabitChange, how_often, monday_of, spoken
from psos.core.development.habits import require_past
from psos.core.links import Link
from psos.core.process.account import as_lines
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

LAST_WEEK = re.compile(r"(?i)(?<!with )(?<!than )(?<!to )\b(last|previous) week\b")
NO_HABITS = "You have no habits yet. Name one, as in “I want to run three times a week”."
NOTHING = "Nothing is recorded for this week. Add a goal in Learn, or name a habit, and it will show here."
MOST_DAYS_TOLD = 7


def review_week(job: Job) -> Work:
    week = job.door.diary.week(_week_meant(job))
    text = "\n".join(as_lines(review(week))) or NOTHING
    return Work(Outcome(said=f"Your week, {title_of(week.monday)}.", result=text, links=_links(week.monday)))


def show_habits(job: Job) -> Work:
    diary, monday = job.door.diary, _week_meant(job)
    habits = diary.habits()
    asked = named_in(job.step.words, habits, Wording.of(job.door.release))
    lines = [habit_line(habit, monday, diary.today).text for habit in asked or habits]
    for habit in (habit for habit in asked if habit.days):
        latest = ", ".join(map(spoken, sorted(habit.days)[-MOST_DAYS_TOLD:]))
        lines.append(f"You last ticked off “{habit.name}” on {latest}.")
    said = "\n".join((f"The week from {spoken(monday)}:", *lines)) if lines else NO_HABITS
    return Work(Outcome(said=said, links=_links(monday)))


def start_habit(job: Job) -> Work:
    diary, wording = job.door.diary, Wording.of(job.door.release)
    per_week, rest = frequency(job.step.words)
    if not (name := activity(job.given("habit") or rest)):
        raise job.question("habit")
    if (per_week := frequency(job.given("often"))[0] or per_week) is None:
        raise Unclear(f"On how many days a week do you want “{name}”?", "often")
    stems = wording.stems(name)
    if same := next(
        (habit for habit in diary.habits() if stems and wording.stems(habit.name) == stems), None
    ):
        change = _change(same).but(per_week=per_week, was=same.per_week)
        said = f"“{same.name}” is now {how_often(per_week)}."
    else:
        change = diary.starting(name, per_week, job.door.docket.task.domain)
        said = f"New habit: “{name}”, {how_often(per_week)}. Tell me when you have done it."
    return Work(
        Outcome(said=said, act=job.door.propose_habits([change]), links=_links(monday_of(diary.today)))
    )


def tick_habit(job: Job) -> Work:
    diary, words, wording = job.door.diary, job.step.words, Wording.of(job.door.release)
    if not (habits := diary.habits()):
        raise PsosError(NO_HABITS)
    if wording.ahead.search(words):
        raise PsosError("I tick off only what you have done. Tell me once you have.")
    ticked, links = not wording.untick.search(words), _links(monday_of(diary.today))
    clauses = [one for one in CLAUSES.split(words) if not (ticked and wording.denial.search(one))]
    if not any(map(wording.stems, clauses)) and wording.denial.search(words) and ticked:
        return Work(Outcome(said="Then I have ticked nothing off.", links=links))
    meant, assumed = _meant(job, clauses, habits, wording)
    days = days_in(" and ".join(clauses), diary.today) or [diary.today]
    changes = [
        _change(habit).but(day=day, ticked=ticked)
        for habit, own in meant
        for day in own or days
        if (day in habit.days) is not ticked
    ]
    for change in changes:
        require_past(change.day or diary.today)
    said = "\n".join(_ticks([habit for habit, _ in meant], changes, diary.today))
    act = job.door.propose_habits(changes) if changes else ""
    return Work(Outcome(said=said, assumed=assumed, act=act, links=links))


def _meant(
    job: Job, clauses: Sequence[str], habits: Sequence[Habit], wording: Wording
) -> tuple[list[tuple[Habit, list[date]]], tuple[str, ...]]:
    """Each habit, with its own days where there are several, and what had to be assumed."""
    reply, today = job.given("habit"), job.door.diary.today
    named = [(named_in(clause, habits, wording), clause) for clause in ([reply] if reply else clauses)]
    if all(len(found) <= 1 for found, _ in named):
        if sure := {found[0].id: (found[0], days_in(clause, today)) for found, clause in named if found}:
            return [(habit, days if len(sure) > 1 else []) for habit, days in sure.values()], ()
        if guess := likeliest(reply or " ".join(clauses), habits, wording, partial(_likeness, job)):
            return [(guess, [])], (f"You mean “{guess.name}”.",)
    raise Unclear(f"Which habit is that? You have: {', '.join(habit.name for habit in habits)}.", "habit")


def _ticks(habits: Sequence[Habit], changes: Sequence[HabitChange], today: date) -> Iterator[str]:
    for habit in habits:
        if not (days := {one.day for one in changes if one.habit == habit.id and one.day}):
            yield f"“{habit.name}” was like that already."
            continue
        after, monday = habit.but(days=habit.days ^ days), monday_of(max(days))
        verb, week = (
            "Ticked off" if changes[0].ticked else "Unticked",
            "This" if monday + WEEK > today else "That",
        )
        when = " and ".join(map(spoken, sorted(days)))
        yield f"{verb} “{habit.name}” for {when}. {week} week: {tally(after, monday)}."


def _change(habit: Habit) -> HabitChange:
    return HabitChange(habit=habit.id, name=habit.name, domain=habit.domain, per_week=habit.per_week)


def _week_meant(job: Job) -> date:
    return monday_of(job.door.diary.today) - WEEK * bool(LAST_WEEK.search(job.step.words))


def _links(monday: date) -> tuple[Link, ...]:
    return (Link(kind="week", id=monday.isoformat(), label="Open the week"),)


def _likeness(job: Job, said: str, names: Sequence[str]) -> list[float]:
    vectors = job.door.embed([said, *names])
    return list(map(float, vectors[1:] @ vectors[0]))


TOOLS: dict[str, Tool] = {
    "review_week": review_week,
    "start_habit": start_habit,
    "tick_habit": tick_habit,
    "show_habits": show_habits,
}
