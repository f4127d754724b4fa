"""What a test's results were. The timeline knows which is the latest, and a search does not."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from psos.agents.specialists.health.explaining import known_parts, meaning_of
from psos.agents.specialists.health.papers import Paper
from psos.agents.specialists.health.periods import Period, period_in
from psos.agents.specialists.health.results import SPELLING
from psos.agents.specialists.health.timeline import Entry, timeline
from psos.core.sources import Excerpt
from psos.text.terms import terms, words

MOST_EARLIER = 6
Line = tuple[str, Excerpt | None]
OLDEST = frozenset(terms("first earliest oldest"))
JUDGING = frozenset(terms("low high normal abnormal raised elevated range flagged above below ok okay"))
# Without one of these, "What is TSH?" asks what the word means.
OWN = OLDEST | frozenset(terms("my i was were latest last recent newest current previous result"))
# A question of only these words and a test's name asks for nothing that is not printed with the result.
PLAIN = (
    OWN
    | JUDGING
    | frozenset(
        terms(
            "a about and any are as at back been between blood by came can change check come could count did "
            "do does down during figure find for from get give go gone had has have how in is it know lab "
            "look me measured most much now number of on or out outside over please reading record reference "
            "report s say score see show still tell test the there time to today trend up value went what "
            "whats within you"
        )
    )
)


@dataclass(frozen=True)
class Wanted:
    tests: list[list[Entry]]  # the results of each, latest first, and then those without a date
    period: Period | None
    said: frozenset[str]
    is_plain: bool  # it asks for nothing else


def wanted(question: str, papers: Sequence[Paper], glossary: Mapping[str, str], today: date) -> Wanted:
    period, rest = period_in(question, today)
    said, series, names = _terms(rest), defaultdict(list), defaultdict(set)
    for entry in sorted(timeline(papers), key=lambda entry: bool(entry.day))[::-1]:
        if result := entry.result:
            series[test := meaning_of(result.test, glossary) or result.key].append(entry)
            names[test].add(_terms(result.test))
    for part in known_parts(rest, glossary):
        names[meaning_of(part, glossary)].add(_terms(part))
    # "LDL cholesterol" does not also name cholesterol, whether or not the records have the first.
    met = [(test, name) for test, own in names.items() for name in own if name - PLAIN and name <= said]
    named = {test: name for test, name in met if not any(name < other for _, other in met)}
    subject = said - PLAIN
    if subject and not series.keys() & named.keys():
        named = {test: subject for test in series if any(subject <= name for name in names[test])}
    named = {test: name for test, name in named.items() if test in series}
    is_own = bool(period or OWN.intersection(terms(rest)))
    is_plain = is_own and not subject.difference(*named.values())
    return Wanted([series[test] for test in named], period, said, is_plain)


def told(asked: Wanted, papers: Sequence[Paper]) -> Iterator[Line]:
    for results in asked.tests:
        yield from _series(results, asked)
        yield from _unread(results, papers)
    if asked.said & JUDGING:
        yield "That is only the record's own range or flag. A clinician must say what it means for you.", None


def _series(results: Sequence[Entry], asked: Wanted) -> Iterator[Line]:
    dated = [entry for entry in results if entry.day]
    picked = [entry for entry in dated if not asked.period or asked.period.holds(entry.day)]
    if asked.period and not picked:
        yield "I find no result of that date.", None
    shown = picked[-1:] if asked.said & OLDEST else picked[: MOST_EARLIER + 1]
    for entry in shown:
        is_latest = entry.day == dated[0].day
        yield _line("Latest, " if is_latest else "Earlier, " * (shown[0].day != entry.day), entry)
    if len(picked) > len(shown):
        yield f"Your timeline has {len(picked) - len(shown)} more.", None
    if dated and dated[0] not in shown:
        yield _line("Latest, ", dated[0])
    for entry in [entry for entry in results if not entry.day][:MOST_EARLIER]:
        yield _line("Perhaps later. " * bool(dated), entry)


def _line(label: str, entry: Entry) -> Line:
    bare = " (the record gives no range or flag)" * (entry.said == entry.text)
    return f"{label}{entry.when}: {entry.said}{bare}", entry.quote


def _unread(results: Sequence[Entry], papers: Sequence[Paper]) -> Sequence[Line]:
    """A later result may be worded in a way that the timeline does not read."""
    latest, read = results[0], {entry.quote for entry in results}
    if not latest.day or not latest.result:
        return []
    name = _terms(latest.result.test)
    return [
        (f"A later record, of {one.under}, says: “{one.text}”", one.quote)
        for paper in papers
        for one in paper.statements
        if one.under and one.under > latest.day and one.quote not in read and name <= _terms(one.text)
    ][:MOST_EARLIER]


def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(SPELLING.sub("", " ".join(words(text)))))
