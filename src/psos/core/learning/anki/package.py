"""The zip archive around a collection and its media. Nothing in it is ever unpacked to disk."""

import io
import json
import re
import sqlite3
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import zstandard
from pydantic import TypeAdapter

from psos.core.learning.anki.protobuf import Message
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.dossiers import digest_of

MIB = 2**20
MOST_COLLECTION_BYTES = 512 * MIB
MOST_FILE_BYTES = 100 * MIB
MOST_MEDIA_BYTES = 2048 * MIB

# Newest first. Beside a newer one, the oldest only asks its reader to upgrade.
LATEST, LEGACY, OLDEST = COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
LATEST_VERSION = 3
_ZSTD_MARK = b"\x28\xb5\x2f\xfd"
_NO_PLAIN_NAME = re.compile(r"[/\\\x00-\x1f]|^\.*$|^[A-Za-z]:|^.{256}")
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, zstandard.ZstdError, EOFError, NotImplementedError),
    *(sqlite3.Error, ValueError, TypeError, OverflowError, OSError),
)


class Refused(PsosError):
    """Its message says what is wrong with the package, and follows the file's name."""


class Damaged(Refused):
    def __init__(self) -> None:
        super().__init__("is damaged or cut short. Export it from Anki again, or download it again.")


@contextmanager
def minding_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise Damaged from None


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._members = archive, set(archive.namelist())
        self._collection = next((name for name in COLLECTIONS if name in self._members), "")
        if not self._collection:
            raise Refused("is a zip archive, but not an Anki package: it holds no collection.")
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise Refused("is locked with a password. Export it from Anki again, and leave it as it is.")
        if "meta" in self._members and Message(self._read("meta")).number(1) > LATEST_VERSION:
            raise Refused("is from a newer Anki. Export it with “Support older Anki versions” ticked.")
        listed = self._listed() if "media" in self._members else {}
        if hostile := next(filter(_NO_PLAIN_NAME.search, (name or "." for name in listed)), None):
            raise Refused(f"is not safe: its media file {hostile[:80]!a} has no plain file name.")
        self._media = {name: member for name, member in listed.items() if member in self._members}

    def database(self) -> bytes:
        return self._read(self._collection, MOST_COLLECTION_BYTES)

    def file(self, name: str) -> bytes:
        return self._read(self._media[name])

    def digests(self, watch: Watch) -> dict[str, str]:
        """Of the media, by name. This reads them all, so damage is found before anything is stored."""
        if sum(self._archive.getinfo(member).file_size for member in self._media.values()) > MOST_MEDIA_BYTES:
            raise _too_large("media", MOST_MEDIA_BYTES)
        found, total = {}, 0  # zstd may hide more inside the members
        for done, name in enumerate(self._media):
            watch.report("Checking media", done, len(self._media))
            data = self.file(name)
            found[name], total = digest_of(data), total + len(data)
            if total > MOST_MEDIA_BYTES:
                raise _too_large("media", MOST_MEDIA_BYTES)
        return found

    def _listed(self) -> dict[str, str]:
        data = self._read("media")
        if self._collection == LATEST and not data.startswith(b"{"):
            entries = enumerate(Message(data).messages(1))
            names = {str(n if e.optional(255) is None else e.number(255)): e.text(1) for n, e in entries}
        else:
            names = TypeAdapter(dict[str, str]).validate_json(data or b"{}")
        return {unicodedata.normalize("NFC", name): member for member, name in names.items()}

    def _read(self, member: str, most: int = 0) -> bytes:
        most = most or MOST_FILE_BYTES
        part = "a collection" if member in COLLECTIONS else "a media file"
        about = self._archive.getinfo(member)
        if about.file_size > most:
            raise _too_large(part, most)
        if about.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Damaged  # Anki uses no other method, and `zipfile` unpacks the others without bounds
        with minding_damage(), self._archive.open(member) as stream:
            data = stream.read(most)
            if self._collection == LATEST and data.startswith(_ZSTD_MARK):
                return _unpacked(data, part, most)
            return data


def _unpacked(data: bytes, part: str, most: int) -> bytes:
    """Fed in sips, since a few hundred bytes of zstd can stand for megabytes."""
    frame, whole = zstandard.ZstdDecompressor().decompressobj(), io.BytesIO()
    for start in range(0, len(data), 512):
        whole.write(frame.decompress(data[start : start + 512]))
        if whole.tell() > most:
            raise _too_large(part, most)
        if frame.eof:
            return whole.getvalue()
    raise Damaged


def _too_large(part: str, most: int) -> Refused:
    return Refused(f"holds {part} larger than the limit of {most // MIB:,} MiB. Export it deck by deck.")


@contextmanager
def opened(path: Path) -> Iterator[Package]:
    try:
        if not path.is_file():
            raise Refused("is not a file." if path.exists() else "does not exist.")
        with path.open("rb") as file:
            if not (start := file.read(2)):
                raise Refused("is empty.")
            if start != b"PK":
                raise Refused("is not an Anki package. In Anki, choose File, Export, Anki Deck Package.")
            with minding_damage():
                package = Package(zipfile.ZipFile(file))
            yield package
    except Refused as refusal:
        raise PsosError(f"{path.name} {refusal}") from None


def is_package(path: Path) -> bool:
    try:
        with opened(path):
            return True
    except PsosError:
        return False


def packed(database: bytes, media: Mapping[str, str], fetch: Callable[[str], bytes], watch: Watch) -> bytes:
    """The old container, which every Anki opens. `media` has a digest to `fetch` for each name."""
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in (LEGACY, OLDEST):  # some programs look only for the oldest
            archive.writestr(name, database)
        for number, digest in enumerate(media.values()):
            watch.report("Packing media", number, len(media))
            archive.writestr(str(number), fetch(digest), zipfile.ZIP_STORED)
        archive.writestr("media", json.dumps(dict(enumerate(media))))
    return whole.getvalue()
