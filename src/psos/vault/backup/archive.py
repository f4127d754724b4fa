"""The backup file: three lines in the clear, then an encrypted tar stream. docs/moving.md has the format."""

import hashlib
import hmac
import io
import os
import re
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Annotated, BinaryIO, cast

from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from cryptography.exceptions import InvalidTag
from pydantic import Field, ValidationError

from psos.errors import PsosError
from psos.progress import Watch
from psos.records import Record
from psos.vault.keys import Heritage
from psos.vault.ways import Ways, WrongSecret

FORMAT = 1
FIRST_LINE = re.compile(rb"psos backup (\d{1,9})\n")
LONGEST_LINE = 4096
BLOCK_BYTES = 1024 * 1024
CONTENTS = "contents.json"
STORE = re.compile(r"(system|[0-9a-f]{16})\.db")


class Header(Ways):
    """Its ways lead to the file's own key."""

    id: str
    mark: bytes  # by which the vault that made it knows it

    def opened_by(self, secret: str) -> "Opening":
        try:
            return Opening(self.key_by_recovery_key(secret), by_recovery_key=True)
        except WrongSecret:
            pass
        try:
            return Opening(self.key_by_passphrase(secret), by_recovery_key=False)
        except WrongSecret:
            raise WrongSecret(
                "That passphrase or recovery key is wrong. A backup opens with those that its vault had "
                "when it was made."
            ) from None


@dataclass(frozen=True, repr=False)
class Opening:
    key: bytes
    by_recovery_key: bool


class Contents(Record):
    made: datetime
    domains: dict[Annotated[str, Field(pattern="^[0-9a-f]{16}$")], str]  # their names, by id
    damaged: tuple[str, ...]  # the names of those that were damaged
    audit_anchor: str | None
    heritage: Heritage


@dataclass(frozen=True)
class Reading:
    """What a backup was found to be, once all of it was read."""

    id: str
    contents: Contents
    size: int
    sha256: str


def stores_key(key: bytes) -> bytes:
    return hmac.digest(key, b"stores", "sha256")


def header_of(path: Path) -> Header:
    with _opened(path) as file:
        return _read_header(file, path)[0]


@contextmanager
def writing(file: BinaryIO, header: Header, key: bytes, watch: Watch, size: int) -> Iterator["Packer"]:
    """`size` is about what the stores will come to."""
    lines = f"psos backup {FORMAT}\n{header.model_dump_json()}\n".encode()
    file.write(lines + _checksum(lines))
    sink = _Encrypting(file, Cobblestone256Encryptor(key, _checksum(lines)), watch, size)
    with tarfile.open(fileobj=cast(IO[bytes], sink), mode="w|", bufsize=BLOCK_BYTES) as tar:
        yield Packer(tar)
    sink.finish()


class Packer:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar = tar

    def add_store(self, name: str, path: Path) -> None:
        with path.open("rb") as file:
            self._add(name, path.stat().st_size, file)

    def add_contents(self, contents: Contents) -> None:
        data = contents.model_dump_json().encode()
        self._add(CONTENTS, len(data), io.BytesIO(data))

    def _add(self, name: str, size: int, file: BinaryIO) -> None:
        member = tarfile.TarInfo(name)
        member.size = size
        self._tar.addfile(member, file)


def read(
    path: Path, key: bytes, watch: Watch, take: Callable[[str, IO[bytes]], object] = lambda name, store: None
) -> Reading:
    """Authenticates every byte. `take` is given each store, which counts only once this has returned."""
    contents = None
    with _opened(path) as file:
        header, lines = _read_header(file, path)
        source = _Decrypting(file, path, key, lines, watch)
        try:
            with tarfile.open(fileobj=cast(IO[bytes], source), mode="r|", bufsize=BLOCK_BYTES) as tar:
                for member in tar:
                    if not member.isreg() or not (data := tar.extractfile(member)):
                        raise _unknown(path)
                    if STORE.fullmatch(member.name):
                        take(member.name, data)
                    elif member.name == CONTENTS:
                        contents = Contents.model_validate_json(data.read(64 * BLOCK_BYTES))
                    else:
                        raise _unknown(path)
        except (tarfile.TarError, ValidationError):
            raise _unknown(path) from None
        while source.read():
            pass
        if not contents:
            raise _unknown(path)
        return Reading(header.id, contents, file.tell(), source.digest.hexdigest())


def _opened(path: Path) -> BinaryIO:
    if not path.is_file():
        raise PsosError(f"{path} is not a backup file." if path.exists() else f"There is no file {path}.")
    return path.open("rb")


def _checksum(lines: bytes) -> bytes:
    """Tells a damaged header from a wrong passphrase. As the cipher's context, it also shows a forged one."""
    return hashlib.sha256(lines).hexdigest().encode() + b"\n"


def _read_header(file: BinaryIO, path: Path) -> tuple[Header, bytes]:
    first, second, third = (file.readline(LONGEST_LINE) for _ in range(3))
    if not (named := FIRST_LINE.fullmatch(first)):
        raise PsosError(f"{path} is not a backup that this program made." if first else f"{path} is empty.")
    if int(named[1]) > FORMAT:
        raise _unknown(path)
    if third != _checksum(first + second):
        raise _damaged(path) if file.read(1) else _cut_short(path)
    try:
        return Header.model_validate_json(second), first + second + third
    except ValidationError:
        raise _unknown(path) from None


def _unknown(path: Path) -> PsosError:
    return PsosError(f"{path} was made by a newer version of the program. Upgrade, and try again.")


def _damaged(path: Path) -> PsosError:
    return PsosError(f"The backup {path} is damaged, or has been altered.")


def _cut_short(path: Path) -> PsosError:
    return PsosError(f"The backup {path} is cut short, or damaged at its end. Was all of it copied?")


class _Encrypting:
    def __init__(self, file: BinaryIO, cipher: Cobblestone256Encryptor, watch: Watch, size: int) -> None:
        self._file, self._cipher, self._watch, self._size = file, cipher, watch, size

    def write(self, data: bytes) -> None:
        self._watch.report("Backing up", min(self._file.tell(), self._size), self._size)
        self._file.write(self._cipher.update(data))

    def finish(self) -> None:
        self._file.write(self._cipher.finalize())


class _Decrypting:
    def __init__(self, file: BinaryIO, path: Path, key: bytes, lines: bytes, watch: Watch) -> None:
        self._file, self._path, self._watch = file, path, watch
        self._cipher = Cobblestone256Decryptor(key, lines.splitlines(keepends=True)[-1])
        self._size, self._ended = os.fstat(file.fileno()).st_size, False
        self.digest = hashlib.sha256(lines)

    def read(self, size: int = -1) -> bytes:
        """The next block, whatever its size: tarfile keeps what it did not ask for."""
        plain = b""
        while not plain and not self._ended:
            self._watch.report("Checking the backup", self._file.tell(), self._size)
            self.digest.update(block := self._file.read(BLOCK_BYTES))
            self._ended = not block
            try:
                plain = self._cipher.update(block) if block else self._cipher.finalize()
            except InvalidTag:
                raise (_damaged if block else _cut_short)(self._path) from None
        return plain
