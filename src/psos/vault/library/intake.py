"""Brings files into the library. The queue is stored, so work that was cut short is taken up again."""

import hashlib
import os
import re
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from sqlmodel import col, delete, select

from psos.errors import PsosError
from psos.progress import Watch
from psos.text.counting import counted
from psos.vault.custody import Custody
from psos.vault.library import folders
from psos.vault.library.content import Content, NoWords, Unreadable
from psos.vault.library.documents import Document, Documents, Version
from psos.vault.library.folders import Problem
from psos.vault.library.library import Library, collection_name, is_under
from psos.vault.library.readers import kinds
from psos.vault.rows import IntakeRow
from psos.vault.store import among
from psos.vault.vault import DEFAULT_DOMAIN, Domain, Vault

Read = Callable[[str, bytes, Watch], Content]
READING = "Reading files"
UNREAD_SCANS = re.compile(r"scans?, which (?:was|were) not read")  # OCR may have been installed since


@dataclass
class Outcome:
    added: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)  # on files that are in the library

    def __str__(self) -> str:
        counts = {
            "unchanged": len(self.unchanged),
            "could not be read": len(self.failed),
            "skipped": len(self.skipped),
        }
        rest = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
        return f"{counted(len(self.added), 'file')} added{rest}."


def is_slow(path: str) -> bool:
    """A photo takes a second, and seldom has words."""
    return kinds.suffix_of(path) in kinds.PHOTOS


class Intake:
    def __init__(self, vault: Vault, library: Library, custody: Custody, read: Read) -> None:
        self._vault, self._library, self._custody, self._read = vault, library, custody, read
        self._one_file = threading.Lock()

    def add(
        self, paths: Sequence[Path], watch: Watch, domain: str | None = None, collection: str = ""
    ) -> Outcome:
        """Without a `domain`, a known file is refreshed where it is, and a new one goes to the default."""
        target = self._vault.domain(domain or DEFAULT_DOMAIN)
        collection = collection and collection_name(collection)
        if not domain and self._vault.damaged_compartments:
            raise PsosError(
                "A compartment cannot be opened, so its files are unknown. Name the domain to add to."
            )
        found = folders.find(paths, watch)
        outcome = Outcome(failed=list(found.failed), skipped=list(found.skipped))
        documents = {path: document for document in self._library.documents() for path in document.paths}
        homes = {row.path: home for home, row in self._rows()}
        homes |= {path: self._vault.domain(document.domain) for path, document in documents.items()}
        queue, movers = [], dict[str, Document]()
        for path in map(str, found.files):
            home = homes.get(path, target)
            # Adding a folder again must never carry a file out of its compartment.
            if domain and home != target and not home.compartment:
                home = target
                movers |= {documents[path].id: documents[path]} if path in documents else {}
            elif home != target:
                outcome.notes.append(Problem(path, f"It stays in the {home.name} domain."))
            queue.append((home, IntakeRow(path=path, collection=collection)))
        self._custody.move(movers.values(), target)
        self._store(
            [
                *queue,
                *(
                    (target, IntakeRow(path=p.path, failure=p.reason))
                    for p in found.failed
                    if os.path.lexists(p.path)
                ),
            ]
        )
        return self._work(queue, outcome, watch, named={os.path.realpath(path) for path in paths})

    def take(self, domain: Domain, path: str, collection: str, outcome: Outcome, watch: Watch) -> None:
        """One file of a folder, past the queue."""
        with self._one_file:
            self._attempt(domain, IntakeRow(path=path, collection=collection), outcome, watch, is_named=False)

    def resume(self, watch: Watch) -> Outcome:
        return self._work(
            [(domain, row) for domain, row in self._rows() if not row.failure], Outcome(), watch
        )

    def waiting(self) -> int:
        return sum(not row.failure for _, row in self._rows())

    def failures(self) -> list[Problem]:
        return [Problem(row.path, row.failure) for _, row in self._rows() if row.failure]

    def under(self, roots: Sequence[str]) -> list[str]:
        """The files under these paths that wait, or failed."""
        return [row.path for _, row in self._rows() if any(is_under(row.path, root) for root in roots)]

    def drop_waiting(self) -> None:
        self.dismiss([row.path for _, row in self._rows() if not row.failure])

    def dismiss(self, paths: Sequence[str]) -> None:
        for domain in self._vault.domains() if paths else ():
            with self._one_file, domain.store.writing() as session:
                session.exec(delete(IntakeRow).where(among(IntakeRow.path, paths)))

    def _rows(self) -> list[tuple[Domain, IntakeRow]]:
        rows: list[tuple[Domain, IntakeRow]] = []
        for domain in self._vault.domains():
            with domain.store.reading() as session:
                rows += (
                    (domain, row) for row in session.exec(select(IntakeRow).order_by(col(IntakeRow.path)))
                )
        return rows

    def _store(self, queue: Sequence[tuple[Domain, IntakeRow]]) -> None:
        self.dismiss([row.path for _, row in queue])  # an earlier request may have named another domain
        for domain in {domain for domain, _ in queue}:
            with domain.store.writing() as session:
                session.add_all({row.path: row for home, row in queue if home == domain}.values())

    def _work(
        self,
        queue: Sequence[tuple[Domain, IntakeRow]],
        outcome: Outcome,
        watch: Watch,
        named: Collection[str] = (),
    ) -> Outcome:
        for done, (domain, row) in enumerate(sorted(queue, key=lambda each: is_slow(each[1].path))):
            watch.report(READING, done, len(queue))
            with self._one_file:
                with domain.store.reading() as session:
                    if not session.get(IntakeRow, row.path):
                        continue  # forgotten meanwhile, or sent to another domain
                self._attempt(domain, row, outcome, watch, row.path in named)
        return outcome

    def _attempt(
        self, domain: Domain, row: IntakeRow, outcome: Outcome, watch: Watch, is_named: bool
    ) -> None:
        try:
            self._take(domain, row, outcome, watch)
        except Unreadable as error:
            if is_named or not isinstance(error, NoWords):
                outcome.failed.append(Problem(row.path, str(error)))
                with domain.store.writing() as session:
                    session.merge(IntakeRow(path=row.path, failure=str(error)))
                return
            outcome.skipped.append(Problem(row.path, str(error)))
        with domain.store.writing() as session:
            session.exec(delete(IntakeRow).where(col(IntakeRow.path) == row.path))

    def _take(self, domain: Domain, row: IntakeRow, outcome: Outcome, watch: Watch) -> None:
        file = Path(row.path)
        original = folders.load(file)
        digest = hashlib.sha256(original).hexdigest()
        if not Documents(domain).at(row.path):
            domain = self._with_its_twin(domain, digest, row.path, outcome)
        documents = Documents(domain)
        former = documents.at(row.path)
        has_unread_scans = former and former.digest == digest and UNREAD_SCANS.search(former.warning)
        if not has_unread_scans and (document := documents.with_digest(digest)):
            if replaced := documents.link(row.path, document):
                self._custody.inherit(replaced, document)
            outcome.unchanged.append(row.path)
        else:
            modified = _day_changed(file)
            content = self._read(file.name, original, watch)
            document = documents.put(Version(row.path, digest, modified, original, content))
            outcome.added.append(row.path)
            if content.warning:
                outcome.notes.append(Problem(row.path, content.warning))
        if former and former.digest != digest:
            self._library.changed(domain)
        if row.collection:
            documents.collect([document], row.collection)

    def _with_its_twin(self, domain: Domain, digest: str, path: str, outcome: Outcome) -> Domain:
        """The same bytes under another name are as private as the more private of the two."""
        for other in self._vault.domains():
            if other.compartment == domain.compartment or not (twin := Documents(other).with_digest(digest)):
                continue
            if other.compartment:
                outcome.notes.append(
                    Problem(path, f"The same file is in the {other.name} domain, and stays there.")
                )
                return other
            self._custody.move([self._library.document(twin)], domain)
            outcome.notes.append(
                Problem(path, f"Its copy in {other.name} was moved to {domain.name} with it.")
            )
        return domain


def _day_changed(file: Path) -> date:
    try:
        return datetime.fromtimestamp(file.stat().st_mtime).astimezone().date()
    except (OSError, ValueError, OverflowError) as error:
        raise Unreadable(f"Its date cannot be read: {error}") from error
