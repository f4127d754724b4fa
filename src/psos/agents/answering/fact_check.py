"""Checks a claim against its quote. Code decides where it can, and the model is asked only for the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from psos.agents.answering.inquiry import Inquiry, quoted
from psos.core.sources import Excerpt
from psos.text.terms import terms, words

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
NAME = re.compile(r"(?<=[a-z,;] )[A-Z]\w+")
COPIED_CONFIDENCE = 0.95
MOST_QUOTES = 3


class Verdict(StrEnum):
    CONFIRMED = "confirmed"
    REFUTED = "refuted"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    confidence: float  # that the quotes support the claim
    quotes: tuple[Excerpt, ...]  # none, if nothing speaks of it


def is_copied(phrase: str, text: str) -> bool:
    """Whether a short answer stands in a text, word for word and figure for figure."""
    said = " ".join(words(phrase))
    same_figures = set(NUMBER.findall(phrase)) <= set(NUMBER.findall(text))
    return bool(said) and same_figures and f" {said} " in f" {' '.join(words(text))} "


def fact_check(inquiry: Inquiry, claim: str, sentences: Sequence[Excerpt]) -> Check:
    language, limits = inquiry.settings.language, inquiry.settings.checking
    said = language.content(claim)
    quotes = _support(set(said), sentences)
    text = quoted(quotes)
    there = language.content(text.text)
    named = f"{text.text} {' '.join(f'{quote.source.title} {quote.heading}' for quote in quotes)}"
    share = len(set(said) & set(terms(named))) / (len(set(said)) or 1)
    if not quotes or share < limits.related:
        return Check(Verdict.INCONCLUSIVE, 0.0, ())
    invented = set(NUMBER.findall(claim)) - set(NUMBER.findall(named)) or set(
        terms(" ".join(NAME.findall(claim)))
    ) - set(terms(named))
    negated = [not language.negations.isdisjoint(words(side)) for side in (claim, text.text)]
    if invented or negated[0] != negated[1]:
        return Check(Verdict.REFUTED, 0.0, quotes)
    # In one run: words picked here and there, even in their order, can be spliced into a falsehood.
    if len(quotes) == 1 and f" {' '.join(said)} " in f" {' '.join(there)} ":
        return Check(Verdict.CONFIRMED, COPIED_CONFIDENCE, quotes)
    if share < limits.mostly_there:
        return Check(Verdict.INCONCLUSIVE, share, quotes)
    supported = inquiry.door.choose("verify", {"text": text, "claim": claim}, ("Yes", "No")).probabilities[
        "Yes"
    ]
    verdict = (
        Verdict.CONFIRMED
        if supported >= limits.model_sure
        else Verdict.REFUTED
        if supported < 0.5
        else Verdict.INCONCLUSIVE
    )
    return Check(verdict, supported * share, quotes)


def _support(wanted: set[str], sentences: Sequence[Excerpt]) -> tuple[Excerpt, ...]:
    """The sentence with most of a claim's terms, and others of its file that add a figure or two terms."""
    found: list[Excerpt] = []
    while len(found) < MOST_QUOTES:
        shared = {
            s: wanted.intersection(terms(s.text))
            for s in sentences
            if not found or s.source == found[0].source
        }
        gain = {s: len(held) + sum(map(str.isdigit, held)) for s, held in shared.items()}
        best = max(gain, key=lambda sentence: (gain[sentence], -len(sentence.text)), default=None)
        if not best or gain[best] < (2 if found else 1):
            break
        found.append(best)
        wanted = wanted - shared[best]
    return tuple(sorted(found, key=lambda sentence: sentence.start))
