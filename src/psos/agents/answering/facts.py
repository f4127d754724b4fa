"""A short answer to a question of fact. The reader points at it, and the chat model checks it."""

import json
import math
import re
from dataclasses import dataclass

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.evidence import Evidence, closest, closest_foreign
from psos.agents.answering.fact_check import is_copied
from psos.agents.answering.foreign_check import is_what_was_asked
from psos.agents.answering.inquiry import Inquiry, cited, quoted
from psos.agents.answering.pointing import Pointer, Pointing, point
from psos.core.inference.jobs import Reply
from psos.core.sources import Excerpt
from psos.text.terms import terms

CONTEXT_CHARS = 130  # on each side of the reader's span. Reading the prompt is nearly all of the wait.
BEST_CASE = {"agreement": 1.0, "certainty": 1.0}
POOR_CASE = {"agreement": 0.5, "certainty": 0.75}
FOREIGN_CONFIDENCE = 0.8  # at most, as no second model checks such an answer


@dataclass(frozen=True)
class Attempt:
    proposal: str  # the chat model's own words
    text: str  # after the check
    signals: dict[str, float]


def answer_fact(inquiry: Inquiry, evidence: Evidence) -> Answer:
    if not evidence.english:
        return _without_reader(inquiry, evidence)
    confidence, pointing = inquiry.settings.confidence, point(inquiry, evidence)
    if not pointing or confidence.of(pointing.signals | BEST_CASE) < confidence.threshold:
        if not (lead := closest(inquiry, evidence)):
            return inquiry.declined(closest_foreign(inquiry, evidence))
        return inquiry.declined(pointing.best.quote if pointing else lead.best.excerpt)
    # Words that the check could well turn into a refusal are held back.
    is_likely = not pointing.dissent and confidence.of(pointing.signals | POOR_CASE) >= confidence.threshold
    pointed_at = _trimmed(_completed(inquiry, pointing.best.span, pointing.best.quote).text)
    inquiry.show(draft := Answer(citations=cited([pointing.best.quote]), text=pointed_at * is_likely))
    made = attempt(inquiry, evidence.question, pointing)
    if confidence.of(made.signals) < confidence.threshold:
        return inquiry.declined(pointing.best.quote)
    answer = draft.but(
        status=Status.ANSWERED, confidence=confidence.of(made.signals, inquiry.settings.confidence_shift)
    )
    if pointing.dissent:
        return _side_by_side(answer, [pointing.best, *pointing.dissent])
    return answer.but(text=made.text)


def attempt(inquiry: Inquiry, question: str, pointing: Pointing) -> Attempt:
    reply = _propose(inquiry, question, [_clause(pointing.best)])
    proposal = _trimmed(reply.text)
    signals = {"agreement": _overlap(proposal, pointing.best.span.text), "certainty": _certainty(reply)}
    revised = _completed(inquiry, _revised(proposal, pointing.best), pointing.best.quote)
    return Attempt(proposal, _trimmed(revised.text), pointing.signals | signals)


def _revised(proposal: str, pointer: Pointer) -> Excerpt:
    """The revision binds: a proposal stands only if it is in the quote, where the reader points.

    What either holds is kept, so that "almost 25,000" does not lose its "almost".
    """
    quote, span = pointer.quote, pointer.span
    for match in re.finditer(rf"(?<!\w){re.escape(proposal)}(?!\w)", quote.text, re.IGNORECASE):
        start, end = quote.start + match.start(), quote.start + match.end()
        if start < span.end and span.start < end:
            return quote.slice(min(start, span.start), max(end, span.end))
    return span


def _completed(inquiry: Inquiry, answer: Excerpt, quote: Excerpt) -> Excerpt:
    """Of "over 25", "25" is no true answer. Nor is "May to June", of "postponed from May to June"."""
    if hedge := inquiry.settings.language.hedges.search(quote.text[: answer.start - quote.start]):
        answer = quote.slice(quote.start + hedge.start(), answer.end)
    for change in inquiry.settings.language.changes.finditer(quote.text):
        start, end = quote.start + change.start(), quote.start + change.end()
        if start < answer.start < quote.start + change.start("new"):
            return quote.slice(start, max(end, answer.end))
    return answer


def _without_reader(inquiry: Inquiry, evidence: Evidence) -> Answer:
    """For languages that the reader does not know. A draft not in its quote is made again, by copying."""
    if not (lead := closest(inquiry, evidence)):
        return inquiry.declined()
    sentence = lead.best
    quote = sentence.excerpt
    inquiry.show(draft := Answer(citations=cited([quote])))
    reply = _propose(inquiry, evidence.question, [quote])
    if not is_copied(reply.text, quote.text):
        reply = _propose(inquiry, evidence.question, [quote], grammar=_copying(quote.text))
    says_more = set(inquiry.settings.language.content(reply.text)) - set(terms(evidence.question))
    confidence = FOREIGN_CONFIDENCE * math.sqrt(sentence.coverage * _certainty(reply))
    if (
        not says_more
        or not is_copied(reply.text, quote.text)
        or confidence < inquiry.settings.confidence.threshold
        or not is_what_was_asked(inquiry, evidence, quote, _trimmed(reply.text))
    ):
        return inquiry.declined(quote)
    return draft.but(status=Status.ANSWERED, text=_trimmed(reply.text), confidence=confidence)


def _propose(inquiry: Inquiry, question: str, quotes: list[Excerpt], grammar: str = "") -> Reply:
    return inquiry.door.generate("answer", {"text": quoted(quotes), "question": question}, grammar=grammar)


def _copying(text: str) -> str:
    """A grammar that allows any run of a text's words, and nothing else."""
    literals = [json.dumps(f" {word}", ensure_ascii=False) for word in text.split()]
    rules = [
        f"w{n} ::= {word}{f' w{n + 1}?' if n + 1 < len(literals) else ''}" for n, word in enumerate(literals)
    ]
    return "\n".join([f"root ::= {' | '.join(f'w{n}' for n in range(len(literals)))}", *rules])


def _clause(pointer: Pointer) -> Excerpt:
    quote, span = pointer.quote, pointer.span
    first, last = span.start - quote.start - CONTEXT_CHARS, span.end - quote.start + CONTEXT_CHARS
    start = quote.text.rfind(" ", 0, max(0, first)) + 1
    end = quote.text.find(" ", last)
    return quote.slice(quote.start + start, quote.start + end if end >= 0 else quote.end)


def _side_by_side(answer: Answer, pointers: list[Pointer]) -> Answer:
    pointers = sorted(pointers, key=lambda pointer: pointer.quote.source.dated, reverse=True)
    lines = (
        f"• {_trimmed(p.span.text)} ({p.quote.source.name}, file dated {p.quote.source.dated})"
        for p in pointers
    )
    return answer.but(
        text="\n".join(["Your documents differ:", *lines]), citations=cited([p.quote for p in pointers])
    )


def _trimmed(phrase: str) -> str:
    return phrase.strip().rstrip(",;:").removesuffix(".")


def _overlap(first: str, second: str) -> float:
    one, other = set(terms(first)), set(terms(second))
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def _certainty(reply: Reply) -> float:
    return math.exp(sum(reply.logprobs) / (len(reply.logprobs) or 1))
