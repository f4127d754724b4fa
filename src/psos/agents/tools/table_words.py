"""Reads a step's words against a table: which rows they mean, and how those are grouped."""

import re
from dataclasses import replace
from datetime import datetime

from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.tables.reading import Reading, read
from psos.agents.tasks.request import STAND_IN
from psos.agents.tasks.wording import clauses
from psos.agents.tools.job import Job, Unclear
from psos.core.tables.sheet import Sheet
from psos.errors import PsosError
from psos.text.terms import terms, words

_FULL, _ROWS = "(full|complete|whole|entire|matching)", "(rows?|records?|lines?|entries)"
# Said of the work, and so never of a row, even in a table with a category "Work" or "Savings".
OF_THE_WORK = re.compile(
    r"(?i)\b(leave|keep|don't (touch|change)) the (original|rest|source)\b[^.]*|->|\bwork(s|ed)? out\b"
    r"|(\b(and|then|please|just)|,|\.|^) ?(write|save|put|note|store|record|list|copy|pull|make|create"
    r"|call|name|leave|keep|find|pick|drop|get|give|show)\b"
    r"|\b(at the moment|new table|may i|you may)\b"
    rf"|\b{_FULL}(?= {_ROWS}\b)"
)
# "the full rows"
NO_CONDITION = re.compile(rf"(?i)((the |those )?{_FULL} {_ROWS})?")
# Into the words that the table engine knows.
REWORDED = {
    r"\b((ignoring|skipping|forgetting) (everything|all)( else)?|nothing) (but|except)\b": "only",
    r">=|≥": " least ",
    r"<=|≤": " most ",
    r">|exceed\w*|in excess of|(higher|bigger|larger) than": " over ",
    r"<|(lower|smaller|cheaper) than": " under ",
    r"(\S+) or (?:more|above|over)": r"least \1",
    r"(\S+) or (?:less|below|under)": r"most \1",
    r"\bevery\b|\bfor each\b": "each",
    r"!=|≠|other than": " not ",
    r"^\s*May\b": "in May",
}
# "my travel expenses"
OWNED = re.compile(r"(?i)\b(my|the|our|these)( \w+){1,3}")
# "per month", but not "per row, for this year's plan"
BY_PERIOD = re.compile(
    r"(?i)\b(monthly|yearly|annual\w*)\b|\b(per|each|by|which)\b(?! (row|line|entry|item|record|purchase)\b)"
)
MOST_KINDS = 12  # in a column of categories


def as_question(job: Job, sheet: Sheet) -> str:
    """Without the names of files, and with what an earlier step said about the same rows."""
    request = job.parse(_with_earlier_rows(job))
    question = OF_THE_WORK.sub(" ", request.text)
    if job.is_reply("only"):
        question += f" {job.given('only')}"
    if not request.values("file"):
        question = _without_file_name(question, sheet)
    question = STAND_IN.sub(lambda name: request.names[name[0]].value if name[0][0] == '"' else " ", question)
    for pattern, plain in REWORDED.items():
        question = re.sub(pattern, plain, question, flags=re.IGNORECASE)
    return question


def read_against(job: Job, sheet: Sheet, question: str) -> Reading:
    return read(question, sheet, Inquiry(job.door).settings, datetime.now().astimezone().date())


def understood(job: Job, sheet: Sheet, question: str) -> Reading:
    """A figure for all rows must never pass for a narrower one that the table knows nothing of."""
    reading, lexicon = read_against(job, sheet, question), job.lexicon
    ordinary = lexicon.plain | lexicon.loose | {"only"} | set(terms(" ".join(lexicon.verbs)))
    if any(condition.column.kind == "number" for condition in reading.conditions):
        ordinary |= {"small", "larg", "cheap"}  # the bound says how small
    said = words(" ".join([job.given("only"), *job.request.values("text")]))
    narrowing = {word for word in said if ordinary.isdisjoint((word, terms(word)[0]))}
    if unknown := [word for word in reading.unknown if word[0].isdigit() or word in narrowing]:
        raise PsosError(f"Nothing in {sheet.source.name} matches “{' '.join(unknown)}”.")
    if not (reading.conditions or reading.grouping or job.is_reply("only")):
        _require_no_rows_in_remarks(job, sheet)
    by_date = reading.grouping and reading.grouping.column.kind == "date"
    return replace(reading, grouping=None) if by_date and not BY_PERIOD.search(question) else reading


def _require_no_rows_in_remarks(job: Job, sheet: Sheet) -> None:
    """As in "Travel costs me a fortune. What is the total?"."""
    task = job.door.docket.task
    planned = " ".join(step.words for step in task.steps)
    parts = (job.whole_request.restored(part.text) for part in clauses(job.whole_request.text))
    remarks = " ".join(part for part in parts if job.lexicon.bare(part).rstrip(",.;:!? ") not in planned)
    for condition in read_against(job, sheet, remarks).conditions if remarks else ():
        if condition.column.kind == "text" and len(set(condition.column.texts)) <= MOST_KINDS:
            raise Unclear(f"Do you mean all rows, or only those where {condition.wording}?", "only")


def no_rows(sheet: Sheet, reading: Reading) -> PsosError:
    wanted = " and ".join(condition.wording for condition in reading.conditions)
    return PsosError(f"No row of {sheet.source.name} has {wanted or 'a figure for that'}.")


def _with_earlier_rows(job: Job) -> str:
    if not job.earlier:
        return job.step.words
    last = job.earlier_steps[-1]
    if last.tool == "filter" and not job.earlier.paths:
        return f"{last.words}. {job.step.words}"
    if (last.tool, job.step.tool) == ("total", "filter") and NO_CONDITION.fullmatch(job.given("only")):
        return f"{job.step.words} {last.arguments.get('only', '')}"  # "…and copy the rows behind it"
    return job.step.words


def _without_file_name(question: str, sheet: Sheet) -> str:
    """With travel-expenses.csv, "my travel expenses" names the file, and not its rows for travel."""
    own = set(terms(sheet.source.name.replace("_", " ")))
    return OWNED.sub(
        lambda said: " ".join(w for w in said[0].split() if not own.issuperset(terms(w))), question
    )
