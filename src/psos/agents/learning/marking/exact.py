"""Tells from a key what kind of answer it wants, and marks by the rule for that kind."""

import re
from functools import partial

from psos.agents.learning.marking.algebra import is_formula, mark_formula
from psos.agents.learning.marking.choices import mark_choice, mark_side, offered, side
from psos.agents.learning.marking.dates import is_date, mark_date
from psos.agents.learning.marking.dodges import dodged
from psos.agents.learning.marking.languages import mark_foreign
from psos.agents.learning.marking.phrases import mark_phrase
from psos.agents.learning.marking.quantities import is_quantity, mark_quantity
from psos.agents.learning.marking.verdicts import RIGHT, unsure
from psos.agents.learning.marking.wording import bare, tidy
from psos.core.learning.exercise import Exercise, Mark, Verdict


def keys_of(exercise: Exercise) -> list[str]:
    """A key is right without its bracketed aside too. A worked solution may end in "####" and its key."""
    keys = [tidy(key.rpartition("#### ")[2]) for key in (exercise.answer, *exercise.also)]
    plain = [re.sub(r"(?<=\w) \([^()]*[^\W\d]{3}[^()]*\)", "", key) for key in keys]
    others = [name for key in keys for name in re.findall(r" \((?:or |also )([^()]+)\)", key)]
    others += [name for key in keys for name in re.findall(r"\w \(([A-Z][A-Z\d]+)\)", key)]
    return [key for key in dict.fromkeys((*plain, *keys, *others)) if key]


def mark_text(exercise: Exercise, typed: str) -> Mark | None:
    question, keys, answer = tidy(exercise.question), keys_of(exercise), tidy(typed)
    if answer in keys:
        return RIGHT
    if dodge := dodged(question, " ".join(keys), answer):
        return dodge
    same = (
        partial(_foreign, exercise.language, question) if exercise.language else partial(_against, question)
    )
    choices = tuple(map(tidy, exercise.choices)) or offered(question)
    if choices and (mark := mark_choice(choices, bare(keys[0]), bare(answer), same)):
        return mark
    marks = [same(key, answer) for key in keys]
    for verdict in (Verdict.CORRECT, Verdict.UNSURE):
        if best := next((mark for mark in marks if mark and mark.verdict is verdict), None):
            return best
    return None if None in marks[: 1 + len(exercise.also)] else marks[0]


def _foreign(language: str, question: str, key: str, answer: str) -> Mark:
    return mark_foreign(language, question, key, bare(answer) if bare(key) == key.rstrip(".?!") else answer)


def _against(question: str, key: str, answer: str) -> Mark | None:
    key, answer = bare(key), bare(answer)
    if key.casefold() == answer.casefold():
        is_symbol = len(key) == 2 and side(key) is None  # "Co" is not "CO"
        is_in_doubt = is_symbol and key != answer and not key.islower() and not answer.islower()
        return unsure("Capital letters may matter here.") if is_in_doubt else RIGHT
    if len(key) > 1 and side(key) is not None:
        mark = mark_side(question, key, answer)
        return mark if mark or " " not in key else mark_phrase(question, key, answer)
    if is_date(question, key, answer):
        return mark_date(question, key, answer)
    is_algebra = re.fullmatch(r"-?[\d.]+([a-z])", key)  # "5m" is not metres in "Simplify 2m + 3m"
    if is_quantity(question, key) and not (is_algebra and re.search(rf"\d{is_algebra[1]} ?[-+]", question)):
        return mark_quantity(question, key, answer)
    if is_formula(key):
        return mark_formula(question, key, answer)
    return mark_phrase(question, key, answer)
