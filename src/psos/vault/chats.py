"""Conversations. Each lives in one domain, and each answer records the documents that it derives from."""

import json
import secrets
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import Connection
from sqlmodel import Integer, col, delete, func, literal_column, select, true, update
from sqlmodel.sql.expression import Select

from psos.errors import PsosError
from psos.progress import Watch
from psos.text.terms import fold
from psos.vault import branches
from psos.vault.rows import ChatRow, DerivationRow, TurnRow
from psos.vault.store import among
from psos.vault.vault import Domain, Vault

ROW = literal_column("turn.rowid", Integer)
LAST = "SELECT id, asked FROM turn WHERE chat = ? AND aside = 0 ORDER BY asked DESC LIMIT 1"
SAVE = """INSERT INTO turn (id, chat, asked, question, reply, details, parent) VALUES (?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET reply = excluded.reply, details = excluded.details"""


@dataclass(frozen=True)
class Chat:
    id: str
    domain: str
    title: str
    updated: float
    setup: str  # what it may draw on, as JSON


@dataclass(frozen=True)
class Derived:
    """An answer that was made from certain documents."""

    turn: str
    chat: str
    title: str
    question: str


def _values(turn: TurnRow) -> tuple[object, ...]:
    return turn.id, turn.chat, turn.asked, turn.question, turn.reply, turn.details, turn.parent


def _holding(connection: Connection, chat: str, turn: str) -> branches.Parents:
    if turn not in (parents := branches.parents_in(connection, chat)):
        raise PsosError(f"This chat has no message “{turn}”.")
    return parents


class Chats:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def create(self, domain: Domain, title: str, setup: str) -> Chat:
        row = ChatRow(id=secrets.token_hex(6), title=title, updated=time.time(), setup=setup)
        with domain.store.writing() as session:
            session.add(row)
        return Chat(row.id, domain.name, row.title, row.updated, row.setup)

    def find(self, query: str = "", limit: int | None = None, watch: Watch | None = None) -> list[Chat]:
        """Newest first: the chats whose title and messages hold every word of the query."""
        wanted, watch = fold(query).split(), watch or Watch()
        newest = "SELECT id, title, updated, setup FROM chat ORDER BY updated DESC LIMIT ?"
        chats = {
            chat: Chat(chat, domain.name, *rest)
            for domain in self._vault.domains()
            for chat, *rest in domain.store.rows(newest, -1 if wanted else limit or -1)
        }

        def matches(chat: Chat) -> bool:
            watch.check()
            said = "SELECT group_concat(question || ' ' || reply, ' ') FROM turn WHERE chat = ?"
            ((messages,),) = self._vault.domain(chat.domain).store.rows(said, chat.id)
            text = fold(f"{chat.title} {messages or ''}")
            return all(word in text for word in wanted)

        ordered = sorted(chats.values(), key=lambda chat: -chat.updated)
        return list(islice(filter(matches, ordered) if wanted else ordered, limit))

    def lookup(self, chat: str) -> Chat | None:
        for domain in self._vault.domains():
            for row in domain.store.rows("SELECT title, updated, setup FROM chat WHERE id = ?", chat):
                return Chat(chat, domain.name, *row)
        return None

    def homes(self, chats: Collection[str]) -> dict[str, Domain]:
        """Where each of these is kept. One that does not exist is left out."""
        query, wanted = (
            "SELECT id FROM chat WHERE id IN (SELECT value FROM json_each(?))",
            json.dumps(list(chats)),
        )
        return {chat: home for home in self._vault.domains() for (chat,) in home.store.rows(query, wanted)}

    def get(self, chat: str) -> Chat:
        if found := self.lookup(chat):
            return found
        raise PsosError(f"There is no chat “{chat}”.")

    def change(self, chat: str, **fields: str) -> None:
        with self._home(chat).store.writing() as session:
            session.exec(update(ChatRow).where(col(ChatRow.id) == chat).values(**fields))

    def delete(self, chat: str) -> None:
        self.get(chat)
        for domain in self._vault.domains():
            self._delete(domain, chat)

    def move(self, chat: str, target: Domain) -> None:
        if (home := self._home(chat)) == target:
            return
        with home.store.reading() as old, target.store.writing() as new:
            turns = select(TurnRow).where(TurnRow.chat == chat)
            sources = select(DerivationRow).join(TurnRow, col(TurnRow.id) == DerivationRow.turn)
            for row in (
                old.get(ChatRow, chat),
                *old.exec(turns),
                *old.exec(sources.where(TurnRow.chat == chat)),
            ):
                new.merge(row)
                new.flush()
        self._delete(home, chat)

    def length(self, chat: str) -> int:
        query = "SELECT count(*) FROM turn WHERE chat = ? AND aside = 0"
        return int(self._home(chat).store.rows(query, chat)[0][0])

    def turns(self, chat: str, start: int = 0, stop: int | None = None) -> list[TurnRow]:
        """Of the branch in sight, oldest first. `start` and `stop` count from its first turn."""
        in_sight = select(ROW).where(TurnRow.chat == chat, ~col(TurnRow.aside))
        place = in_sight.order_by(col(TurnRow.asked)).correlate(None)
        query = select(TurnRow).where(
            ROW.in_(place.offset(start).limit(None if stop is None else stop - start))
        )
        with self._home(chat).store.reading() as session:
            return list(session.exec(query.order_by(col(TurnRow.asked))))

    def every_turn(self, chat: str) -> list[TurnRow]:
        """Of all its branches, oldest first."""
        query = select(TurnRow).where(TurnRow.chat == chat).order_by(col(TurnRow.asked), ROW)
        with self._home(chat).store.reading() as session:
            return list(session.exec(query))

    def forks(self, chat: str) -> dict[str, tuple[str, ...]]:
        """The turns, oldest first, that follow each turn which has more than one."""
        query = """SELECT parent, group_concat(id, ' ' ORDER BY asked, rowid) FROM turn WHERE chat = ?
            GROUP BY parent HAVING count(*) > 1"""
        return {parent: tuple(ids.split()) for parent, ids in self._home(chat).store.rows(query, chat)}

    def switch(self, chat: str, turn: str) -> None:
        """Bring a turn into sight, with what led to it and the latest of what followed."""
        store = self._home(chat).store
        if store.rows("SELECT 1 FROM turn WHERE id = ? AND chat = ? AND aside = 0", turn, chat):
            return
        with store.writing() as session:
            parents = _holding(connection := session.connection(), chat, turn)
            branches.show_only(connection, chat, branches.branch_through(parents, turn))

    def append(self, turn: TurnRow, instead_of: str = "") -> None:
        """To the branch in sight, or as a new branch beside another turn. This gives it its parent."""
        with self._home(turn.chat).store.writing() as session:
            connection = session.connection()
            run = connection.exec_driver_sql
            run("UPDATE chat SET updated = ? WHERE id = ?", (time.time(), turn.chat))
            if instead_of:
                parents = _holding(connection, turn.chat, instead_of)
                branches.show_only(connection, turn.chat, branches.up_from(parents, parents[instead_of]))
            if last := run(LAST, (turn.chat,)).first():
                turn.parent, turn.asked = last.id, max(turn.asked, last.asked + branches.STEP_SECONDS)
            run(SAVE, _values(turn))

    def sources(self, chat: str, turns: Collection[str]) -> dict[str, frozenset[str]]:
        """The documents that each of these turns derives from."""
        found: dict[str, set[str]] = {turn: set() for turn in turns}
        query = "SELECT turn, document FROM derivation WHERE turn IN (SELECT value FROM json_each(?))"
        for turn, document in self._home(chat).store.rows(query, json.dumps(list(found))):
            found[turn].add(document)
        return {turn: frozenset(documents) for turn, documents in found.items()}

    def tasks(self, chat: str) -> set[str]:
        """Those that its messages started."""
        query = "SELECT DISTINCT json_extract(details, '$.task') FROM turn WHERE chat = ?"
        return {task for (task,) in self._home(chat).store.rows(query, chat) if task}

    def save(self, turn: TurnRow, sources: Iterable[str]) -> None:
        with self._home(turn.chat).store.writing() as session:
            run = session.connection().exec_driver_sql  # a reply is saved many times while it is written
            run(SAVE, _values(turn))
            run("DELETE FROM derivation WHERE turn = ?", (turn.id,))
            for document in sources:
                run("INSERT INTO derivation (turn, document) VALUES (?, ?)", (turn.id, document))
            run("UPDATE chat SET updated = ? WHERE id = ?", (time.time(), turn.chat))

    def derived_from(self, documents: Collection[str]) -> list[Derived]:
        query = (
            select(TurnRow.id, TurnRow.chat, ChatRow.title, TurnRow.question)
            .join(ChatRow, col(ChatRow.id) == TurnRow.chat)
            .join(DerivationRow, col(DerivationRow.turn) == TurnRow.id)
            .where(among(DerivationRow.document, documents))
            .distinct()
        )
        return self._derived(query)

    def linking_to(self, dossiers: Collection[str]) -> list[Derived]:
        """The answers that were read from these memories or tasks, and link to them."""
        links = func.json_each(TurnRow.details, "$.links").table_valued("value")
        query = (
            select(TurnRow.id, TurnRow.chat, ChatRow.title, TurnRow.question)
            .join(ChatRow, col(ChatRow.id) == TurnRow.chat)
            .join(links, true())
            .where(among(func.json_extract(links.c.value, "$.id"), dossiers))
            .distinct()
        )
        return self._derived(query) if dossiers else []

    def all_sources(self) -> set[str]:
        found: set[str] = set()
        for domain in self._vault.domains():
            with domain.store.reading() as session:
                found.update(session.exec(select(DerivationRow.document).distinct()))
        return found

    def inherit(self, former: str, heir: str) -> None:
        """What derives from one document now derives from another, which has taken its place."""
        change = update(DerivationRow).prefix_with("OR REPLACE").where(col(DerivationRow.document) == former)
        for domain in self._vault.domains() if former != heir else ():
            with domain.store.writing() as session:
                session.exec(change.values(document=heir))

    def erase(self, derived: Collection[Derived]) -> None:
        """Remove these answers. The owner's questions stay."""
        turns = [item.turn for item in derived]
        for domain in self._vault.domains() if turns else ():  # a move that was cut short leaves two copies
            with domain.store.writing() as session:
                session.exec(update(TurnRow).where(among(TurnRow.id, turns)).values(reply="", details=None))
                session.exec(delete(DerivationRow).where(among(DerivationRow.turn, turns)))
            domain.store.purge()

    def _derived(self, query: "Select[str, str, str, str]") -> list[Derived]:
        found: list[Derived] = []
        for domain in self._vault.domains():
            with domain.store.reading() as session:
                found += (Derived(*row) for row in session.exec(query))
        return found

    def _home(self, chat: str) -> Domain:
        return self._vault.domain(self.get(chat).domain)

    def _delete(self, domain: Domain, chat: str) -> None:
        with domain.store.writing() as session:
            session.exec(delete(ChatRow).where(col(ChatRow.id) == chat))
        domain.store.purge()
