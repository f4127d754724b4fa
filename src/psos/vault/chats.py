"""Conversations. Each lives in one domain, and each answer records the documents that it derives from."""

import secrets
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from sqlmodel import col, delete, func, select, true, update
from sqlmodel.sql.expression import Select

from psos.errors import PsosError
from psos.text.terms import fold
from psos.vault.rows import ChatRow, DerivationRow, TurnRow
from psos.vault.store import among
from psos.vault.vault import Domain, Vault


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


class Chats:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def create(self, domain: Domain, title: str, setup: str) -> Chat:
        row = ChatRow(id=secrets.token_hex(6), title=title, updated=time.time(), setup=setup)
        with domain.store.writing() as session:
            session.add(row)
        return _chat(domain, row)

    def find(self, query: str = "") -> list[Chat]:
        """Newest first: the chats whose title and messages hold every word of the query."""
        wanted, found = fold(query).split(), {}
        for domain in self._vault.domains():
            with domain.store.reading() as session:
                for row in session.exec(select(ChatRow)).all():
                    said = select(TurnRow.question, TurnRow.reply).where(TurnRow.chat == row.id)
                    text = fold(" ".join([row.title, *map(" ".join, session.exec(said))])) if wanted else ""
                    if all(word in text for word in wanted):
                        found[row.id] = _chat(domain, row)
        return sorted(found.values(), key=lambda chat: -chat.updated)

    def get(self, chat: str) -> Chat:
        for domain in self._vault.domains():
            with domain.store.reading() as session:
                if row := session.get(ChatRow, chat):
                    return _chat(domain, row)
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

    def turns(self, chat: str) -> list[TurnRow]:
        with self._home(chat).store.reading() as session:
            return list(
                session.exec(select(TurnRow).where(TurnRow.chat == chat).order_by(col(TurnRow.asked)))
            )

    def sources(self, turn: TurnRow) -> frozenset[str]:
        with self._home(turn.chat).store.reading() as session:
            return frozenset(
                session.exec(select(DerivationRow.document).where(DerivationRow.turn == turn.id))
            )

    def save(self, turn: TurnRow, sources: Iterable[str]) -> None:
        with self._home(turn.chat).store.writing() as session:
            session.merge(turn)
            session.exec(delete(DerivationRow).where(col(DerivationRow.turn) == turn.id))
            session.add_all(DerivationRow(turn=turn.id, document=document) for document in sources)
            session.exec(update(ChatRow).where(col(ChatRow.id) == turn.chat).values(updated=time.time()))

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


def _chat(domain: Domain, row: ChatRow) -> Chat:
    return Chat(row.id, domain.name, row.title, row.updated, row.setup)
