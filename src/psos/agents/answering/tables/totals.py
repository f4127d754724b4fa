"""Decides whether a question is one for the tables, which of them it means, and what to calculate."""

from dataclasses import dataclass
from datetime import datetime

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.evidence import Evidence, Sentence, closest
from psos.agents.answering.inquiry import Inquiry, cited
from psos.agents.answering.tables.reading import Reading, read
from psos.agents.answering.tables.report import Result, count_distinct, look_up, report, work_out
from psos.core.inference.jobs import Choice
from psos.core.sources import Labelled, Source
from psos.core.tables.sheet import Column, Doubtful, Operation, Sheet
from psos.text.counting import counted
from psos.text.terms import terms

MOST_DOCUMENTS = 24
MOST_CONFIDENCE = 0.97
LOOKUP = "lookup"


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
    if not sheets:
        return None
    near = closest(inquiry, evidence)
    prose = near.best if near and not any(sheet.holds(near.best.excerpt) for sheet in sheets) else None
    question, today = evidence.question, datetime.now().astimezone().date()
    candidates = [_Candidate(sheet, read(question, sheet, inquiry.settings, today)) for sheet in sheets]
    meant = [found for found in _meant(candidates) if sounds_like_one or found.reading.matches]
    if not meant:
        return (
            _not_understood(inquiry, question, candidates) if sounds_like_one and near and not prose else None
        )
    rival = prose if prose and prose.relevance >= inquiry.settings.evidence.answers else None
    if rival and inquiry.settings.tables.adding_up.isdisjoint(terms(question)):
        return None  # "How much is the rent?" is the lease's to answer, whatever rows say "rent"
    answer = _answer(inquiry, question, meant, sounds_like_one)
    if not answer or answer.status is not Status.ANSWERED:
        return None if prose else answer
    unread = f" {counted(left_out, 'more file')} with tables went unread." if left_out else ""
    return _beside(answer.but(note=answer.note + unread), rival)


def _sources(inquiry: Inquiry, evidence: Evidence) -> tuple[list[Source], int]:
    """Documents with tables, those that the search found first, and how many more there are."""
    found = [lead.passage.source for lead in evidence.leads]
    tabular = [source for source in dict.fromkeys([*found, *inquiry.door.sources()]) if source.columns]
    return tabular[:MOST_DOCUMENTS], max(0, len(tabular) - MOST_DOCUMENTS)


def _meant(candidates: list[_Candidate]) -> list[_Candidate]:
    """The tables that understand every word. Asked about yachts, one without any must not give its total."""
    understood = [candidate for candidate in candidates if not candidate.reading.unknown]
    most = max((candidate.reading.matches for candidate in understood), default=0)
    return [candidate for candidate in understood if candidate.reading.matches == most]


def _operation(inquiry: Inquiry, question: str) -> Choice:
    return inquiry.door.choose("calculation", {"question": question}, (*Operation, LOOKUP))


def _not_understood(inquiry: Inquiry, question: str, candidates: list[_Candidate]) -> Answer | None:
    """A row may still be read as text, unless a calculation was asked for."""
    if _operation(inquiry, question).best == LOOKUP:
        return None
    nearest = max(candidates, key=lambda found: (found.reading.matches, -len(found.reading.unknown)))
    source, unknown = nearest.sheet.source, " ".join(nearest.reading.unknown)
    return inquiry.declined(why=Labelled.of(f"Nothing in {source.name} matches “{unknown}”.", [source]))


def _answer(inquiry: Inquiry, question: str, meant: list[_Candidate], sounds_like_one: bool) -> Answer | None:
    choice, sources = _operation(inquiry, question), [found.sheet.source for found in meant]
    try:
        if sounds_like_one or choice.best != LOOKUP:
            operation = max(Operation, key=choice.probabilities.__getitem__)
            sure = choice.probabilities[operation] / sum(choice.probabilities[name] for name in Operation)
            results = [calculate(inquiry, question, found.sheet, found.reading, operation) for found in meant]
        else:
            sure = choice.probabilities[LOOKUP]
            results = [look_up(found.sheet, found.reading) for found in meant if found.reading.conditions]
    except Doubtful as doubt:
        refusal = inquiry.declined(why=Labelled.of(str(doubt), sources))
        return refusal.but(text="This table cannot be calculated with as it is.")
    if not any(results):
        return None
    if figures := [result for result in results if result and result.lines]:
        return report(figures, min(sure, MOST_CONFIDENCE))
    if choice.best == LOOKUP and not sounds_like_one:
        return None
    wanted = (
        " and ".join(condition.wording for condition in meant[0].reading.conditions) or "a figure for that"
    )
    return inquiry.declined(why=Labelled.of(f"No row of {sources[0].name} has {wanted}.", sources[:1]))


def calculate(
    inquiry: Inquiry, question: str, sheet: Sheet, reading: Reading, operation: Operation
) -> Result | None:
    bounded = [condition.column for condition in reading.conditions]
    named = [column for column in reading.asked_for if column.kind == "number"]
    if operation is Operation.COUNT:
        if kinds := [column for column in reading.asked_for if column.kind == "text"]:
            return count_distinct(sheet, reading, kinds[0])
        if all(column in bounded for column in named):
            return work_out(sheet, reading, operation, None)
        operation = Operation.TOTAL  # "How many hours…" counts what a column holds
    numeric = named or reading.money or [column for column in sheet.columns if column.kind == "number"]
    return (
        work_out(sheet, reading, operation, _column(inquiry, question, sheet, numeric)) if numeric else None
    )


def _column(inquiry: Inquiry, question: str, sheet: Sheet, columns: list[Column]) -> Column:
    by_name = {column.name: column for column in columns}
    if len(by_name) == 1:
        return columns[0]
    listed = Labelled.of(", ".join(by_name), [sheet.source])
    choice = inquiry.door.choose("column", {"columns": listed, "question": question}, list(by_name))
    return by_name[choice.best]


def _beside(answer: Answer, rival: Sentence | None) -> Answer:
    if not rival:
        return answer
    note = f"{answer.note} {rival.excerpt.source.name} speaks of this too, and is quoted last."
    return answer.but(note=note, citations=(*answer.citations, *cited([rival.excerpt])))
