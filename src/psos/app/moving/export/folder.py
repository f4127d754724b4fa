"""A folder that is being filled. Any text can name a file in it, and no file takes another's place."""

import json
import re
import shutil
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pydantic_core import to_jsonable_python

from psos.progress import Watch
from psos.vault.durable import for_owner_only
from psos.vault.library.folders import EXPORT_MARK

LONGEST_NAME = 120  # in bytes; file systems allow 143 to 255
UNFIT = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
DEVICE = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)", re.IGNORECASE)
EXTENSION = re.compile(r"(?:\.tar)?\.[A-Za-z0-9]{1,12}\Z")


def safe_name(wanted: str) -> tuple[str, str]:
    """A stem and an extension that Linux, macOS and Windows all take, and that lead nowhere else."""
    name = " ".join(UNFIT.sub(" ", unicodedata.normalize("NFC", wanted)).split()).rstrip(". ")
    extension = found[0] if (found := EXTENSION.search(name)) else ""
    stem = name.removesuffix(extension).encode()[: LONGEST_NAME - len(extension)].decode(errors="ignore")
    stem = stem.strip(". ") or "untitled"
    return f"_{stem}" if DEVICE.match(stem) else stem, extension


def as_json(value: object, indent: int | None = 1) -> bytes:
    text = json.dumps(value, default=_plain, ensure_ascii=False, indent=indent)
    return text.encode(errors="backslashreplace")  # half a character becomes JSON's escape for it


def _plain(value: object) -> object:
    return to_jsonable_python(value, bytes_mode="base64")


class Folder:
    """It is made when its first file is, and only the owner can read it."""

    def __init__(self, path: Path, watch: Watch, parent: "Folder | None" = None) -> None:
        self.path, self._watch, self._parent = path, watch, parent
        self._folders: dict[str, Folder] = {}
        self._taken: dict[str, Path] = {}
        self._clashes: Counter[str] = Counter()

    def __truediv__(self, name: str) -> "Folder":
        if name not in self._folders:
            self._folders[name] = Folder(self._reserve(name), self._watch, self)
        return self._folders[name]

    def place(self, name: str) -> Path:
        """An unused path, for a file that the caller writes."""
        self._watch.check()
        self._make()
        return self._reserve(name)

    def write(self, name: str, data: bytes | str) -> Path:
        with self._new(path := self.place(name)) as file:
            file.write(data.encode(errors="replace") if isinstance(data, str) else data)
        return path

    def write_list(self, name: str, items: Iterable[object]) -> None:
        """A JSON array, of which one item at a time is in memory. For no items, there is no file."""
        items = iter(items)
        if (first := next(items, None)) is None:
            return
        with self._new(self.place(name)) as file:
            file.write(b"[\n" + as_json(first))
            for item in items:
                self._watch.check()
                file.write(b",\n" + as_json(item))
            file.write(b"\n]\n")

    def write_mark(self) -> None:
        """So that the library passes over this folder."""
        self._taken[EXPORT_MARK] = mark = self.path / EXPORT_MARK
        with self._new(mark) as file:
            file.write(b"Personal Singularity does not read a folder that holds this file.\n")

    def discard(self) -> None:
        """Remove what was put in it, and nothing else."""
        for path in self._taken.values():
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    @contextmanager
    def _new(self, path: Path) -> Iterator[BinaryIO]:
        with open(path, "xb", opener=for_owner_only) as file:
            yield file

    def _make(self) -> None:
        if self._parent and not self.path.is_dir():
            self._parent._make()
            self.path.mkdir(mode=0o700)

    def _reserve(self, wanted: str) -> Path:
        """Names that differ only in case are one name on most drives."""
        stem, extension = safe_name(wanted)
        name = first = stem + extension
        while _folded(name) in self._taken:
            self._clashes[_folded(first)] += 1
            name = f"{stem} ({self._clashes[_folded(first)] + 1}){extension}"
        self._taken[_folded(name)] = self.path / name
        return self.path / name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name.upper().casefold())
