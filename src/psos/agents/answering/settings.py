"""The answering agent's settings, read from its release."""

import math
import re
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator

from psos.records import Record
from psos.text.terms import fold, terms, words

Words = Annotated[frozenset[str], BeforeValidator(lambda listed: frozenset(words(listed)))]
Terms = Annotated[frozenset[str], BeforeValidator(lambda listed: frozenset(terms(listed)))]


class Language(Record):
    english: Words
    foreign: Words
    function: Terms
    yes_no: Words
    alternatives: Words
    negations: Words
    references: Words
    continuations: Words
    every_document: re.Pattern[str]
    changes: re.Pattern[str]
    hedges: re.Pattern[str]
    asking: Words
    mentions: re.Pattern[str]
    about_documents: Terms

    def is_english(self, question: str) -> bool:
        return not self.english.isdisjoint(words(question))

    def asks_yes_or_no(self, question: str) -> bool:
        said = words(question)
        if not said or said[0] not in self.yes_no or said[1:2] == ["you"]:  # "Can you tell me when…"
            return False
        return self.alternatives.isdisjoint(said)

    def as_asked(self, question: str) -> str:
        """With the question mark that it may lack, so that the models see one and the same text."""
        is_bare = question[-1:].isalnum() and not self.asking.isdisjoint(words(question)[:1])
        return f"{question}?" if is_bare else question

    def content(self, text: str) -> list[str]:
        """The terms that carry a text's meaning."""
        return [term for term in terms(text) if term not in self.function]


class Sought(Record):
    """A kind of answer, and the questions that ask for it."""

    asked: str
    answer: str = ""
    quote: str = ""
    name: Literal["", "capitalised", "beside its role"] = ""


class QuestionWords(Record):
    parts: dict[str, str]
    naming: Words
    kinds: dict[str, Sought]

    def finds(self, pattern: str, text: str) -> bool:
        spelled = re.sub(r"<(\w+)>", lambda part: f"(?:{self.parts[part[1]]})", pattern)
        return bool(re.search(spelled, fold(text).lstrip("¿"), re.VERBOSE))

    def sought(self, question: str) -> Sought | None:
        return next((kind for kind in self.kinds.values() if self.finds(kind.asked, question)), None)


class EvidenceSettings(Record):
    passages: int
    sentences: int
    passages_read: int
    also_read: float
    search_weight: float
    hopeless: float
    near: float
    relevant: float
    answers: float
    dissent_margin: float
    akin: float
    mentioned: float
    foreign_coverage: float
    foreign_doubt: float


class Checking(Record):
    related: float
    mostly_there: float
    model_sure: float


class YesNo(Record):
    stated: float
    inferred_yes: float
    inferred_no: float


class Confidence(Record):
    threshold: float  # under it, the question is declined
    bias: float
    weights: dict[str, float]

    def of(self, signals: Mapping[str, float], shift: float = 0.0) -> float:
        return logistic(
            self.bias + shift + sum(weight * signals[name] for name, weight in self.weights.items())
        )


class Cues(Record):
    plain: re.Pattern[str]
    hint: re.Pattern[str] | None = None


class TableWords(Record):
    neutral: Terms
    spending: Terms
    money: Terms
    earning: Terms
    adding_up: Terms
    after: Words
    before: Words
    joiners: Words
    above: Words
    below: Words
    at_least: Words
    at_most: Words
    since: Words
    until: Words
    between: Words
    grouping: Words
    which: Words
    months: Words
    years: Words
    this: Words
    last: Words


class Settings(Record, extra="ignore"):
    confidence_shift: float
    confidence: Confidence
    evidence: EvidenceSettings
    checking: Checking
    yes_no: YesNo
    language: Language
    question_words: QuestionWords
    routing: dict[str, Cues]
    tables: TableWords


def logistic(log_odds: float) -> float:
    return 0.5 * (1 + math.tanh(log_odds / 2))
