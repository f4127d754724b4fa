"""Builds packages as Anki does, with none of the code under test, and reads back those that it writes."""

import json
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import dataclass, field

import zstandard

CREATED = 1_700_000_000
DAY = 86_400
BASIC, REVERSED, TYPED, CLOZE = 11, 12, 13, 14
BACK = "{{FrontSide}}\n<hr id=answer>\n"
TYPES = {
    BASIC: (["Front", "Back"], [("{{Front}}", BACK + "{{Back}}")]),
    REVERSED: (["Front", "Back"], [("{{Front}}", BACK + "{{Back}}"), ("{{Back}}", BACK + "{{Front}}")]),
    TYPED: (["Front", "Back"], [("{{Front}}\n{{type:Back}}", "{{Front}}<hr id=answer>{{type:Back}}")]),
    CLOZE: (["Text", "Extra"], [("{{cloze:Text}}", "{{cloze:Text}}<br>\n{{Extra}}")]),
}
CARD = "id nid did ord mod usn type queue due ivl factor reps lapses left odue odid flags data".split()  # noqa: SIM905
TABLES = f"""
CREATE TABLE col (id, crt, mod, scm, ver, dty, usn, ls, conf, models, decks, dconf, tags);
CREATE TABLE notes (id integer PRIMARY KEY, guid, mid, mod, usn, tags, flds, sfld, csum, flags, data);
CREATE TABLE cards ({", ".join(CARD)});
CREATE TABLE revlog (id integer PRIMARY KEY, cid, usn, ease, ivl, lastIvl, factor, time, type);"""
SPLIT_TABLES = """
CREATE TABLE notetypes (id, name COLLATE unicase, mtime_secs, usn, config);
CREATE TABLE fields (ntid, ord, name COLLATE unicase, config, PRIMARY KEY (ntid, ord)) WITHOUT ROWID;
CREATE UNIQUE INDEX fields_by_name ON fields (name, ntid);
CREATE TABLE templates (ntid, ord, name COLLATE unicase, mtime_secs, usn, config);
CREATE TABLE decks (id, name COLLATE unicase, mtime_secs, usn, common, kind);"""


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number >> 7)


def protobuf(*fields):
    def encoded(number, value):
        if isinstance(value, int):
            return varint(number << 3) + varint(value)
        data = value.encode() if isinstance(value, str) else value
        return varint(number << 3 | 2) + varint(len(data)) + data

    return b"".join(encoded(*one) for one in fields)


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


@dataclass
class Deck:
    decks: dict = field(default_factory=lambda: {5: "Spanish", 6: "Spanish::Verbs"})
    types: dict = field(default_factory=lambda: dict(TYPES))
    media: dict = field(default_factory=dict)
    notes: dict = field(default_factory=dict)
    cards: dict = field(default_factory=dict)
    log: list = field(default_factory=list)
    afterwards: str = ""  # SQL

    def note(self, number, kind, *fields, ords=(0,), mod=1, guid="", **card):
        """Its cards have the ids `number * 10 + ord`."""
        self.notes[number] = (
            number,
            guid or f"g{number}",
            kind,
            mod,
            0,
            " tag ",
            "\x1f".join(fields),
            "",
            0,
            0,
            "",
        )
        for place in ords:
            own = {
                "id": number * 10 + place,
                "nid": number,
                "did": 5,
                "ord": place,
                "due": number,
                "data": "",
            }
            self.cards[own["id"]] = dict.fromkeys(CARD, 0) | own | card
        return self

    def answer(self, card, day, ease, kind=1, factor=2500, ivl=3):
        self.log.append(((CREATED + day * DAY) * 1000 + card, card, 0, ease, ivl, 1, factor, 4000, kind))
        return self

    def database(self, schema=11):
        with closing(sqlite3.connect(":memory:")) as db:
            db.create_collation("unicase", lambda a, b: (a.lower() > b.lower()) - (a.lower() < b.lower()))
            db.executescript(TABLES)
            models, decks = self._split(db) if schema > 11 else self._as_json()
            _insert(db, "col", [(1, CREATED, 0, 0, schema, 0, 0, 0, "{}", models, decks, "{}", "{}")])
            _insert(db, "notes", self.notes.values())
            _insert(db, "cards", [tuple(card.values()) for card in self.cards.values()])
            _insert(db, "revlog", self.log)
            db.executescript(self.afterwards)
            data = db.serialize()
        return data[:18] + b"\2\2" + data[20:] if schema > 11 else data  # as if it had a write-ahead log

    def save(self, path, container="collection.anki21"):
        dummy = Deck().note(1, BASIC, "Please update to the latest Anki version, then import again.", "")
        members = {"collection.anki2": dummy.database()}
        files = {str(number): data for number, data in enumerate(self.media.values())}
        if container != "collection.anki21b":
            names = json.dumps(dict(enumerate(self.media)))
            return zipped(path, members | files | {container: self.database(), "media": names})
        names = protobuf(*((1, protobuf((1, name), (2, len(data)))) for name, data in self.media.items()))
        inner = files | {container: self.database(18), "media": names}
        squeeze = zstandard.ZstdCompressor(write_content_size=False).compress
        return zipped(path, members | {"meta": b"\x08\x03"} | {n: squeeze(data) for n, data in inner.items()})

    def _as_json(self):
        models = {
            number: {
                "id": str(number),
                "name": f"Type {number}",
                "type": int(number == CLOZE),
                "css": ".card {}",
                "flds": [{"name": name, "ord": n} for n, name in enumerate(fields)],
                "tmpls": [
                    {"name": f"Card {n}", "ord": n, "qfmt": q, "afmt": a} for n, (q, a) in enumerate(sides)
                ],
            }
            for number, (fields, sides) in self.types.items()
        }
        return json.dumps(models), json.dumps({n: {"id": n, "name": name} for n, name in self.decks.items()})

    def _split(self, db):
        db.executescript(SPLIT_TABLES)
        for number, (fields, sides) in self.types.items():
            config = protobuf((1, int(number == CLOZE)), (3, ".card {}"), (8, protobuf((2, 1), (3, b"\0\1"))))
            _insert(db, "notetypes", [(number, f"Type {number}", 0, 0, config)])
            _insert(
                db,
                "fields",
                [(number, n, name, protobuf((3, "Arial"), (9, -7))) for n, name in enumerate(fields)],
            )
            configs = (protobuf((1, front), (2, back)) for front, back in sides)
            _insert(db, "templates", [(number, n, f"Card {n}", 0, 0, one) for n, one in enumerate(configs)])
        normal = protobuf((1, protobuf((1, 1))))
        _insert(
            db,
            "decks",
            [(n, name.replace("::", "\x1f"), 0, 0, b"", normal) for n, name in self.decks.items()],
        )
        return "", ""


def _insert(db, table, rows):
    if rows := list(rows):
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def query(path, sql):
    with zipfile.ZipFile(path) as archive, closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(archive.read("collection.anki21"))
        return db.execute(sql).fetchall()


def media_in(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(member) for member, name in json.loads(archive.read("media")).items()}


def altered(path, sql):
    """As if Anki had worked on it, and exported it again."""
    with zipfile.ZipFile(path) as archive, closing(sqlite3.connect(":memory:")) as db:
        members = {name: archive.read(name) for name in archive.namelist()}
        db.deserialize(members["collection.anki21"])
        db.executescript(sql)
        members["collection.anki21"] = db.serialize()
    return zipped(path, members)
