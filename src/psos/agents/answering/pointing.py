"""Has the reader point at an answer in the best passages, and measures how clearly one of them stands out."""

import re
from dataclasses import dataclass, replace

from psos.agents.answering.evidence import Evidence, Lead, in_setting, setting
from psos.agents.answering.inquiry import Inquiry
from psos.core.sources import Excerpt
from psos.text.terms import UNSPACED, terms

WORD = re.compile(rf"[$£€]?[^\W{UNSPACED}]+(?:(?:(?<=\d)[.,:/](?=\d)|[@-])[^\W{UNSPACED}]+)*%?")
BARE_CHARS = 4  # a quote with less than this around its answer is a bare value
# A lead over the runner-up counts up to here. It is also what a passage without any rival gets.
MOST_RELEVANCE_LEAD, MOST_SEARCH_LEAD = 6.0, 0.4


@dataclass(frozen=True)
class _Spot:
    lead: Lead
    span: Excerpt
    quote: Excerpt  # the whole sentences around the span
    margin: float


@dataclass(frozen=True)
class Pointer(_Spot):
    relevance: float  # of the quote itself, as its neighbour in a list may be the one that was asked for
    coverage: float

    @property
    def worth(self) -> float:
        return self.margin + self.relevance + 10 * self.lead.search_score + 8 * self.coverage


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
    limits, leads = inquiry.settings.evidence, _worth_reading(inquiry, evidence)
    spots = _read(inquiry, evidence, [(lead, lead.passage) for lead in leads])
    # Lists and titles mislead the reader. If it passed over the reranker's choice, it is shown that alone.
    if leads and not any(spot.quote.holds(leads[0].best.excerpt) for spot in spots):
        spots += _read(inquiry, evidence, [(leads[0], leads[0].best.excerpt)])
    spots = [spot for spot in spots if not _only_a_title(evidence, spot)]
    if not spots:
        return None
    scores = inquiry.door.rerank(evidence.question, [in_setting(spot.quote) for spot in spots])
    pointers = [
        Pointer(**vars(spot), relevance=score, coverage=evidence.coverage(in_setting(_led_up_to(spot, 1))))
        for spot, score in zip(spots, scores, strict=True)
    ]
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


def _worth_reading(inquiry: Inquiry, evidence: Evidence) -> list[Lead]:
    limits = inquiry.settings.evidence
    leads = [lead for lead in evidence.leads[: limits.passages_read] if lead.best.relevance > limits.hopeless]
    return [
        lead
        for lead in leads
        if lead.best.relevance > leads[0].best.relevance - limits.also_read
        or lead.best.coverage > leads[0].best.coverage
    ]


def _read(inquiry: Inquiry, evidence: Evidence, texts: list[tuple[Lead, Excerpt]]) -> list[_Spot]:
    prefixes = [f"{setting(text)}\n" for _, text in texts]
    shown = [prefix + text.text for prefix, (_, text) in zip(prefixes, texts, strict=True)]
    spans, spots = inquiry.door.point(evidence.question, shown) if shown else [], []
    for (lead, text), prefix, span in zip(texts, prefixes, spans, strict=True):
        if span.end > len(prefix):  # an answer from a file's name could not be quoted
            start, end = _whole_words(
                text, *(text.start + max(0, at - len(prefix)) for at in (span.start, span.end))
            )
            spots.append(_Spot(lead, text.slice(start, end), _around(lead.passage, start, end), span.margin))
    return spots


def _only_a_title(evidence: Evidence, spot: _Spot) -> bool:
    """The date in "Heron minutes, 15 May" is not when Heron launches, if the launch comes up further down."""
    passage = spot.lead.passage
    in_heading = not any(sentence.start < spot.span.end <= sentence.end for sentence in passage.sentences())
    elsewhere = " ".join(
        lead.passage.text for lead in evidence.leads if lead.passage.source == passage.source
    )
    return in_heading and bool(evidence.held(elsewhere) - evidence.held(in_setting(passage)))


def _led_up_to(spot: _Spot, sentences: int) -> Excerpt:
    """The quote with the sentences before it in its paragraph, which tend to say what its "it" is."""
    passage, quote = spot.lead.passage, spot.quote
    line = passage.start + passage.text.rfind("\n", 0, quote.start - passage.start)
    before = [s for s in passage.sentences() if line < s.start and s.end <= quote.start][-sentences:]
    return passage.slice(before[0].start if before else quote.start, quote.end)


def _looked_at_closely(inquiry: Inquiry, evidence: Evidence, pointer: Pointer) -> Pointer:
    """Headings, lists and code in a passage make the reader doubt what it sees well without them."""
    (span,) = inquiry.door.point(evidence.question, [_led_up_to(pointer, 2).text])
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
    if first and sentences[last].end - sentences[first].start - (end - start) < BARE_CHARS:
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
        "relevance": best.relevance,
        "relevance_lead": min(
            [MOST_RELEVANCE_LEAD, *(lead.best.relevance - r.best.relevance for r in rivals)]
        ),
        "search_lead": min([MOST_SEARCH_LEAD, *(lead.search_score - r.search_score for r in rivals)]),
        "coverage": best.coverage,
        "matched": matched,
    }
