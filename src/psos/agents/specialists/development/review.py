"""The weekly review. Each line names its records, and none praises, blames or scores the owner."""

from collections.abc import Iterator
from datetime import date, timedelta

from psos.agents.specialists.development.suggestions import suggestions
from psos.agents.specialists.development.wording import about, due, habit_line, line, needed_by
from psos.core.development.habit import spoken
from psos.core.development.week import Effort, Progress, Week
from psos.core.process.account import Section, Sentence
from psos.text.counting import counted, listed

MOST_ABILITIES = 5  # beside those that a goal needs
HABITS = "Habits"


def title_of(monday: date) -> str:
    return f"{spoken(monday)} to {spoken(monday + timedelta(days=6))}"


def review(week: Week) -> list[Section]:
    parts = {
        "Goals": _goals(week),
        "Other abilities": _others(week),
        HABITS: (habit_line(habit, week.monday, week.today) for habit in week.habits),
        "Balance": _balance(week),
        "For the week ahead": suggestions(week),
    }
    sections = (Section(heading=heading, sentences=tuple(lines)) for heading, lines in parts.items())
    return [section for section in sections if section.sentences]


def _goals(week: Week) -> Iterator[Sentence]:
    for goal in week.goals:
        needed = needed_by(goal, week)
        answers = sum(one.answers for one in needed)
        worked = (
            f"You gave {counted(answers, 'answer')} towards it"
            if answers
            else "No practice is recorded for it"
        )
        said = f"{worked}." if needed else "No ability is linked to it, so no record measures it."
        text = " ".join(filter(None, (f"“{goal.text}”.", due(goal, week.today), said)))
        shown = tuple(map(_standing, needed))
        yield line(text, about(goal), *(about(one.ability) for one in needed)).but(shown=shown)


def _others(week: Week) -> Iterator[Sentence]:
    for_goals = {ability for goal in week.goals for ability in goal.abilities}
    others = [one for one in week.progress if one.answers and one.ability.id not in for_goals]
    for one in sorted(others, key=lambda one: -one.answers)[:MOST_ABILITIES]:
        yield line(f"{_standing(one)} You gave {counted(one.answers, 'answer')}.", about(one.ability))


def _standing(progress: Progress) -> str:
    name, target = progress.ability.name, f"Your target is {progress.ability.target:.0%}."
    if progress.alone is None:
        return f"{name}: not tested without help yet. {target}"
    now, before = f"{progress.alone:.0%}", "" if progress.before is None else f"{progress.before:.0%}"
    since = f", from {before} before this week" if progress.answers and before not in ("", now) else ""
    return f"{name}: {now} right without help{since}. {target}" + " It is fading." * progress.is_fading


def _balance(week: Week) -> Iterator[Sentence]:
    quiet = []
    for now, before in zip(week.efforts, week.earlier, strict=True):
        if now.is_empty and before.is_empty:
            quiet.append(now.domain)
            continue
        earlier = "" if before.is_empty else f" The week before: {_effort(before)}."
        yield line(f"{now.domain.capitalize()}: {_effort(now)}.{earlier}", *now.records, *before.records)
    if 0 < len(quiet) < len(week.efforts):
        said = (
            f"Nothing is recorded in {listed(quiet, by='or')}. "
            "What you do away from this program is not seen here."
        )
        yield line(said, *(f"domain {name}" for name in quiet))


def _effort(effort: Effort) -> str:
    minutes = f"about {counted(round(effort.minutes), 'minute')}" if effort.minutes >= 1 else "under a minute"
    parts = (
        (effort.own_tasks, f"{counted(effort.own_tasks, 'task')} that you did yourself"),
        (effort.handed_over, f"{counted(effort.handed_over, 'task')} that agents did for you"),
        (effort.answers, f"{counted(effort.answers, 'answer')} in Learn, in {minutes}"),
        (effort.ticks, f"{counted(effort.ticks, 'tick')} on habits"),
    )
    return "; ".join(words for count, words in parts if count) or "nothing recorded"
