"""The documents of one domain."""

import json
import os
import re
import secrets
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import PurePath
from typing import TypeVar

from pydantic import TypeAdapter
from sqlmodel import Session, col, delete, func, insert, select

from psos.errors import PsosError
from psos.text.terms import terms
from psos.vault.library import keywords
from psos.vault.library.content import Content, Table
from psos.vault.library.passages import cut
from psos.vault.rows import BodyRow, DocumentRow, LocationRow, MembershipRow, PassageRow
from psos.vault.store import among
from psos.vault.vault import Domain

TABLES = TypeAdapter(tuple[Table, ...])
# Plain SQL, as every request reads some documents, and the window lists them all after each change.
LISTING = """SELECT id, title, dated, size, warning, digest, json_array(
    (SELECT json_group_array(path ORDER BY rowid) FROM location WHERE location.document = id),
    (SELECT json_group_array(collection ORDER BY rowid) FROM membership WHERE membership.document = id),
    json(pages), json(columns)
) FROM document"""
Part = TypeVar("Part", str, bytes)


@dataclass(frozen=True)
class Document:
    id: str
    domain: str
    paths: tuple[str, ...]
    title: str  # its own, or else its file's name in words
    dated: date  # its own date, or else the day its file was last changed
    size: int
    pages: tuple[int, ...]
    columns: tuple[str, ...]  # of its tables
    collections: tuple[str, ...]
    warning: str
    digest: str  # of the file

    @property
    def name(self) -> str:
        return os.path.basename(self.paths[0])  # noqa: PTH119  (thousands are sorted by it)


@dataclass(frozen=True)
class Version:
    """What one file held when it was read."""

    path: str
    digest: str
    modified: date
    original: bytes
    content: Content


def name_in_words(path: str) -> str:
    return re.sub(r"[\s_-]+", " ", PurePath(path).stem).strip()


def _listed(
    domain: str, document: str, title: str, dated: str, size: int, warning: str, digest: str, lists: str
) -> Document:
    paths, collections, pages, columns = map(tuple, json.loads(lists))
    day = date.fromisoformat(dated)
    return Document(document, domain, paths, title, day, size, pages, columns, collections, warning, digest)


class Documents:
    def __init__(self, domain: Domain) -> None:
        self._domain, self._store = domain, domain.store

    def all(self, only: Collection[str] | None = None) -> list[Document]:
        if only is None:
            rows = self._store.rows(LISTING)
        else:
            wanted = json.dumps(list(only))
            rows = self._store.rows(f"{LISTING} WHERE id IN (SELECT value FROM json_each(?))", wanted)
        return [_listed(self._domain.name, *row) for row in rows]

    def count(self) -> int:
        with self._store.reading() as session:
            return session.exec(select(func.count()).select_from(DocumentRow)).one()

    def ids(self, collection: str, only: Collection[str] | None) -> list[str]:
        """Of those in a collection, if one is named."""
        ids = select(DocumentRow.id)
        if only is not None:
            ids = ids.where(among(DocumentRow.id, only))
        if collection:
            members = select(MembershipRow.document).where(MembershipRow.collection == collection)
            ids = ids.where(col(DocumentRow.id).in_(members))
        with self._store.reading() as session:
            return list(session.exec(ids))

    def at(self, path: str) -> DocumentRow | None:
        with self._store.reading() as session:
            location = session.get(LocationRow, path)
            return session.get(DocumentRow, location.document) if location else None

    def with_digest(self, digest: str) -> str | None:
        with self._store.reading() as session:
            return session.exec(select(DocumentRow.id).where(DocumentRow.digest == digest)).first()

    def text(self, document: str) -> str:
        return self._part(document, BodyRow.text)

    def tables(self, document: str) -> tuple[Table, ...]:
        return TABLES.validate_json(self._part(document, BodyRow.tables))

    def original(self, document: str) -> bytes:
        return self._part(document, BodyRow.original)

    def passages(self, document: str) -> list[PassageRow]:
        with self._store.reading() as session:
            return _passages(session, document)

    def put(self, version: Version) -> str:
        """Store a file in one transaction, so that its old version serves until the new one is whole."""
        content = version.content
        with self._store.writing() as session:
            document = _sole_owner(session, version.path) or secrets.token_hex(8)
            embedded = {(old.heading, old.text): old for old in _passages(session, document)}
            session.exec(delete(PassageRow).where(col(PassageRow.document) == document))
            row = DocumentRow(
                id=document,
                digest=version.digest,
                title=content.title or name_in_words(version.path),
                dated=content.written or version.modified,
                size=len(version.original),
                pages=list(content.pages),
                columns=list(
                    dict.fromkeys(column.name for table in content.tables for column in table.columns)
                ),
                warning=content.warning,
            )
            session.merge(row)
            session.flush()
            tables = TABLES.dump_json(content.tables).decode()
            session.merge(
                BodyRow(document=document, text=content.text, tables=tables, original=version.original)
            )
            _locate(session, version.path, document)
            passages = []
            for piece in cut(content.text, content.pages):
                passage = PassageRow(document=document, **vars(piece))
                if old := embedded.get((piece.heading, piece.text)):
                    passage.embedder, passage.vector = old.embedder, old.vector
                passages.append(passage)
            _index(session, passages, row.title, version.path)
        return document

    def link(self, path: str, document: str) -> str | None:
        """Note that `path` holds this document too. Returns the document that this left without a path."""
        with self._store.writing() as session:
            former = _sole_owner(session, path)
            _locate(session, path, document)
            if former in (None, document):
                return None
            session.exec(delete(DocumentRow).where(col(DocumentRow.id) == former))
            return former

    def unlink(self, document: str, path: str) -> None:
        """Drop one of a document's paths, and with it the words of that name."""
        with self._store.writing() as session:
            session.exec(delete(LocationRow).where(col(LocationRow.path) == path))
            kept = session.exec(select(LocationRow.path).where(LocationRow.document == document)).all()[0]
            row, passages = session.get_one(DocumentRow, document), _passages(session, document)
            if row.title == name_in_words(path):
                row.title = name_in_words(kept)
            session.exec(delete(PassageRow).where(col(PassageRow.document) == document))
            _index(session, passages, row.title, kept)

    def remove(self, documents: Collection[str]) -> None:
        with self._store.writing() as session:
            session.exec(delete(DocumentRow).where(among(DocumentRow.id, documents)))

    def copy_from(self, other: "Documents", document: Document) -> str:
        """Take over another domain's document, and return its id here: another one, if it has a twin here."""
        with other._store.reading() as old, self._store.writing() as new:
            row = old.get_one(DocumentRow, document.id)
            twin = new.exec(select(DocumentRow.id).where(DocumentRow.digest == row.digest)).first()
            if not twin:
                for whole in (row, old.get_one(BodyRow, row.id)):
                    new.merge(whole)
                    new.flush()
                _index(new, _passages(old, row.id), row.title, document.paths[0])
            for path in document.paths:
                _locate(new, path, twin or row.id)
            for collection in document.collections:
                new.merge(MembershipRow(collection=collection, document=twin or row.id))
            return twin or row.id

    def collect(self, documents: Iterable[str], collection: str, member: bool = True) -> None:
        with self._store.writing() as session:
            for document in documents:
                row = session.merge(MembershipRow(collection=collection, document=document))
                if not member:
                    session.flush()
                    session.delete(row)

    def _part(self, document: str, column: Part) -> Part:
        with self._store.reading() as session:
            part = session.exec(select(col(column)).where(BodyRow.document == document)).first()
        if part is None:
            raise PsosError("That document is no longer in the library.")
        return part


def _passages(session: Session, document: str) -> list[PassageRow]:
    return list(
        session.exec(select(PassageRow).where(PassageRow.document == document).order_by(col(PassageRow.id)))
    )


def _locate(session: Session, path: str, document: str) -> None:
    session.merge(LocationRow(path=path, document=document))
    session.flush()


def _sole_owner(session: Session, path: str) -> str | None:
    """The document at this path, if it is at no other."""
    location = session.get(LocationRow, path)
    if not location:
        return None
    others = select(LocationRow).where(LocationRow.document == location.document, LocationRow.path != path)
    return None if session.exec(others).first() else location.document


def _index(session: Session, passages: Sequence[PassageRow], title: str, path: str) -> None:
    """Each passage is also found by the words of its heading, its document's title and its file's name."""
    if not passages:
        return
    names = terms(f"{title} {name_in_words(path)}")
    rows = [passage.model_dump(exclude={"id"}) for passage in passages]
    ids = session.scalars(
        insert(PassageRow).returning(col(PassageRow.id), sort_by_parameter_order=True), rows
    )
    held = ([*dict.fromkeys(names + terms(passage.heading)), *terms(passage.text)] for passage in passages)
    keywords.add(session.connection(), dict(zip(ids, held, strict=True)))
