"""Whether some words give an exercise's answer away. In doubt they do: another hint can be found."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import permutations

from rapidfuzz import fuzz

from psos.agents.learning.tutor.figures import figures, normal, readings
from psos.agents.learning.tutor.notation import chains
from psos.agents.learning.tutor.settings import settings_of
from psos.agents.learning.tutor.working import amount, slices
from psos.core.learning.exercise import BLANK, Exercise, Form
from psos.text.terms import fold, terms, words

FEW_TERMS = 3  # of so short an answer, each term is a secret
MOST_TOLD = 0.5  # of a longer one's terms
ALIKE = 80  # of 100, between two spellings of a word
SHORTEST_MISSPELT = 5
MOST_FIGURES = 12  # in one sentence, that are tried against each other
# An operation in words, as in "take 5 from 15".
_TOLD: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    r"add|plus|sum\b|together": lambda a, b: a + b,
    r"subtract|minus|take|difference|deduct": lambda a, b: a - b,
    r"multipl|times|product|double|twice|triple|half|third|quarter|% of": lambda a, b: a * b,
    r"divid|split|share|halve": lambda a, b: a / b if b else a,
}
_WORD = re.compile(r"[^\W_]+")


def gives_away(text: str, exercise: Exercise, attempt: str = "") -> bool:
    """The whole answer always counts. A part does not, if the question or the attempt already has it."""
    text = normal(text)
    if exercise.form is Form.PYTHON:
        return _shows_code(text, exercise, attempt)
    others = [choice for choice in exercise.choices if choice != exercise.answer]
    if len(others) > 1 and all(_holds(text, choice) for choice in others):
        return True
    return any(_tells(text, key, exercise, attempt) for key in _keys(exercise))


def blanked(text: str, exercise: Exercise) -> str:
    """With a blank for each word and figure of the answer. What is left must still be checked."""
    for key in _keys(exercise):
        text = re.sub(rf"(?i)(?<!\w){re.escape(key)}(?!\w)(?![.,]\d)", BLANK, text)
        values, secret = _secret_values(key, exercise, ""), _secret_terms(key, exercise, "")
        for figure in reversed(figures(text)):
            if figure.readings & values:
                text = text[: figure.start] + BLANK + text[figure.end :]
        for word in reversed(list(_WORD.finditer(text))):
            if _told(word[0], secret):
                text = text[: word.start()] + BLANK + text[word.end() :]
    return re.sub(rf"{BLANK}(?:[ -]{BLANK})+", BLANK, text)


def _keys(exercise: Exercise) -> list[str]:
    return [normal(key).strip() for key in (exercise.answer, *exercise.also) if key.strip()]


def _tells(text: str, key: str, exercise: Exercise, attempt: str) -> bool:
    if _holds(text, key):
        return True
    if (values := _secret_values(key, exercise, attempt)) and any(
        _rounds_to(abs(value), secret) for value in _values(text) for secret in values
    ):
        return True
    secret = _secret_terms(key, exercise, attempt)
    told = len(_told(text, secret))
    return told > (0 if len(secret) <= FEW_TERMS else MOST_TOLD * len(secret))


def _holds(text: str, key: str) -> bool:
    """Whatever its case, accents, endings and spacing."""
    if not (letters := "".join(_WORD.findall(fold(key)))):
        return key in text
    if not any(map(str.isalpha, letters)):
        return bool(re.search(rf"(?<![\d.,]){re.escape(key)}(?![.,]?\d)", text))
    spread = r"[\W_]*".join(map(re.escape, letters))
    bounded = rf"(?<![a-z0-9])(?<![a-z]['’]){spread}(?![a-z0-9])" if letters.isascii() else spread
    inflected = len(letters) > 2 and f" {' '.join(terms(key))} " in f" {' '.join(terms(text))} "
    return inflected or bool(re.search(bounded, fold(text)))


def _is_a_figure(key: str, exercise: Exercise) -> bool:
    found = figures(key)
    lone = len(found) == 1 and not _WORD.search(key.replace(found[0].written, ""))
    return bool(found) and (exercise.form is Form.NUMERIC or lone)


def _secret_values(key: str, exercise: Exercise, attempt: str) -> set[Fraction]:
    if not _is_a_figure(key, exercise):
        return {f.value for f in figures(key) if f.in_digits} - readings(f"{exercise.question}\n{attempt}")
    value, first = abs(amount(key) or Fraction(0)), figures(key)[0]
    return {
        value,
        *(other for other in first.others if first.value == value and not first.written[-1].isdigit()),
    }


def _secret_terms(key: str, exercise: Exercise, attempt: str) -> set[str]:
    if _is_a_figure(key, exercise):
        return set()
    others = " ".join(choice for choice in exercise.choices if choice != exercise.answer)
    open_terms = set(terms(f"{exercise.question} {attempt} {others}"))
    return {term for term in settings_of(None).language.content(key) if not term.isdigit()} - open_terms


def _told(text: str, secret: set[str]) -> set[str]:
    said = {*terms(text), *words(text)}
    return {
        term
        for term in secret
        if term in said
        or (len(term) >= SHORTEST_MISSPELT and any(fuzz.ratio(term, s) >= ALIKE for s in said))
    }


def _rounds_to(value: Fraction, secret: Fraction) -> bool:
    is_endless = 10**6 % secret.denominator or 10**6 % value.denominator
    return value == secret or bool(is_endless and abs(value - secret) < min(secret / 50, Fraction(1, 100)))


def _values(text: str) -> Iterator[Fraction]:
    """Of its figures, and of whatever it tells the learner to work out."""
    for figure in (*figures(text), *figures(text.replace(" ", "  "))):
        yield from figure.readings
    for sentence in slices(text):
        for side in (side for chain in chains(sentence) for side in chain if not side.letters):
            yield from side.partial_results()
            yield from [value for value in [side.value()] if value is not None]
        pairs = list(permutations(figures(sentence)[:MOST_FIGURES], 2))
        for wording, operation in _TOLD.items():
            if re.search(wording, sentence, re.IGNORECASE):
                yield from (operation(a, b) for x, y in pairs for a in x.readings for b in y.readings)


def _shows_code(text: str, exercise: Exercise, attempt: str) -> bool:
    """A line of the model solution's body that the learner does not have yet."""
    said, had = ("".join(each.split()) for each in (text, exercise.question + attempt))
    lines = (
        line.strip() for line in exercise.answer.splitlines() if not line.startswith(("def ", "import "))
    )
    bodies = ("".join(line.removeprefix("return ").split()).rstrip(":") for line in lines)
    return any(not body.isalnum() and body in said and body not in had for body in bodies if len(body) > 2)
