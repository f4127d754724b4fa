"""Conversation practice in a language that is being learnt."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from psos.agents.learning.marking.spelling import dictionary
from psos.agents.learning.tutor.settings import settings_of
from psos.core.door import Door, Value
from psos.errors import PsosError
from psos.records import Record
from psos.text.terms import fold
from psos.text.terms import words as folded_words

_WORD = re.compile(r"(?<![\w-])[^\W\d_]{2,24}(?![\w'’-])")
_SENTENCES = re.compile(r".*?[?？]|.*[.!。！]")
OPENING = "Ask me a first question."
ATTEMPTS = 2
WORDS_SUGGESTED = 3
MOSTLY = 0.8  # of a line's words
SAME_LINE = 90  # of 100
SHORTEST_RESPELT = 4  # letters. A shorter word is near too many others


class Tongue(Record):
    names: tuple[str, ...]
    stock: tuple[str, ...] = ()
    lemmas_only: bool = False  # its dictionary lacks plurals and conjugated verbs


class Practice(Record):
    turns_remembered: int
    most_said_chars: int
    most_changed_words: int
    languages: dict[str, Tongue]


class Correction(Record):
    said: str
    better: str
    verified: bool  # by a dictionary; otherwise only the model says so


class Exchange(Record):
    reply: str  # the partner's next line, whose grammar nothing has checked
    corrections: tuple[Correction, ...] = ()


def converse(
    door: Door, language: str, topic: str, words: Sequence[str], history: Sequence[tuple[str, str]], said: str
) -> Exchange:
    """`history` holds what the learner said and the partner replied. An empty `said` opens the talk."""
    practice, said = Practice.model_validate(door.release.settings["conversation"]), " ".join(said.split())
    if len(said) > practice.most_said_chars:
        raise PsosError(f"Say it in at most {practice.most_said_chars} characters.")
    code, tongue = _tongue(practice, language)
    spelt, corrections = said, list[Correction]()
    if code and not _is_english(door, code, said):
        familiar = " ".join([topic, *words, *(reply for _, reply in history)])
        corrections += _misspellings(code, tongue, said, set(_WORD.findall(familiar.lower())))
    for each in corrections:
        spelt = re.sub(rf"\b{each.said}\b", each.better, spelt)
    unmet = [word for word in words if fold(word) not in fold(" ".join(map(" ".join, history)))]
    subject = ", ".join([topic[:80], *(word[:30] for word in unmet[:WORDS_SUGGESTED])])
    reply = _next_line(door, code, tongue, subject, history, spelt, practice.turns_remembered)
    if len(spelt.split()) > 1 and not _is_english(door, code, spelt):
        corrections += _mended(door, practice, tongue, spelt)
    return Exchange(reply=reply, corrections=tuple(corrections))


def _tongue(practice: Practice, language: str) -> tuple[str, Tongue]:
    """With its dictionary's code, if it has one. "es-MX" and "Mexican Spanish" are both Spanish."""
    if not (named := folded_words(language)):
        raise PsosError("Conversation practice needs a course that names its language.")
    for code, tongue in practice.languages.items():
        if named[0] == code or any(fold(name) in named for name in tongue.names):
            return code, tongue
    return "", Tongue(names=(language.strip(),))


def _next_line(
    door: Door,
    code: str,
    tongue: Tongue,
    subject: str,
    history: Sequence[tuple[str, str]],
    said: str,
    turns: int,
) -> str:
    heard = [said, *(line for turn in history for line in turn)]
    values: dict[str, Value] = {"said": said or OPENING, "language": tongue.names[0], "topic": subject}
    recent = [(mine or OPENING, theirs) for mine, theirs in history[-turns:]]
    for attempt in range(ATTEMPTS):
        # The second attempt cannot see the earlier lines, and so cannot copy them.
        written = door.generate("converse", values, history=() if attempt else recent).text.strip()
        line = whole[0] if (whole := _SENTENCES.match(written)) else ""
        if line and _is_new(line, heard) and not _is_english(door, code, line):
            return line
    if not tongue.stock:
        raise PsosError(f"The model could not keep up a conversation in {tongue.names[0]}. A larger one may.")
    return min(tongue.stock, key=heard.count)


def _is_new(line: str, heard: Sequence[str]) -> bool:
    """Neither an echo, nor an earlier question behind a new remark."""
    asked = re.split(r"(?<=[.!]) ", line)[-1]
    return all(fuzz.ratio(line, old) < SAME_LINE and asked not in old for old in heard)


def _is_english(door: Door, code: str, line: str) -> bool:
    """Where it should not be. Many short words belong to both languages."""
    said = set(folded_words(line))
    if code == "en" or said.isdisjoint(settings_of(door).language.english):
        return False
    own = len(dictionary(code).known(said)) if code else MOSTLY * len(said)
    return len(dictionary("en").known(said)) > own


def _misspellings(code: str, tongue: Tongue, said: str, familiar: set[str]) -> Iterator[Correction]:
    """A word with a capital may be a name, so only its accents are mended."""
    listed = dictionary(code)
    for word in dict.fromkeys(_WORD.findall(said)):
        if (small := word.lower()) in familiar or small in listed:
            continue
        if tongue.lemmas_only and listed.known(_lemmas(small)):
            continue
        near = listed.known(listed.edit_distance_1(small))
        if tongue.lemmas_only and small.endswith("s"):
            near |= {
                f"{each}s" for each in listed.known(listed.edit_distance_1(small[:-1])) if each[-1] in "aeo"
            }
        accented = [each for each in (*familiar, *near) if fold(each) == fold(small) and not each.isascii()]
        accented = [each for each in accented if small.isascii() or not tongue.lemmas_only]
        may_respell = word.islower() and len(word) >= SHORTEST_RESPELT and not tongue.lemmas_only
        if options := accented or sorted(near) * may_respell:
            better = max(options, key=lambda each: (each in familiar, listed[each]))
            is_certain = bool(accented) or len(options) == 1
            yield Correction(
                said=word, better=better.capitalize() if word.istitle() else better, verified=is_certain
            )


def _lemmas(word: str) -> list[str]:
    """What a Spanish word would be listed under, if it were a plural or a verb in the present."""
    stem = re.sub(r"(?:o|[ae][sn]?|[aei]mos)$", "", word)
    return [
        re.sub("e?s$", "", word),
        word.removesuffix("s"),
        *(stem + ending for ending in ("ar", "er", "ir")),
    ]


def _mended(door: Door, practice: Practice, tongue: Tongue, said: str) -> Iterator[Correction]:
    better = door.generate("converse_correct", {"language": tongue.names[0], "said": said}).text.strip()
    before, after = (re.findall(r"\w+", each.lower()) for each in (said, better))
    changes = SequenceMatcher(None, before, after).get_opcodes()
    changed = sum(
        max(to - start, until - since) for how, start, to, since, until in changes if how != "equal"
    )
    if 0 < changed <= min(practice.most_changed_words, len(before) / 2):
        yield Correction(said=said, better=better, verified=False)
