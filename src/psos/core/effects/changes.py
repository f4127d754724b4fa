"""Changes to files: as a tool asks for them, and as the journal keeps them, exact and reversible."""

import posixpath
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from psos.core.effects.workspace import Entry, Workspace
from psos.errors import PsosError
from psos.progress import Watch
from psos.records import Record
from psos.vault.dossiers import digest_of


class Kind(StrEnum):
    WRITE = "write"
    COPY = "copy"  # journalled as a write
    MOVE = "move"
    TRASH = "trash"
    MAKE_FOLDER = "make folder"
    REMOVE_FOLDER = "remove folder"  # once it is empty


@dataclass(frozen=True)
class Edit:
    kind: Kind
    path: str
    to: str = ""
    data: bytes = b""
    executable: bool = False
    guessed: bool = False  # the owner's words do not settle the path, so the owner is asked


class Version(Record):
    digest: str
    size: int
    mode: int | None = None  # None is the system's usual mode
    modified_ns: int | None = None


class Change(Record):
    kind: Kind
    path: str
    to: str = ""
    before: Version | None = None
    after: Version | None = None
    mode: int | None = None  # of a folder that is removed

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path, self.to) if self.to else (self.path,)

    @property
    def is_new(self) -> bool:
        return self.kind in (Kind.WRITE, Kind.MAKE_FOLDER) and not self.before

    def reverse(self) -> "Change":
        if self.kind is Kind.MOVE:
            return self.but(path=self.to, to=self.path)
        if self.kind in (Kind.MAKE_FOLDER, Kind.REMOVE_FOLDER):
            return self.but(kind=Kind.REMOVE_FOLDER if self.kind is Kind.MAKE_FOLDER else Kind.MAKE_FOLDER)
        return self.but(kind=Kind.WRITE if self.before else Kind.TRASH, before=self.after, after=self.before)

    def __str__(self) -> str:
        if self.kind is Kind.MOVE:
            same_folder = posixpath.dirname(self.path) == posixpath.dirname(self.to)
            return f"{'Rename' if same_folder else 'Move'} {self.path} to {self.to}"
        verb = {Kind.WRITE: "Change" if self.before else "Create", Kind.TRASH: "Delete"}.get(self.kind)
        return f"{verb or self.kind.capitalize()} {self.path}"


def version_of(workspace: Workspace, path: str) -> Version | None:
    if not (file := workspace.locate(path)).exists():
        return None
    if file.is_dir():
        raise PsosError(f"{path} is a folder, so no file can have that name.")
    data, facts = workspace.read(path), file.stat()
    return Version(
        digest=digest_of(data),
        size=len(data),
        mode=stat.S_IMODE(facts.st_mode),
        modified_ns=facts.st_mtime_ns,
    )


def draft(workspace: Workspace, edits: Sequence[Edit], watch: Watch) -> list[Change]:
    """With the folders that they need, and without what would change nothing."""
    changes: list[Change] = []
    folders, targets = set[str](), set[str]()
    for edit in edits:
        watch.check()
        target = workspace.relative(edit.to or edit.path)
        if edit.kind is Kind.TRASH:
            changes += _trashing(workspace, target, watch)
            continue
        for folder in _lineage(target if edit.kind is Kind.MAKE_FOLDER else posixpath.dirname(target)):
            if folder not in folders and not (place := workspace.locate(folder)).is_dir():
                if place.exists():
                    raise PsosError(f"{folder} is a file, so no folder can have that name.")
                changes.append(Change(kind=Kind.MAKE_FOLDER, path=folder))
            folders.add(folder)
        if edit.kind is not Kind.MAKE_FOLDER:
            if target.casefold() in targets:
                raise PsosError(f"Two files would both become {target}.")
            targets.add(target.casefold())
            changes += (_moving if edit.kind is Kind.MOVE else _writing)(workspace, edit, target)
    return list(dict.fromkeys(changes))  # a file may be named, and its folder too


def contents(workspace: Workspace, edits: Sequence[Edit], changes: Sequence[Change]) -> Iterator[bytes]:
    """What the vault must hold for these changes to be made and undone, one file at a time."""
    for edit in edits:
        if edit.kind in (Kind.WRITE, Kind.COPY):
            yield edit.data if edit.kind is Kind.WRITE else workspace.read(edit.path)
    yield from (workspace.read(change.path) for change in changes if change.before)


def has_name(place: Path, other: Path) -> bool:
    """Whether `place` exists. Where case does not count, "a" exists once "A" does, but is not its name."""
    if place.exists() and place != other and str(place).casefold() == str(other).casefold():
        return any(sibling.name == place.name for sibling in place.parent.iterdir())
    return place.exists()


def _lineage(folder: str) -> list[str]:
    parts = folder.split("/") if folder else []
    return ["/".join(parts[: depth + 1]) for depth in range(len(parts))]


def _writing(workspace: Workspace, edit: Edit, target: str) -> list[Change]:
    before = version_of(workspace, target)
    if edit.kind is Kind.COPY:
        if not (after := version_of(workspace, edit.path)):
            raise PsosError(f"There is no file {edit.path}.")
    else:
        mode = before.mode if before else 0o755 if edit.executable else None
        after = Version(digest=digest_of(edit.data), size=len(edit.data), mode=mode)
    same = before and before.digest == after.digest
    return [] if same else [Change(kind=Kind.WRITE, path=target, before=before, after=after)]


def _moving(workspace: Workspace, edit: Edit, target: str) -> list[Change]:
    path = workspace.relative(edit.path)
    source, place = workspace.locate(path), workspace.locate(target)
    if not path or not source.exists():
        raise PsosError(f"There is no file {path}.")
    if target == path:
        return []
    if place.is_relative_to(source):
        raise PsosError(f"{path} cannot be moved into itself.")
    if has_name(place, source):
        raise PsosError(f"There is already a {target}, and moving {path} there would replace it.")
    return [Change(kind=Kind.MOVE, path=path, to=target)]


def _trashing(workspace: Workspace, path: str, watch: Watch) -> list[Change]:
    if not path:
        raise PsosError("The task's own folder cannot be deleted.")
    if not workspace.locate(path).is_dir():
        if not (before := version_of(workspace, path)):
            raise PsosError(f"There is no file {path}.")
        return [Change(kind=Kind.TRASH, path=path, before=before)]

    def refuse_links(entry: Entry) -> bool:
        if entry.is_special:
            name = entry.path.encode(errors="replace").decode()
            raise PsosError(f"{name} is a link or no ordinary file, so deleting it could not be undone.")
        return False

    changes, folders = [], [path]
    for entry in workspace.entries(refuse_links, path):
        watch.check()
        if entry.is_folder:
            folders.append(entry.path)
        else:
            changes.append(Change(kind=Kind.TRASH, path=entry.path, before=version_of(workspace, entry.path)))
    for folder in sorted(folders, reverse=True):
        mode = stat.S_IMODE(workspace.locate(folder).stat().st_mode)
        changes.append(Change(kind=Kind.REMOVE_FOLDER, path=folder, mode=mode))
    return changes
