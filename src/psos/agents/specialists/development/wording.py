"""How habits and goals are put to the owner."""

from datetime import date

from psos.core.development.habit import Habit, Standing, spoken
from psos.core.development.week import Progress, Week
from psos.core.growth.ability import Ability
from psos.core.growth.goals import Goal
from psos.core.process.account import Sentence
from psos.text.counting import counted


def about(record: Goal | Ability | Habit) -> str:
    return f"{'habit' if isinstance(record, Habit) else record.kind} {record.id}"


def line(text: str, *records: str) -> Sentence:
    return Sentence(text=text, about=records)


def needed_by(goal: Goal, week: Week) -> list[Progress]:
    return [one for one in week.progress if one.ability.id in goal.abilities]


def due(goal: Goal, today: date) -> str:
    if not goal.by:
        return ""
    if (left := (goal.by - today).days) <= 0:
        return f"Its date was {spoken(goal.by)}." if left else "It is due today."
    return f"It is due in {counted(left, 'day')}."


def tally(habit: Habit, monday: date) -> str:
    done = habit.done_in(monday)
    if done > habit.per_week:
        return f"{counted(done, 'day')}, and you aimed for {habit.per_week}"
    return f"{done} of {counted(habit.per_week, 'day')}"


def weeks_before(habit: Habit, monday: date) -> str:
    counts = habit.earlier(monday)
    return f"The week{'s' * (len(counts) > 1)} before: {', '.join(map(str, counts))}." if counts else ""


def habit_line(habit: Habit, monday: date, today: date) -> Sentence:
    if (standing := habit.standing(monday, today)) is Standing.RESTING:
        return line(f"“{habit.name}” is resting.", about(habit))
    said = f"“{habit.name}”: {tally(habit, monday)} ({standing}). {weeks_before(habit, monday)}"
    return line(said.strip(), about(habit))
