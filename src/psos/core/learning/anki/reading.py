"""Reads a collection from the bytes of its SQLite file: schema 11, with JSON, or 15 to 18, with protobuf."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from typing import Any

from pydantic import TypeAdapter

from psos.core.learning.anki.collection import (
    DAY,
    Collection,
    Deck,
    Entry,
    Note,
    NoteType,
    Slip,
    Stage,
)
from psos.core.learning.anki.package import Damaged, Refused, minding_damage
from psos.core.learning.anki.schema18 import decks_in, types_in
from psos.progress import Watch

MOST_CARDS = 250_000
MOST_REVIEWS = 3_000_000
DUMMY_NOTES = ("Please update to the latest Anki version", "This file requires a newer version of Anki")
_FIRST_SPLIT_SCHEMA = 15
_NO_COUNT_OF_DAYS = 1_000_000_000  # Anki too takes a larger due for a time
_WAL_FLAGS = slice(18, 20)


def read(database: bytes, watch: Watch) -> Collection:
    image = bytearray(database)
    image[_WAL_FLAGS] = b"\1\1"  # a database in memory cannot have a write-ahead log
    with minding_damage(), closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(image)
        db.text_factory = lambda data: data.decode(errors="replace")
        db.create_collation("unicase", lambda a, b: (a.lower() > b.lower()) - (a.lower() < b.lower()))
        db.set_authorizer(_plain_reads_only)
        collection = _collection(db, watch)
    if not collection.notes:
        raise Refused("holds no cards. In Anki, choose a deck that has some, and export it again.")
    if len(collection.notes) == 1 and collection.notes[0].fields[0].startswith(DUMMY_NOTES):
        raise Damaged
    return collection


def _plain_reads_only(action: int, *about: str | None) -> int:
    """A view in place of a table could compute for ever."""
    is_plain = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ) and about[-1] is None
    return sqlite3.SQLITE_OK if is_plain else sqlite3.SQLITE_DENY


def _collection(db: sqlite3.Connection, watch: Watch) -> Collection:
    created, schema, models, decks = db.execute("SELECT crt, ver, models, decks FROM col").fetchone()
    if schema >= _FIRST_SPLIT_SCHEMA:
        all_types, all_decks = types_in(db), decks_in(db)
    else:
        all_types = list(TypeAdapter(dict[str, NoteType]).validate_json(models).values())
        all_decks = list(TypeAdapter(dict[str, Deck]).validate_json(decks).values())
    types = {one.id: one for one in all_types}
    logs = _logs(db, watch)
    notes = _notes(db, types, _slips(db, int(created), logs, watch), watch)
    used = {slip.id for note in notes for slip in note.slips}
    strays = tuple((card, entry) for card, log in logs.items() if card not in used for entry in log)
    return Collection(int(created), types, {deck.id: deck for deck in all_decks}, notes, strays)


def _rows(db: sqlite3.Connection, table: str, columns: str, most: int, noun: str) -> list[Any]:
    if db.execute(f"SELECT 1 FROM {table} LIMIT 1 OFFSET {most}").fetchone():
        raise Refused(f"holds more than the limit of {most:,} {noun}. Export it deck by deck.")
    return db.execute(f"SELECT {columns} FROM {table} ORDER BY id").fetchall()


def _logs(db: sqlite3.Connection, watch: Watch) -> dict[int, list[Entry]]:
    rows = _rows(db, "revlog", "cid, id, ease, ivl, lastIvl, factor, time, type", MOST_REVIEWS, "reviews")
    logs = defaultdict(list)
    for done, (card, *values) in enumerate(rows):
        if not done % 10_000:
            watch.report("Reading reviews", done, len(rows))
        logs[int(card)].append(Entry._make(int(value or 0) for value in values))
    return logs


def _slips(
    db: sqlite3.Connection, created: int, logs: dict[int, list[Entry]], watch: Watch
) -> dict[int, dict[int, Slip]]:
    """By note and ordinal. One that is on loan to a filtered deck goes home."""
    names = ("id", "ord", "mod", "type", "queue", "ivl", "factor", "reps", "lapses", "left", "flags")
    rows = _rows(db, "cards", f"nid, did, due, odid, odue, data, {', '.join(names)}", MOST_CARDS, "cards")
    slips: dict[int, dict[int, Slip]] = defaultdict(dict)
    for done, (note, deck, due, home, due_at_home, data, *values) in enumerate(rows):
        if not done % 1000:
            watch.report("Reading cards", done, len(rows))
        kept = {name: int(value or 0) for name, value in zip(names, values, strict=True)}
        due = int(due_at_home if home and due_at_home else due)
        by_day = kept["type"] != Stage.NEW and due < _NO_COUNT_OF_DAYS
        slip = Slip(
            deck=home or deck,
            due=created + due * DAY if by_day else due,
            by_day=by_day,
            data=data or "",
            log=tuple(logs.get(kept["id"], ())),
            **kept,
        )
        slips[note].setdefault(slip.ord, slip.queued() if home and slip.queue >= 0 else slip)
    return slips


def _notes(
    db: sqlite3.Connection, types: dict[int, NoteType], slips: dict[int, dict[int, Slip]], watch: Watch
) -> list[Note]:
    notes: dict[str, Note] = {}
    rows = _rows(db, "notes", "id, guid, mid, mod, tags, flds", MOST_CARDS, "notes")
    for number, guid, kind, mod, tags, fields in (row for row in rows if row[0] in slips):
        watch.check()
        if kind not in types:
            raise Refused("has notes whose note type is missing. In Anki, run Tools, Check Database.")
        # Programs that make decks derive the guid from the text, so two notes may share one.
        guid = f"{guid}-{number}" if str(guid) in notes or not guid else str(guid)
        values = str(fields).split("\x1f")
        values += [""] * (len(types[kind].flds) - len(values))
        own = tuple(slip for _, slip in sorted(slips[number].items()))
        notes[guid] = Note(
            id=number, guid=guid, type=kind, mod=int(mod), tags=tags or "", fields=tuple(values), slips=own
        )
    return list(notes.values())
