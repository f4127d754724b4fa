"""Note types and decks as newer collections keep them: in tables of their own, with protobuf settings."""

import sqlite3
from collections import defaultdict

from psos.core.learning.anki.collection import Deck, NoteType
from psos.core.learning.anki.protobuf import Message


def decks_in(db: sqlite3.Connection) -> list[Deck]:
    return [
        Deck(
            id=number,
            name=str(name).replace("\x1f", "::"),
            desc="".join(normal.text(4) for normal in Message(kind).messages(1)),
        )
        for number, name, kind in db.execute("SELECT id, name, kind FROM decks")
    ]


def types_in(db: sqlite3.Connection) -> list[NoteType]:
    """In the shape that they have in schema 11."""
    parts: dict[tuple[str, int], list[dict[str, object]]] = defaultdict(list)
    for table, settings in (("fields", _field_settings), ("templates", _template_settings)):
        for owner, place, name, config in db.execute(
            f"SELECT ntid, ord, name, config FROM {table} ORDER BY 2"
        ):
            parts[table, owner].append({"name": name, "ord": place} | settings(Message(config)))
    return [
        NoteType.model_validate(
            {"id": number, "name": name, "mod": mod}
            | {"flds": parts["fields", number], "tmpls": parts["templates", number]}
            | _type_settings(Message(config))
        )
        for number, name, mod, config in db.execute("SELECT id, name, mtime_secs, config FROM notetypes")
    ]


def _type_settings(config: Message) -> dict[str, object]:
    needs = {1: "any", 2: "all"}
    return {
        "type": config.number(1),
        "sortf": config.number(2),
        "css": config.text(3),
        "latexPre": config.text(5),
        "latexPost": config.text(6),
        "latexsvg": bool(config.number(7)),
        "req": [
            [one.number(1), needs.get(one.number(2), "none"), one.numbers(3)] for one in config.messages(8)
        ],
        "originalStockKind": config.number(9),
        "originalId": config.optional(10),
    }


def _field_settings(config: Message) -> dict[str, object]:
    flags = {
        "sticky": 1,
        "rtl": 2,
        "plainText": 6,
        "collapsed": 7,
        "excludeFromSearch": 8,
        "preventDeletion": 11,
    }
    return {
        **{name: bool(config.number(field)) for name, field in flags.items()},
        "font": config.text(3),
        "size": config.number(4),
        "description": config.text(5),
        "id": config.optional(9),
        "tag": config.optional(10),
    }


def _template_settings(config: Message) -> dict[str, object]:
    texts = {"qfmt": 1, "afmt": 2, "bqfmt": 3, "bafmt": 4, "bfont": 6}
    return {
        **{name: config.text(field) for name, field in texts.items()},
        "did": None,
        "bsize": config.number(7),
        "id": config.optional(8),
    }
