"""Compares a watched folder with how it was last seen, and tells a deletion from a drive that has gone."""

import os
import stat
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault.library import folders
from psos.vault.library.documents import Document
from psos.vault.library.library import Library, is_under
from psos.vault.library.sightings import APART, Folder, Sighting, watched
from psos.vault.vault import Vault

MOUNT = "mount"
ELSEWHERE = "elsewhere"  # ends the stamp of a file that was last seen before a restore
ROUNDING_NS = 2 * 10**9  # of a file's time, on the coarsest drives


@dataclass
class Survey:
    folder: Folder
    seen: dict[str, Sighting]  # before, by name
    documents: dict[str, Document] = field(default_factory=dict)  # by path
    files: dict[str, str] = field(default_factory=dict)  # the stamp of each that is there
    folders: dict[str, str] = field(default_factory=dict)  # the same
    vanished: list[str] = field(default_factory=list)  # the files of documents
    unseen: set[str] = field(default_factory=set)  # those that have not been here since a restore
    away: list[str] = field(default_factory=list)  # folders in which nothing is believed
    problem: str = ""

    def before(self, path: str) -> Sighting:
        return self.seen.get(self.folder.name(path), Sighting(""))

    @property
    def fresh(self) -> dict[str, str]:
        return {path: stamp for path, stamp in self.files.items() if self.before(path).stamp != stamp}

    @cached_property
    def _tallies(self) -> tuple[Counter[str], defaultdict[str, Counter[str]]]:
        """For each folder: its files that have no document, and its documents by their domains."""
        strangers, domains = Counter[str](), defaultdict[str, Counter[str]](Counter)
        for path in self.files.keys() - self.documents.keys():
            strangers.update(_folders_of(path, self.folder.path))
        for path, document in self.documents.items():
            for outer in _folders_of(path, self.folder.path):
                domains[outer][document.domain] += 1
        return strangers, domains

    def domain_of(self, folder: str) -> str:
        """The one that has all of a folder's documents, if those are at least half of its files."""
        strangers, domains = self._tallies
        held = domains[folder]
        return next(iter(held)) if len(held) == 1 and held.total() >= strangers[folder] else ""

    def domains_around(self, path: str) -> Iterator[str]:
        """Of the folders that a file is in, from the nearest, and without the watched one."""
        inner = (outer for outer in _folders_of(path, self.folder.path) if outer != self.folder.path)
        return filter(None, map(self.domain_of, inner))

    @property
    def left_out(self) -> list[str]:
        return [path for path in self.files if path not in self.documents and self.before(path).content]


def stamp_of(path: str) -> str:
    """Changes whenever the file does. Raises `OSError` if there is no such ordinary file."""
    if not stat.S_ISREG((status := os.lstat(path)).st_mode):
        raise FileNotFoundError(path)
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def lasting(stamp: str) -> str:
    """The part that a rename leaves alone."""
    return stamp.rpartition(" ")[0]


def survey(
    folder: Folder,
    documents: Mapping[str, Document],
    own: Collection[str],
    watch: Watch,
    deleted: Collection[str] = (),
) -> Survey:
    """`own` are this program's folders. The owner has said that what is missing under `deleted` is gone."""
    found = Survey(folder, folder.sightings())

    @cache
    def is_apart(path: str) -> bool:
        if path == folder.path:
            return False
        was = found.seen.get(folder.name_of_folder(path))
        return path in own or was == Sighting(APART) or is_apart(_parent(path))

    found.documents = {
        path: document
        for path, document in documents.items()
        if path != folder.path and is_under(path, folder.path) and not is_apart(_parent(path))
    }
    if folders.is_export(Path(folder.path)):
        return Survey(folder, found.seen, found.documents, away=[folder.path], problem=folders.AN_EXPORT)
    try:
        listed = folders.find([Path(folder.path)], watch.quiet(), lambda inner: is_apart(str(inner)))
    except Cancelled:
        raise
    except PsosError as error:
        return Survey(folder, found.seen, found.documents, away=[folder.path], problem=str(error))
    failed = [problem.path for problem in listed.failed]
    if folder.path not in failed and listed.folders[:1] == [Path(folder.path)]:
        _stamp(found, [*map(str, listed.files), *failed], map(str, listed.folders))
    elif os.path.lexists(folder.path) or folder.path not in deleted:
        found.away.append(folder.path)
    else:
        _stamp(found, (), ())
    _spare_the_restored(found, deleted)
    found.away += (path for path in _doubtful(found) if not _is_among(path, deleted))
    return _without_what_is_away(found)


def note_a_restore(vault: Vault) -> None:
    """The vault's copy of a file may now be the only one, so it stays until the file has been seen here."""
    digests = {path: d.digest for d in Library(vault).documents() if not d.deleted for path in d.paths}
    for folder in reversed(watched(vault)):  # an inner one first
        before, carried = folder.sightings(), {}
        for path in [path for path in digests if is_under(path, folder.path)]:
            stamp = before.get(name := folder.name(path), Sighting("")).stamp
            carried[name] = Sighting(f"{lasting(stamp) or '0 0'} {ELSEWHERE}", folder.name(digests.pop(path)))
        folder.note(carried)


def _spare_the_restored(found: Survey, deleted: Collection[str]) -> None:
    """Neither a missing file nor an earlier version of it takes the place of the vault's copy."""
    for path in found.documents:
        was, now = found.before(path).stamp, found.files.get(path)
        if not was.endswith(ELSEWHERE):
            continue
        is_earlier = now and _changed_ns(now) < _changed_ns(was) - ROUNDING_NS
        if is_earlier or not (now or _is_among(path, deleted)):
            found.unseen.add(path)
            found.files.pop(path, None)
    found.vanished = [path for path in found.vanished if path not in found.unseen]


def _changed_ns(stamp: str) -> int:
    return int(stamp.split()[1])


def _is_among(path: str, roots: Collection[str]) -> bool:
    return any(is_under(path, root) for root in roots)


def _stamp(found: Survey, files: Collection[str], inner: Iterable[str]) -> None:
    """With the files that were added by name, which a search of the folder may pass over."""
    for path in dict.fromkeys([*files, *found.documents]):
        try:
            found.files[path] = stamp_of(path)
        except (FileNotFoundError, NotADirectoryError):
            if path in found.documents and not found.documents[path].deleted:
                found.vanished.append(path)
        except OSError:
            found.away.append(_parent(path))
    for path in inner:
        with suppress(OSError):
            found.folders[path] = f"{MOUNT if os.path.ismount(path) else ''} {os.lstat(path).st_ino}"


def _doubtful(found: Survey) -> Iterator[str]:
    """The folders whose files may only be out of reach."""
    root = found.folder.path
    lost, there, known = (defaultdict[str, list[str]](list) for _ in range(3))
    for paths, by_folder in ((found.vanished, lost), (found.files, there), (found.documents, known)):
        for path in paths if found.vanished else ():
            for outer in _folders_of(path, root):
                by_folder[outer].append(path)
    for path in lost:
        was, now = (
            found.seen.get(found.folder.name_of_folder(path), Sighting("")).stamp,
            found.folders.get(path),
        )
        stamps = {lasting(found.before(file).stamp) for file in known[path]}
        is_familiar = any(lasting(found.files[file]) in stamps for file in there[path])
        if was.startswith(MOUNT) != (now or "").startswith(MOUNT):
            is_away = was.startswith(MOUNT) or not is_familiar  # unplugged, or covered by a drive
        elif was.startswith(MOUNT):
            is_away = not is_familiar  # another drive
        elif was and now and was != now:  # another folder stands in its place, such as a bare mount point
            is_stranger = not is_familiar and found.files.keys().isdisjoint(known[path])
            is_away = not there[path] or (path == root and is_stranger)
        else:  # a network folder may show as empty while it is cut off
            is_away = path == root and not there[path] and len(lost[path]) > 1 and now is not None
        if is_away:
            yield path


def _without_what_is_away(found: Survey) -> Survey:
    if not (away := set(found.away)):
        return found

    def is_here(path: str) -> bool:
        return away.isdisjoint(_folders_of(path, found.folder.path))

    found.away = sorted(filter(is_here, away))
    found.files = {path: stamp for path, stamp in found.files.items() if is_here(path)}
    found.folders = {
        path: stamp for path, stamp in found.folders.items() if is_here(path) and path not in away
    }
    found.vanished = list(filter(is_here, found.vanished))
    return found


def _folders_of(path: str, root: str) -> Iterator[str]:
    while path != root:
        yield (path := _parent(path))


def _parent(path: str) -> str:
    return os.path.dirname(path)  # noqa: PTH120  (for each of thousands of files, and of their folders)
