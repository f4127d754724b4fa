"""Chats that came from elsewhere. Thousands are written at once, so this is plain SQL.

Each has a transcript in the library, by which it is searched and asked about. Its replies derive from
that, so they follow it into a compartment, and are erased when it is forgotten.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection
from sqlmodel import Session

from psos.vault import branches
from psos.vault.chats import Chat
from psos.vault.vault import Domain

COLLECTION = "ChatGPT"
CACHE_KIB = 65_536
CHAT = """INSERT INTO chat (id, title, updated, setup) VALUES (?, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET updated = max(updated, excluded.updated)"""
TURN = """INSERT INTO turn (chat, id, parent, asked, question, reply, details, imported, aside)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id)
    DO UPDATE SET reply = excluded.reply, details = excluded.details, imported = excluded.imported"""
DERIVATIONS = "INSERT OR IGNORE INTO derivation SELECT id, ? FROM turn WHERE chat = ? AND imported != ''"


class Kept(NamedTuple):
    id: str
    parent: str
    asked: float
    question: str
    reply: str
    details: str | None
    imported: str
    aside: bool = False


def folder_of(chat: str) -> str:
    """Where its transcript is said to lie. It is no place on the disk."""
    return f"{COLLECTION}/{chat}/"


def is_transcript(path: str) -> bool:
    return path.startswith(f"{COLLECTION}/")


def transcript_in(domain: Domain, chat: str) -> tuple[str, str] | None:
    """Its path and its document."""
    for path, document in domain.store.rows(
        "SELECT path, document FROM location WHERE path > ?1 AND path < ?1 || char(1114111)", folder_of(chat)
    ):
        return path, document
    return None


def turns_in(domain: Domain, chat: str) -> list[Kept]:
    query = f"SELECT {', '.join(Kept._fields)} FROM turn WHERE chat = ? ORDER BY asked, rowid"
    return [Kept(*row) for row in domain.store.rows(query, chat)]


@contextmanager
def writing(domain: Domain) -> Iterator[Session]:
    """With room for all the pages that it changes, or each would be encrypted and written many times."""
    with domain.store.writing() as session:
        run = session.connection().exec_driver_sql
        usual = run("PRAGMA cache_size").scalar_one()
        run(f"PRAGMA cache_size = -{CACHE_KIB}")
        try:
            yield session
        finally:
            run(f"PRAGMA cache_size = {usual}")


def collect(connection: Connection, transcripts: Iterable[str]) -> None:
    change = "INSERT OR IGNORE INTO membership (collection, document) VALUES (?, ?)"
    connection.exec_driver_sql(change, [(COLLECTION, document) for document in transcripts])


def write(
    connection: Connection, chat: Chat, turns: Sequence[Kept], in_sight: Collection[str], transcript: str
) -> None:
    """A chat that is there already keeps its title and its setup."""
    connection.exec_driver_sql(CHAT, (chat.id, chat.title, chat.updated, chat.setup))
    connection.exec_driver_sql(TURN, [(chat.id, *turn) for turn in turns])
    connection.exec_driver_sql(DERIVATIONS, (transcript, chat.id))
    branches.show_only(connection, chat.id, in_sight)
