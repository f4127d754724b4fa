"""Asks for a definition or a cause in the owner's own words."""

import re

from psos.agents.learning.authoring.checks import holds
from psos.agents.learning.authoring.settings import Tongue
from psos.agents.learning.authoring.spans import LABEL, definition
from psos.agents.learning.authoring.statements import Statement
from psos.core.learning.exercise import Exercise, Form

MOST_CHARS = 240
LEAST_NEW_TERMS = 2
SHORT_WORDS = 4
_MARK = re.compile(r"^(?:[QAFPR]|Question|Answer|Frage|Antwort|Pregunta|Respuesta)\d*: ")


def explanation_of(text: str, tongue: Tongue) -> Exercise | None:
    """The sentence is the reference. Its meaning or reason alone is right as well."""
    if cause := tongue.cause.match(text):
        question, kernel = tongue.ask_reason.format(cause["effect"]), cause["reason"]
    elif (found := definition(text, tongue)) and _is_a_concept(found, tongue):
        question, kernel = tongue.ask_meaning.format(found["term"]), found["meaning"]
    else:
        return None
    if (
        len(text) > MOST_CHARS
        or len({*tongue.content(kernel)} - {*tongue.content(question)}) < LEAST_NEW_TERMS
    ):
        return None
    return Exercise(form=Form.EXPLAIN, question=question, answer=text, also=(kernel,))


def answer_to(question: Statement, answer: Statement, after: Statement | None) -> Exercise | None:
    """A question of the notes' own: marked "Q:" and "A:", or in a paragraph with only its answer."""
    asked, said = (_MARK.sub("", each.text) for each in (question, answer))
    ends = after is None or after.paragraph != answer.paragraph
    alone = question.start == question.paragraph == answer.paragraph and ends
    if not asked.endswith("?") or said.endswith("?") or "=" in said or not (alone or said != answer.text):
        return None
    form = Form.SHORT if len(said.split()) <= SHORT_WORDS else Form.EXPLAIN
    return Exercise(form=form, question=asked, answer=said.removesuffix("."))


def _is_a_concept(found: re.Match[str], tongue: Tongue) -> bool:
    """ "The keeper is the son of a pilot" defines nothing, and nor does "Boiling point: 100 °C"."""
    meaning = found["meaning"]
    particular = found.re is not LABEL and holds(found.string[:4], "the") and meaning.startswith("the ")
    return not particular and len(tongue.content(meaning)) >= 3 and not re.search(r"\d", meaning)
