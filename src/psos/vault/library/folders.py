"""Finding the documents under the paths that the owner names, and loading their bytes."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.content import Unreadable
from psos.vault.library.readers import kinds, limits

EXPORT_MARK = ".psos-export"  # such a folder holds every domain, compartments too, and what was forgotten
AN_EXPORT = "This is an export of a vault, which would mix its domains."
_NOT_A_FILE = "This is not an ordinary file."
_BAD_NAME = "The name is not valid Unicode. Rename it."


@dataclass(frozen=True)
class Problem:
    path: str  # safe to show and to store, whatever the real name holds
    reason: str


@dataclass(frozen=True)
class Found:
    files: list[Path]
    failed: list[Problem]  # documents that the owner would expect to be read
    skipped: list[Problem]
    folders: list[Path] = field(default_factory=list)  # that were gone through


def find(
    paths: Sequence[Path], watch: Watch, is_apart: Callable[[Path], bool] = lambda folder: False
) -> Found:
    """Each file comes once, by its real, absolute path. Raises `PsosError` if there are too many."""
    search = _Search(watch, is_apart)
    for path in paths:
        search.add(path)
    return search.found


def is_export(folder: Path) -> bool:
    return os.path.lexists(folder / EXPORT_MARK)


def load(path: Path) -> bytes:
    try:
        # Looked at before it is opened, since opening a device can already do something.
        _check(path.stat())
        with open(path, "rb", opener=_open_without_waiting) as file:
            _check(os.fstat(file.fileno()))
            data = file.read()
    except OSError as error:
        raise Unreadable(_reason(error)) from None
    limits.check_size(len(data))
    return data


def _open_without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))


def _check(status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable(_NOT_A_FILE)
    limits.check_size(status.st_size)


def _reason(error: OSError) -> str:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return "There is no such file or folder."
    if isinstance(error, PermissionError):
        return "Permission to read it was denied, or another program has locked it."
    return f"It cannot be opened: {error.strerror or type(error).__name__}."


def _shown(path: Path) -> str:
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def _is_unicode(path: Path) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in str(path))


def _problem(path: Path, reason: str) -> Problem:
    return Problem(str(path) if _is_unicode(path) else _shown(path), reason)


class _Search:
    def __init__(self, watch: Watch, is_apart: Callable[[Path], bool]) -> None:
        self.found = Found([], [], [])
        self._watch, self._is_apart = watch, is_apart
        self._seen: set[Path] = set()
        self._count = 0

    def add(self, named: Path) -> None:
        self._tick()
        try:
            path = Path(os.path.realpath(named, strict=True))
        except OSError as error:
            self.found.failed.append(_problem(named.absolute(), _reason(error)))
            return
        if not path.is_dir():
            self._take(path)
            return
        # A stack, since folders can nest deeper than Python recurses.
        stack = [self._entries(path, self.found.failed)]
        while stack:
            entry = next(stack[-1], None)
            if entry is None:
                stack.pop()
            elif self._visit(entry, path):
                stack.append(self._entries(entry, self.found.skipped))

    def _entries(self, folder: Path, problems: list[Problem]) -> Iterator[Path]:
        if folder in self._seen:
            return
        self._seen.add(folder)
        self.found.folders.append(folder)
        try:
            yield from sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name))
        except OSError as error:
            problems.append(_problem(folder, _reason(error)))

    def _visit(self, path: Path, root: Path) -> bool:
        """Sorts one entry of a folder. Returns whether it is a folder to go into."""
        self._tick()
        suffix = kinds.suffix_of(path.name)
        try:
            status = path.lstat()
        except OSError as error:
            self.found.skipped.append(_problem(path, _reason(error)))
            return False
        if reason := _reason_to_skip(path, status, root):
            self.found.skipped.append(_problem(path, reason))
        elif stat.S_ISDIR(status.st_mode):
            return not self._is_apart(path)
        elif suffix in kinds.NOT_YET:
            self.found.failed.append(_problem(path, kinds.NOT_YET[suffix]))
        else:
            self._take(path)
        return False

    def _take(self, path: Path) -> None:
        if path not in self._seen:
            self._seen.add(path)
            if _is_unicode(path):
                self.found.files.append(path)
            else:
                self.found.failed.append(_problem(path, _BAD_NAME))

    def _tick(self) -> None:
        self._watch.check()
        self._count += 1
        if self._count > limits.MAX_FILES:
            raise PsosError(
                f"There are more than the limit of {limits.MAX_FILES:,} files and folders here. "
                "Add smaller folders, one at a time."
            )
        if self._count % 500 == 0:
            self._watch.report("Looking for documents", self._count)


def _reason_to_skip(path: Path, status: os.stat_result, root: Path) -> str:
    attributes = getattr(status, "st_file_attributes", 0)  # only Windows has them
    suffix = kinds.suffix_of(path.name)
    if path.name.startswith(("~$", ".~lock.")):
        return "This is the lock file of an open document."
    if path.name.startswith(".") or attributes & stat.FILE_ATTRIBUTE_HIDDEN:
        return "It is hidden."
    # Windows junctions lead elsewhere without being symbolic links.
    if stat.S_ISLNK(status.st_mode) or (attributes and Path(os.path.realpath(path)) != path):
        return _about_link(path, root)
    if stat.S_ISDIR(status.st_mode):
        return AN_EXPORT if is_export(path) else ""
    if suffix in kinds.NOT_YET:
        return ""
    if not stat.S_ISREG(status.st_mode):
        return _NOT_A_FILE
    return "" if suffix in kinds.FORMATS else "This kind of file is not a document."


def _about_link(link: Path, root: Path) -> str:
    """No link is followed: what lies inside the folder is found under its own name."""
    try:
        target = Path(os.path.realpath(link, strict=True))
    except OSError:
        return "The link is broken, or goes round in a loop."
    if not target.is_relative_to(root):
        return "The link leads out of the folder."
    if link.is_relative_to(target):
        return "The link leads back to a folder that holds it, in a loop."
    return "The link leads to something else in the same folder."
