"""The way in: a course's outline, and each unit's lesson and exercises."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from psos.agents.learning.authoring.wish import Wish
from psos.core.door import Door
from psos.core.learning.course import Lesson, Outline, Stretch
from psos.core.learning.door import StudyDoor
from psos.core.learning.exercise import BLANK, Exercise, Form
from psos.core.sources import Citation, Excerpt, Source
from psos.errors import PsosError

__all__ = ["Wish", "lesson", "outline", "quick_exercises", "written_exercises"]


def outline(door: Door, wish: Wish, sources: Sequence[Source]) -> list[Outline]:
    units = []
    for source in sources:
        for heading, group in groupby(door.passages(source), lambda passage: passage.heading):
            found, name = list(group), heading or source.title
            stretch = Stretch(document=source.document, start=found[0].start, end=found[-1].end)
            if sum(len(passage.text) for passage in found) > 100:
                units.append(Outline(name=name, outcome=f"Explain {name}", stretches=(stretch,)))
    if not units:
        raise PsosError("There is too little text for a course.")
    return units[:24]


def lesson(door: StudyDoor, wish: Wish, unit: Outline) -> Lesson:
    said = _sentences(door, unit)[:8]
    text = " ".join(f"{sentence.text} [{n}]" for n, sentence in enumerate(said, 1))
    return Lesson(text=text, citations=tuple(map(Citation.of, said)))


def quick_exercises(door: StudyDoor, wish: Wish, unit: Outline) -> list[Exercise]:
    return _clozes(_sentences(door, unit)[:6])


def written_exercises(
    door: StudyDoor, wish: Wish, unit: Outline, have: Sequence[Exercise]
) -> Iterator[Exercise]:
    yield from (made.but(transfer=True) for made in _clozes(_sentences(door, unit)[6:8]))


def _clozes(said: list[Excerpt]) -> list[Exercise]:
    keys = [max(re.findall(r"\w+", sentence.text) or [sentence.text], key=len) for sentence in said]
    return [
        Exercise(form=Form.CLOZE, question=s.text.replace(key, BLANK), answer=key, citation=Citation.of(s))
        for s, key in zip(said, keys, strict=True)
    ]


def _sentences(door: Door, unit: Outline) -> list[Excerpt]:
    return [
        sentence
        for stretch in unit.stretches
        for source in door.sources()
        if source.document == stretch.document
        for passage in door.passages(source)
        for sentence in passage.sentences()
        if stretch.start <= sentence.start < stretch.end
    ]
