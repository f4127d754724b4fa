"""A few things that the owner might do next. Where the records give no cause, there are none."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from statistics import fmean

from psos.agents.specialists.development.wording import about, due, line, needed_by
from psos.core.development.habit import Standing, how_often
from psos.core.development.week import Progress, Week
from psos.core.process.account import Sentence

MOST = 3


def suggestions(week: Week) -> Iterator[Sentence]:
    """One of each kind, before a second of any."""
    kinds = (_for_goals(week), _for_habits(week), _for_independence(week), _for_balance(week))
    return islice(filter(None, chain.from_iterable(zip_longest(*kinds))), MOST)


def _practise(progress: Progress) -> str:
    name = progress.ability.name
    if progress.course:
        return f"Study “{name}” once in the course “{progress.course}”"
    if progress.ability.tools:
        return f"Do one task for “{name}” yourself, in tutor mode"
    return f"Link a course or a kind of task to “{name}” in Learn"


def _shortfall(progress: Progress) -> float:
    return progress.ability.target - (progress.alone or 0)


def _for_goals(week: Week) -> Iterator[Sentence]:
    for goal in week.goals:
        needed = needed_by(goal, week)
        if goal.by and goal.by < week.today:
            yield line(
                f"Give “{goal.text}” a new date, or mark it as done. {due(goal, week.today)}", about(goal)
            )
        elif not needed:
            yield line(f"In Learn, tick the abilities that “{goal.text}” needs, to see it move.", about(goal))
        elif _shortfall(furthest := max(needed, key=_shortfall)) > 0:
            why = "it is not tested yet" if furthest.alone is None else "it is furthest from its target"
            said = f"{_practise(furthest)}. “{goal.text}” needs it, and {why}."
            yield line(said, about(goal), about(furthest.ability))
        else:
            yield line(f"All that “{goal.text}” needs is at its target. Is it done?", about(goal))


def _for_habits(week: Week) -> Iterator[Sentence]:
    for habit in week.habits:
        if habit.standing(week.monday, week.today) is Standing.SLIPPING:
            usual = round(fmean(habit.earlier(week.monday)[-2:]))
            if 0 < usual < habit.per_week:
                said = f"Try “{habit.name}” {how_often(usual)}, which is what you have had room for."
            else:
                said = f"Pick one day for “{habit.name}”, or let it rest if it no longer matters to you."
            yield line(said, about(habit))


def _for_independence(week: Week) -> Iterator[Sentence]:
    for one in week.progress:
        if one.dependence:
            yield line(f"{_practise(one)}. {one.dependence}", about(one.ability))
    for one in week.progress:
        if one.is_fading and not one.answers and not one.dependence:
            yield line(f"{_practise(one)}, as it is fading.", about(one.ability))


def _for_balance(week: Week) -> Iterator[Sentence]:
    """Only the owner's goals say which domains matter."""
    if all(effort.is_empty for effort in week.efforts):
        return
    for effort in (effort for effort in week.efforts if effort.is_empty):
        if goal := next((goal for goal in week.goals if goal.domain == effort.domain), None):
            said = f"Set some time aside for “{goal.text}”: nothing is recorded in {goal.domain}."
            yield line(said, about(goal), f"domain {effort.domain}")
