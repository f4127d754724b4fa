"""The documents of one domain."""

import hashlib
import json
import os
import secrets
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeVar

from pydantic import TypeAdapter
from sqlmodel import Session, col, delete, func, select, update

from psos.errors import PsosError
from psos.vault.library import index, papers
from psos.vault.library.content import Content, Reference, Table
from psos.vault.rows import BodyRow, DocumentRow, LocationRow, MembershipRow, PassageRow, ReferenceRow
from psos.vault.store import among
from psos.vault.vault import Domain

TABLES = TypeAdapter(tuple[Table, ...])
# Plain SQL, as every request reads some documents, the window lists them all after each change, and an import
# writes thousands.
LISTING = """SELECT id, title, dated, size, warning, digest, json_array(
    (SELECT json_group_array(path ORDER BY rowid) FROM location WHERE location.document = id),
    (SELECT json_group_array(collection ORDER BY rowid) FROM membership WHERE membership.document = id),
    json(pages), json(columns), json(authors)
), year, added, deleted FROM document"""
PUT = """
    INSERT INTO document (id, digest, title, dated, size, pages, columns, warning, credit, added)
    VALUES (:id, :digest, '', :dated, :size, :pages, :columns, :warning, :credit, :added)
    ON CONFLICT (id) DO UPDATE SET digest = :digest, dated = :dated, size = :size, pages = :pages,
        columns = :columns, warning = :warning, credit = :credit, deleted = 0"""
PUT_BODY = "INSERT OR REPLACE INTO body (document, text, tables, original) VALUES (?, ?, ?, ?)"
LOCATE = "INSERT INTO location VALUES (?, ?) ON CONFLICT DO UPDATE SET document = excluded.document"
HOLDER = """SELECT document, (SELECT count(*) FROM location WHERE document = here.document)
    FROM location AS here WHERE path = ?"""
SHARE_COLLECTIONS = "INSERT OR IGNORE INTO membership SELECT collection, ? FROM membership WHERE document = ?"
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
    authors: tuple[str, ...] = ()
    year: int | None = None  # of publication
    added: float = 0.0  # 0 if that is not known
    deleted: bool = False  # from its watched folder. It is kept for what derives from it, but not searched.

    @property
    def work(self) -> str:
        """How it is cited, if it has been published. The author of a letter is no way to name it."""
        is_published = self.authors and self.year
        return f"{papers.surnames(self.authors)} {self.year}, {self.title}" if is_published else ""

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


def _listed(domain: str, row: tuple[Any, ...]) -> Document:
    document, title, dated, size, warning, digest, lists, year, added, deleted = row
    paths, collections, pages, columns, authors = map(tuple, json.loads(lists))
    known = (title, date.fromisoformat(dated), size, pages, columns, collections, warning, digest)
    return Document(document, domain, paths, *known, authors, year, added, bool(deleted))


class Documents:
    def __init__(self, domain: Domain) -> None:
        self._domain, self._store = domain, domain.store

    def all(self, only: Collection[str] | None = None) -> list[Document]:
        if only is None:
            rows = self._store.rows(LISTING)
        else:
            wanted = json.dumps(list(only))
            rows = self._store.rows(f"{LISTING} WHERE id IN (SELECT value FROM json_each(?))", wanted)
        return [_listed(self._domain.name, row) for row in rows]

    def count(self) -> int:
        with self._store.reading() as session:
            return session.exec(select(func.count()).where(~col(DocumentRow.deleted))).one()

    def ids(self, collection: str, only: Collection[str] | None) -> list[str]:
        """Of those in a collection, if one is named."""
        ids = select(DocumentRow.id)
        if only is not None:
            ids = ids.where(among(DocumentRow.id, only))
        else:
            ids = ids.where(~col(DocumentRow.deleted))
        if collection:
            members = select(MembershipRow.document).where(MembershipRow.collection == collection)
            ids = ids.where(col(DocumentRow.id).in_(members))
        with self._store.reading() as session:
            return list(session.exec(ids))

    def at(self, path: str) -> Document | None:
        rows = self._store.rows(f"{LISTING} WHERE id = (SELECT document FROM location WHERE path = ?)", path)
        return _listed(self._domain.name, rows[0]) if rows else None

    def with_digest(self, digest: str) -> str | None:
        with self._store.reading() as session:
            return session.exec(select(DocumentRow.id).where(DocumentRow.digest == digest)).first()

    def text(self, document: str) -> str:
        return self._part(document, BodyRow.text)[0]

    def tables(self, document: str) -> tuple[Table, ...]:
        return TABLES.validate_json(self._part(document, BodyRow.tables)[0])

    def original(self, document: str) -> bytes:
        """A backup leaves a damaged one empty, and only the digest tells of that after a restore."""
        original, digest = self._part(document, BodyRow.original)
        if hashlib.sha256(original).hexdigest() != digest:
            raise PsosError("The vault's copy of that file is damaged. An earlier backup may have it whole.")
        return original

    def passages(self, document: str) -> list[PassageRow]:
        rows = select(PassageRow).where(PassageRow.document == document).order_by(col(PassageRow.id))
        with self._store.reading() as session:
            return list(session.exec(rows)) or [
                PassageRow(document=document, **passage._asdict())
                for passage in _cut_again(session, document)
            ]

    def put(self, version: Version) -> str:
        """Store a file in one transaction, so that its old version serves until the new one is whole."""
        with self._store.writing() as session:
            return self.write(session, version)

    def write(self, session: Session, version: Version) -> str:
        """As `put`, in the caller's transaction."""
        content, connection = version.content, session.connection()
        run = connection.exec_driver_sql
        former, is_sole = _holder(session, version.path)
        is_same = is_sole or (former and session.get_one(DocumentRow, former).digest == version.digest)
        document = former if is_same else secrets.token_hex(8)
        credit = Reference(key="", **content.model_dump(include={"title", "authors", "year", "doi"}))
        columns = dict.fromkeys(column.name for table in content.tables for column in table.columns)
        facts = {
            "id": document,
            "digest": version.digest,
            "size": len(version.original),
            "added": time.time(),
        }
        facts |= {"dated": str(content.written or version.modified), "warning": content.warning}
        facts |= {"pages": json.dumps(content.pages), "columns": json.dumps(list(columns))}
        run(PUT, facts | {"credit": credit.model_dump_json()})
        run(PUT_BODY, (document, content.text, TABLES.dump_json(content.tables).decode(), version.original))
        run(LOCATE, (version.path, document))
        if former and not is_same:  # one of two copies was edited
            run(SHARE_COLLECTIONS, (document, former))
        embedded = index.stored(connection, former) if former else ()
        index.write(connection, document, index.of_text(content.text, content.pages, embedded))
        if papers.list_entries(connection, document, content.references):
            index.review(connection)
        return document

    def link(self, path: str, document: str) -> str | None:
        """Note that `path` holds this document too. Returns the document that this left without a path."""
        with self._store.writing() as session:
            former, is_sole = _holder(session, path)
            session.connection().exec_driver_sql(LOCATE, (path, document))
            _restore(session, document)
            if not is_sole or former == document:
                return None
            session.connection().exec_driver_sql(SHARE_COLLECTIONS, (document, former))
            _remove(session, [former])
            return former

    def unlink(self, document: str, path: str) -> None:
        """Drop one of a document's paths, and with it the words of that name."""
        with self._store.writing() as session:
            session.exec(delete(LocationRow).where(col(LocationRow.path) == path))
            row = session.get_one(DocumentRow, document)
            if (credit := Reference.model_validate_json(row.credit)).title == index.name_in_words(path):
                row.credit = credit.but(title="").model_dump_json()
                session.flush()
            index.write(session.connection(), document, index.stored(session.connection(), document))

    def set_aside(self, documents: Collection[str]) -> None:
        """Their files were deleted. `link` or `put` brings one back."""
        with self._store.writing() as session:
            session.exec(update(DocumentRow).where(among(DocumentRow.id, documents)).values(deleted=True))
            session.exec(delete(PassageRow).where(among(PassageRow.document, documents)))

    def remove(self, documents: Collection[str]) -> None:
        with self._store.writing() as session:
            _remove(session, documents)

    def copy_from(self, other: "Documents", document: Document) -> str:
        """Take over another domain's document, and return its id here: another one, if it has a twin here."""
        with other._store.reading() as old, self._store.writing() as new:
            row, connection = old.get_one(DocumentRow, document.id), new.connection()
            twin = new.exec(select(DocumentRow.id).where(DocumentRow.digest == row.digest)).first()
            entries = old.exec(select(ReferenceRow).where(ReferenceRow.bibliography == row.id)).all()
            for whole in () if twin else (row, old.get_one(BodyRow, row.id), *entries):
                new.merge(whole)
                new.flush()
            connection.exec_driver_sql(LOCATE, [(path, twin or row.id) for path in document.paths])
            for collection in document.collections:
                new.merge(MembershipRow(collection=collection, document=twin or row.id))
            if not twin:
                index.write(connection, row.id, index.stored(old.connection(), row.id))
            elif not row.deleted:
                _restore(new, twin)
            if entries:
                index.review(connection)
            return twin or row.id

    def collect(self, documents: Iterable[str], collection: str, member: bool = True) -> None:
        with self._store.writing() as session:
            for document in documents:
                row = session.merge(MembershipRow(collection=collection, document=document))
                if not member:
                    session.flush()
                    session.delete(row)

    def _part(self, document: str, column: Part) -> tuple[Part, str]:
        """With the file's digest."""
        query = select(col(column), DocumentRow.digest).where(
            BodyRow.document == DocumentRow.id, DocumentRow.id == document
        )
        with self._store.reading() as session:
            part = session.exec(query).first()
        if part is None:
            raise PsosError("That document is no longer in the library.")
        return part


def _holder(session: Session, path: str) -> tuple[str, bool]:
    """The document at this path, or "", and whether it is at no other."""
    document, paths = session.connection().exec_driver_sql(HOLDER, (path,)).first() or ("", 0)
    return document, paths == 1


def _cut_again(session: Session, document: str) -> list[index.Passage]:
    """The passages of a document that was set aside."""
    if not (row := session.get(DocumentRow, document)) or not row.deleted:
        return []
    return index.of_text(
        session.exec(select(BodyRow.text).where(BodyRow.document == document)).one(), row.pages
    )


def _restore(session: Session, document: str) -> None:
    if passages := _cut_again(session, document):
        session.exec(update(DocumentRow).where(col(DocumentRow.id) == document).values(deleted=False))
        index.write(session.connection(), document, passages)


def _remove(session: Session, documents: Collection[str]) -> None:
    had_entries = session.exec(
        select(ReferenceRow).where(among(ReferenceRow.bibliography, documents))
    ).first()
    session.exec(delete(DocumentRow).where(among(DocumentRow.id, documents)))
    if had_entries:
        index.review(session.connection())
