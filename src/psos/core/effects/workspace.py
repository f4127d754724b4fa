"""The folder that the owner handed over. No path leads out of it, and no link is followed."""

import os
import posixpath
import re
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from psos.errors import PsosError
from psos.vault.library.readers import limits

MAX_ENTRIES = 100_000
MAX_NAME_BYTES = 255
GIT = ".git"
NOT_TEXT = re.compile("[\ud800-\udfff]")  # stands for bytes of a name that do not decode
# Made by tools, and large. They are neither listed nor copied into the sandbox.
GENERATED = frozenset(
    {"__pycache__", "node_modules", ".venv", "venv", ".pytest_cache", ".mypy_cache", ".tox"}
)


class Outside(PsosError):
    pass


@dataclass(frozen=True)
class Entry:
    path: str  # from the workspace's root, with forward slashes
    size: int = 0
    modified: float = 0.0
    is_folder: bool = False
    is_special: bool = False  # a link, a device or a name that is not text. It is never listed

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def stem(self) -> str:
        return self.name if self.is_folder else posixpath.splitext(self.name)[0]

    @property
    def suffix(self) -> str:
        """In lower case."""
        return self.name[len(self.stem) :].lower()


class Workspace:
    def __init__(self, root: str) -> None:
        self.root = Path(root)

    def relative(self, typed: str) -> str:
        """A path in its one spelling. "" is the workspace itself."""
        means_home = typed.partition("/")[0] == "~" and not (self.root / "~").exists()
        whole = PurePath(os.path.normpath(self.root / (Path(typed).expanduser() if means_home else typed)))
        depth = len(self.root.parts)
        if whole.parts[:depth] != self.root.parts:
            raise Outside(f"{typed} is outside the task's folder.")
        parts = whole.parts[depth:]
        if "\0" in typed or any(len(os.fsencode(part)) > MAX_NAME_BYTES for part in parts):
            raise PsosError(f"“{typed[:60]}” cannot be a file's name.")
        return "/".join(parts)

    def locate(self, path: str) -> Path:
        if not self.root.is_dir():
            raise PsosError(f"The folder {self.root} is not there.")
        whole = self.root / self.relative(path)
        if os.path.realpath(whole) != str(whole) or whole.is_symlink():
            raise Outside(f"{path} is reached through a link, and links are never followed.")
        return whole

    def read(self, path: str) -> bytes:
        file = self.locate(path)
        if not file.is_file():
            raise PsosError(f"There is no file {path}.")
        if file.stat().st_size > limits.MAX_FILE_BYTES:
            raise PsosError(f"{path} is larger than the limit of {limits.MAX_FILE_BYTES // limits.MIB} MiB.")
        return file.read_bytes()

    def entries(self, left_out: Callable[[Entry], bool], under: str = "") -> list[Entry]:
        found = []
        for entry in self._walk(self.locate(under), under, left_out):
            found.append(entry)
            if len(found) > MAX_ENTRIES:
                raise PsosError(f"The folder holds over {MAX_ENTRIES:,} files. Hand over a smaller one.")
        return sorted(found, key=lambda entry: entry.path.casefold())

    def _walk(self, start: Path, under: str, left_out: Callable[[Entry], bool]) -> Iterator[Entry]:
        waiting = [(start, under)]
        while waiting:
            folder, prefix = waiting.pop()
            try:
                children = list(os.scandir(folder))
            except (PermissionError, FileNotFoundError):
                continue
            for child in children:
                try:
                    facts, path = child.stat(follow_symlinks=False), posixpath.join(prefix, child.name)
                except FileNotFoundError:  # another program's temporary file
                    continue
                is_folder = stat.S_ISDIR(facts.st_mode)
                is_special = not (is_folder or stat.S_ISREG(facts.st_mode)) or bool(NOT_TEXT.search(path))
                entry = Entry(path, facts.st_size, facts.st_mtime, is_folder, is_special)
                if not left_out(entry) and not is_special:
                    yield entry
                    waiting += [(Path(child.path), path)] * is_folder
