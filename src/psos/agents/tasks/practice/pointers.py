"""Help that stops short of the answer: where to look, and how a figure is off."""

from collections.abc import Iterator
from decimal import Decimal

from psos.agents.tasks.practice.answers import NAMING, agrees, figures_of, numbers_in
from psos.agents.tasks.practice.assessment import Assessment, named
from psos.agents.tasks.practice.case import Case
from psos.agents.tasks.practice.contents import written
from psos.agents.tools.reading import TABLES
from psos.core.effects.changes import Kind
from psos.core.tasks.assignment import Way
from psos.text.counting import counted
from psos.text.dates import parse_date

POWERS_OF_TEN = {Decimal(10) ** power for power in (-3, -2, -1, 1, 2, 3)}


def where_to_look(case: Case) -> tuple[str, ...]:
    return case.safe(_places(case))[:1]


def what_differs(case: Case, assessment: Assessment, answer: str) -> tuple[str, ...]:
    return case.safe((*assessment.differences, *_how_far(case, answer), *_which_side(case, answer)))


def _places(case: Case) -> Iterator[str]:
    """The most telling first."""
    key = case.key
    if not (outcome := key.outcome):
        return
    if key.tool == "total":
        yield from (f"What you need: {note}" for note in outcome.notes[:1])
    elif key.tool == "lookup":
        yield from (f"Look in {note.partition(': “')[0]}." for note in outcome.notes[:1])
    elif key.tool == "fix" and key.way is Way.FILES:
        yield from (place for change in key.changes for place in written(case, change).differences)
    elif key.tool == "calculate":
        working = outcome.said.partition(" = ")[0]
        if working.casefold() not in case.job.step.words.casefold():
            yield f"Work out {working}."
    if key.tool in NAMING:
        yield f"You are looking for {counted(len(outcome.inputs), 'file')}."
    elif leaving := [change for change in key.changes if change.kind in (Kind.MOVE, Kind.TRASH)]:
        yield f"It concerns {counted(len(leaving), 'file')}."
    elif paths := outcome.inputs or [change.path for change in key.changes if change.before]:
        yield f"Look in {named(paths)}."


def _how_far(case: Case, answer: str) -> Iterator[str]:
    figures = figures_of(case.key.outcome) if case.key.outcome and case.key.tool != "filter" else []
    if len(figures) != 1 or not (numbers := numbers_in(answer)):
        return
    wanted = figures[0][1]
    given = min(numbers, key=lambda number: abs(number - wanted))
    if agrees(given, wanted):
        yield "The number is right, so look at the unit, and at what else you typed."
    elif given == -wanted:
        yield "Look at the sign."
    elif wanted and given / wanted in POWERS_OF_TEN:
        yield "The digits are right, and the decimal point is not."
    elif case.key.tool == "total" and abs(given - wanted) in _cells(case):
        slip = "counted twice, or that does not belong" if given > wanted else "left out"
        yield f"You are off by just what a single row holds. Look for a row that you {slip}."
    else:
        yield f"Your figure is too {'high' if given > wanted else 'low'}."


def _which_side(case: Case, answer: str) -> Iterator[str]:
    wanted = parse_date(case.key.outcome.result) if case.key.outcome else None
    if wanted and (given := parse_date(answer)) and given != wanted:
        yield f"Your date is too {'late' if given > wanted else 'early'}."


def _cells(case: Case) -> set[Decimal | None]:
    assert case.key.outcome
    paths = [p for p in case.key.outcome.inputs if p.lower().endswith(TABLES) and p in case.since.now]
    tables = [table for path in paths for table in case.door.files.content(path).tables]
    columns = [c for table in tables for c in table.columns if f"Total {c.name} " in case.key.outcome.title]
    return {number for column in columns for number in column.numbers}
