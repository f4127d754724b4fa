"""Writes a collection as the bytes of an SQLite file of schema 11, which every Anki reads."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

from psos.core.learning.anki.collection import DAY, DEFAULT_DECK, Collection, Deck, Note, NoteType, Slip
from psos.core.learning.anki.markup import shown
from psos.progress import Watch

SCHEMA = 11
UNSYNCED = -1
_TABLES = {
    "col": "id crt mod scm ver dty usn ls conf models decks dconf tags",
    "notes": "id guid mid mod usn tags flds sfld csum flags data",
    "cards": "id nid did ord mod usn type queue due ivl factor reps lapses left odue odid flags data",
    "revlog": "id cid usn ease ivl lastIvl factor time type",
    "graves": "usn oid type",
}
_TEXTS = ("conf", "models", "decks", "dconf", "tags", "guid", "flds", "data")
_INDEXES = (
    *(("notes", "usn", "usn"), ("cards", "usn", "usn"), ("revlog", "usn", "usn"), ("notes", "csum", "csum")),
    *(("cards", "nid", "nid"), ("cards", "sched", "did, queue, due"), ("revlog", "cid", "cid")),
)
_SETTINGS = {
    "schedVer": 2,
    "activeDecks": [1],
    "curDeck": 1,
    "nextPos": 1,
    "newSpread": 0,
    "collapseTime": 1200,
    "timeLim": 0,
    "estTimes": True,
    "dueCounts": True,
    "sortType": "noteFld",
    "sortBackwards": False,
}
_DECK = {
    "mod": 0,
    "usn": UNSYNCED,
    "collapsed": False,
    "dyn": 0,
    "conf": 1,
    "extendNew": 0,
    "extendRev": 0,
    **{f"{count}Today": [0, 0] for count in ("new", "rev", "lrn", "time")},
}
_OPTIONS = {
    "id": 1,
    "name": DEFAULT_DECK,
    "mod": 0,
    "usn": 0,
    "dyn": False,
    "maxTaken": 60,
    "autoplay": True,
    "timer": 0,
    "replayq": True,
    "new": {
        "bury": False,
        "delays": [1, 10],
        "initialFactor": 2500,
        "ints": [1, 4, 0],
        "order": 1,
        "perDay": 20,
    },
    "rev": {"bury": False, "ease4": 1.3, "ivlFct": 1, "maxIvl": 36500, "perDay": 200, "hardFactor": 1.2},
    "lapse": {"delays": [10], "leechAction": 1, "leechFails": 8, "minInt": 1, "mult": 0},
}

Row = tuple[Any, ...]


def written(collection: Collection, watch: Watch) -> bytes:
    with closing(sqlite3.connect(":memory:")) as db:
        for table, rows in _tables(collection, watch).items():
            watch.check()
            columns = _TABLES[table].split()
            db.execute(f"CREATE TABLE {table} ({', '.join(map(_declared, columns))})")
            db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
        for table, name, indexed in _INDEXES:
            db.execute(f"CREATE INDEX ix_{table}_{name} ON {table} ({indexed})")
        db.commit()
        return db.serialize()


def _declared(column: str) -> str:
    if column == "id":
        return "id integer PRIMARY KEY"
    return f"{column} {'text' if column in _TEXTS else 'integer'} NOT NULL"


def distinct(wanted: Sequence[int]) -> list[int]:
    """Anki's ids are times in milliseconds. Where two are the same, one moves to the next that is free."""
    given, taken, seen, free = list(wanted), set(wanted), set(), 0
    for place in sorted(range(len(wanted)), key=wanted.__getitem__):
        if wanted[place] in seen:
            free = max(free, wanted[place])
            while free in taken:
                free += 1
            given[place] = free
            taken.add(free)
        seen.add(wanted[place])
    return given


def _tables(collection: Collection, watch: Watch) -> dict[str, list[Row]]:
    notes = list(zip(distinct([note.id for note in collection.notes]), collection.notes, strict=True))
    slips = [(number, slip) for number, note in notes for slip in note.slips]
    ids = distinct([slip.id for _, slip in slips])
    log = [(card, entry) for card, (_, slip) in zip(ids, slips, strict=True) for entry in slip.log]
    log += collection.strays
    return {
        "col": [_col(collection)],
        "notes": list(_notes(notes, collection.types, watch)),
        "cards": [_card(card, *slip, collection.created) for card, slip in zip(ids, slips, strict=True)],
        "revlog": [
            (number, card, UNSYNCED, *entry[1:])
            for number, (card, entry) in zip(distinct([entry.id for _, entry in log]), log, strict=True)
        ],
        "graves": [],
    }


def _col(collection: Collection) -> Row:
    now, decks = int(time.time() * 1000), {1: Deck(id=1, name=DEFAULT_DECK)} | collection.decks
    parts: tuple[object, ...] = (
        _SETTINGS,
        {number: kind.model_dump() for number, kind in collection.types.items()},
        {number: _DECK | deck.model_dump() for number, deck in decks.items()},
        {1: _OPTIONS},
        {},
    )
    return (1, collection.created, now, now, SCHEMA, 0, 0, 0, *map(json.dumps, parts))


def _notes(notes: Sequence[tuple[int, Note]], types: dict[int, NoteType], watch: Watch) -> Iterator[Row]:
    for done, (number, note) in enumerate(notes):
        if not done % 1000:
            watch.report("Writing notes", done, len(notes))
        place = types[note.type].sortf
        first = shown(note.fields[0]).text
        sorted_by = shown(note.fields[place]).text if 0 < place < len(note.fields) else first
        checksum = int(hashlib.sha1(first.encode(), usedforsecurity=False).hexdigest()[:8], 16)
        fields = "\x1f".join(note.fields)
        yield (
            number,
            note.guid,
            note.type,
            note.mod,
            UNSYNCED,
            note.tags,
            fields,
            sorted_by,
            checksum,
            0,
            "",
        )


def _card(number: int, note: int, slip: Slip, created: int) -> Row:
    due = round((slip.due - created) / DAY) if slip.by_day else slip.due
    return (
        *(number, note, slip.deck, slip.ord, slip.mod, UNSYNCED, slip.type, slip.queue, due, slip.ivl),
        *(slip.factor, slip.reps, slip.lapses, slip.left, 0, 0, slip.flags, slip.data),
    )
