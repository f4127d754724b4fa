"""Chooses the tables that a question means, and the calculation to make on them."""

from dataclasses import dataclass
from datetime import datetime

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.evidence import Evidence
from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.tables.reading import Reading, read
from psos.agents.answering.tables.report import Result, report, work_out
from psos.core.sources import Labelled, Source
from psos.core.tables.sheet import Column, Doubtful, Operation, Sheet

MOST_DOCUMENTS = 24
LOOKUP = "lookup"
PROSE_ANSWERS = 4.0  # a reranker score from which a sentence is preferred to a calculation


@dataclass(frozen=True)
class _Candidate:
    sheet: Sheet
    reading: Reading


def from_tables(inquiry: Inquiry, evidence: Evidence, sounds_like_one: bool) -> Answer | None:
    """None leaves the question to the text. One row's figure must never pass for a total."""
    door, best = inquiry.door, evidence.leads[0].best if evidence.leads else None
    if not sounds_like_one and not (best and best.excerpt.source.columns):
        return None
    sources, left_out = _sources(inquiry, evidence)
    sheets = [sheet for source in sources for sheet in door.sheets(source) if sheet.size]
    in_table = bool(best) and any(sheet.holds(best.excerpt) for sheet in sheets if best)
    if not sheets or not (in_table or (sounds_like_one and not (best and best.relevance >= PROSE_ANSWERS))):
        return None
    choice = door.choose("calculation", {"question": evidence.question}, (*Operation, LOOKUP))
    today = datetime.now().astimezone().date()
    candidates = [
        _Candidate(sheet, read(evidence.question, sheet, inquiry.settings, today)) for sheet in sheets
    ]
    meant = _meant(inquiry, evidence.question, candidates)
    if choice.best == LOOKUP and not sounds_like_one:
        return None
    operation = Operation(max(Operation, key=lambda name: choice.probabilities[name]))
    if not meant:
        closest = min(candidates, key=lambda c: (len(c.reading.unknown), -c.reading.matches))
        missing = f"Nothing in {closest.sheet.source.name} matches “{' '.join(closest.reading.unknown)}”."
        return inquiry.declined(why=missing if closest.reading.unknown else "") if in_table else None
    try:
        results = [
            result
            for candidate in meant
            if (result := _calculate(inquiry, evidence.question, candidate, operation))
        ]
    except Doubtful as doubt:
        return Answer(
            status=Status.DECLINED, text="This table cannot be calculated with as it is.", note=str(doubt)
        )
    if not any(result.figures for result in results):
        wanted = " and ".join(condition.wording for condition in meant[0].reading.conditions)
        return inquiry.declined(
            why=f"No row of {meant[0].sheet.source.name} has {wanted or 'a figure for that'}."
        )
    answer = report(
        results, confidence=0.97 * (choice.probabilities[operation] + choice.probabilities[LOOKUP])
    )
    return (
        answer.but(note=f"{answer.note} {left_out} more files with tables were not looked at.")
        if left_out
        else answer
    )


def _sources(inquiry: Inquiry, evidence: Evidence) -> tuple[list[Source], int]:
    """Documents with tables, those that the search found first, and how many more there are."""
    found = [lead.passage.source for lead in evidence.leads]
    tabular = [source for source in dict.fromkeys([*found, *inquiry.door.sources()]) if source.columns]
    return tabular[:MOST_DOCUMENTS], max(0, len(tabular) - MOST_DOCUMENTS)


def _meant(inquiry: Inquiry, question: str, candidates: list[_Candidate]) -> list[_Candidate]:
    """The table that fits best, with those of the same layout that fit as well: one for each month, say."""
    understood = [candidate for candidate in candidates if _understood(inquiry, candidate)]
    if not understood:
        return []
    most = max(candidate.reading.matches for candidate in understood)
    fitting = [candidate for candidate in understood if candidate.reading.matches == most]
    asked, *described = inquiry.door.embed(
        [question, *(_description(candidate.sheet) for candidate in fitting)]
    )
    closeness = [float(vector @ asked) for vector in described]
    if not most and max(closeness) < inquiry.settings.tables.min_closeness:
        return []
    layout = _names(fitting[closeness.index(max(closeness))].sheet)
    return [candidate for candidate in fitting if _names(candidate.sheet) == layout]


def _understood(inquiry: Inquiry, candidate: _Candidate) -> bool:
    """Asked about yachts, a table without any must not give its grand total. "Outgoings" narrows nothing."""
    unknown, cues = candidate.reading.unknown, inquiry.settings.tables
    if not unknown or len(unknown) > 2 or not all(word.isalpha() for word in unknown):
        return not unknown
    vectors = inquiry.door.embed([*unknown, *_names(candidate.sheet), *sorted(cues.neutral)])
    return bool(((vectors[: len(unknown)] @ vectors[len(unknown) :].T).max(axis=1) >= cues.synonym).all())


def _calculate(inquiry: Inquiry, question: str, candidate: _Candidate, operation: Operation) -> Result | None:
    sheet, reading = candidate.sheet, candidate.reading
    filtered = [condition.column for condition in reading.conditions]
    named = [column for column in reading.columns if column not in filtered]
    if operation is Operation.COUNT and not named:
        return work_out(sheet, reading, operation, None)
    numeric = named or [column for column in sheet.columns if column.kind == "number"]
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


def _names(sheet: Sheet) -> list[str]:
    return [column.name for column in sheet.columns]


def _description(sheet: Sheet) -> str:
    return f"{sheet.source.title} {sheet.name}: {', '.join(_names(sheet))}"
