"""Puts a package's notes into a course, adding only what it lacks."""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from psos.core.learning.anki.collection import DEFAULT_DECK, Collection, Deck, Note, Slip, Stage
from psos.core.learning.anki.faces import face_of
from psos.core.learning.anki.markup import SOUND
from psos.core.learning.anki.media import Gallery, renamed, renamings
from psos.core.learning.anki.merging import merged
from psos.core.learning.anki.originals import (
    OUR_GUID,
    Moved,
    Original,
    Twin,
    answers_given_here,
    key,
    stock_of,
    twin_id,
)
from psos.core.learning.anki.package import Package
from psos.core.learning.card import Card
from psos.core.learning.course import Course, Outline, Unit
from psos.core.learning.courses import Courses
from psos.core.learning.exercise import Exercise
from psos.progress import Watch
from psos.text.counting import counted
from psos.vault.dossiers import Dossier

NOTES_AT_ONCE = 500
MOST_DRAWN = 50  # pictures held in memory
NEW_PER_DAY = 20


class Arrival:
    """A note is stored at once with its cards and reviews, so an import that is cut short can be repeated."""

    def __init__(self, courses: Courses, course: Course, collection: Collection) -> None:
        self._courses, self._course, self._collection = courses, course, collection
        self._family = family = courses.family(course)
        self._stock, self._answers = stock_of(family), answers_given_here(family)
        self._units = {self._stock.deck_of(course, unit).name.casefold(): unit for unit in family.all(Unit)}
        self._opened: list[tuple[Deck, Unit]] = []  # not stored yet
        self._counts = Counter[str]()

    def store(self, package: Package, media: Mapping[str, str], watch: Watch) -> Moved:
        names = renamings(media, self._stock.media)
        self._courses.kept.attach(self._course.id, self._fresh_files(package, media, watch))
        types = self._stock_up({names.get(name, name): digest for name, digest in media.items()})
        gallery = Gallery(self._stock.media, self._courses.kept.attachments(self._course.id))
        notes = self._collection.notes
        for done in range(0, len(notes), NOTES_AT_ONCE):
            watch.report("Importing cards", done, len(notes))
            batch = [
                renamed(note, names).but(type=types[note.type]) for note in notes[done : done + NOTES_AT_ONCE]
            ]
            with self._courses.changing:
                self._family.put(*self._changes(batch, gallery, watch), *self._new_units())
        counts = {name: self._counts[name] for name in ("notes", "cards", "reviews")}
        return Moved(course=self._course.name, warnings=tuple(self._warnings(gallery)), **counts)

    def _fresh_files(self, package: Package, media: Mapping[str, str], watch: Watch) -> Iterator[bytes]:
        kept = set(self._stock.media.values())
        fresh = [name for name, digest in media.items() if digest not in kept]
        for done, name in enumerate(fresh):
            watch.report("Storing media", done, len(fresh))
            yield package.file(name)

    def _stock_up(self, media: dict[str, str]) -> dict[int, int]:
        """Gives the id that each note type has here. One whose fields have changed gets another."""
        stock, types, ids = self._stock, dict(self._stock.types), {}
        for number in {note.type for note in self._collection.notes}:
            kind = self._collection.types[number]
            if types.get(number, kind).shape != kind.shape:
                kind = kind.but(id=number - zlib.crc32(kind.shape.encode()))
            types[kind.id] = max(kind, types.get(kind.id, kind), key=lambda version: version.mod)
            ids[number] = kind.id
        strays = tuple(dict.fromkeys([*stock.strays, *self._collection.strays]))
        self._counts["reviews"] += len(strays) - len(stock.strays)
        created = stock.created or self._collection.created
        self._stock = stock.but(created=created, types=types, media=stock.media | media, strays=strays)
        self._family.put(self._stock)
        return ids

    def _changes(self, notes: Sequence[Note], gallery: Gallery, watch: Watch) -> Iterator[Dossier]:
        family, course = self._family, self._course.id
        ours = family.among(Card, [note.guid.removeprefix(OUR_GUID) for note in notes])
        ids = {(n.guid, slip.ord): self._card_id(n, slip, ours) for n in notes for slip in n.slips}
        originals = family.among(Original, [key(course, note.guid) for note in notes])
        cards = family.among(Card, list(ids.values()))
        twins = family.among(Twin, [twin_id(card) for card in ids.values()])
        for note in notes:
            watch.check()
            original = Original(id=key(course, note.guid), note=note.but(slips=()))
            kept = originals.get(original.id)
            if kept and kept.note.mod >= note.mod:
                original = kept
            elif kept or any(ids[note.guid, slip.ord] not in ours for slip in note.slips):
                self._counts["changed" if kept else "notes"] += 1
                yield original
            for place, slip in enumerate(note.slips):
                card = ids[note.guid, slip.ord]
                yield from self._card(
                    card, cards.get(card), twins.get(twin_id(card)), original, slip, place, gallery
                )
            if len(gallery.drawn) > MOST_DRAWN or note is notes[-1]:
                self._courses.kept.attach(course, gallery.drawn)
                gallery.drawn.clear()

    def _card_id(self, note: Note, slip: Slip, ours: Mapping[str, Card]) -> str:
        """A card that left this course is known again, as are the answers to one that has since gone."""
        own = note.guid.removeprefix(OUR_GUID)
        is_own = own != note.guid and slip.ord == 0 and (own in ours or own in self._answers)
        return own if is_own else key(self._course.id, note.guid, slip.ord)

    def _card(
        self,
        card_id: str,
        kept: Card | None,
        twin: Twin | None,
        original: Original,
        slip: Slip,
        place: int,
        gallery: Gallery,
    ) -> Iterator[Dossier]:
        deck = self._collection.decks.get(slip.deck, Deck(id=1, name=DEFAULT_DECK))
        # A note's cards give each other away, so they are first met a day apart.
        position = (slip.due if slip.type == Stage.NEW else 0) + place * NEW_PER_DAY
        blank = Exercise(question="", answer="")
        card = kept or Card(
            id=card_id, unit=self._unit(deck).id, position=position, exercise=blank, note=original.id
        )
        can_be_asked = True
        if card.note == original.id and not card.edited:
            face = face_of(self._stock.types[original.note.type], original.note, slip.ord, deck.name)
            card, can_be_asked = gallery.illustrate(card, face, slip.ord + 1)
        result = merged(card, twin, slip, self._answers.get(card_id, ()), is_new=not kept)
        card, new_twin = result.card, result.twin
        if not can_be_asked and new_twin and card.state in ("new", "seen"):
            card, new_twin = card.but(state="suspended"), new_twin.but(suspended=True)
            self._counts["unaskable"] += 1
        self._counts.update(cards=not kept, known=bool(kept), reviews=len(result.fresh))
        yield from (new for new, old in ((card, kept), (new_twin, twin)) if new and new != old)
        yield from result.reviews

    def _unit(self, deck: Deck) -> Unit:
        if deck.name.casefold() not in self._units:
            outline = Outline(name=deck.name.removeprefix(f"{self._course.name}::").replace("::", " › "))
            unit = Unit(state="ready", taught=True, position=0, outline=outline)
            self._units[deck.name.casefold()] = unit
            self._opened.append((deck, unit))
        return self._units[deck.name.casefold()]

    def _new_units(self) -> Iterator[Dossier]:
        if not self._opened:
            return
        course, opened, self._opened = self._courses.kept.get(self._course.id), self._opened, []
        opened.sort(key=lambda pair: pair[0].name.casefold())
        self._stock = self._stock.but(decks=self._stock.decks | {unit.id: deck for deck, unit in opened})
        yield from (self._stock, course.but(units=(*course.units, *(unit.id for _, unit in opened))))
        yield from (unit.but(position=place) for place, (_, unit) in enumerate(opened, len(course.units)))

    def _warnings(self, gallery: Gallery) -> Iterator[str]:
        counts, notes = self._counts, self._collection.notes
        if counts["known"]:
            yield f"“{self._course.name}” already had {counted(counts['known'], 'card')} of the package."
        if counts["changed"]:
            yield f"Took newer wording for {counted(counts['changed'], 'note')}."
        if sounding := sum(any(map(SOUND.search, note.fields)) for note in notes):
            yield f"The sound or video on {counted(sounding, 'note')} is kept for export, but not played."
        if gallery.missing:
            yield f"The package lacks {counted(len(gallery.missing), 'picture')}. Nothing is downloaded."
        if counts["unaskable"]:
            yield f"Suspended {counted(counts['unaskable'], 'card')} whose question cannot be shown here."
        if strays := len(self._collection.strays):
            yield f"Kept {counted(strays, 'review')} of cards that were deleted in Anki, for export only."
