"""Has the reader point at an answer in the best passages, and measures how clearly one of them stands out."""

import re
from dataclasses import dataclass, replace

from psos.agents.answering.evidence import Evidence, Lead, in_setting, setting
from psos.agents.answering.inquiry import Inquiry
from psos.core.sources import Excerpt
from psos.text.terms import UNSPACED, terms

WORD = re.compile(rf"[$£€]?[^\W{UNSPACED}]+(?:(?:(?<=\d)[.,:/](?=\d)|[@-])[^\W{UNSPACED}]+)*%?")
SHORT_QUOTE_CHARS = 30
# A lead over the runner-up counts up to here. It is also what a passage without any rival gets.
MOST_RELEVANCE_LEAD, MOST_SEARCH_LEAD = 6.0, 0.4


@dataclass(frozen=True)
class Pointer:
    lead: Lead
    span: Excerpt
    quote: Excerpt  # the whole sentences around the span
    margin: float
    coverage: float

    @property
    def worth(self) -> float:
        return self.margin + 0.7 * self.lead.best.relevance + 10 * self.lead.search_score + 8 * self.coverage


@dataclass(frozen=True)
class Pointing:
    best: Pointer
    dissent: tuple[Pointer, ...]  # other documents that answer as well, and differently
    signals: dict[str, float]


def same_answer(first: str, second: str) -> bool:
    """One says all that the other does."""
    one, other = set(terms(first)), set(terms(second))
    return one <= other or other <= one


def point(inquiry: Inquiry, evidence: Evidence) -> Pointing | None:
    limits = inquiry.settings.evidence
    floor = max([limits.hopeless, *(lead.best.relevance - limits.also_read for lead in evidence.leads[:1])])
    leads = [lead for lead in evidence.leads[: limits.passages_read] if lead.best.relevance > floor]
    if not leads:
        return None
    prefixes = [f"{setting(lead.passage)}\n" for lead in leads]
    spans = inquiry.door.point(
        evidence.question, [p + lead.passage.text for p, lead in zip(prefixes, leads, strict=True)]
    )
    pointers = []
    for lead, prefix, span in zip(leads, prefixes, spans, strict=True):
        if span.end > len(prefix):  # an answer from a file's name could not be quoted
            start, end = (lead.passage.start + max(0, at - len(prefix)) for at in (span.start, span.end))
            start, end = _whole_words(lead.passage, start, end)
            quote = _around(lead.passage, start, end)
            coverage = evidence.coverage(in_setting(_led_up_to(lead.passage, quote, 1)))
            pointers.append(Pointer(lead, lead.passage.slice(start, end), quote, span.margin, coverage))
    if not pointers:
        return None
    best, *others = sorted(pointers, key=lambda pointer: -pointer.worth)
    best = _looked_at_closely(inquiry, evidence, best)
    agreeing = [other for other in others if same_answer(other.span.text, best.span.text)]
    dissent = [
        other
        for other in others
        if other not in agreeing
        and other.margin >= limits.dissent_margin
        and _answers_too(evidence, other, best)
    ]
    return Pointing(best, tuple(dissent), _signals(evidence, best, [*agreeing, *dissent]))


def _led_up_to(passage: Excerpt, quote: Excerpt, sentences: int) -> Excerpt:
    """The quote with the sentences before it, which tend to say what its "it" is."""
    before = [sentence for sentence in passage.sentences() if sentence.end <= quote.start][-sentences:]
    return passage.slice(before[0].start if before else quote.start, quote.end)


def _looked_at_closely(inquiry: Inquiry, evidence: Evidence, pointer: Pointer) -> Pointer:
    """Headings, lists and code in a passage make the reader doubt what it sees well without them."""
    close = _led_up_to(pointer.lead.passage, pointer.quote, 2)
    (span,) = inquiry.door.point(evidence.question, [close.text])
    return replace(pointer, margin=max(pointer.margin, span.margin))


def _whole_words(passage: Excerpt, start: int, end: int) -> tuple[int, int]:
    """The reader points at tokens, which can be parts of a word, a code or a figure."""
    for word in WORD.finditer(passage.text):
        first, last = passage.start + word.start(), passage.start + word.end()
        if first < end and start < last:
            start, end = min(start, first), max(end, last)
    return start, end


def _around(passage: Excerpt, start: int, end: int) -> Excerpt:
    sentences = passage.sentences()
    touched = [
        index for index, sentence in enumerate(sentences) if sentence.start < end and start < sentence.end
    ]
    if not touched:
        return passage
    first, last = touched[0], touched[-1]
    if first and sentences[last].end - sentences[first].start < SHORT_QUOTE_CHARS:
        first -= 1  # a bare value has its label on the line before
    return passage.slice(min(start, sentences[first].start), max(end, sentences[last].end))


def _answers_too(evidence: Evidence, other: Pointer, best: Pointer) -> bool:
    return (
        other.quote.source != best.quote.source
        # "The March invoice" must not be contradicted by April's.
        and evidence.held(_named(other)) >= evidence.held(_named(best))
    )


def _named(pointer: Pointer) -> str:
    return f"{pointer.quote.source.name} {in_setting(pointer.lead.passage)}"


def _signals(evidence: Evidence, best: Pointer, allies: list[Pointer]) -> dict[str, float]:
    """Where the answer is missing, several passages are about equally good. Versions are no rivals."""
    lead = best.lead
    rivals = [other for other in evidence.leads if other not in (lead, *(ally.lead for ally in allies))]
    matched = sum(evidence.rarity[term] for term in evidence.held(in_setting(lead.passage)))
    return {
        "margin": best.margin,
        "relevance": lead.best.relevance,
        "relevance_lead": min(
            [MOST_RELEVANCE_LEAD, *(lead.best.relevance - r.best.relevance for r in rivals)]
        ),
        "search_lead": min([MOST_SEARCH_LEAD, *(lead.search_score - r.search_score for r in rivals)]),
        "coverage": best.coverage,
        "matched": matched,
    }
