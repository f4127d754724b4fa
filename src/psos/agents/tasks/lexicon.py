"""The words of requests, read from the agent's release."""

import re
from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import BeforeValidator

from psos.agents.answering.settings import Language, Terms
from psos.core.release.release import Release
from psos.records import Record
from psos.text.terms import terms

Pattern = Annotated[re.Pattern[str], BeforeValidator(lambda source: re.compile(source, re.IGNORECASE))]
Spaced = Annotated[frozenset[str], BeforeValidator(lambda listed: frozenset(listed.split()))]


class Pretence(Record):
    sure: float
    hint: Pattern
    supposing: Pattern
    plain: dict[str, Pattern]


class Lexicon(Record):
    language: Language
    model_weight: float
    cue_weight: float
    settled: float
    verbs: Spaced
    other_verbs: Spaced
    courtesy: Pattern
    statement: Pattern
    wish: Pattern
    entreaty: Pattern
    question: Pattern
    explaining: Pattern
    undoing: Pattern
    asking_verbs: Spaced
    about_itself: dict[str, Pattern]
    pretence: Pretence
    pronoun: Pattern
    first: Pattern
    earlier: Pattern
    negated: Pattern
    denial: Pattern
    musing: Pattern
    report: Pattern
    afterwards: Pattern
    naming: Pattern
    fact: Pattern
    condition: Pattern
    points_back: Pattern
    placing: Pattern
    introduces: Pattern
    exception: Pattern
    narrowing: Pattern
    plain: Terms
    extensions: Terms
    months: Terms
    loose: Terms
    everything: Pattern
    deep: Pattern
    shallow: Pattern
    originals: Pattern
    write_up: Pattern
    categories: tuple[str, ...]
    languages: Spaced
    spelt_right: Spaced
    calls: dict[str, Pattern]
    absorbs: dict[str, tuple[str, ...]]
    kinds: dict[str, Spaced]
    formats: dict[str, Pattern]

    @classmethod
    def of(cls, release: Release) -> Self:
        own = release.settings["tasks"]
        assert isinstance(own, dict)
        return cls.model_validate(own | {"language": release.settings["language"]})

    def bare(self, text: str) -> str:
        """Without "please", "could you" and the like at its start."""
        return self.courtesy.sub("", text.strip())

    def verb(self, text: str) -> str:
        """The verb that a text opens with, if it is an order."""
        opening = re.match(r"[\w-]+(?![\w.'-]*\w)", self.bare(text).lower())
        word = opening[0].replace("e-mail", "email") if opening else ""
        return word if word in self.verbs | self.other_verbs else ""

    def is_order(self, clause: str) -> bool:
        """By its form: a command, a wish or a question."""
        bare = self.bare(clause)
        return bool(self.verb(bare) or self.wish.search(bare) or self.question.match(bare))

    def is_remark(self, clause: str) -> bool:
        return not (self.is_order(clause) or self.entreaty.search(clause))

    def only_tells(self, clauses: Sequence[str]) -> bool:
        """Whether these report something or wonder about it, and none of them asks for it."""
        bare = [self.bare(clause) for clause in clauses]
        idle = [
            bool(self.musing.match(text) or (self.report.match(text) and not self.wish.search(text)))
            for text in bare
        ]
        return any(idle) and not any(
            not self.is_remark(text) for text, is_idle in zip(clauses, idle, strict=True) if not is_idle
        )

    def suffixes(self, stem: str) -> frozenset[str]:
        """Of the kind of file that a word names."""
        return next((found for names, found in self.kinds.items() if stem in terms(names)), frozenset())

    def format_in(self, text: str) -> str:
        return next((suffix for suffix, pattern in self.formats.items() if pattern.search(text)), "")
