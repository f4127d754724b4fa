"""Makes and undoes changes to files.

- A change is made only to a file that is as the change expects it, so the owner's later edit is never lost.
- A change that is already there is passed over, so after a crash the same call finishes the work.
- A file is replaced whole, by renaming.
"""

import os
import stat
from collections.abc import Callable, Sequence
from pathlib import Path

from psos.core.effects.changes import Change, Kind, Version, has_name, version_of
from psos.core.effects.workspace import Workspace
from psos.errors import PsosError, naming
from psos.progress import Watch
from psos.vault.dossiers import digest_of


class Stale(PsosError):
    """A file is no longer as it was when the change was drafted. Nothing of the change is made."""


class Overtaken(PsosError):
    """The same, once the change has begun. Drafting it anew could make a part of it twice."""


class Journal:
    def __init__(self, workspace: Workspace, copy_of: Callable[[str], bytes], watch: Watch) -> None:
        self._workspace, self._copy_of, self._watch = workspace, copy_of, watch

    def require_fresh(self, changes: Sequence[Change]) -> None:
        """What the owner has done already is stale too, or an undo would take back their work."""
        for change in changes:
            self._watch.check()
            if change.kind is not Kind.REMOVE_FOLDER and not self.is_due(change):
                raise Stale(f"{change.path} has changed since this was planned.")

    def make(self, changes: Sequence[Change]) -> None:
        for done, change in enumerate(changes):
            self._watch.report("Changing files", done, len(changes))
            if not self._attempt(change):
                raise Overtaken(
                    f"{change.path} was changed in the middle of this step, so I left it alone. "
                    "Undo takes back what was done."
                )

    def undo(self, changes: Sequence[Change]) -> list[Change]:
        """Returns those that were left, because their files have changed since."""
        left = []
        for done, change in enumerate(reversed(changes)):
            self._watch.report("Undoing", done, len(changes))
            try:
                worked = self._attempt(change.reverse())
            except (PsosError, NotADirectoryError, FileExistsError):  # something else stands there now
                self._watch.check()
                worked = False
            left += [change] * (not worked)
        return left[::-1]

    def is_made(self, change: Change) -> bool:
        self._watch.check()
        place = self._workspace.locate(change.path)
        match change.kind:
            case Kind.MAKE_FOLDER:
                return place.is_dir()
            case Kind.MOVE:
                target = self._workspace.locate(change.to)
                return has_name(target, place) and not has_name(place, target)
            case Kind.WRITE:
                return self._is(change.path, change.after)
        return not place.exists()

    def is_due(self, change: Change) -> bool:
        place = self._workspace.locate(change.path)
        match change.kind:
            case Kind.MAKE_FOLDER:
                return not place.exists()
            case Kind.REMOVE_FOLDER:
                return place.is_dir() and not any(place.iterdir())
            case Kind.MOVE:
                return place.exists() and not has_name(self._workspace.locate(change.to), place)
        return self._is(change.path, change.before)

    def _is(self, path: str, version: Version | None) -> bool:
        found = version_of(self._workspace, path)
        return (found and found.digest) == (version and version.digest)

    def _attempt(self, change: Change) -> bool:
        place = self._workspace.locate(change.path)
        if change.kind in (Kind.WRITE, Kind.TRASH) and place.parent.is_dir():
            _fresh(place).unlink(missing_ok=True)  # left by a crash
        if self.is_made(change):
            return True
        if not self.is_due(change):
            return False
        if change.kind is Kind.REMOVE_FOLDER:
            place.rmdir()
        elif change.kind is Kind.TRASH:
            place.unlink()
        elif change.kind is Kind.MAKE_FOLDER:
            place.mkdir(0o777 if change.mode is None else change.mode, parents=True)
            if change.mode is not None:  # the umask may have narrowed it
                place.chmod(change.mode)
        else:
            target = self._workspace.locate(change.to or change.path)
            target.parent.mkdir(parents=True, exist_ok=True)
            if change.kind is Kind.MOVE:
                place.rename(target)
            elif change.after:
                self._write(place, change.after, _mode(place, change.before, change.after))
        return True

    def _write(self, place: Path, version: Version, mode: int | None) -> None:
        fresh, data = _fresh(place), self._copy_of(version.digest)
        at_first = 0o666 if mode is None else 0o600
        try:
            with (
                naming(place),
                open(fresh, "xb", opener=lambda name, flags: os.open(name, flags, at_first)) as file,
            ):
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if mode is not None:
                fresh.chmod(mode)
            if version.modified_ns is not None:
                os.utime(fresh, ns=(version.modified_ns, version.modified_ns))
            fresh.replace(place)
        finally:
            fresh.unlink(missing_ok=True)


def _fresh(place: Path) -> Path:
    """The same name after a crash, and none that a file of the owner's has."""
    return place.with_name(f".psos-{digest_of(os.fsencode(place.name))[:16]}.new")


def _mode(place: Path, before: Version | None, after: Version) -> int | None:
    """Permissions that the owner has set since are an edit of theirs too."""
    now = stat.S_IMODE(place.stat().st_mode) if before else None
    return now if before and before.mode not in (None, now) else after.mode
