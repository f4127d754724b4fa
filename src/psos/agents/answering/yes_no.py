"""A yes or a no, with the sentence that it rests on."""

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.evidence import Evidence, closest, setting
from psos.agents.answering.inquiry import Inquiry, cited, quoted
from psos.core.sources import Labelled
from psos.text.terms import words

CHOICES = ("Yes", "No", "Unknown")
MOST_CONFIDENCE = 0.95
NEARLY_AS_GOOD = 1.5  # in reranker logits


def answer_yes_or_no(inquiry: Inquiry, evidence: Evidence) -> Answer:
    if not (lead := closest(inquiry, evidence)):
        return inquiry.declined()
    close = [s.excerpt for s in lead.sentences[:2] if s.relevance >= lead.best.relevance - NEARLY_AS_GOOD]
    quotes = sorted(close, key=lambda excerpt: excerpt.start)
    inquiry.show(draft := Answer(citations=cited(quotes)))
    text = Labelled.of(f"{setting(lead.passage)}: {quoted(quotes).text}", [lead.passage.source])
    choice = inquiry.door.choose("yes_no", {"text": text, "question": evidence.question}, CHOICES)
    probability = choice.probabilities[choice.best]
    if choice.best == "Unknown" or probability < _needed(inquiry, evidence, text.text, choice.best):
        return inquiry.declined(lead.best.excerpt)
    return draft.but(status=Status.ANSWERED, text=choice.best, confidence=min(probability, MOST_CONFIDENCE))


def _needed(inquiry: Inquiry, evidence: Evidence, text: str, reply: str) -> float:
    """Small models are quick to say yes, so a reply that goes beyond the quote's words must be surer."""
    limits = inquiry.settings.yes_no
    denied = reply == "No" and not inquiry.settings.language.negations.isdisjoint(words(text))
    if denied or evidence.held(text) == set(evidence.rarity):
        return limits.stated
    return limits.inferred_yes if reply == "Yes" else limits.inferred_no
