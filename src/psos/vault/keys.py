"""The key file: a master key wrapped once for each way in, and a key for each domain under the master."""

import hmac
import secrets
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from cryptography.hazmat.primitives.keywrap import (
    InvalidUnwrap,
    aes_key_unwrap,
    aes_key_unwrap_with_padding,
    aes_key_wrap,
    aes_key_wrap_with_padding,
)
from pydantic import Field, ValidationError

from psos.errors import PsosError
from psos.records import Record
from psos.vault import system_keyring
from psos.vault.durable import replace_file
from psos.vault.ways import (
    Locks,
    Stretching,
    Ways,
    lock_of,
    new_recovery_key,
    recovery_wrapping,
    shut_in,
    unwrap,
)

KEY_FILE = "keys.json"
MIN_PASSPHRASE = 8
MEMORY_KIB = 128 * 1024
SYSTEM_STORE = "system store"
LASTING = ("audit", "signing key of ")  # how the purposes begin whose keys outlast their master key


class Heritage(Record):
    """What a restored vault takes over from the one that was backed up. None of it decrypts anything."""

    locks: Locks
    derived: dict[str, bytes] = Field(default_factory=dict)  # keys that sign and digest, by their purposes
    first_master: bytes | None = None  # once it has a successor. It stays out of a backup's heritage.


class KeyFile(Ways):
    format: Literal[1] = 1
    vault: str = Field(default_factory=lambda: secrets.token_hex(8))
    by_keyring: bytes | None = None
    domains: dict[str, bytes] = Field(default_factory=dict)
    heritage: bytes | None = None  # wrapped, so that nobody can put in a lock of their own
    successor: bytes | None = None  # the master key under the first one, while any way leads only to that


def exists(home: Path) -> bool:
    return (home / KEY_FILE).exists()


def require(home: Path) -> None:
    if not exists(home):
        raise PsosError(f"There is no vault in {home}. Make one with `psos init`.")


def _damaged(home: Path) -> PsosError:
    return PsosError(
        f"The key file {home / KEY_FILE} is damaged, or from a newer version. Nothing was changed."
    )


def _read(home: Path) -> KeyFile:
    require(home)
    try:
        return KeyFile.model_validate_json((home / KEY_FILE).read_bytes())
    except ValidationError:
        raise _damaged(home) from None


def _stretched(passphrase: str) -> tuple[Stretching, bytes]:
    if len(passphrase) < MIN_PASSPHRASE:
        raise PsosError(f"A passphrase needs at least {MIN_PASSPHRASE} characters.")
    stretching = Stretching(salt=secrets.token_bytes(16), memory_kib=MEMORY_KIB, iterations=3, lanes=4)
    return stretching, stretching.key(passphrase)


def _digests_of(domain: str) -> str:
    return f"digests of {domain}"


class Keys:
    """Proof that the vault was unlocked. Only the host may call the methods that write."""

    def __init__(self, home: Path, master: bytes, heritage: Heritage | None = None) -> None:
        self.home, self._master = home, master
        self._inherited = dict(heritage.derived) if heritage else {}
        self._first_master = heritage.first_master if heritage else None
        self._writing = threading.Lock()

    @classmethod
    def draft(cls, home: Path, passphrase: str) -> tuple[Self, KeyFile, str]:
        """Keys for a new vault, their file as yet unwritten, and the recovery key."""
        keys, recovery_key = cls(home, secrets.token_bytes(32)), new_recovery_key()
        (stretching, stretched), recovering = _stretched(passphrase), recovery_wrapping(recovery_key)
        locks = Locks(stretching=stretching, passphrase=lock_of(stretched), recovery_key=lock_of(recovering))
        file = KeyFile(
            stretching=stretching,
            by_passphrase=aes_key_wrap(stretched, keys._master),
            by_recovery_key=aes_key_wrap(recovering, keys._master),
            heritage=keys._wrapped(Heritage(locks=locks)),
        )
        return keys, file, recovery_key

    @classmethod
    def inherit(cls, home: Path, heritage: Heritage) -> Self:
        """Write the key file of a restored vault: a new master key, behind the same two secrets."""
        keys = cls(home, secrets.token_bytes(32), heritage)
        keys.write(KeyFile.around(keys._master, heritage.locks, heritage=keys._wrapped(heritage)))
        return keys

    @classmethod
    def by_passphrase(cls, home: Path, passphrase: str) -> Self:
        return cls._opened(home, _read(home).key_by_passphrase(passphrase))

    @classmethod
    def by_recovery_key(cls, home: Path, recovery_key: str) -> Self:
        return cls._opened(home, _read(home).key_by_recovery_key(recovery_key))

    @classmethod
    def by_keyring(cls, home: Path) -> Self | None:
        file = _read(home)
        if not file.by_keyring or not (key := system_keyring.fetch(file.vault)):
            return None
        try:
            return cls._opened(home, aes_key_unwrap(key, file.by_keyring))
        except (InvalidUnwrap, ValueError):
            return None

    @classmethod
    def _opened(cls, home: Path, master: bytes) -> Self:
        if successor := _read(home).successor:
            with suppress(InvalidUnwrap):  # this is the successor already
                master = aes_key_unwrap(cls(home, master).derived("successor"), successor)
        return cls(home, master, cls(home, master)._heritage())

    def lend(self, home: Path | None = None) -> "Keys":
        """A copy that its holder can drop. `home` is where the vault has moved to."""
        return self._opened(home or self.home, self._master)

    def drop(self) -> None:
        self._master, self._first_master, self._inherited = b"", None, {}

    def derived(self, purpose: str) -> bytes:
        if not self._master:
            raise PsosError("The vault is sealed.")
        master = self._first_master if self._first_master and purpose.startswith(LASTING) else self._master
        return self._inherited.get(purpose) or hmac.digest(master, purpose.encode(), "sha256")

    @property
    def is_exposed_by_backups(self) -> bool:
        return self.locks.recovery_key == lock_of(self._master)

    def heir(self) -> "Keys":
        """Keys with a new master, which count once these have given way to them."""
        return Keys(self.home, secrets.token_bytes(32))

    def give_way_to(self, heir: "Keys") -> None:
        """Every way in leads to the heir from now on, and what was signed still verifies."""
        with self._writing:
            domains = _read(self.home).domains.copy()
            for domain in domains:
                with suppress(PsosError):  # a damaged key costs only its domain
                    domains[domain] = aes_key_wrap(heir.derived("domain keys"), self.domain_key(domain))
            self._update(
                domains=domains,
                heritage=heir._wrapped(self._heritage().but(first_master=self._master)),
                successor=aes_key_wrap(self.derived("successor"), heir._master),
            )
            self._first_master, self._master = self._master, heir._master

    def set_passphrase(self, passphrase: str) -> None:
        stretching, stretched = _stretched(passphrase)
        with self._writing:
            self._update(
                stretching=stretching,
                by_passphrase=aes_key_wrap(stretched, self._master),
                heritage=self._with_locks(stretching=stretching, passphrase=lock_of(stretched)),
            )

    def renew_recovery_key(self) -> str:
        recovering = recovery_wrapping(recovery_key := new_recovery_key())
        with self._writing:
            self._update(
                by_recovery_key=aes_key_wrap(recovering, self._master),
                bridge=None,
                heritage=self._with_locks(recovery_key=lock_of(recovering), bridge=None),
                **self._past_the_first_master(),
            )
        return recovery_key

    @property
    def locks(self) -> Locks:
        return self._heritage().locks

    def confirm(self, passphrase: str) -> None:
        """Raises if it is wrong. A vault that has no lock for it yet gets one."""
        with self._writing:
            file = _read(self.home)
            unwrap(
                stretched := file.stretching.key(passphrase), file.by_passphrase, "That passphrase is wrong."
            )
            if not self.locks.passphrase:
                self._update(
                    heritage=self._with_locks(stretching=file.stretching, passphrase=lock_of(stretched))
                )

    def bequeath(self, purposes: Iterable[str], domains: Iterable[str]) -> dict[str, bytes]:
        """The derived keys for a `Heritage`."""
        derived = {purpose: self.derived(purpose) for purpose in purposes}
        return derived | {_digests_of(domain): self.digest_key(domain) for domain in domains}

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
        return unwrap(self.derived("domain keys"), wrapped, "Its key is missing or damaged.")

    def digest_key(self, domain: str) -> bytes:
        inherited = self._inherited.get(_digests_of(domain))
        return inherited or hmac.digest(self.domain_key(domain), b"digests", "sha256")

    def add_domain(self, domain: str) -> None:
        wrapped = aes_key_wrap(self.derived("domain keys"), secrets.token_bytes(32))
        with self._writing:
            self._update(domains=_read(self.home).domains | {domain: wrapped})

    def destroy_domain(self, domain: str) -> None:
        with self._writing:
            self._inherited.pop(_digests_of(domain), None)
            heritage = self._heritage()
            derived = {name: key for name, key in heritage.derived.items() if name != _digests_of(domain)}
            self._update(
                domains={name: key for name, key in _read(self.home).domains.items() if name != domain},
                heritage=self._wrapped(heritage.but(derived=derived)),
            )

    def write(self, file: KeyFile) -> None:
        replace_file(self.home / KEY_FILE, file.model_dump_json(indent=1).encode())

    def _update(self, **fields: object) -> None:
        self.write(_read(self.home).model_copy(update=fields))

    def _past_the_first_master(self) -> dict[str, bytes | None]:
        """The other ways, made direct. Until the passphrase has a lock, no backup gives that key away."""
        file, lock = _read(self.home), self.locks.passphrase
        if not (file.successor and lock):
            return {}
        key = file.by_keyring and system_keyring.fetch(file.vault)
        return {
            "successor": None,
            "by_passphrase": shut_in(self._master, lock),
            "by_keyring": aes_key_wrap(key, self._master) if key else None,
        }

    def _heritage(self) -> Heritage:
        file, key = _read(self.home), self.derived("heritage")
        if file.heritage is None:
            first = Locks(
                stretching=file.stretching,
                passphrase=None,
                recovery_key=lock_of(self._master),
                bridge=file.by_recovery_key,
            )
            return Heritage(locks=first)
        try:
            return Heritage.model_validate_json(aes_key_unwrap_with_padding(key, file.heritage))
        except (InvalidUnwrap, ValueError):
            raise _damaged(self.home) from None

    def _with_locks(self, **changes: object) -> bytes:
        heritage = self._heritage()
        return self._wrapped(heritage.but(locks=heritage.locks.but(**changes)))

    def _wrapped(self, heritage: Heritage) -> bytes:
        return aes_key_wrap_with_padding(self.derived("heritage"), heritage.model_dump_json().encode())
