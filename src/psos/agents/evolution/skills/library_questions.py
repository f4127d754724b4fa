"""Questions that the model writes on the owner's documents, some of them with their passage withheld."""

import random
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from psos.agents.learning.authoring import material, questions
from psos.agents.learning.authoring.checks import holds
from psos.agents.learning.authoring.facts import Fact
from psos.agents.learning.authoring.settings import Settings
from psos.agents.learning.authoring.wish import Wish
from psos.core.evaluation.case import Aspect, Case, Place
from psos.core.learning.door import StudyDoor
from psos.core.learning.exercise import Exercise
from psos.core.sources import Excerpt, Source

T = TypeVar("T")
MOST_DOCUMENTS = 60  # in one run
MOST_KEY_WORDS = 7
SURE_MARGIN = 9.0  # of the reader, for its own answer to become the key
WITHHELD_SHARE = 0.6
PASSAGES_SEARCHED = 6  # for the key, before a question is taken to have no answer left


def cases(door: StudyDoor, chance: random.Random, known: Sequence[Case]) -> Iterator[Case | None]:
    """The documents take turns. No sentence is asked about twice."""
    sources, asked = door.sources(), {case.place for case in known}
    chosen = chance.sample(sources, min(MOST_DOCUMENTS, len(sources)))
    for made in _in_turn(_on_document(door, source, chance, asked) for source in chosen):
        yield from made
        yield None


def sentences_at(door: StudyDoor, place: Place | None) -> list[Excerpt]:
    sources = [source for source in door.sources() if place and source.document == place.document]
    sentences = (s for source in sources for passage in door.passages(source) for s in passage.sentences())
    return [s for s in sentences if place and s.start < place.end and place.start < s.end]


def _on_document(
    door: StudyDoor, source: Source, chance: random.Random, asked: set[Place | None]
) -> Iterator[Sequence[Case]]:
    """First one question on each passage, then a second, and so on."""
    passages = door.passages(source)
    shuffled = chance.sample(passages, len(passages))
    yield from _in_turn(_on_passage(door, passage, chance, asked) for passage in shuffled)


def _in_turn(makers: Iterable[Iterator[T]]) -> Iterator[T]:
    """One from each. Unlike `zip`, it makes none before it is wanted."""
    waiting = deque(makers)
    while waiting:
        for made in (maker := waiting.popleft()):
            yield made
            waiting.append(maker)
            break


def _on_passage(
    door: StudyDoor, passage: Excerpt, chance: random.Random, asked: set[Place | None]
) -> Iterator[Sequence[Case]]:
    own = material.of_passages([passage], [range(passage.start, passage.end)], Wish(""), Settings.of(door))
    for fact in own.facts if own.tongue.is_english else ():
        place = Place(document=passage.source.document, start=fact.quote.start, end=fact.quote.end)
        if place in asked or not (keys := questions.askable(fact, own)):
            continue
        asked.add(place)
        exercise = _keyed(
            door, questions.proposed(door, "practice_question", fact, chance.choice(keys), own), fact
        )
        if not (exercise and questions.stands_alone(exercise, fact, own)):
            yield ()
            continue
        case = Case(
            skill="answer",
            origin="library",
            given={"question": exercise.question},
            expected=(exercise.answer, *exercise.also),
            place=place,
            sources=frozenset([place.document]),
        )
        yield [case, *([_withheld(case)] if _only_there(door, case, passage, chance) else [])]
    yield ()  # so that passages with nothing to ask also give way to Stop and the clock


def _keyed(door: StudyDoor, exercise: Exercise, fact: Fact) -> Exercise | None:
    """With the answer that its question really has, which is often not the one that was wished for.

    The reader sees the sentence alone. If it had to be sure in the whole passage, all questions would be
    easy, and a version that declined the owner's harder ones would seem to gain.
    """
    (span,) = door.point(exercise.question, [fact.whole])
    found = fact.whole[span.start : span.end].strip(" ,;:.")
    if span.margin <= 0 or len(found.split()) > MOST_KEY_WORDS:
        return None
    if holds(found, exercise.answer):
        return exercise
    return exercise.but(answer=found, also=()) if span.margin >= SURE_MARGIN else None


def _only_there(door: StudyDoor, case: Case, passage: Excerpt, chance: random.Random) -> bool:
    if chance.random() > WITHHELD_SHARE:
        return False
    others = (f.passage for f in door.search(case.title, PASSAGES_SEARCHED).passages if f.passage != passage)
    return not any(holds(other.text, key) for other in others for key in case.expected)


def _withheld(case: Case) -> Case:
    return Case.model_validate(case.model_dump(exclude={"id", "expected"}) | {"aspect": Aspect.MISSING})
