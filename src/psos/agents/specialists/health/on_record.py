"""Answers by code from the records: a test's results, a medicine's dose, and what was diagnosed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.inquiry import cited, marks
from psos.agents.specialists.health import limits, papers, values
from psos.agents.specialists.health.explaining import glossary_of, known_parts
from psos.agents.specialists.health.instructions import doses_in, joined
from psos.agents.specialists.health.papers import Paper, Statement
from psos.agents.specialists.health.periods import period_in
from psos.agents.specialists.health.personal import CONDITION
from psos.agents.specialists.health.settings import Settings
from psos.agents.specialists.health.values import Line
from psos.core.door import Door
from psos.core.identity.profile import HEALTH
from psos.core.release.release import Release
from psos.core.schedule.scheduler import local_now
from psos.text.terms import fold, terms

MOST_QUOTED, MOST_WORDS = 8, 40
BY_CODE = "Code read this from your records, and no model did. It can miss what is worded unusually."
MAY_HAVE_CHANGED = "That is what is on record. I cannot tell whether it still holds."
FOR_ADVICE = re.compile(
    r"(?i)\b(?:diagnose|how (?:to|(?:do|can|could) (?:i|you))|(?:can|could) i(?! (?:see|have)))\b"
)
NOT_FOR_A_VALUE = re.compile(r"(?i)\b(?:when|why|who|means?|explain|should|dose|take)\b")
DOSING = frozenset(terms("dose dosage strength take prescribed much many often"))
ON_A_DOSE = DOSING | frozenset(
    terms(
        "a am are at current currently daily day did do each every how i in is it me mg mcg microgram moment "
        "my now of on per pill please record s tablet tell the time usually was what whats when which"
    )
)
DIAGNOSED = frozenset(terms("diagnosed diagnosis diagnoses condition illness"))
ON_A_DIAGNOSIS = DIAGNOSED | frozenset(
    terms(
        "am are been did doctor ever file get given got had has have i in is list listed me medical my on "
        "please record s show tell the they was were what whats which with"
    )
)
A_DIAGNOSIS = re.compile(r"(?i)\b(?:diagnos(?:ed|is|es)|impression:|assessment:|problem list)")
A_REASON = re.compile(
    r"(?i)\b(?:(?:seen|treated|admitted|referred|reviewed|followed)\b.{0,40}\b(?:for|with)|you have|has"
    r"|suffers? from|known|history of|consistent with|confirm\w+)\b"
)


@dataclass(frozen=True)
class Records:
    papers: Sequence[Paper]
    glossary: Mapping[str, str]
    today: date

    @classmethod
    def behind(cls, door: Door) -> Self:
        read = [papers.read(door.whole(source)) for source in door.sources() if source.domain == HEALTH]
        return cls(read, glossary_of(Settings.of(door.release).glossary), local_now().date())

    def answer(self, question: str) -> Answer | None:
        """Only where it asks for nothing but what is on record. So this may come before any refusal."""
        if len(question.split()) > MOST_WORDS or FOR_ADVICE.search(question):
            return None
        asked = values.wanted(question, self.papers, self.glossary, self.today)
        results = list(values.told(asked, self.papers)) if asked.tests and asked.is_plain else []
        return self._made_of(results or self._doses(question) or self._diagnoses(question))

    def in_place_of(self, answer: Answer, question: str) -> Answer | None:
        """For a search that came upon one result of a test, with no regard to the others, or upon none."""
        asked = values.wanted(question, self.papers, self.glossary, self.today)
        quotes = [entry.quote for results in asked.tests for entry in results]
        if answer.status is Status.DECLINED:
            is_partial = "my" in terms(question) and not NOT_FOR_A_VALUE.search(question)
        elif limits.CALCULATED.search(answer.note):
            used = {citation.document for citation in answer.citations}
            held = {quote.source.document for quote in quotes}
            is_partial = bool(held & used and held - used)
        else:
            is_partial = any(
                c.document == q.source.document and c.start < q.end and q.start < c.start + len(c.quote)
                for c in answer.citations
                for q in quotes
            )
        found = self._made_of(list(values.told(asked, self.papers))) if is_partial else None
        return found and found.but(understood_as=answer.understood_as)

    def _doses(self, question: str) -> list[Line]:
        """All that is said of the medicine, since a later record may have changed or stopped it."""
        said = set(terms(question))
        if not said & DOSING or not said & {"i", "my"} or not (subject := said - ON_A_DOSE):
            return []
        statements = [one for paper in self.papers for one in joined(paper)]
        if not any(subject <= set(terms(name)) for one in statements for name in doses_in(one.text)):
            return []
        naming = (one for one in statements if subject <= set(terms(one.text)))
        return [*_newest_first(naming), (MAY_HAVE_CHANGED, None)]

    def _diagnoses(self, question: str) -> list[Line]:
        """Whole sentences, so that each keeps its doubts and denials."""
        period, rest = period_in(question, self.today)
        if not (said := set(terms(rest))) & DIAGNOSED or said - ON_A_DIAGNOSIS:
            return []
        found = _newest_first(
            one
            for paper in self.papers
            for one in paper.statements
            if _diagnoses(one) and (not period or any(map(period.holds, (*one.days, one.under))))
        )
        return found and [*found, ("These are your records' own words, and there may be more.", None)]

    def _made_of(self, lines: Sequence[Line]) -> Answer | None:
        if not (quotes := list(dict.fromkeys(quote for _, quote in lines if quote))):
            return None
        text = "\n".join(f"{line} {marks([quote], quotes) if quote else ''}".strip() for line, quote in lines)
        note = " ".join((BY_CODE, *papers.unread(self.papers)))
        return Answer(status=Status.ANSWERED, text=text, citations=cited(quotes), confidence=1.0, note=note)


def names_a_term(release: Release, question: str) -> bool:
    """Whether it is worth opening the records for."""
    return bool(known_parts(question, glossary_of(Settings.of(release).glossary)))


def _diagnoses(one: Statement) -> bool:
    if one.text.endswith(":") or one.text == one.heading or one.quote.text.startswith("#") or one.is_dateline:
        return False
    is_a_reason = A_REASON.search(one.text) and CONDITION.search(fold(one.text))
    return bool(is_a_reason or A_DIAGNOSIS.search(one.text) or A_DIAGNOSIS.match(f"{one.heading}:"))


def _newest_first(statements: Iterable[Statement]) -> list[Line]:
    dated = sorted(statements, key=lambda one: one.under.on if one.under else date.min, reverse=True)
    return [(f"{one.under or 'No date given'}: “{one.text}”", one.quote) for one in dated[:MOST_QUOTED]]
