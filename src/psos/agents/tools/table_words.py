"""Reads a step's words against a table: which rows they mean, and how those are grouped."""

import re
from dataclasses import replace
from datetime import datetime

from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.tables.reading import Reading, read
from psos.agents.tasks.request import STAND_IN
from psos.agents.tools.job import Job
from psos.core.tables.sheet import Sheet
from psos.errors import PsosError
from psos.text.terms import terms, words

# Said of the work, and so never of a row, even in a table with a category "Work" or "Savings".
OF_THE_WORK = re.compile(
    r"(?i)\b(leave|keep|don't (touch|change)) the (original|rest|source)\b[^.]*|->|\bwork(s|ed)? out\b"
    r"|(\b(and|then|please|just)|,|\.|^) ?(write|save|put|note|store|record|list|copy|pull|make|create|call|name"
    r"|leave|keep|find|pick|drop|get|give|show)\b|\b(at the moment|new table|may i|you may)\b"
)
# Into the words that the table engine knows.
REWORDED = {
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
BY_PERIOD = re.compile(r"(?i)\b(per|each|by|monthly|yearly|which)\b")


def as_question(job: Job, sheet: Sheet) -> str:
    """Without the names of files, and with what an earlier step said about the same rows."""
    said = job.step.words
    for last in job.door.docket.earlier[-1:]:
        if last.tool == "filter" and last.outcome and not last.outcome.paths:
            said = f"{last.words}. {said}"
        elif (last.tool, job.step.tool) == ("total", "filter") and not job.given("only"):
            said += f" {last.arguments.get('only', '')}"  # "…and copy the rows behind it"
    request = job.parse(said)
    question = OF_THE_WORK.sub(" ", request.text)
    if not request.values("file"):  # "my travel expenses" names the file, and not its rows for travel
        own = set(terms(sheet.source.name.replace("_", " ")))
        question = re.sub(
            r"(?i)\b(my|the|our|these)( \w+){1,3}",
            lambda phrase: " ".join(word for word in phrase[0].split() if not own.issuperset(terms(word))),
            question,
        )
    question = STAND_IN.sub(lambda name: request.names[name[0]].value if name[0][0] == '"' else " ", question)
    for pattern, plain in REWORDED.items():
        question = re.sub(pattern, plain, question, flags=re.IGNORECASE)
    return question


def understood(job: Job, sheet: Sheet, question: str) -> Reading:
    """A figure for all rows must never pass for a narrower one that the table knows nothing of."""
    reading = read(question, sheet, Inquiry(job.door).settings, datetime.now().astimezone().date())
    narrowing = set(words(" ".join([job.given("only"), *job.request.values("text")])))
    ordinary = job.lexicon.plain | job.lexicon.loose | set(terms(" ".join(job.lexicon.verbs)))
    if unknown := [
        w for w in reading.unknown if w[0].isdigit() or (w in narrowing and terms(w)[0] not in ordinary)
    ]:
        raise PsosError(f"Nothing in {sheet.source.name} matches “{' '.join(unknown)}”.")
    in_passing = (
        reading.grouping and reading.grouping.column.kind == "date" and not BY_PERIOD.search(question)
    )
    return replace(reading, grouping=None) if in_passing else reading


def no_rows(sheet: Sheet, reading: Reading) -> PsosError:
    wanted = " and ".join(condition.wording for condition in reading.conditions)
    return PsosError(f"No row of {sheet.source.name} has {wanted or 'a figure for that'}.")
