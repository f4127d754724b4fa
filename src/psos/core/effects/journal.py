"""Makes and undoes changes to files.

- A change is made only to a file that is as the change expects it, so the owner's later edit is never lost.
- A change that is already there is passed over, so after a crash the same call finishes the work.
- A file is replaced whole, by renaming.
"""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from psos.core.effects.changes import Change, Kind, Version, version_of
from psos.core.effects.workspace import Workspace
from psos.errors import PsosError
from psos.progress import Watch

FRESH = ".psos-new"


class Stale(PsosError):
    """A file is no longer as it was when the change was drafted."""


class Journal:
    def __init__(self, workspace: Workspace, copy_of: Callable[[str], bytes]) -> None:
        self._workspace, self._copy_of = workspace, copy_of

    def require_fresh(self, changes: Sequence[Change]) -> None:
        for change in changes:
            if change.kind is not Kind.REMOVE_FOLDER and not (self._is_due(change) or self.is_made(change)):
                raise Stale(f"{change.path} has changed since this was planned.")

    def make(self, changes: Sequence[Change], watch: Watch) -> None:
        for done, change in enumerate(changes):
            watch.report("Changing files", done, len(changes))
            if not self._attempt(change):
                raise Stale(f"{change.path} has changed since this was planned.")

    def undo(self, changes: Sequence[Change], watch: Watch) -> tuple[list[Change], list[Change]]:
        """What was undone, and what was left because it has changed since."""
        undone, left = list[Change](), list[Change]()
        for done, change in enumerate(reversed(changes)):
            watch.report("Undoing", done, len(changes))
            try:
                worked = self._attempt(change.reverse())
            except (PsosError, NotADirectoryError, FileExistsError):  # something else stands there now
                worked = False
            (undone if worked else left).append(change)
        return undone, left

    def is_made(self, change: Change) -> bool:
        place = self._workspace.locate(change.path)
        match change.kind:
            case Kind.MAKE_FOLDER:
                return place.is_dir()
            case Kind.MOVE:
                return _is_named(self._workspace.locate(change.to)) and not _is_named(place)
            case Kind.WRITE:
                return self._is(change.path, change.after)
        return not place.exists()

    def _is_due(self, change: Change) -> bool:
        place = self._workspace.locate(change.path)
        match change.kind:
            case Kind.MAKE_FOLDER:
                return not place.exists()
            case Kind.REMOVE_FOLDER:
                return place.is_dir() and not any(place.iterdir())
            case Kind.MOVE:
                target = self._workspace.locate(change.to)
                return place.exists() and (not target.exists() or not _is_named(target))
        return self._is(change.path, change.before)

    def _is(self, path: str, version: Version | None) -> bool:
        found = version_of(self._workspace, path)
        return (found and found.digest) == (version and version.digest)

    def _attempt(self, change: Change) -> bool:
        place = self._workspace.locate(change.path)
        if place.parent.is_dir():
            (place.parent / FRESH).unlink(missing_ok=True)  # left by a crash
        if self.is_made(change):
            return True
        if not self._is_due(change):
            return False
        target = self._workspace.locate(change.to or change.path)
        if change.kind is Kind.REMOVE_FOLDER:
            place.rmdir()
        elif change.kind is Kind.TRASH:
            place.unlink()
        else:
            (target if change.kind is Kind.MAKE_FOLDER else target.parent).mkdir(parents=True, exist_ok=True)
            if change.kind is Kind.MOVE:
                place.rename(target)
            elif change.after:
                self._write(place, change.after)
        return True

    def _write(self, place: Path, version: Version) -> None:
        fresh, data = place.parent / FRESH, self._copy_of(version.digest)
        mode = 0o666 if version.mode is None else 0o600
        try:
            with open(fresh, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if version.mode is not None:
                fresh.chmod(version.mode)
            if version.modified_ns is not None:
                os.utime(fresh, ns=(version.modified_ns, version.modified_ns))
            fresh.replace(place)
        finally:
            fresh.unlink(missing_ok=True)


def _is_named(place: Path) -> bool:
    """Where letter case does not count, "a.txt" exists as soon as "A.txt" does, but is not its name."""
    twin = place.with_name(place.name.swapcase())
    if place.exists() and twin != place and twin.exists() and twin.samefile(place):
        return any(other.name == place.name for other in place.parent.iterdir())
    return place.exists()
