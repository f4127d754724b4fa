"""What the owner does with watched folders, from the window or a command."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from psos.core.governance.audit import OWNER, Audit
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.custody import Custody
from psos.vault.library.library import collection_name, is_under
from psos.vault.library.mirror import Changes, Mirror
from psos.vault.library.sightings import Folder
from psos.vault.vault import DEFAULT_DOMAIN, Domain, Vault

MAX_FOLDERS = 100


@dataclass(frozen=True)
class Standing:
    path: str
    domain: str
    collection: str
    documents: int
    away: list[str]  # it, or folders in it, whose documents are kept until they return
    kept: list[str]  # deleted files, for what derives from them
    left_out: list[str]  # files that the owner has forgotten
    problem: str


class Watching:
    def __init__(self, vault: Vault, mirror: Mirror, custody: Custody, audit: Audit) -> None:
        self.mirror = mirror
        self.away: Sequence[str] = ()  # as last seen
        self.on_listed: Callable[[], None] = lambda: None  # a folder has come or gone
        self._vault, self._custody, self._audit = vault, custody, audit

    def watch(self, folder: Path, watch: Watch, domain: str | None = None, collection: str = "") -> Changes:
        """Without a `domain`, known files stay where they are, and new ones go to the usual one."""
        path, others = os.path.realpath(folder), {other.path: other for other in self.mirror.folders()}
        known = others.pop(path, None)
        self._check(path, len(others))
        home = self._vault.domain(domain) if domain else known.domain if known else self._usual(path, watch)
        if known and known.domain != home:
            raise PsosError(f"{path} is already watched, for {known.domain.name}. Stop watching it first.")
        new = Folder(
            path, home, collection_name(collection) if collection else known.collection if known else ""
        )
        self._audit.record(OWNER, "watch", domains=home.id)
        for outer in others.values():
            if is_under(path, outer.path):
                outer.set_apart(path)
        new.save(apart=[inner for inner in others if is_under(inner, path)])
        (found,) = (found for found in self.mirror.surveys(watch) if found.folder == new)
        if found.problem and not known:
            new.remove()
            raise PsosError(found.problem)
        if domain:
            self._custody.move(
                {d for d in found.documents.values() if not self._vault.domain(d.domain).compartment}, home
            )
        try:
            return self.catch_up(watch)
        finally:
            self.on_listed()

    def unwatch(self, path: str) -> None:
        """Its documents stay."""
        if not (folder := next((folder for folder in self.mirror.folders() if folder.path == path), None)):
            raise PsosError(f"{path} is not a watched folder. See `psos folder list`.")
        self._audit.record(OWNER, "unwatch", domains=folder.domain.id)
        folder.remove()
        self.away = [away for away in self.away if not is_under(away, path)]
        self.on_listed()

    def standings(self, watch: Watch) -> list[Standing]:
        return [
            Standing(
                found.folder.path,
                found.folder.domain.name,
                found.folder.collection,
                len({document.id for document in found.documents.values() if not document.deleted}),
                found.away,
                [path for path, document in found.documents.items() if document.deleted],
                found.left_out,
                found.problem,
            )
            for found in self.mirror.surveys(watch)
        ]

    def catch_up(
        self, watch: Watch, deleted: Collection[str] = (), changes: Changes | None = None
    ) -> Changes:
        """`deleted` are folders that look unplugged, of which the owner says that their files are gone."""
        changes = changes or Changes()
        try:
            self.mirror.catch_up(changes, watch, deleted)
            self.away = changes.away
        finally:
            if changes.is_news:
                read, gone = str(len(changes.added)), str(len(changes.deleted))
                self._audit.record(OWNER, "follow folders", files=read, deleted=gone)
        return changes

    def _usual(self, path: str, watch: Watch) -> Domain:
        """The compartment that the folder was added to, or else the default."""
        default = self._vault.domain(DEFAULT_DOMAIN)
        home = self._vault.domain(
            self.mirror.preview(Folder(path, default), watch).domain_of(path) or DEFAULT_DOMAIN
        )
        return home if home.compartment else default

    def _check(self, path: str, others: int) -> None:
        if not Path(path).is_dir():
            raise PsosError(f"{path} is not a folder. Only a folder that is there can be watched.")
        if any("\ud800" <= character <= "\udfff" for character in path):
            raise PsosError("The folder's name is not valid Unicode. Rename it.")
        if any(is_under(path, own) for own in self.mirror.own):
            raise PsosError(f"{path} belongs to this program, and cannot be watched.")
        if others >= MAX_FOLDERS:
            raise PsosError(
                f"Up to {MAX_FOLDERS} folders can be watched. Watch one that holds several of them."
            )
