"""A language course's material: words with their meanings, and sentences with a word left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from psos.agents.learning.authoring import lexicon
from psos.agents.learning.authoring.checks import holds
from psos.agents.learning.authoring.settings import Settings, Tongue
from psos.agents.learning.authoring.statements import STOP, Shape, Statement
from psos.core.learning.exercise import BLANK, Exercise, Form
from psos.text.terms import fold, words

# The surer separators come first.
_SEPARATORS = (
    r"\t+",
    r" *(?:<?[-=]+>|[→↔⇒=|]) *",
    r" *[–—] *| -+ ?|- ",
    r" *: *",
    r" {2,}",
    r" *; *",
    r" / ",
)
_LAST_RESORTS = (r" \((?=[^()]+\)$)", r", *", r"[-/]")
_ASIDE = re.compile(r" *[(\[][^)\]]*[)\]]")
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
PHRASE_WORDS, SENTENCE_WORDS = 5, 25


@dataclass(frozen=True)
class Entry:
    statement: Statement
    foreign: str
    meaning: str = ""  # none, for a sentence that is not translated

    @property
    def is_sentence(self) -> bool:
        return not self.meaning or len(self.foreign.split()) > PHRASE_WORDS


def entries_in(statements: Sequence[Statement], language: str, settings: Settings) -> list[Entry]:
    tongue, found = settings.tongue_named(language), []
    for _, group in groupby(statements, lambda each: (each.heading, each.shape)):
        sides = {statement: _sides(statement, language) for statement in group}
        pairs = [pair for pair in sides.values() if pair]
        swapped = sum(_foreignness(b, tongue) - _foreignness(a, tongue) for a, b in pairs) > 0
        for statement, pair in sides.items():
            if pair:
                named = any(holds(column, language) for column in statement.cells)
                found.append(Entry(statement, *(pair[::-1] if swapped and not named else pair)))
            elif _is_foreign_sentence(statement.text, tongue):
                found.append(Entry(statement, statement.text))
    return found


def recall(entry: Entry, entries: Sequence[Entry], language: str) -> Exercise:
    """From the meaning to the foreign words. Any word of the list with that meaning is right."""
    same = [each.foreign for each in entries if each.meaning == entry.meaning and each != entry]
    answer, *also = dict.fromkeys(way for side in (entry.foreign, *same) for way in _ways(side, r" ?/ ?|; "))
    question = f"How do you say “{entry.meaning}” in {language}?"
    return Exercise(question=question, answer=answer, also=tuple(also), language=language)


def recognition(entry: Entry) -> Exercise:
    answer, *also = _ways(entry.meaning, r" ?/ ?|[;,] ")
    bare = [short for way in (answer, *also) if (short := re.sub(r"^(?:to|the|an?) ", "", way)) != way]
    return Exercise(question=f"What does “{entry.foreign}” mean?", answer=answer, also=(*also, *bare))


def gaps(entry: Entry, entries: Sequence[Entry], language: str, tongue: Tongue) -> Iterator[Exercise]:
    """The unit's own words first. Many words fit most gaps, so each comes with a clue."""
    meanings = {words(each.foreign)[-1]: each.meaning for each in entries if not each.is_sentence}
    found = [
        word
        for word in _WORD.finditer(entry.foreign)
        if len(word[0]) > 3
        and fold(word[0]) not in tongue.function
        and words(entry.foreign).count(fold(word[0])) == 1
    ]
    names = {word for word in found if word.start() and word[0].istitle() and not tongue.capital_nouns}
    found.sort(key=lambda word: (word in names, fold(word[0]) not in meanings, -len(word[0])))
    for word in found:
        clue = entry.meaning or meanings.get(fold(word[0])) or f"{word[0][:2]}…, {len(word[0])} letters"
        question = f"{entry.foreign[: word.start()]}{BLANK}{entry.foreign[word.end() :]} ({clue})"
        yield Exercise(form=Form.CLOZE, question=question, answer=word[0], language=language)


def _sides(statement: Statement, language: str) -> tuple[str, str] | None:
    if cells := statement.cells:
        wordy = [column for column in cells if _WORD.search(cells[column])]
        parts = [cells[column] for column in sorted(wordy, key=lambda name: not holds(name, language))]
        return (parts[0], parts[1]) if len(parts) > 1 else None
    text, prose = statement.text, statement.shape is Shape.SENTENCE
    for separator in _SEPARATORS if prose else _SEPARATORS + _LAST_RESORTS:
        parts = re.split(separator, text, maxsplit=1)
        if len(parts) == 2 and all(map(_WORD.search, parts)) and parts[0].count("(") == parts[0].count(")"):
            first, second = parts[0].strip(), parts[1].strip()
            if prose and not STOP.search(first) and len(text.split()) > PHRASE_WORDS:
                return None
            return first, second.removesuffix(")") if second.count(")") > second.count("(") else second
    return None


def _ways(side: str, between: str) -> list[str]:
    """ "el zumo / el jugo (m.)" is two answers, but "alto/a" is not."""
    bare = _ASIDE.sub("", side).strip() or side
    ways = [way for way in re.split(between, bare) if way]
    return ways[:1] + [way for way in ways[1:] if len(way.strip("-")) > 2] or [side]


def _foreignness(text: str, tongue: Tongue) -> float:
    """Above 0 if its words are more usual in the language that is being learnt than in English."""
    said = _WORD.findall(text) or [text]
    strangeness = fmean(lexicon.rarity(word, "en") for word in said)
    if tongue.is_english:
        return lexicon.RAREST / 2 - strangeness
    own = fmean(lexicon.rarity(word, tongue.code) for word in said) if tongue.code else lexicon.RAREST / 2
    return strangeness - own


def _is_foreign_sentence(text: str, tongue: Tongue) -> bool:
    return (
        bool(STOP.search(text))
        and 3 <= len(text.split()) <= SENTENCE_WORDS
        and _foreignness(text, tongue) > 0
    )
