"""Explanations in three steps, each also in other words and with a mistake."""

from functools import cache
from typing import NamedTuple

from psos import resources


class Step(NamedTuple):
    question: str
    key: str
    reworded: str
    mistaken: str


@cache
def explanations() -> dict[str, list[Step]]:
    """By the question that each answers."""
    return {
        question: [Step(*step) for step in steps]
        for question, steps in resources.load("cases/explanations").items()
    }
