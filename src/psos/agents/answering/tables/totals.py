"""Chooses the tables that a question means, and the calculation to make on them."""

from dataclasses import dataclass
from datetime import datetime

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.evidence import Evidence, closest
from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.tables.reading import Reading, read
from psos.agents.answering.tables.report import Result, look_up, report, work_out
from psos.core.inference.jobs import Choice
from psos.core.sources import Labelled, Source
from psos.core.tables.sheet import Column, Doubtful, Operation, Sheet
from psos.text.counting import counted

MOST_DOCUMENTS = 24
MOST_CONFIDENCE = 0.97
LOOKUP = "lookup"
PROSE_ANSWERS = 4.0  # a reranker score from which a sentence is preferred to a calculation


@dataclass(frozen=True)
class _Candidate:
    sheet: Sheet
    reading: Reading


def from_tables(inquiry: Inquiry, evidence: Evidence, sounds_like_one: bool) -> Answer | None:
    """None leaves the question to the text. One row's figure must never pass for a total."""
    if not sounds_like_one and not any(lead.passage.source.columns for lead in evidence.leads[:2]):
        return None
    sources, left_out = _sources(inquiry, evidence)
    sheets = [sheet for source in sources for sheet in inquiry.door.sheets(source) if sheet.size]
    near = closest(inquiry, evidence)
    prose = near if near and not any(sheet.holds(near.best.excerpt) for sheet in sheets) else None
    if not sheets or (prose and prose.best.relevance >= PROSE_ANSWERS):
        return None
    question, today = evidence.question, datetime.now().astimezone().date()
    candidates = [_Candidate(sheet, read(question, sheet, inquiry.settings, today)) for sheet in sheets]
    meant = [found for found in _meant(candidates) if sounds_like_one or found.reading.matches]
    if not meant:
        return (
            None if prose else _not_understood(inquiry, question, candidates, sounds_like_one and bool(near))
        )
    answer = _answer(inquiry, question, meant, sounds_like_one)
    if answer and answer.status is Status.ANSWERED:
        unread = f" {counted(left_out, 'more file')} with tables went unread." if left_out else ""
        return answer.but(note=answer.note + unread)
    return None if prose else answer


def _operation(inquiry: Inquiry, question: str) -> Choice:
    return inquiry.door.choose("calculation", {"question": question}, (*Operation, LOOKUP))


def _not_understood(
    inquiry: Inquiry, question: str, candidates: list[_Candidate], row_tempts: bool
) -> Answer | None:
    """A row may still be read as text, unless a calculation was asked for."""
    nearest = max(
        candidates, key=lambda candidate: (candidate.reading.matches, -len(candidate.reading.unknown))
    )
    if not row_tempts or _operation(inquiry, question).best == LOOKUP:
        return None
    unknown = " ".join(nearest.reading.unknown)
    return inquiry.declined(why=f"Nothing in {nearest.sheet.source.name} matches “{unknown}”.")


def _answer(inquiry: Inquiry, question: str, meant: list[_Candidate], sounds_like_one: bool) -> Answer | None:
    choice = _operation(inquiry, question)
    operation = max(Operation, key=lambda name: choice.probabilities[name])
    confidence = MOST_CONFIDENCE * (choice.probabilities[operation] + choice.probabilities[LOOKUP])
    try:
        if sounds_like_one or choice.best != LOOKUP:
            results = [_calculate(inquiry, question, found, operation) for found in meant]
        else:
            results = [look_up(found.sheet, found.reading) for found in meant if found.reading.conditions]
    except Doubtful as doubt:
        return Answer(
            status=Status.DECLINED, text="This table cannot be calculated with as it is.", note=str(doubt)
        )
    if not any(results):
        return None
    if found := [result for result in results if result and result.lines]:
        return report(found, confidence)
    wanted = " and ".join(condition.wording for condition in meant[0].reading.conditions)
    return inquiry.declined(
        why=f"No row of {meant[0].sheet.source.name} has {wanted or 'a figure for that'}."
    )


def _sources(inquiry: Inquiry, evidence: Evidence) -> tuple[list[Source], int]:
    """Documents with tables, those that the search found first, and how many more there are."""
    found = [lead.passage.source for lead in evidence.leads]
    tabular = [source for source in dict.fromkeys([*found, *inquiry.door.sources()]) if source.columns]
    return tabular[:MOST_DOCUMENTS], max(0, len(tabular) - MOST_DOCUMENTS)


def _meant(candidates: list[_Candidate]) -> list[_Candidate]:
    """The tables that understand every word, and know the most of them.

    Asked about yachts, a table without any must not give its grand total.
    """
    understood = [candidate for candidate in candidates if not candidate.reading.unknown]
    most = max((candidate.reading.matches for candidate in understood), default=0)
    return [candidate for candidate in understood if candidate.reading.matches == most]


def _calculate(inquiry: Inquiry, question: str, candidate: _Candidate, operation: Operation) -> Result | None:
    sheet, reading = candidate.sheet, candidate.reading
    filtered = [condition.column for condition in reading.conditions]
    named = [column for column in reading.columns if column.kind == "number" and column not in filtered]
    if operation is Operation.COUNT and not named:
        return work_out(sheet, reading, operation, None)
    numeric = named or reading.likely or [column for column in sheet.columns if column.kind == "number"]
    if not numeric:
        return None
    # "How many hours…" counts what a column holds.
    operation = Operation.TOTAL if operation is Operation.COUNT else operation
    return work_out(sheet, reading, operation, _column(inquiry, question, sheet, numeric))


def _column(inquiry: Inquiry, question: str, sheet: Sheet, columns: list[Column]) -> Column:
    by_name = {column.name: column for column in columns}
    if len(by_name) == 1:
        return columns[0]
    listed = Labelled.of(", ".join(by_name), [sheet.source])
    return by_name[
        inquiry.door.choose("column", {"columns": listed, "question": question}, list(by_name)).best
    ]
