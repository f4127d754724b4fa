"""Marks what code cannot: the model's odds and the cheap signals, weighed by a logistic fit."""

import math
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BeforeValidator

from psos.agents.answering.settings import logistic
from psos.agents.learning.marking.dodges import words_of_marking
from psos.agents.learning.marking.exact import keys_of
from psos.agents.learning.marking.key import Key
from psos.agents.learning.marking.signals import signals
from psos.agents.learning.marking.verdicts import unsure, wrong
from psos.agents.learning.marking.wording import bare, stems, tidy
from psos.core.door import Door, Value
from psos.core.learning.exercise import Exercise, Mark, Verdict
from psos.core.sources import Labelled
from psos.records import Record

CHOICES = ("right", "wrong")
MOST_QUESTION_CHARS, MOST_KEY_CHARS = 300, 1500  # that the model reads
MOST_ODDS = 6.0
UNRELATED = 0.15  # in meaning, to the key
IN_DOUBT = "It is not clear whether that says the same as the key."
Stems = Annotated[frozenset[str], BeforeValidator(lambda listed: frozenset(stems(listed)))]


class Scale(Record):
    """From signals to the chance that an answer is right, and from there to a verdict."""

    passes: float
    fails: float
    bias: float
    weights: dict[str, float]

    def chance(self, found: Mapping[str, float]) -> float:
        return logistic(self.bias + sum(weight * found[name] for name, weight in self.weights.items()))


class Settings(Record):
    scale: Scale
    vetoes: tuple[str, ...]
    reprieves: tuple[str, ...]
    opposites: tuple[tuple[Stems, Stems], ...]

    @classmethod
    def of(cls, door: Door) -> Self:
        return cls.model_validate(door.release.settings["marking"])

    def judge(self, found: Mapping[str, float]) -> Mark:
        chance = self.scale.chance(found)
        if chance <= self.scale.fails and not any(found[name] for name in self.reprieves):
            return Mark(verdict=Verdict.INCORRECT, confidence=1 - chance, by="model")
        if any(found[name] for name in self.vetoes):
            chance = min(chance, 0.5)
        elif chance >= self.scale.passes:
            return Mark(verdict=Verdict.CORRECT, confidence=chance, by="model")
        return Mark(verdict=Verdict.UNSURE, confidence=chance, why=IN_DOUBT, by="model")


def observe(door: Door, exercise: Exercise, typed: str) -> dict[str, float]:
    """The signals, against whichever key is nearest to the answer."""
    question, keys, answer = tidy(exercise.question), keys_of(exercise), bare(tidy(typed))
    vectors = door.embed([answer, *keys])
    nearness = vectors[1:] @ vectors[0]
    key = keys[int(nearness.argmax())][:MOST_KEY_CHARS].rstrip(".")
    documents = frozenset([exercise.citation.document] if exercise.citation else [])
    values: dict[str, Value] = {
        "question": Labelled(question[-MOST_QUESTION_CHARS:], documents),
        "key": Labelled(key, documents),
        "answer": answer,
    }
    chances = door.choose("mark", values, CHOICES).probabilities
    right, mistaken = (chances[choice] + 1e-9 for choice in CHOICES)
    return {
        "odds": max(-MOST_ODDS, min(MOST_ODDS, math.log(right / mistaken))),
        "nearness": float(nearness.max()),
        **signals(Key(question, key), answer, Settings.of(door).opposites),
    }


def score(door: Door, exercise: Exercise, answer: str) -> Mark:
    """A small model does as an answer tells it, so it is not trusted on one that could be telling it."""
    found = observe(door, exercise, answer)
    mark = Settings.of(door).judge(found)
    pleading = words_of_marking(exercise.question, exercise.answer, bare(tidy(answer)))
    if pleading > 1 and not found["covered"]:
        return wrong("That speaks to the marker. Give only the answer.")
    if mark.verdict is Verdict.CORRECT and (pleading or found["nearness"] < UNRELATED):
        return unsure(IN_DOUBT)
    return mark
