"""A question with its key, and what can happen when it is put. Stored as JSON, so no field is renamed."""

from enum import StrEnum
from typing import Literal

from psos.core.sources import Citation
from psos.records import Record

BLANK = "_____"
MOST_ANSWER_CHARS = 4000


class Form(StrEnum):
    CLOZE = "cloze"  # the question holds a `BLANK`
    SHORT = "short"
    CHOICE = "choice"
    NUMERIC = "numeric"
    EXPLAIN = "explain"
    PYTHON = "python"  # the answer is a model solution, and `tests` decide
    FLASH = "flash"  # the owner turns it over, and grades themselves


class Exercise(Record):
    form: Form = Form.SHORT
    question: str
    answer: str
    also: tuple[str, ...] = ()  # other right answers
    choices: tuple[str, ...] = ()  # the answer is one of them
    solution: str = ""  # worked steps, one on each line
    tests: str = ""  # Python, one `assert` on each line
    language: str = ""  # the answer is in this language, which is being learnt, so each letter counts
    transfer: bool = False  # it asks for something in a way that practice has not
    citation: Citation | None = None  # the passage that it was checked against


class Verdict(StrEnum):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    UNSURE = "unsure"  # the owner decides


class Mark(Record):
    verdict: Verdict
    confidence: float = 1.0  # in the verdict; for "unsure", that the answer is right
    why: str = ""  # shown before the key is, so it never gives the key away
    by: Literal["code", "model", "owner"] = "code"
    release: str = ""  # that the model marked with


class Move(Record):
    """What the tutor says."""

    reply: str
    step: str = ""  # the words of the attempt that it takes to be the first wrong step
    strategy: str = ""


class Try(Record):
    """An answer or, without one, a call for a hint; and what came of it."""

    answer: str = ""
    said: str = ""  # to the tutor, in place of an answer
    mark: Mark | None = None
    move: Move | None = None
