"""Brings the library into step with the watched folders.

It goes by what is on disk, and not by events, so the same work serves after an edit, a restart and a kill.
"""

import hashlib
import threading
import time
from collections.abc import Collection, Iterator, Sequence, Sized
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from psos.errors import PsosError
from psos.progress import Watch
from psos.text.counting import counted
from psos.vault.custody import Custody, Loss
from psos.vault.library import folders
from psos.vault.library.content import Unreadable
from psos.vault.library.documents import Document, Documents
from psos.vault.library.intake import READING, Intake, Outcome, is_slow
from psos.vault.library.library import Library, is_under
from psos.vault.library.sightings import APART, Folder, Sighting, watched
from psos.vault.library.survey import Survey, lasting, stamp_of, survey
from psos.vault.vault import Domain, Vault

SETTLE_SECONDS = 1.0  # a file is read, or taken for deleted, only if it stays as it is for so long


@dataclass
class Changes(Outcome):
    moved: list[str] = field(default_factory=list)  # by their former paths
    deleted: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # of the deleted, for what derives from them
    waiting: list[str] = field(default_factory=list)  # still being written
    away: list[str] = field(default_factory=list)

    @property
    def is_news(self) -> bool:
        return any((self.added, self.unchanged, self.failed, self.moved, self.deleted))

    def __str__(self) -> str:
        counts: dict[str, Sized] = {"moved": self.moved, "deleted": self.deleted}
        counts |= {
            "could not be read": self.failed,
            "skipped": self.skipped,
            "still being written": self.waiting,
        }
        rest = "".join(f", {len(files):,} {what}" for what, files in counts.items() if files)
        return f"{counted(len(self.added), 'file')} read{rest}."


class Mirror:
    def __init__(
        self, vault: Vault, library: Library, intake: Intake, custody: Custody, own: Collection[str]
    ) -> None:
        self.own = own  # this program's folders
        self._vault, self._library, self._intake, self._custody = vault, library, intake, custody
        self._one_pass, self._one_file = threading.Lock(), threading.Lock()

    def folders(self) -> list[Folder]:
        return watched(self._vault)

    def surveys(self, watch: Watch, deleted: Collection[str] = ()) -> list[Survey]:
        documents = self._by_path() if (found := self.folders()) else {}
        return [survey(folder, documents, self.own, watch, deleted) for folder in found]

    def preview(self, folder: Folder, watch: Watch) -> Survey:
        """Of one that is not watched yet."""
        return survey(folder, self._by_path(), self.own, watch)

    def catch_up(self, changes: Changes, watch: Watch, deleted: Collection[str] = ()) -> None:
        """`changes` is filled as the work goes, so it also tells of work that was cut short."""
        with watch.holding(self._one_pass):
            if self._vault.damaged_compartments and self.folders():
                raise PsosError(
                    "A compartment cannot be opened, so watched folders wait: its files are unknown."
                )
            first = second = self.surveys(watch, deleted)
            if any(found.fresh or found.vanished for found in first):
                time.sleep(SETTLE_SECONDS)
                second = self.surveys(watch, deleted)
            self._apply(first, second, changes, watch)

    @contextmanager
    def forgetting(self, loss: Loss) -> Iterator[None]:
        """Notes the files first, so that neither they nor their copies come back by themselves."""
        with self._one_file:
            files = [*((d, path) for d in loss.documents for path in d.paths), *loss.copies]
            for folder in self.folders():
                inside = [(document, path) for document, path in files if is_under(path, folder.path)]
                folder.note({folder.name(path): Sighting("", folder.name(d.digest)) for d, path in inside})
            yield

    def _apply(
        self, first: Sequence[Survey], second: Sequence[Survey], changes: Changes, watch: Watch
    ) -> None:
        """New paths are taken before old ones are dropped, so a moved file keeps its document."""
        stamps = {path: stamp for found in first for path, stamp in found.files.items()}
        fresh = [(found, path) for found in second for path in found.fresh]
        settled = [(found, path) for found, path in fresh if stamps.get(path) == found.files[path]]
        changes.waiting += (path for found, path in fresh if stamps.get(path) != found.files[path])
        for found in second:
            changes.away += found.away
            changes.notes += [folders.Problem(found.folder.path, found.problem)] if found.problem else []
            marks = {found.folder.name_of_folder(path): Sighting(s) for path, s in found.folders.items()}
            found.folder.note({name: mark for name, mark in marks.items() if found.seen.get(name) != mark})
        self._read(settled, _Memory(second), changes, watch)
        # Whatever has only just come or gone may be half of a move.
        vanished = [path for found in second for path in found.vanished]
        if vanished != [path for found in first for path in found.vanished] or any(
            path not in stamps for path in changes.waiting
        ):
            changes.waiting += vanished
            return
        drawn_on = self._custody.drawn_on() if any(map(_has_losses, second)) else set()
        for found in second:
            self._drop(found, drawn_on, changes, watch)
            if not found.away:
                self._tidy(found, drawn_on)

    def _read(
        self, queue: list[tuple[Survey, str]], memory: "_Memory", changes: Changes, watch: Watch
    ) -> None:
        def urgency(file: tuple[Survey, str]) -> tuple[bool, bool, int]:
            """Moves come before an edit can take their place. Then the latest edit."""
            stamp = file[0].files[file[1]]
            return lasting(stamp) not in memory.stamps, is_slow(file[1]), -int(stamp.rpartition(" ")[2])

        for done, (found, path) in enumerate(sorted(queue, key=urgency)):
            watch.report(READING, done, len(queue))
            with self._one_file:
                if found.folder not in self.folders():
                    continue
                content = self._take(found, path, memory, changes, watch)
                stamp = ""  # unless it has stayed as it was, it is read again
                with suppress(OSError):
                    stamp = found.files[path] if stamp_of(path) == found.files[path] else ""
                found.folder.note({found.folder.name(path): Sighting(stamp, content)})

    def _take(self, found: Survey, path: str, memory: "_Memory", changes: Changes, watch: Watch) -> str:
        """Returns the content to remember it by."""
        folder, before = found.folder, found.folder.sighting(path)
        if document := self._at(path):
            home = self._vault.domain(document.domain)
        else:
            digest = _digest(path)
            if before.content or (memory.is_forgotten(digest) and not self._is_held(digest)):
                return folder.name(digest) if digest else before.content
            origin = memory.origins.get(digest)
            home = self._home_after_move(folder, *origin) if origin else self._first_home(found, path)
        collection = "" if before.stamp else folder.collection
        self._intake.take(home, path, collection, changes, watch)
        return folder.name(document.digest) if (document := self._at(path)) else ""

    def _by_path(self) -> dict[str, Document]:
        return {path: document for document in self._library.documents() for path in document.paths}

    def _at(self, path: str) -> Document | None:
        return next(filter(None, (Documents(domain).at(path) for domain in self._vault.domains())), None)

    def _is_held(self, digest: str) -> bool:
        return any(Documents(domain).with_digest(digest) for domain in self._vault.domains())

    def _first_home(self, found: Survey, path: str) -> Domain:
        """A file among those of a compartment joins them."""
        around = map(self._vault.domain, found.domains_around(path))
        return next((domain for domain in around if domain.compartment), found.folder.domain)

    def _home_after_move(self, folder: Folder, origin: Folder, document: Document) -> Domain:
        """It goes to the domain of the folder that it was moved to, but never out of a compartment."""
        home = self._library.homes([document.id]).get(document.id, folder.domain)
        if origin.domain != folder.domain and not home.compartment:
            self._custody.move([document], folder.domain)
            return folder.domain
        return home

    def _drop(self, found: Survey, drawn_on: Collection[str], changes: Changes, watch: Watch) -> None:
        """A document that was set aside may have come back under another path."""
        aside = [path for path, document in found.documents.items() if document.deleted]
        for path in (*found.vanished, *aside):
            watch.check()
            with self._one_file:
                if not (document := self._at(path)) or document.deleted or Path(path).is_file():
                    continue
                found.folder.note({}, [found.folder.name(path)])  # first, or a kill would leave it forgotten
                if len(document.paths) > 1:
                    self._library.home(document).unlink(document.id, path)
                else:
                    self._library.home(document).set_aside([document.id])
                    found.documents[path] = replace(document, deleted=True)
                    changes.kept += [path] if self._is_wanted(document, found.folder, drawn_on) else []
                is_moved = any(other in changes.unchanged for other in document.paths)
                (changes.moved if is_moved else changes.deleted).append(path)

    def _tidy(self, found: Survey, drawn_on: Collection[str]) -> None:
        """Lets go of what nothing needs any more. A forgotten file's bytes stay known after its path."""
        folder = found.folder
        there = {*map(folder.name, (*found.files, *found.unseen)), *map(folder.name_of_folder, found.folders)}
        with self._one_file:
            stale = {
                name: seen.content
                for name, seen in folder.sightings().items()
                if name not in there and seen.stamp != APART and name != seen.content
            }
            if forgotten := set(filter(None, stale.values())):
                forgotten -= {folder.name(document.digest) for document in self._library.documents()}
            folder.note({content: Sighting("", content) for content in forgotten}, stale)
            aside = (self._at(path) for path, document in found.documents.items() if document.deleted)
            self._library.remove(
                [d for d in aside if d and d.deleted and not self._is_wanted(d, folder, drawn_on)]
            )
        failures = self._intake.failures() if stale else ()
        self._intake.dismiss([problem.path for problem in failures if folder.name(problem.path) in stale])

    def _is_wanted(self, document: Document, folder: Folder, drawn_on: Collection[str]) -> bool:
        """Without its document, a compartment's file that came back would go to the folder's domain."""
        home = self._vault.domain(document.domain)
        is_filed = set(document.collections) - {folder.collection} or (
            home.compartment and home != folder.domain
        )
        return document.id in drawn_on or bool(is_filed)


class _Memory:
    """What the watched folders held before this pass."""

    def __init__(self, surveys: Sequence[Survey]) -> None:
        self.stamps = {lasting(seen.stamp) for found in surveys for seen in found.seen.values()}
        self.origins = {  # of the documents that may have moved, by digest
            document.digest: (found.folder, document)
            for found in surveys
            for path, document in found.documents.items()
            if found.files.get(path) != found.before(path).stamp
        }
        self._forgotten: dict[Folder, set[str]] = {}
        for found in surveys:
            held = set(map(found.folder.name, found.documents))
            self._forgotten[found.folder] = {s.content for name, s in found.seen.items() if name not in held}

    def is_forgotten(self, digest: str) -> bool:
        return any(folder.name(digest) in contents for folder, contents in self._forgotten.items())


def _has_losses(found: Survey) -> bool:
    return bool(found.vanished) or any(document.deleted for document in found.documents.values())


def _digest(path: str) -> str:
    try:
        return hashlib.sha256(folders.load(Path(path))).hexdigest()
    except Unreadable:
        return ""
