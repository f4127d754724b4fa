"""The key file: a master key wrapped once for each way in, and a key for each domain under the master."""

import base64
import hashlib
import hmac
import secrets
import threading
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from cryptography.hazmat.primitives.keywrap import InvalidUnwrap, aes_key_unwrap, aes_key_wrap
from pydantic import Field, ValidationError

from psos.errors import PsosError
from psos.records import Record
from psos.vault import system_keyring
from psos.vault.durable import replace_file

KEY_FILE = "keys.json"
MIN_PASSPHRASE = 8
MEMORY_KIB = 128 * 1024
LOOKALIKES = str.maketrans("018", "OIB", "- \t\n")


class WrongSecret(PsosError):
    pass


class Stretching(Record):
    """Argon2id's parameters. The bounds keep a damaged file from asking for hours or terabytes."""

    salt: bytes = Field(min_length=16)
    memory_kib: int = Field(ge=64, le=4 * 1024 * 1024)
    iterations: int = Field(3, ge=1, le=64)
    lanes: int = Field(4, ge=1, le=8)

    def key(self, passphrase: str) -> bytes:
        # Keyboards differ in how they compose an accented letter.
        typed = unicodedata.normalize("NFKC", passphrase).encode(errors="surrogateescape")
        return Argon2id(
            salt=self.salt,
            length=32,
            iterations=self.iterations,
            lanes=self.lanes,
            memory_cost=self.memory_kib,
        ).derive(typed)


class KeyFile(Record):
    format: Literal[1] = 1
    vault: str
    stretching: Stretching
    by_passphrase: bytes
    by_recovery_key: bytes
    by_keyring: bytes | None = None
    domains: dict[str, bytes] = Field(default_factory=dict)


def exists(home: Path) -> bool:
    return (home / KEY_FILE).exists()


def require(home: Path) -> None:
    if not exists(home):
        raise PsosError(f"There is no vault in {home}. Make one with `psos init`.")


def _read(home: Path) -> KeyFile:
    require(home)
    try:
        return KeyFile.model_validate_json((home / KEY_FILE).read_bytes())
    except ValidationError:
        raise PsosError(
            f"The key file {home / KEY_FILE} is damaged, or from a newer version. Nothing was changed."
        ) from None


def _unwrap(key: bytes, wrapped: bytes, complaint: str) -> bytes:
    try:
        return aes_key_unwrap(key, wrapped)
    except (InvalidUnwrap, ValueError):
        raise WrongSecret(complaint) from None


def _passphrase_fields(master: bytes, passphrase: str) -> tuple[Stretching, bytes]:
    if len(passphrase) < MIN_PASSPHRASE:
        raise PsosError(f"A passphrase needs at least {MIN_PASSPHRASE} characters.")
    stretching = Stretching(salt=secrets.token_bytes(16), memory_kib=MEMORY_KIB, iterations=3, lanes=4)
    return stretching, aes_key_wrap(stretching.key(passphrase), master)


def _recovery_wrapping(recovery_key: str) -> bytes:
    return hashlib.sha256(recovery_key.upper().translate(LOOKALIKES).encode(errors="replace")).digest()


def _new_recovery_key() -> str:
    letters = base64.b32encode(secrets.token_bytes(20)).decode()
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


class Keys:
    """Proof that the vault was unlocked. Only the host may call the methods that write."""

    def __init__(self, home: Path, master: bytes) -> None:
        self.home, self._master = home, master
        self._writing = threading.Lock()

    @classmethod
    def draft(cls, home: Path, passphrase: str) -> tuple[Self, KeyFile, str]:
        """Keys for a new vault, their file as yet unwritten, and the recovery key."""
        master, recovery_key = secrets.token_bytes(32), _new_recovery_key()
        stretching, by_passphrase = _passphrase_fields(master, passphrase)
        file = KeyFile(
            vault=secrets.token_hex(8),
            stretching=stretching,
            by_passphrase=by_passphrase,
            by_recovery_key=aes_key_wrap(_recovery_wrapping(recovery_key), master),
        )
        return cls(home, master), file, recovery_key

    @classmethod
    def by_passphrase(cls, home: Path, passphrase: str) -> Self:
        file = _read(home)
        return cls(
            home, _unwrap(file.stretching.key(passphrase), file.by_passphrase, "That passphrase is wrong.")
        )

    @classmethod
    def by_recovery_key(cls, home: Path, recovery_key: str) -> Self:
        wrapped = _read(home).by_recovery_key
        return cls(home, _unwrap(_recovery_wrapping(recovery_key), wrapped, "That recovery key is wrong."))

    @classmethod
    def by_keyring(cls, home: Path) -> Self | None:
        file = _read(home)
        if not file.by_keyring or not (key := system_keyring.fetch(file.vault)):
            return None
        try:
            return cls(home, aes_key_unwrap(key, file.by_keyring))
        except (InvalidUnwrap, ValueError):
            return None

    def lend(self) -> "Keys":
        """A copy that its holder can drop."""
        return Keys(self.home, self._master)

    def drop(self) -> None:
        self._master = b""

    def derived(self, purpose: str) -> bytes:
        if not self._master:
            raise PsosError("The vault is sealed.")
        return hmac.digest(self._master, purpose.encode(), "sha256")

    def set_passphrase(self, passphrase: str) -> None:
        stretching, by_passphrase = _passphrase_fields(self._master, passphrase)
        with self._writing:
            self._update(stretching=stretching, by_passphrase=by_passphrase)

    def renew_recovery_key(self) -> str:
        recovery_key = _new_recovery_key()
        with self._writing:
            self._update(by_recovery_key=aes_key_wrap(_recovery_wrapping(recovery_key), self._master))
        return recovery_key

    @property
    def uses_keyring(self) -> bool:
        return _read(self.home).by_keyring is not None

    def use_keyring(self, wanted: bool) -> None:
        vault, key = _read(self.home).vault, secrets.token_bytes(32)
        with self._writing:
            if wanted:
                system_keyring.keep(vault, key)
            self._update(by_keyring=aes_key_wrap(key, self._master) if wanted else None)
            if not wanted:
                system_keyring.discard(vault)
                system_keyring.discard(f"{vault} audit")

    def witnessed(self) -> str:
        """What `witness` last put in the keyring, if the owner lets this vault use that."""
        file = _read(self.home)
        return ((file.by_keyring and system_keyring.fetch(f"{file.vault} audit")) or b"").decode(
            errors="replace"
        )

    def witness(self, text: str) -> None:
        if (file := _read(self.home)).by_keyring:
            with suppress(PsosError):  # a locked keyring leaves the anchor in the file
                system_keyring.keep(f"{file.vault} audit", text.encode())

    def domain_key(self, domain: str) -> bytes:
        wrapped = _read(self.home).domains.get(domain, b"")
        return _unwrap(self.derived("domain keys"), wrapped, "Its key is missing or damaged.")

    def add_domain(self, domain: str) -> None:
        wrapped = aes_key_wrap(self.derived("domain keys"), secrets.token_bytes(32))
        with self._writing:
            self._update(domains=_read(self.home).domains | {domain: wrapped})

    def destroy_domain(self, domain: str) -> None:
        with self._writing:
            self._update(
                domains={name: key for name, key in _read(self.home).domains.items() if name != domain}
            )

    def write(self, file: KeyFile) -> None:
        replace_file(self.home / KEY_FILE, file.model_dump_json(indent=1).encode())

    def _update(self, **fields: object) -> None:
        self.write(_read(self.home).model_copy(update=fields))
