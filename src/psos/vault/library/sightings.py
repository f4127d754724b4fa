"""The watched folders, and how each thing in them was last seen.

A file may be forgotten, or be moved to a compartment, so only keyed digests of its name and bytes are kept.
"""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sqlmodel import col, delete

from psos.vault.rows import FolderRow, SightingRow
from psos.vault.store import among
from psos.vault.vault import Domain, Vault

APART = "apart"  # the stamp of a folder inside that is, or was, watched by itself
PUT = """INSERT OR REPLACE INTO sighting (folder, name, stamp, content)
    SELECT path, ?, ?, ? FROM folder WHERE path = ?"""


class Sighting(NamedTuple):
    stamp: str
    content: str = (
        ""  # if the library has had it. Without a document at its path, the owner has forgotten it.
    )


@dataclass(frozen=True)
class Folder:
    path: str
    domain: Domain  # for new files
    collection: str = ""

    def name(self, path: str) -> str:
        return self.domain.digest(path)

    def name_of_folder(self, path: str) -> str:
        return self.name(path + os.sep)

    def sightings(self) -> dict[str, Sighting]:
        rows = self.domain.store.rows("SELECT name, stamp, content FROM sighting WHERE folder = ?", self.path)
        return {name: Sighting(stamp, content) for name, stamp, content in rows}

    def sighting(self, path: str) -> Sighting:
        query = "SELECT stamp, content FROM sighting WHERE folder = ? AND name = ?"
        rows = self.domain.store.rows(query, self.path, self.name(path))
        return Sighting(*rows[0]) if rows else Sighting("")

    def note(self, seen: Mapping[str, Sighting], unseen: Collection[str] = ()) -> None:
        if not (seen or unseen):
            return
        with self.domain.store.writing() as session:
            here = col(SightingRow.folder) == self.path
            session.exec(delete(SightingRow).where(here, among(SightingRow.name, unseen)))
            if rows := [(name, *sighting, self.path) for name, sighting in seen.items()]:
                session.connection().exec_driver_sql(PUT, rows)

    def set_apart(self, inner: str) -> None:
        """For good, or shredding the inner folder's domain would hand its files to this one."""
        self.note({self.name_of_folder(inner): Sighting(APART)})

    def save(self, apart: Collection[str]) -> None:
        with self.domain.store.writing() as session:
            session.merge(FolderRow(path=self.path, collection=self.collection))
            session.flush()
            for name in map(self.name_of_folder, apart):
                session.merge(SightingRow(folder=self.path, name=name, stamp=APART, content=""))

    def remove(self) -> None:
        with self.domain.store.writing() as session:
            session.exec(delete(FolderRow).where(col(FolderRow.path) == self.path))
        self.domain.store.purge()


def watched(vault: Vault) -> list[Folder]:
    """An outer folder comes before those inside it."""
    found = (
        Folder(path, domain, collection)
        for domain in vault.domains()
        for path, collection in domain.store.rows("SELECT path, collection FROM folder")
    )
    return sorted(found, key=lambda folder: folder.path)
