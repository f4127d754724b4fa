"""Turns a course into a collection. What came from Anki goes back as it came, with its later history."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from psos.core.learning.anki.collection import DEFAULT_DECK, Collection, Deck, Note, Queue, Slip
from psos.core.learning.anki.composing import BASIC, CLOZE, composed, rewritten
from psos.core.learning.anki.originals import Moved, Original, Twin, answers_given_here, stock_of
from psos.core.learning.anki.schedule import rescheduled, with_answers
from psos.core.learning.anki.writing import distinct
from psos.core.learning.card import Card
from psos.core.learning.course import Course, Unit
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.counting import counted
from psos.vault.dossiers import D
from psos.vault.family import Family

STAYING = ("rejected", "reserved")
DAY_STARTS = 4  # o'clock, as in Anki
AT_ONCE = 2000


def _every(family: Family, shape: type[D], stage: str, watch: Watch) -> Iterator[D]:
    ids = [one for (one,) in family.fields(shape, ["id"])]
    for done in range(0, len(ids), AT_ONCE):
        watch.report(stage, done, len(ids))
        yield from family.among(shape, ids[done : done + AT_ONCE]).values()


class Departure:
    def __init__(self, family: Family, course: Course, now: float, watch: Watch) -> None:
        watch.report("Reading the course")
        self._course, self._now, self._stock = course, int(now), stock_of(family)
        first_day = datetime.fromtimestamp(course.made - DAY_STARTS * 3600).astimezone()
        self._created = self._stock.created or int(
            first_day.replace(hour=DAY_STARTS, minute=0, second=0).timestamp()
        )
        self._answers, self._decks = answers_given_here(family), self._decks_by_unit(family.all(Unit))
        self._twins = {twin.card: twin for twin in _every(family, Twin, "Reading history", watch)}
        self._names = {digest: name for name, digest in self._stock.media.items()}
        self._apart = 0
        self.media = dict(self._stock.media)

        every = sorted(_every(family, Card, "Reading cards", watch), key=lambda card: card.position)
        self._cards = [card for card in every if card.state not in STAYING]
        self._reserved = sum(card.state == "reserved" for card in every)
        if not self._cards:
            raise PsosError(f"“{course.name}” has no cards to export yet.")
        originals = {one.id: one.note for one in _every(family, Original, "Reading notes", watch)}
        notes = list(self._notes(originals, watch))
        types = self._stock.types | {kind.id: kind for kind in (BASIC, CLOZE)}
        used = {slip.deck for note in notes for slip in note.slips}
        self.collection = Collection(
            self._created,
            {note.type: types[note.type] for note in notes},
            {deck.id: deck for deck in self._decks.values() if deck.id in used},
            notes,
            self._stock.strays,
        )

    def moved(self) -> Moved:
        notes = self.collection.notes
        slips = [slip for note in notes for slip in note.slips]
        reviews = sum(len(slip.log) for slip in slips) + len(self.collection.strays)
        name, warnings = self._course.name, tuple(self._warnings())
        return Moved(course=name, notes=len(notes), cards=len(slips), reviews=reviews, warnings=warnings)

    def _decks_by_unit(self, units: Sequence[Unit]) -> dict[str, Deck]:
        """Anki knows decks by name, and the id 1 is that of its default deck."""
        wanted = {unit.id: self._stock.deck_of(self._course, unit) for unit in units}
        wanted[""] = Deck(id=int(self._course.made * 1000), name=self._course.name)
        named = {deck.name.casefold(): deck for deck in reversed(wanted.values())}
        named = {DEFAULT_DECK.casefold(): Deck(id=1, name=DEFAULT_DECK)} | named
        ids = dict(zip(named, distinct([deck.id for deck in named.values()]), strict=True))
        return {unit: named[name := deck.name.casefold()].but(id=ids[name]) for unit, deck in wanted.items()}

    def _notes(self, originals: dict[str, Note], watch: Watch) -> Iterator[Note]:
        siblings = defaultdict(list)
        for done, card in enumerate(self._cards):
            if not done % AT_ONCE:
                watch.report("Gathering cards", done, len(self._cards))
            if card.note in originals and card.id in self._twins:
                siblings[card.note].append((card, self._slip(card)))
            else:
                yield self._composed(card, self._slip(card))
        for original, cards in siblings.items():
            watch.check()
            yield from self._returned(originals[original], cards)

    def _returned(self, note: Note, cards: Sequence[tuple[Card, Slip]]) -> Iterator[Note]:
        if edits := {slip.ord: card.exercise for card, slip in cards if card.edited}:
            kind, deck = self._stock.types[note.type], self._deck(cards[0][0]).name
            if changed := rewritten(kind, note, edits, deck, is_alone=len(cards) == 1):
                note = changed.but(mod=max(self._now, note.mod + 1))
            else:
                self._apart += len(edits)
                yield from (self._composed(card, slip) for card, slip in cards if card.edited)
                cards = [(card, slip) for card, slip in cards if not card.edited]
        if cards:
            yield note.but(slips=tuple(slip for _, slip in cards))

    def _composed(self, card: Card, slip: Slip) -> Note:
        return composed(card, self._name_of, self._now).but(slips=(slip.but(ord=0),))

    def _name_of(self, digest: str) -> str:
        name = self._names.get(digest, f"{digest[:16]}.jpg")
        self.media[name] = digest
        return name

    def _deck(self, card: Card) -> Deck:
        return self._decks.get(card.unit, self._decks[""])

    def _slip(self, card: Card) -> Slip:
        twin, is_suspended = self._twins.get(card.id), card.state in ("suspended", "stale")
        slip = twin.slip if twin else Slip(id=int(card.made * 1000))
        log = with_answers(slip.log, self._answers.get(card.id, ()))
        slip = slip.but(deck=self._deck(card).id, log=tuple(log))
        if not twin or card.recall != twin.recall:
            slip = rescheduled(slip, card, self._created, self._now)
        elif is_suspended == twin.suspended:
            return slip
        return (
            slip.but(mod=self._now, queue=Queue.SUSPENDED)
            if is_suspended
            else slip.but(mod=self._now).queued()
        )

    def _warnings(self) -> Iterator[str]:
        leaving = {card.id for card in self._cards}
        staying = sum(len(answers) for card, answers in self._answers.items() if card not in leaving)
        staying += sum(len(twin.slip.log) for card, twin in self._twins.items() if card not in leaving)
        if self._reserved:
            yield f"Left out {counted(self._reserved, 'card')} kept unseen for exams."
        if staying:
            yield (
                f"Left out {counted(staying, 'review')} of cards that were rejected, are kept for exams, "
                "or went with their document. The vault still has that history."
            )
        if self._apart:
            yield f"Wrote {counted(self._apart, 'new note')} for edits that did not fit the old fields."
