"""Compares a result with what the owner typed, or wrote up in their own words."""

import posixpath
import re
from collections.abc import Collection
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise

from psos.agents.learning.marking.marker import exactly
from psos.agents.tasks.practice.assessment import Assessment
from psos.core.learning.exercise import Exercise, Form, Verdict
from psos.core.tasks.key import Key
from psos.core.tasks.task import Outcome
from psos.text.counting import counted
from psos.text.numbers import parse_amount
from psos.text.terms import fold, words

DIGITS = r"\d+(?:[.,'’]\d+)*"
NUMBER = re.compile(rf"(?:(?<![\w)])[-−])?(?<![\d.])(?<!\d,){DIGITS}")
SPACED = re.compile(r"-?(?<![\d.,])\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d+)?")  # 1 234,50
FIGURE = re.compile(rf"(?P<sign>-?)[$£¥€]?(?P<digits>{DIGITS})[^\d]*")  # with any unit
CLAUSES = re.compile(r"[\n;]|, |\. ")
NAMING = ("list", "search")
NO_FILE = re.compile(r"(?i)\W*(none|no|nothing|0)\b")
BARE_WORDS = 4  # a file of no more holds an answer, and no write-up
FEWEST_PLACES = 2  # to which a figure may be rounded


def secrets_of(key: Key) -> list[Exercise]:
    """All that no hint may hold."""
    if not (outcome := key.outcome) or not outcome.result:
        return []
    if key.tool == "filter":
        answers = [str(len(outcome.grid.rows))] if outcome.grid else []
    elif key.tool in NAMING:
        answers = list(outcome.inputs)
    else:
        answers = [f"{value:f}" for _, value in figures_of(outcome)] or [outcome.result]
    return [_exercise(answer) for answer in answers]


def figures_of(outcome: Outcome) -> list[tuple[str, Decimal]]:
    """Each with its label. Empty for a result that is more than figures, such as a date."""
    if (grid := outcome.grid) and grid.figures == (1,):
        labelled = [(row[0], row[1]) for row in grid.rows]
    else:
        labelled = [line.rpartition(": ")[::2] for line in outcome.result.splitlines()]
    values = [(label, _figure(text)) for label, text in labelled]
    figures = [(label, value) for label, value in values if value is not None]
    return figures if len(figures) == len(values) else []


def numbers_in(text: str) -> set[Decimal]:
    """Under either decimal mark, and as cells between commas."""
    spelled = [*NUMBER.findall(text), *(re.sub(r"\s", "", number) for number in SPACED.findall(text))]
    spelled += [cell for number in spelled if not parse_amount(number) for cell in number.split(",")]
    amounts = filter(None, map(parse_amount, spelled))
    return {n for amount in amounts for n in (amount.with_point, amount.with_comma) if n is not None}


def agrees(given: Decimal, wanted: Decimal) -> bool:
    """Either may be the other, rounded to two places or more."""
    places = min(-int(given.as_tuple().exponent), -int(wanted.as_tuple().exponent))
    if places < FEWEST_PLACES or not given or max(given.adjusted(), wanted.adjusted()) + places > 25:
        return given == wanted
    step = Decimal(1).scaleb(-places)
    return given.quantize(step, ROUND_HALF_UP) == wanted.quantize(step, ROUND_HALF_UP)


def typed(key: Key, answer: str) -> Assessment:
    assert key.outcome
    if key.tool in NAMING:
        return _names(key.outcome.inputs, key.files, answer)
    figures = [] if key.tool == "filter" else figures_of(key.outcome)
    if len(figures) > 1:
        return _figures(figures, answer)
    (exercise,) = secrets_of(key)
    if (wanted := _figure(exercise.answer)) is not None and NUMBER.fullmatch(answer.strip()):
        return Assessment(_holds(answer, wanted))
    whole = exercise if key.tool == "filter" else exercise.but(answer=key.outcome.result)
    mark = exactly(whole, answer)
    return Assessment({Verdict.CORRECT: True, Verdict.INCORRECT: False}.get(mark.verdict) if mark else None)


def written_up(key: Key, text: str) -> Assessment:
    """The wording is the owner's own, so only what it states counts."""
    assert key.outcome
    outcome = key.outcome
    if key.tool in NAMING or (outcome.inputs and tuple(outcome.result.splitlines()) == outcome.inputs):
        return _names(outcome.inputs, key.files, text)
    if figures := figures_of(outcome):
        return _figures(figures, text)
    if f" {' '.join(words(outcome.result))} " in f" {' '.join(words(text))} ":
        return Assessment(True)
    return typed(key, text.strip()) if 0 < len(words(text)) <= BARE_WORDS else Assessment(None)


def _exercise(answer: str) -> Exercise:
    return Exercise(form=Form.SHORT if _figure(answer) is None else Form.NUMERIC, question="", answer=answer)


def _figure(text: str) -> Decimal | None:
    amount = parse_amount(found["sign"] + found["digits"]) if (found := FIGURE.fullmatch(text)) else None
    return amount.with_point if amount else None


def _holds(text: str, wanted: Decimal) -> bool:
    return any(agrees(number, wanted) for number in numbers_in(text))


def _figures(figures: list[tuple[str, Decimal]], text: str) -> Assessment:
    if len(figures) == 1:
        return Assessment.of([] if _holds(text, figures[0][1]) else ["It does not state the right figure."])
    clauses = [part for clause in CLAUSES.split(fold(text)) for part in _by_label(clause, figures)]

    def is_stated(label: str, value: Decimal) -> bool:
        beside = " ; ".join(clause for clause in clauses if _mentions(clause, label))
        is_swapped = not _holds(beside, value) and any(_holds(beside, other) for _, other in figures)
        return _holds(text, value) and not is_swapped

    wrong = [label for label, value in figures if not is_stated(label, value)]
    return Assessment.of([f"The figure for {label} is missing or wrong." for label in wrong])


def _by_label(clause: str, figures: list[tuple[str, Decimal]]) -> list[str]:
    """Parts "food 3 travel 4" before each label, and "3 on food and 4 on travel" after each."""
    spans = sorted(found.span() for label, _ in figures if (found := _mentions(clause, label)))
    if len(spans) < 2:
        return [clause]
    labels_lead = not NUMBER.search(clause[: spans[0][0]])
    cuts = [start for start, _ in spans[1:]] if labels_lead else [end for _, end in spans[:-1]]
    return [clause[start:end] for start, end in pairwise([0, *cuts, len(clause)])]


def _mentions(text: str, name: str) -> re.Match[str] | None:
    if not name or (folded := fold(name)) not in text:
        return None
    return re.search(rf"(?<![\w.-]){re.escape(folded)}(?![\w-]|\.\w)", text)


def _names(wanted: Collection[str], files: Collection[str], text: str) -> Assessment:
    said = fold(text).replace("\\", "/")
    stated = {posixpath.basename(path) for path in files}
    given = {name for name in stated if _mentions(said, name)} or {
        name for name in stated if _mentions(said, posixpath.splitext(name)[0])
    }
    if not wanted and not given:
        return Assessment(bool(NO_FILE.match(text)) or None)
    right = {posixpath.basename(path) for path in wanted}
    missing = [f"You lack {counted(len(right - given), 'file')}."] if right - given else []
    return Assessment.of([*missing, *(f"{name} does not belong." for name in sorted(given - right))])
