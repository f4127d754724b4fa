"""The events and results in the records, in order of time. Each is a quote, so nothing here is made up."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from psos.agents.specialists.health.days import Day
from psos.agents.specialists.health.labs import results_in
from psos.agents.specialists.health.papers import Paper, Statement
from psos.agents.specialists.health.results import Result
from psos.core.sources import Excerpt
from psos.text.terms import terms

UNDATED = "No date given"
# The words of a request that name no subject.
ASKING = frozenset(
    terms(
        "a about all an and any are as at bring build by can care chronological chronologically could date "
        "dated did do doctor document everything event far first for from get give gone had happen happened "
        "has have health history how i in into is it lab last lay let like list look make me medical my need "
        "of on one oldest newest order out over overview paper past please put record result s see sequence "
        "show since so sort summary test that the them this through time timeline to together up view visit "
        "want was went what when which whole with would year you change changed"
    )
)
YEARS = re.compile(r"(?i)(?:(since|from|after) )?\b((?:19|20)\d\d)\b")


@dataclass(frozen=True)
class Entry:
    day: Day | None
    text: str
    quote: Excerpt
    result: Result | None = None

    @property
    def when(self) -> str:
        return str(self.day or UNDATED)

    @property
    def is_verbatim(self) -> bool:
        return not self.result and self.text != self.quote.source.title

    @property
    def said(self) -> str:
        remark = self.result.remark if self.result else ""
        return f"{self.text} ({remark})" if remark else self.text


def timeline(papers: Iterable[Paper]) -> list[Entry]:
    """Oldest first, and then what has no date. Every record is in it at least once."""
    entries = [entry for paper in papers for entry in list(_entries(paper)) or _as_a_whole(paper)]
    return sorted(entries, key=lambda entry: entry.day or Day(date.max))


def about(entries: Sequence[Entry], request: str) -> tuple[list[Entry], str]:
    """Those in the years and on the subject that it names, and a word on what was picked."""
    years = [(int(year), bool(onwards)) for onwards, year in YEARS.findall(request)]
    if years:
        first, last = min(years)[0], date.max.year if len(years) == 1 and years[0][1] else max(years)[0]
        entries = [entry for entry in entries if entry.day and first <= entry.day.on.year <= last]
    if not (subject := set(terms(YEARS.sub("", request))) - ASKING):
        return list(entries), ""
    picked = [e for e in entries if subject.intersection(terms(f"{e.text} {e.quote.source.title}"))]
    if picked:
        return picked, "Only what shares a word with your request. Your records may use other words for it."
    return list(entries), "No entry shares a word with your request, so none is left out for its subject."


def _entries(paper: Paper) -> Iterator[Entry]:
    is_diary = sum(statement.is_dateline for statement in paper.statements) > 1
    found = [results_in(statement) for statement in paper.statements]
    following: list[Statement | None] = [*paper.statements[1:], None]
    for statement, results, after in zip(paper.statements, found, following, strict=False):
        own = statement.days[0] if len(statement.days) == 1 else None
        if len(statement.days) > 1 and not all(result.day for result in results):
            own = statement.under if statement.under in statement.days else None
            results = results if own else []  # which figure goes with which date is not for me to guess
        yield from (Entry(r.day or own or statement.under, str(r), statement.quote, r) for r in results)
        if statement.is_dateline:
            if is_diary and after and not after.days and not results_in(after):
                yield Entry(statement.days[0], after.text, after.quote)
            elif statement.days[0] == paper.day and not any(found):
                yield Entry(paper.day, paper.whole.source.title, statement.quote)
        elif not results or statement.text.endswith("."):
            yield from (Entry(day, statement.text, statement.quote) for day in dict.fromkeys(statement.days))


def _as_a_whole(paper: Paper) -> list[Entry]:
    return [Entry(paper.day, paper.whole.source.title, first.quote) for first in paper.statements[:1]]
