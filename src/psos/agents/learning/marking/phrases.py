"""Answers in words. Code decides only where the answer is the key, or plainly plays with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from psos.agents.learning.marking.spelling import Likeness, likeness
from psos.agents.learning.marking.verdicts import DENIED, GUESSES, MISSPELT, RESTATED, RIGHT, unsure, wrong
from psos.agents.learning.marking.wording import (
    ARTICLES,
    LITTLE,
    NEGATORS,
    bare,
    content,
    is_figure,
    is_negative,
    stem,
    stems,
    tokens,
)
from psos.core.learning.exercise import BLANK, Mark, Verdict

SHORT = 4  # words with a meaning, in a key that is a name or a term
ORDERED = re.compile(r"\b(?:order|sequence|respectively|rank|sort|arrange|from \w+ to)", re.IGNORECASE)
ALTERNATIVE = re.compile(r"\b(?:or|maybe|perhaps|possibly|otherwise)\b|(?<=\D\D)/(?=\D\D)|\? ", re.IGNORECASE)
_ITEMS = re.compile(r"[,;&/+] ?|\b(?:and|or|then)\b", re.IGNORECASE)
_CONTRAST = re.compile(r"(?:[,;.]| -| and| but) \(?(?=not\b)| \((?=not\b)|[,;.] | but |(?<=\w) (?=not [A-Z])")
_REJECTING = NEGATORS | {"except", "wrong", "incorrect", "false", "but", "than", "unlike"}


@dataclass(frozen=True)
class Key:
    question: str
    text: str

    @cached_property
    def asked(self) -> set[str]:
        return set(stems(self.question))

    @cached_property
    def is_offered(self) -> bool:
        """As in "Which is larger, Mars or Venus?". The question's other words are then not harmless."""
        return set(stems(self.text)) <= self.asked or "or" in tokens(self.question)

    @cached_property
    def core(self) -> list[str]:
        """Without the words at either end that only echo the question."""
        words = _words(self.text)
        own = [n for n, word in enumerate(words) if word not in LITTLE and stem(word) not in self.asked]
        own = [n for n, word in enumerate(words) if word not in LITTLE] if self.is_offered else own
        if not own:
            return words or tokens(self.text)
        start = own[0]
        while start and words[start - 1] not in LITTLE and len(words) <= SHORT:  # "carbon dioxide"
            start -= 1
        return words[start : own[-1] + 1]

    @property
    def is_short(self) -> bool:
        return sum(word not in LITTLE for word in self.core) <= SHORT

    def find(self, words: Sequence[str]) -> tuple[int, Likeness]:
        """Where it stands among these words, and how well it is spelt there."""
        places = range(len(words) - len(self.core) + 1) if self.core else ()
        found = ((start, _likeness(self.core, words[start : start + len(self.core)])) for start in places)
        return max(found, key=lambda each: each[1], default=(0, Likeness.UNRELATED))

    def is_in(self, text: str) -> bool:
        return self.find(_words(text))[1] >= Likeness.MISSPELT

    def adds(self, words: Sequence[str]) -> list[str]:
        """Those of these words that are neither the key's nor the question's."""
        free = set(stems(self.text)) | (set() if self.is_offered else self.asked)
        return [word for word in words if word not in LITTLE and stem(word) not in free]


def mark_phrase(question: str, reference: str, answer: str) -> Mark | None:
    key = Key(question, reference)
    if not tokens(answer) or not tokens(reference):
        return wrong()
    for rule in (_listed, _contrasted, _guessed, _stated, _altered, _echoed):
        if mark := rule(key, answer):
            return mark
    return None


def _words(text: str) -> list[str]:
    return [word for word in tokens(text) if word not in ARTICLES]


def _likeness(wanted: Sequence[str], typed: Sequence[str]) -> Likeness:
    worst = Likeness.SAME
    for pair in zip(wanted, typed, strict=True):
        if not (worst := min(worst, likeness(*pair))):
            break
    return worst


def _items(text: str) -> list[str]:
    return [item for item in _ITEMS.split(text) if content(item)]


def _stated(key: Key, answer: str) -> Mark | None:
    """The key itself, alone or in a sentence made of the question's words."""
    words = _words(answer)
    if "".join(words) == "".join(key.core) and not any(map(is_figure, words)):  # "photo synthesis"
        return RIGHT
    start, spelt = key.find(words)
    around = [*words[:start], *words[start + len(key.core) :]]
    if spelt is Likeness.UNRELATED:
        return RIGHT if _is_surname(key, words) else None
    if key.adds(around) or _turned_round(key, words[:start], words[start + len(key.core) :]):
        return None
    if spelt is Likeness.CONFUSED:
        return wrong("One word is not the right one.") if key.is_short else None
    return RIGHT if spelt is Likeness.SAME else MISSPELT


def _turned_round(key: Key, before: Sequence[str], after: Sequence[str]) -> bool:
    """ "The Sun orbits the Earth" for "The Earth orbits the Sun", or "Tybalt killed Romeo" for who killed Tybalt."""
    words = _words(key.text)
    start = key.find(words)[0]
    if (set(words[:start]) & set(after)) - LITTLE and (set(words[start:]) & set(before)) - LITTLE:
        return True
    verb = before[-1] if len(before) > 1 and before[-1] not in LITTLE else ""
    return tokens(key.question)[:2] in (["who", verb], ["what", verb])


def _is_surname(key: Key, words: Sequence[str]) -> bool:
    is_person = re.fullmatch(r"(?:[A-Z][\w.]+ ){1,2}[A-Z][a-z]{2,}", key.text) and key.question.startswith(
        "Who"
    )
    own = [word for word in words if word not in LITTLE and stem(word) not in key.asked]
    return bool(is_person) and len(own) == 1 and likeness(tokens(key.text)[-1], own[0]) >= Likeness.MISSPELT


def _listed(key: Key, answer: str) -> Mark | None:
    """Where the key is a list, its items may come in any order, unless one is asked for."""
    wanted = [Key(key.question, item) for item in _items(key.text)]
    if (
        len(wanted) < 2
        or any(len(content(item.text)) > 3 for item in wanted)
        or is_negative(key.text + " " + answer)
    ):
        return None
    words = _words(answer)
    found = [(item, *item.find(words)) for item in wanted]
    starts = [start for _, start, spelt in found if spelt >= Likeness.MISSPELT]
    taken = {
        start + n for item, start, spelt in found if spelt >= Likeness.MISSPELT for n in range(len(item.core))
    }
    others = key.adds([word for n, word in enumerate(words) if n not in taken and word not in ("then", "+")])
    if others or not starts:
        is_padded = len(starts) == len(wanted) and len(_items(answer)) > len(wanted) and len(others) <= SHORT
        return wrong("The list has more in it than was asked for.") if is_padded else None
    if len(set(starts)) < len(wanted):
        if "or" in tokens(key.text):
            return RIGHT if key.is_short and not key.is_offered else None
        is_plain = all(len(_words(item.text)) < 3 for item in wanted) and len(taken) == len(content(answer))
        is_whole = "and" in tokens(key.text) or len(wanted) > 2
        return wrong("That is only part of the answer.") if is_plain and is_whole else None
    if starts != sorted(starts) and (ORDERED.search(key.question) or "then" in tokens(key.text)):
        return wrong("The order is not right.")
    return (
        RIGHT
        if starts == sorted(starts)
        or all(len(item.core) < 3 for item in wanted)
        and key.question.count(BLANK) < 2
        else None
    )


def _contrasted(key: Key, answer: str) -> Mark | None:
    """ "Not Paris" denies the key. "Paris, not Lyon" gives it."""
    if (
        not key.is_short
        or is_negative(key.text)
        or is_negative(key.question)
        or _REJECTING.isdisjoint(tokens(answer))
    ):
        return None
    clauses = _CONTRAST.split(
        re.sub(r"\b(anything|everything|all) but\b", "not", answer, flags=re.IGNORECASE)
    )
    own = [clause for clause in clauses if key.is_in(clause)]
    if own and all(_denies(key, clause) for clause in own):
        return DENIED
    affirmed = [
        clause
        for clause in clauses
        if not (is_negative(clause) and content(clause) != ["no"] and key.adds(content(clause))[1:])
    ]
    return _stated(key, bare(affirmed[0])) if len(affirmed) == 1 and len(clauses) > 1 else None


def _denies(key: Key, clause: str) -> bool:
    others = set(key.adds(tokens(clause)))
    return bool(others & _REJECTING - {"but", "than"}) and len(others - _REJECTING) < 2


def _guessed(key: Key, answer: str) -> Mark | None:
    if not key.is_short or len(_items(key.text)) > 1 or ALTERNATIVE.search(key.text):
        return None
    parts = [part for item in ALTERNATIVE.split(answer) for part in _items(item)]
    rivals = [part for part in parts if not key.is_in(part) and key.adds(content(part))]
    if not rivals or len(rivals) == len(parts) or any(len(key.adds(content(part))) > 3 for part in parts):
        return None
    if ALTERNATIVE.search(answer):
        is_gloss = len(parts) == 2 and re.search(r"\(or |, or (?!maybe|perhaps|poss)", answer)
        return unsure("That may be two names for one thing, or two guesses.") if is_gloss else GUESSES
    is_bare = all(len(_words(part)) <= len(key.core) + 1 for part in parts)
    return GUESSES if is_bare and (len(rivals) > 1 or "and" in tokens(answer)) else None


def _altered(key: Key, answer: str) -> Mark | None:
    """The key's own words, with only a "not" or a number changed."""
    wanted, said = (set(stems(text)) - key.asked for text in (key.text, answer))
    changed = wanted ^ said
    if changed and changed <= NEGATORS and is_negative(key.text) != is_negative(answer):
        return wrong("That says the opposite.")
    if wanted - said and said - wanted and all(map(is_figure, changed)):
        return wrong("A number in it is not right.")
    return None


def _echoed(key: Key, answer: str) -> Mark | None:
    said = set(stems(answer))
    is_open = not key.is_offered and not set(stems(key.text)) - key.asked <= NEGATORS | {"yes"}
    return (
        RESTATED
        if is_open and len(said) > 1 and said <= key.asked and not re.match(r"(?i)yes|no\b", key.text)
        else None
    )
