"""Questions for a visit. Each rests on quotes, and asks the clinician what only they can say."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from psos.agents.specialists.health.instructions import Instruction, instructions
from psos.agents.specialists.health.papers import Paper
from psos.agents.specialists.health.results import Result
from psos.agents.specialists.health.timeline import Entry, timeline
from psos.core.health.notes import WORRY
from psos.core.schedule.agenda import Item
from psos.core.sources import Excerpt

Kind = Literal["worry", "disagreement", "flagged", "change", "open", "follow-up"]
HEADINGS: dict[Kind, str] = {
    "worry": "Your own worries",
    "disagreement": "Where your records differ",
    "flagged": "Results outside the record's own range",
    "change": "Results that have changed",
    "open": "What a record leaves open",
    "follow-up": "Follow-ups",
}
INCOMPLETE = "I can miss things. That a result is not listed here does not mean that it is fine."
UNSETTLED = re.compile(
    r"(?i)\b(?:(?<!as )(?<!if )(?<!where )possible(?! side| to\b)|probable|suspected|query|inconclusive"
    r"|equivocal|indeterminate|pending|awaited|cannot be (?:ruled out|excluded))\b"
)
ALLERGIES = re.compile(r"(?i)\ballerg(?:ies|y): *\w|\ballergic to\b|\bno known (?:\w+ )?allerg|\bNKDA\b")
NONE = re.compile(r"(?i)\b(?:no|not|none|nil|nkda)\b")
Series = list[tuple[Entry, Result]]  # of one test, oldest first


@dataclass(frozen=True)
class Question:
    kind: Kind
    text: str
    quotes: tuple[Excerpt, ...] = ()
    item: str = ""  # of a worry


def questions(papers: Sequence[Paper], kept: Sequence[Item], change: float) -> list[Question]:
    """`kept` are the open items of the health domain. `change` is the share by which a result must move."""
    tests: dict[str, Series] = defaultdict(list)
    for entry in sorted(timeline(papers), key=lambda entry: bool(entry.day)):  # undated is not the latest
        if entry.result:
            tests[entry.result.key].append((entry, entry.result))
    asked = instructions(papers)
    found = [
        *(Question("worry", i.text.removeprefix(WORRY), item=i.id) for i in kept if i.text.startswith(WORRY)),
        *(question for series in tests.values() for question in _on_a_test(series, change)),
        *_differing_doses(asked),
        *_on_allergies(papers),
        *_left_open(papers),
        *(_on_a_follow_up(one) for one in asked if one.kind == "follow-up"),
    ]
    once = {(question.text, question.item): question for question in found}
    return sorted(once.values(), key=lambda question: list(HEADINGS).index(question.kind))


def grouped(asked: Sequence[Question]) -> dict[Kind, list[Question]]:
    return {kind: list(own) for kind, own in groupby(asked, lambda question: question.kind)}


def as_text(asked: Sequence[Question]) -> str:
    return "\n\n".join(
        "\n".join((f"{HEADINGS[kind]}:", *(f"- {question.text}" for question in own)))
        for kind, own in grouped(asked).items()
    )


def _differing_doses(asked: Sequence[Instruction]) -> Iterator[Question]:
    by_medicine: dict[str, dict[str, Instruction]] = defaultdict(dict)
    for one in asked:
        for medicine, dose in one.doses.items():
            by_medicine[medicine].setdefault(dose, one)
    for medicine, doses in by_medicine.items():
        if len({one.quote.source for one in doses.values()}) > 1:
            each = " and ".join(f"{dose} ({_origin(one)})" for dose, one in doses.items())
            text = f"My records give {medicine} as {each}. Which is right now?"
            yield Question("disagreement", text, tuple(one.quote for one in doses.values()))


def _on_a_test(series: Series, change: float) -> Iterator[Question]:
    for (one, was), (other, now) in pairwise(series):
        is_same_day = one.day and one.day == other.day and one.quote.source != other.quote.source
        if is_same_day and _comparable(was, now) and was.number != now.number:
            text = f"For {one.when}, one record gives {was} and another {now.amount}. Which is right?"
            yield Question("disagreement", text, (one.quote, other.quote))
    latest, result = series[-1]
    earlier = (pair for pair in reversed(series) if pair[0].day and pair[0].day != latest.day)
    before, former = next(earlier, (latest, result))
    quotes = tuple(dict.fromkeys((latest.quote, before.quote)))
    then = f" Before that it was {former.amount} ({before.when})." if before is not latest else ""
    if result.flag:
        text = f"{result.test} was {result.amount} ({latest.when}), {result.remark}.{then}"
        yield Question("flagged", f"{text} What does that mean for me?", quotes)
    elif former.flag or _has_moved(former, result, change):
        was_flagged = f", {former.remark}," if former.flag else ""
        text = f"{result.test} went from {former.amount} ({before.when}){was_flagged} to {result.amount}"
        yield Question("change", f"{text} ({latest.when}). Does that matter?", quotes)


def _comparable(one: Result, other: Result) -> bool:
    return None not in (one.number, other.number) and one.unit.casefold() == other.unit.casefold()


def _has_moved(was: Result, now: Result, share: float) -> bool:
    if not _comparable(was, now) or was.number is None or now.number is None or was.number == now.number:
        return False
    return float(abs(now.number - was.number)) >= share * float(abs(was.number))


def _on_allergies(papers: Sequence[Paper]) -> Iterator[Question]:
    said = [s for paper in papers for s in paper.statements if ALLERGIES.search(s.text)]
    sides = {bool(NONE.search(statement.text)): statement for statement in said}
    if len(sides) > 1 and sides[True].quote.source != sides[False].quote.source:
        some, none = (sides[side].text.rstrip(".") for side in (False, True))
        text = f"One record says “{some}” and another “{none}”. Which is right?"
        yield Question("disagreement", text, (sides[False].quote, sides[True].quote))


def _left_open(papers: Sequence[Paper]) -> Iterator[Question]:
    for statement in (s for paper in papers for s in paper.statements if UNSETTLED.search(s.text)):
        yield Question("open", f"“{statement.text}” Has this been settled?", (statement.quote,))


def _on_a_follow_up(one: Instruction) -> Question:
    due = (
        f" That falls on {one.due}."
        if one.due and one.due.is_certain and str(one.due) not in one.text
        else ""
    )
    return Question(
        "follow-up", f"“{one.text}” ({_origin(one)}){due} Is this done or arranged?", (one.quote,)
    )


def _origin(one: Instruction) -> str:
    return f"{one.quote.source.name}, {one.given}" if one.given else one.quote.source.name
