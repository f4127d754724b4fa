"""A yes or a no, with the sentence that it rests on."""

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.evidence import Evidence, on_subject
from psos.agents.answering.inquiry import Inquiry, cited, quoted
from psos.agents.answering.settings import logistic

CHOICES = ("Yes", "No", "Unknown")
NEARLY_AS_GOOD = 1.5  # in reranker logits


def answer_yes_or_no(inquiry: Inquiry, evidence: Evidence) -> Answer:
    lead = next((lead for lead in evidence.leads if on_subject(inquiry, evidence, lead.best)), None)
    if not lead:
        return inquiry.declined()
    close = [s.excerpt for s in lead.sentences[:2] if s.relevance >= lead.best.relevance - NEARLY_AS_GOOD]
    quotes = sorted(close, key=lambda excerpt: excerpt.start)
    inquiry.show(draft := Answer(citations=cited(quotes)))
    choice = inquiry.door.choose("yes_no", {"text": quoted(quotes), "question": evidence.question}, CHOICES)
    if choice.best == "Unknown":
        return inquiry.declined(lead.best.excerpt)
    pertinence = logistic(1 + lead.best.relevance / 2) if evidence.english else lead.best.coverage
    return draft.but(
        status=Status.ANSWERED, text=choice.best, confidence=choice.probabilities[choice.best] * pertinence
    )
