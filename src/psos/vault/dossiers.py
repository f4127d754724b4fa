"""Records that hold the owner's text, such as tasks and memories. Each lives in one domain."""

import hashlib
import json
import secrets
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import Field
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import col, delete, select

from psos.errors import PsosError
from psos.records import Record
from psos.vault.rows import AttachmentRow, DocumentRow, DossierRow, DossierSourceRow
from psos.vault.store import among
from psos.vault.vault import DEFAULT_DOMAIN, Domain, Vault

# Plain SQL, for what a task does at each of its steps.
WHOLE = """SELECT id, made, body, (
    SELECT json_group_array(document) FROM dossier_source WHERE dossier_source.dossier = dossier.id
) FROM dossier WHERE"""
FIELDS = "kind, parent, made, state, title, rank, body"
VALUES = ":kind, :parent, :made, :state, :title, :rank, :body"
ADD = f"INSERT INTO dossier (id, {FIELDS}) VALUES (:id, {VALUES})"
CHANGE = f"UPDATE dossier SET ({FIELDS}) = ({VALUES}) WHERE id = :id"
LATEST = "SELECT max(made) FROM dossier WHERE parent = ? AND kind = ?"
LINK = "INSERT INTO dossier_source (dossier, document) VALUES (?, ?) ON CONFLICT DO NOTHING"


class Dossier(Record):
    """Stored as JSON, so a field is never renamed or dropped."""

    kind: ClassVar[str]
    is_sequel: ClassVar[bool] = False  # it must come after its elder kin, even if the clock was put back
    id: str = Field(default_factory=lambda: secrets.token_hex(5))
    domain: str = DEFAULT_DOMAIN  # where it is first put; when it is read, where it is now
    parent: str | None = None  # it lives beside its parent, and goes with it
    made: float = Field(default_factory=time.time)
    state: str = ""
    sources: frozenset[str] = frozenset()  # the documents that it derives from

    @property
    def title(self) -> str:
        return ""

    @property
    def rank(self) -> float:
        """Its place among its parent's children."""
        return 0.0


D = TypeVar("D", bound=Dossier)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def home_of(vault: Vault, dossier: str) -> Domain | None:
    # A move into a compartment that was cut short leaves two copies, and the one inside counts.
    for domain in sorted(vault.domains(), key=lambda domain: not domain.compartment):
        if domain.store.rows("SELECT 1 FROM dossier WHERE id = ?", dossier):
            return domain
    return None


def as_row(dossier: Dossier) -> dict[str, Any]:
    columns = {
        name: getattr(dossier, name) for name in ("id", "kind", "parent", "made", "state", "title", "rank")
    }
    return columns | {"body": dossier.model_dump_json(exclude={"domain", "sources"})}


def _opened(shape: type[D], home: Domain, body: str, sources: str) -> D:
    return shape.model_validate_json(body).but(domain=home.name, sources=frozenset(json.loads(sources)))


def read_from(
    home: Domain, shape: type[D], conditions: Sequence[Any], order: Any = None, limit: int | None = None
) -> list[D]:
    query = select(DossierRow.id, DossierRow.body).where(*conditions)
    with home.store.reading() as session:
        if not (bodies := dict(session.exec(query.order_by(order).limit(limit)).all())):
            return []
        sources: dict[str, set[str]] = {one: set() for one in bodies}
        for link in session.exec(select(DossierSourceRow).where(among(DossierSourceRow.dossier, sources))):
            sources[link.dossier].add(link.document)
    return [
        shape.model_validate_json(body).but(domain=home.name, sources=frozenset(sources[one]))
        for one, body in bodies.items()
    ]


def compartment_of(vault: Vault, documents: Collection[str], kind: str) -> Domain | None:
    """The compartment that holds any of them. Raises if one is gone, and cannot be in a damaged domain."""
    missing, compartment = set(documents), None
    for domain in vault.domains() if missing else ():
        with domain.store.reading() as session:
            held = set(session.exec(select(DocumentRow.id).where(among(DocumentRow.id, documents))))
        missing -= held
        compartment = domain if held and domain.compartment else compartment
    if missing and not vault.damaged:
        raise PsosError(f"A document that this {kind} draws on has been removed.")
    return compartment


def delete_from(domain: Domain, dossiers: Collection[str]) -> None:
    with domain.store.writing() as session:
        deleted = session.exec(delete(DossierRow).where(among(DossierRow.id, dossiers))).rowcount
    if deleted:
        domain.store.purge()


def follow(vault: Vault, dossier: str, compartment: Domain) -> None:
    """Move it in with its family, unless it is in one already. This also ends a move that was cut short."""
    for home in (domain for domain in vault.domains() if not domain.compartment):
        # Held for writing, so that nothing is saved to the old copy between the copying and the deleting.
        with home.store.writing() as old:
            dossier = old.exec(select(DossierRow.parent).where(DossierRow.id == dossier)).first() or dossier
            family = select(DossierRow).where((DossierRow.id == dossier) | (DossierRow.parent == dossier))
            if not (rows := sorted(old.exec(family), key=lambda row: row.id != dossier)):
                continue
            ids = [row.id for row in rows]
            if home_of(vault, dossier) == home:
                sources = select(DossierSourceRow).where(among(DossierSourceRow.dossier, ids))
                copies = select(AttachmentRow).where(among(AttachmentRow.dossier, ids))
                with compartment.store.writing() as new:
                    for row in chain(
                        rows, old.exec(sources), old.exec(copies.execution_options(yield_per=1))
                    ):
                        new.merge(row)
                        new.flush()
            old.exec(delete(DossierRow).where(col(DossierRow.id) == dossier))
        home.store.purge()


class Dossiers(Generic[D]):
    def __init__(self, vault: Vault, shape: type[D]) -> None:
        self._vault, self._shape = vault, shape

    def add(self, dossier: D) -> D:
        home = self._home(dossier.parent) if dossier.parent else self._vault.domain(dossier.domain)
        if dossier.is_sequel and (last := home.store.rows(LATEST, dossier.parent, dossier.kind)[0][0]):
            dossier = dossier.but(made=max(dossier.made, last + 0.001))
        return self._write(home, dossier, is_new=True)

    def save(self, dossier: D) -> D:
        """Raises if it has been removed meanwhile, so that nothing forgotten comes back."""
        return self._write(self._home(dossier.id), dossier, is_new=False)

    def find(self, dossier: str) -> D | None:
        home = home_of(self._vault, dossier)
        rows = home.store.rows(f"{WHOLE} id = ? AND kind = ?", dossier, self._shape.kind) if home else []
        return _opened(self._shape, home, *rows[0][2:]) if home and rows else None

    def get(self, dossier: str) -> D:
        if found := self.find(dossier.strip().lower()):
            return found
        raise PsosError(f"There is no {self._shape.kind} “{dossier}”.")

    def all(
        self,
        *states: str,
        parent: str = "",
        since: float = 0,
        domains: Iterable[Domain] | None = None,
        limit: int | None = None,
    ) -> list[D]:
        """Oldest first. With a `limit`, only so many of the newest."""
        wanted = "kind = ? AND made >= ?" + f" AND state IN ({', '.join('?' * len(states))})" * bool(states)
        wanted += " AND parent = ?" * bool(parent)
        values = (self._shape.kind, since, *states, *[parent] * bool(parent), limit or -1)
        # The newest are picked in the index, so that no other's body is read.
        query = f"{WHOLE} rowid IN (SELECT rowid FROM dossier WHERE {wanted} ORDER BY made DESC LIMIT ?)"
        homes = self._vault.domains() if domains is None else domains
        found = {
            one: (made, home, body, sources)
            for home in sorted(homes, key=lambda home: home.compartment)
            for one, made, body, sources in home.store.rows(query, *values)
        }
        newest = sorted(found.values(), key=lambda row: row[0])[-(limit or 0) :]
        return [_opened(self._shape, *row[1:]) for row in newest]

    def remove(self, dossier: str) -> None:
        while home := home_of(self._vault, dossier):
            delete_from(home, [dossier])

    def attach(self, dossier: str, contents: Iterable[bytes]) -> None:
        """In one transaction. Each can then be fetched by its `digest_of`."""
        with self._home(dossier).store.writing() as session:
            for data in contents:
                row = insert(AttachmentRow).values(dossier=dossier, digest=digest_of(data), data=data)
                session.exec(row.on_conflict_do_nothing())

    def attachment(self, dossier: str, digest: str) -> bytes:
        return self.attachments(dossier)(digest)

    def attachments(self, dossier: str) -> Callable[[str], bytes]:
        """For fetching many, by their digests. The dossier is looked for again only if it has moved."""
        home = self._home(dossier)

        def fetch(digest: str) -> bytes:
            nonlocal home
            with home.store.reading() as session:
                if row := session.get(AttachmentRow, (dossier, digest)):
                    if digest_of(row.data) != digest:  # a backup leaves a damaged one empty
                        raise PsosError("The vault's copy of that file is damaged.")
                    return row.data
            former, home = home, self._home(dossier)
            if home == former:
                raise PsosError("The vault no longer holds its copy of that file.")
            return fetch(digest)

        return fetch

    def _home(self, dossier: str) -> Domain:
        if home := home_of(self._vault, dossier):
            return home
        raise PsosError(f"This {self._shape.kind} has been removed.")

    def _write(self, home: Domain, dossier: D, is_new: bool) -> D:
        """What draws on a compartment is kept there."""
        if (
            compartment := compartment_of(self._vault, dossier.sources, dossier.kind)
        ) and not home.compartment:
            follow(self._vault, dossier.parent or dossier.id, home := compartment)
        row = as_row(dossier)
        with home.store.writing() as session:
            run = session.connection().exec_driver_sql
            if written := run(ADD if is_new else CHANGE, row).rowcount:
                for document in dossier.sources:
                    run(LINK, (dossier.id, document))
        # If it was not there, another thread has just moved it or removed it.
        return dossier.but(domain=home.name) if written else self.save(dossier)
