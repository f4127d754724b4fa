"""Checks an answer in a language that the reader does not know. A shared word alone does not make one."""

import re
from itertools import pairwise

from psos.agents.answering.evidence import Evidence, in_setting, is_in_another_language
from psos.agents.answering.inquiry import Inquiry, quoted
from psos.agents.answering.settings import Sought
from psos.core.sources import Excerpt
from psos.text.terms import fold, words

WORD = re.compile(r"[^\W\d_]+")


def is_what_was_asked(inquiry: Inquiry, evidence: Evidence, quote: Excerpt, answer: str) -> bool:
    """Code decides where it can, and the model is asked only for the rest."""
    if not is_in_another_language(inquiry, evidence):
        return True
    sought = inquiry.settings.question_words.sought(evidence.question)
    if sought and not _is_of_kind(inquiry, evidence, sought, quote.text, answer):
        return False
    label = quote.text.rpartition(": ")[0]  # "Kundennummer: 4711"
    if evidence.held(in_setting(quote) if sought else label) == set(evidence.rarity):
        return True
    choice = inquiry.door.choose(
        "holds_answer", {"text": quoted([quote]), "question": evidence.question}, ("Yes", "No")
    )
    return choice.probabilities["Yes"] >= _needed(inquiry, evidence, quote)


def _needed(inquiry: Inquiry, evidence: Evidence, quote: Excerpt) -> float:
    """To an embedder, "when does it leave" and "when does it arrive" mean much the same."""
    limits = inquiry.settings.evidence
    by_words = evidence.coverage(in_setting(quote)) >= limits.foreign_coverage
    return limits.foreign_doubt if by_words else inquiry.settings.checking.model_sure


def _is_of_kind(inquiry: Inquiry, evidence: Evidence, sought: Sought, quote: str, answer: str) -> bool:
    if sought.name:
        capitalised = _capitalised(inquiry, evidence, quote, answer)
        if sought.name == "capitalised":
            return bool(capitalised)
        return _is_german_name(inquiry, evidence, quote, capitalised)
    finds = inquiry.settings.question_words.finds
    return finds(sought.answer, answer) and finds(sought.quote, quote)


def _capitalised(inquiry: Inquiry, evidence: Evidence, quote: str, answer: str) -> set[str]:
    """Those of the answer's words that have a capital in the quote, and say more than the question."""
    given, content = set(words(answer)), inquiry.settings.language.content
    return {
        word
        for word in WORD.findall(quote)
        if word[0].isupper() and fold(word) in given and content(word) and not evidence.held(word)
    }


def _is_german_name(inquiry: Inquiry, evidence: Evidence, quote: str, capitalised: set[str]) -> bool:
    """Every noun has a capital. A name has two in a row, or stands beside its role: "der Vermieter Berg"."""
    naming = inquiry.settings.question_words.naming
    if any(one in capitalised and other in capitalised for one, other in pairwise(WORD.findall(quote))):
        return True
    said = [word for word in WORD.findall(quote) if fold(word) not in naming]
    return any(
        (one in capitalised and evidence.held(other)) or (other in capitalised and evidence.held(one))
        for one, other in pairwise(said)
    )
