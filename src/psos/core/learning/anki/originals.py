"""What a course keeps of the packages that it came from, so that Anki gets back what it gave."""

import hashlib
from collections import defaultdict

from psos.core.learning.anki.collection import Deck, Note, NoteType, Slip, Stray
from psos.core.learning.card import Occasion, Review
from psos.core.learning.course import Course, Unit
from psos.core.learning.recall import Recall
from psos.records import Record
from psos.vault.dossiers import Dossier
from psos.vault.family import Family

OUR_GUID = "psos-"  # followed by the card's id, for a note that was written here


class Moved(Record):
    """For an import, the counts are of what was new."""

    course: str
    notes: int = 0
    cards: int = 0
    reviews: int = 0
    warnings: tuple[str, ...] = ()


class Stock(Dossier):
    """What a course's notes share. A course has one at most."""

    kind = "anki stock"
    created: int = 0
    types: dict[int, NoteType] = {}  # noqa: RUF012
    decks: dict[str, Deck] = {}  # by unit  # noqa: RUF012
    media: dict[str, str] = {}  # the digests of attachments, by file name  # noqa: RUF012
    strays: tuple[Stray, ...] = ()

    def deck_of(self, course: Course, unit: Unit) -> Deck:
        made_here = Deck(id=int(unit.made * 1000), name=f"{course.name}::{unit.outline.name}")
        return self.decks.get(unit.id, made_here)


class Original(Dossier):
    kind = "anki note"
    note: Note  # without its slips


class Twin(Dossier):
    """A card as Anki last had it, with every entry that came from there. It holds no text."""

    kind = "anki card"
    card: str
    slip: Slip
    # As the import left the card. While they hold, the slip goes back as it came.
    recall: Recall
    suspended: bool


def key(*parts: object) -> str:
    """The same thing gets the same id each time that it is imported into a course."""
    return hashlib.blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def twin_id(card: str) -> str:
    return f"{card}-twin"


def stock_of(family: Family) -> Stock:
    return next(iter(family.all(Stock)), Stock(id=key(family.parent, Stock.kind)))


def answers_given_here(family: Family) -> dict[str, list[tuple[float, int, float]]]:
    """By card: when, the grade, and the seconds taken."""
    answers = defaultdict(list)
    for card, occasion, *answer in family.fields(Review, ("card", "occasion", "made", "grade", "seconds")):
        if occasion != Occasion.IMPORTED:
            answers[card].append(tuple(answer))
    return dict(answers)
