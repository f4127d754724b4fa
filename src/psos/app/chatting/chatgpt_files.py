"""Opens a ChatGPT export, and gives its conversations one at a time, so that its size does not matter."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import ijson

from psos.errors import PsosError
from psos.vault.library.readers.limits import MIB

MAX_BYTES = 4096 * MIB  # of all its lists, unpacked
MAX_RATIO, ANY_RATIO_BYTES = 500, 100 * MIB  # text packs to about a tenth
MAX_CONVERSATION_CHARS = 32 * MIB
MAX_CONVERSATION_VALUES = 3_000_000
DEEPEST = 8  # what lies deeper in a conversation is no part of its words
LIST = re.compile(r"conversations(-\d+)?\.json", re.IGNORECASE)
# Half of a pair, as where an emoji was cut in two, is no character, and the parser would stop at it.
ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w|\\u0000)", re.IGNORECASE)
ESCAPE_CHARS = 6
OPENING, CLOSING = ("start_map", "start_array"), ("end_map", "end_array")
NO_EXPORT = "is not a ChatGPT export, which is a zip file that holds conversations.json."
Events = Iterator[tuple[str, Any]]


class Damaged(PsosError):
    """The rest of one list cannot be read."""


@dataclass(frozen=True)
class Listing:
    """One file of conversations."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]


@contextmanager
def listings(export: Path) -> Iterator[list[Listing]]:
    """From the zip file, the folder that a browser has unpacked it to, or one list alone."""
    if not export.exists():
        raise PsosError(f"There is no file {export}.")
    if export.is_dir() or export.suffix.lower() == ".json":
        files = (
            [f for f in sorted(export.iterdir()) if LIST.fullmatch(f.name)] if export.is_dir() else [export]
        )
        found = [Listing(f.name, f.stat().st_size, partial(_opened, f)) for f in files if f.is_file()]
        yield _within_limits(export, found)
        return
    if not export.is_file():
        raise PsosError(f"{export.name} {NO_EXPORT}")
    try:
        archive = zipfile.ZipFile(export)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise PsosError(f"{export.name} is cut short, or is not a zip file. Download it again.") from None
    with archive:
        members = [m for m in archive.infolist() if LIST.fullmatch(PurePosixPath(m.filename).name)]
        _require_plain(export, members)
        found = [Listing(m.filename, m.file_size, partial(archive.open, m)) for m in members]
        yield _within_limits(export, sorted(found, key=lambda listing: listing.name))


def conversations(listing: Listing, on_read: Callable[[int], None]) -> Iterator[object]:
    """`on_read` hears how many of the list's bytes have been read."""
    try:
        with listing.open() as file:
            feed = _Feed(file, on_read)
            events = ijson.basic_parse(feed, buf_size=MIB)
            _find_the_array(events)
            for event, value in events:
                if event == "end_array":
                    return
                yield _built(event, events) if event in OPENING else value
                feed.unclaimed = 0
    except (ijson.JSONError, zipfile.BadZipFile, zlib.error, EOFError, ValueError, ArithmeticError):
        raise Damaged("It is cut short or damaged. Download the export again.") from None


def _opened(file: Path) -> IO[bytes]:
    return file.open("rb")


def _require_plain(export: Path, members: list[zipfile.ZipInfo]) -> None:
    """`zipfile` never gives more than a member declares, and unpacks only these two methods bit by bit."""
    for member in members:
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise PsosError(
                f"{export.name} has a password, or is packed in an unusual way. "
                "Unpack it, and import its folder."
            )
    if sum(member.file_size for member in members) > max(ANY_RATIO_BYTES, MAX_RATIO * export.stat().st_size):
        raise PsosError(f"{export.name} unpacks to over {MAX_RATIO} times its size, as no export does.")


def _within_limits(export: Path, found: list[Listing]) -> list[Listing]:
    if not found:
        raise PsosError(f"{export.name} {NO_EXPORT}")
    if sum(listing.size for listing in found) > MAX_BYTES:
        raise PsosError(f"The conversations in {export.name} are over the limit of {MAX_BYTES // MIB:,} MiB.")
    return found


class _Feed:
    """The file as clean UTF-8, for as long as conversations keep coming out of it."""

    def __init__(self, file: IO[bytes], on_read: Callable[[int], None]) -> None:
        self.unclaimed = 0  # characters read since the last conversation ended
        self._file, self._on_read = file, on_read
        self._text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")

    def read(self, size: int) -> bytes:
        pieces = [self._take(size)]
        while "\\" in pieces[-1][-ESCAPE_CHARS:]:  # an escape is never cut in two
            pieces.append(self._take(io.DEFAULT_BUFFER_SIZE))
        return ESCAPE.sub(lambda found: "\ufffd" if found[1] else found[0], "".join(pieces)).encode()

    def _take(self, size: int) -> str:
        self.unclaimed += len(text := self._text.read(size))
        if self.unclaimed > MAX_CONVERSATION_CHARS:
            raise Damaged(f"A conversation is over the limit of {MAX_CONVERSATION_CHARS // MIB} MiB.")
        self._on_read(self._file.tell())
        return text


def _find_the_array(events: Events) -> None:
    """It is the whole file, or stands under “conversations”."""
    first, key = next(events)[0], None
    if first == "start_array":
        return
    for event, value in events if first == "start_map" else ():
        if event == "map_key":
            key = value
        elif event == "start_array" and key == "conversations":
            return
        elif event in OPENING:
            _built(event, events)
    raise Damaged("It holds no list of conversations.")


def _built(first: str, events: Events) -> object:
    """The value that has just opened. ijson's own builder has no limit, on depth or on size."""
    whole: Any = {} if first == "start_map" else []
    nest, key, too_deep = [whole], None, 0
    for _, (event, value) in zip(range(MAX_CONVERSATION_VALUES), events, strict=False):
        if too_deep:
            too_deep += (event in OPENING) - (event in CLOSING)
        elif event == "map_key":
            key = value
        elif event in CLOSING:
            nest.pop()
            if not nest:
                return whole
        elif event in OPENING and len(nest) == DEEPEST:
            too_deep = 1
        else:
            inner = {} if event == "start_map" else [] if event == "start_array" else value
            if isinstance(nest[-1], list):
                nest[-1].append(inner)
            else:
                nest[-1][key] = inner
            if event in OPENING:
                nest.append(inner)
    raise Damaged(f"A conversation is over the limit of {MAX_CONVERSATION_VALUES:,} parts.")
