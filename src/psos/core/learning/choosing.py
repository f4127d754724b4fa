"""Which cards a sitting holds. Pure."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from psos.core.learning.card import Card
from psos.core.learning.course import Unit
from psos.core.learning.exercise import Exercise, Form
from psos.core.learning.sitting import Turn
from psos.text.terms import terms

MOST_DUE = 20
EXAM_LENGTH = 10
PLACEMENT_PER_UNIT = 2
# Quickest to answer first, but a choice last, since it can be guessed.
FOR_PLACEMENT = (Form.NUMERIC, Form.SHORT, Form.CLOZE, Form.CHOICE)


def turn_for(card: Card) -> Turn:
    return Turn(card=card.id, unit=card.unit, unseen=card.state != "seen", transfer=card.exercise.transfer)


def for_placement(units: Sequence[Unit], new: Iterable[Card]) -> list[Card]:
    fit = (card for card in new if card.exercise.form in FOR_PLACEMENT)
    by_unit = _by_unit(sorted(fit, key=lambda card: card.exercise.form is Form.CHOICE))
    chosen: list[Card] = []
    for unit in units:
        chosen += list(islice(_apart(by_unit[unit.id], chosen), PLACEMENT_PER_UNIT))
    return chosen


def beyond(missed: str, units: Sequence[Unit]) -> set[str]:
    """A unit and all that build on it: after a miss there, a placement test need not ask about them."""
    positions = {unit.position for unit in units if unit.id == missed}
    for unit in units:
        if positions.intersection(unit.outline.needs):
            positions.add(unit.position)
    return {unit.id for unit in units if unit.position in positions}


def held_back(units: Sequence[Unit], shaky: Collection[str]) -> set[str]:
    """The units that wait until one that they build on is firm."""
    later = {other for unit in shaky for other in beyond(unit, units) - {unit}}
    return {unit.id for unit in units if unit.id in later and not (unit.taught or unit.known)}


def to_introduce(units: Sequence[Unit], new: Iterable[Card], shaky: Collection[str], most: int) -> list[Card]:
    """In the curriculum's order, with what the placement test found known at the end."""
    waiting, known = held_back(units, shaky), {unit.id for unit in units if unit.known}
    open_ = (card for card in new if card.unit not in waiting)
    return sorted(open_, key=lambda card: card.unit in known)[: max(0, most)]


def for_exam(units: Sequence[Unit], reserved: Sequence[Card], new: Sequence[Card]) -> list[Card]:
    """Spread over the units that have been studied or, if none has, over all."""
    studied = {unit.id for unit in units if unit.taught or unit.known}
    best_first = [*sorted(reserved, key=lambda card: not card.exercise.transfer), *new]
    by_unit = _by_unit(card for card in best_first if not studied or card.unit in studied)
    return exam_of(card for card in chain.from_iterable(zip_longest(*by_unit.values())) if card)


def exam_of(best_first: Iterable[Card]) -> list[Card]:
    return list(islice(_apart(best_first), EXAM_LENGTH))


def _apart(cards: Iterable[Card], chosen: Sequence[Card] = ()) -> Iterator[Card]:
    """Those that neither answer an earlier one nor are answered by it."""
    earlier = [_Clues.of(card.exercise) for card in chosen]
    for card in cards:
        clues = _Clues.of(card.exercise)
        if not any(clues.answer(other) or other.answer(clues) for other in earlier):
            earlier.append(clues)
            yield card


class _Clues(NamedTuple):
    question: str
    keys: list[str]
    sentence: tuple[str, int] | None  # where its quote ends, since some begin with a shared heading

    @classmethod
    def of(cls, exercise: Exercise) -> "_Clues":
        question, *keys = (
            f" {' '.join(terms(text))} " for text in (exercise.question, exercise.answer, *exercise.also)
        )
        cited = exercise.citation
        sentence = (cited.document, cited.start + len(cited.quote)) if cited else None
        return cls(question, [key for key in keys if key.strip()], sentence)

    def answer(self, other: "_Clues") -> bool:
        is_same_sentence = self.sentence is not None and self.sentence == other.sentence
        return is_same_sentence or any(key in self.question for key in other.keys)


def _by_unit(cards: Iterable[Card]) -> Mapping[str, list[Card]]:
    grouped = defaultdict(list)
    for card in cards:
        grouped[card.unit].append(card)
    return grouped
