"""A yes or a no, with the sentence that it rests on."""

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.evidence import Evidence, closest, is_in_another_language, setting
from psos.agents.answering.inquiry import Inquiry, cited, quoted
from psos.core.sources import Labelled
from psos.text.terms import words

CHOICES = ("Yes", "No", "Unknown")
MOST_CONFIDENCE = 0.95
NEARLY_AS_GOOD = 1.5  # in reranker logits


def wants_yes_or_no(inquiry: Inquiry, evidence: Evidence) -> bool:
    """In German, "was" means "what"."""
    is_what = words(evidence.question)[:1] == ["was"] and is_in_another_language(inquiry, evidence)
    return not is_what and inquiry.settings.language.asks_yes_or_no(evidence.question)


def answer_yes_or_no(inquiry: Inquiry, evidence: Evidence) -> Answer:
    if not (lead := closest(inquiry, evidence)):
        return inquiry.declined()
    # Where the reranker cannot judge a second sentence, that would only add the question's missing words.
    most = 1 if is_in_another_language(inquiry, evidence) else 2
    close = [s.excerpt for s in lead.sentences[:most] if s.relevance >= lead.best.relevance - NEARLY_AS_GOOD]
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
