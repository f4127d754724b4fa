"""What an Anki collection holds. Its fields keep Anki's own names, so that they can be written back."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from pydantic import ConfigDict, Field

from psos.records import Record

DAY = 86_400
DEFAULT_DECK = "Default"


class Stage(IntEnum):
    NEW = 0
    LEARNING = 1
    REVIEW = 2
    RELEARNING = 3


class Queue(IntEnum):
    SUSPENDED = -1
    NEW = 0
    LEARNING = 1
    REVIEW = 2
    DAY_LEARNING = 3


class Setting(Record):
    """It also keeps the settings that only Anki uses. Those with a default are the ones that Anki demands."""

    model_config = ConfigDict(extra="allow")
    name: str


class NoteField(Setting):
    ord: int | None = None
    sticky: bool = False
    rtl: bool = False
    font: str = "Arial"
    size: int = 20


class Template(Setting):
    ord: int | None = None
    qfmt: str
    afmt: str = ""


class NoteType(Setting):
    id: int
    type: int = 0
    mod: int = 0
    usn: int = -1
    sortf: int = 0
    did: object = None
    css: str = ""
    flds: tuple[NoteField, ...] = Field(min_length=1)
    tmpls: tuple[Template, ...] = Field(min_length=1)

    @property
    def is_cloze(self) -> bool:
        return self.type == 1

    @property
    def shape(self) -> str:
        """Notes fit any version of a type that has the same."""
        return repr((self.type, [field.name for field in self.flds], len(self.tmpls)))


class Deck(Record):
    model_config = ConfigDict(extra="ignore")
    id: int
    name: str  # with "::" after each parent
    desc: str = ""


class Entry(NamedTuple):
    """A row of the review log."""

    id: int  # when, in milliseconds
    ease: int  # the button that was pressed, or 0 where the card was only rescheduled
    ivl: int  # in days or, below zero, in seconds
    last_ivl: int
    factor: int
    time: int  # taken, in milliseconds
    type: int

    @property
    def is_answer(self) -> bool:
        return 1 <= self.ease <= 4


class Slip(Record):
    """What Anki calls a card: the schedule and history of one of a note's questions."""

    id: int
    deck: int = 1
    ord: int = 0  # its template, or its cloze number less one
    mod: int = 0
    type: int = Stage.NEW
    queue: int = Queue.NEW
    due: int = 0  # its position if it is new; otherwise seconds since 1970, even where Anki counts days
    by_day: bool = False
    ivl: int = 0
    factor: int = 0
    reps: int = 0
    lapses: int = 0
    left: int = 0
    flags: int = 0
    data: str = ""
    log: tuple[Entry, ...] = ()  # oldest first

    @property
    def is_suspended(self) -> bool:
        return self.queue == Queue.SUSPENDED

    def queued(self) -> "Slip":
        """In the queue that its stage calls for."""
        if self.type in (Stage.NEW, Stage.REVIEW):
            return self.but(queue=Queue(self.type))
        return self.but(queue=Queue.DAY_LEARNING if self.by_day else Queue.LEARNING)


class Note(Record):
    id: int
    guid: str
    type: int
    mod: int = 0
    tags: str = ""
    fields: tuple[str, ...]  # HTML
    slips: tuple[Slip, ...] = ()


Stray = tuple[int, Entry]  # of a card that was deleted in Anki, with that card's id


@dataclass(frozen=True)
class Collection:
    created: int  # the start of the day from which Anki counts days
    types: dict[int, NoteType]
    decks: dict[int, Deck]
    notes: list[Note]
    strays: tuple[Stray, ...] = ()
