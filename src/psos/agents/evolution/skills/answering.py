"""Answering, on trial."""

import random
from collections.abc import Iterator, Sequence

from psos.agents.answering.agent import AnsweringAgent
from psos.agents.answering.answer import Status
from psos.agents.evolution.skills import library_questions, made_up_notes
from psos.core.evaluation.case import Attempt, Case
from psos.core.learning.door import StudyDoor
from psos.core.release.program import Example

LEAST_DOCUMENTS = 3  # one for each partition
MOST_EXAMPLE_CHARS = 300


class Answering:
    def attempt(self, door: StudyDoor, given: dict[str, str]) -> Attempt:
        answer = AnsweringAgent(door).answer(given["question"])
        if answer.status is not Status.ANSWERED:
            return Attempt(declined=True)
        return Attempt(text=answer.text, confidence=answer.confidence)

    def cases(self, door: StudyDoor, chance: random.Random, known: Sequence[Case]) -> Iterator[Case | None]:
        """A library too small to be split by document gets made-up notes beside it."""
        yield from library_questions.cases(door, chance, known)
        if len({document for case in known for document in case.sources}) < LEAST_DOCUMENTS:
            yield from made_up_notes.cases(chance)

    def guards(self) -> Sequence[Case]:
        return made_up_notes.guards()

    def example(self, door: StudyDoor, case: Case) -> Example | None:
        if not case.expected:
            return None
        texts = case.passages or [s.text for s in library_questions.sentences_at(door, case.place)]
        fitting = (text for text in texts if case.expected[0] in text and len(text) <= MOST_EXAMPLE_CHARS)
        text = next(fitting, None)
        return Example(given={"text": text, **case.given}, reply=case.expected[0]) if text else None
