"""The author's settings, read from its release, with what it knows of each language."""

import re
from collections.abc import Iterable

from psos.agents.answering.settings import Terms, Words
from psos.core.door import Door
from psos.records import Record
from psos.text.terms import fold, terms, words

NEVER = re.compile(r"(?!)")
FUNCTION_SHARE = 0.12  # running text in a language has more of its function words than this


class Tongue(Record):
    """The defaults serve a language that is not described, in which only names and numbers are found."""

    code: str = ""
    names: Words = frozenset()
    capital_nouns: bool = False
    articles: Words = frozenset()
    prepositions: Words = frozenset()
    places: Words = frozenset()  # come before the name of one
    function: Words = frozenset()
    numbers: Words = frozenset()
    scales: Words = frozenset()
    joiners: Words = frozenset()  # inside a name
    trivial: Terms = frozenset()
    classifiers: Words = frozenset()  # follow a term and say what it is, as in "the append method"
    pronouns: Words = frozenset()
    personal: Words = frozenset()
    pointing: re.Pattern[str] = NEVER  # back to an earlier sentence
    abstract: re.Pattern[str] = NEVER  # a noun that is seldom a term, though it is rare in speech
    unfinished: re.Pattern[str] = NEVER
    connective: re.Pattern[str] = NEVER
    defines: re.Pattern[str] = NEVER
    naming: re.Pattern[str] = NEVER
    cause: re.Pattern[str] = NEVER
    examples: re.Pattern[str] = NEVER
    ask_meaning: str = "Explain in your own words what is meant by “{}”."
    ask_reason: str = ""

    @property
    def is_english(self) -> bool:
        return self.code == "en"

    def content(self, text: str) -> list[str]:
        """The terms that carry a text's meaning."""
        return terms(" ".join(word for word in words(text) if word not in self.function))


class Settings(Record):
    most_chars: int
    most_units: int
    least_facts: int
    least_statements: int
    most_statements: int
    lesson_facts: int
    quick: int
    written: int
    attempts: int
    margin: float
    grounded: float
    plausible: float
    synonymous: float
    everyday: float
    rare: float
    technical: float
    weak: float
    apparatus: re.Pattern[str]
    boilerplate: re.Pattern[str]
    orders: re.Pattern[str]
    fractions: Words
    openers: dict[str, tuple[str, ...]]
    tongues: dict[str, Tongue]

    @classmethod
    def of(cls, door: Door) -> "Settings":
        return cls.model_validate(door.release.settings["authoring"])

    def tongue_of(self, texts: Iterable[str]) -> Tongue:
        said = [word for text in texts for word in words(text)]
        hits = {code: sum(word in own.function for word in said) for code, own in self.tongues.items()}
        code = max(hits, key=hits.__getitem__)
        return self.tongues[code].but(code=code) if hits[code] > FUNCTION_SHARE * len(said) else Tongue()

    def tongue_named(self, name: str) -> Tongue:
        for code, tongue in self.tongues.items():
            if fold(name.strip()) in (code, *tongue.names):
                return tongue.but(code=code)
        return Tongue()
