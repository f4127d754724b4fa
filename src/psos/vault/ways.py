"""The owner's two ways to a key: the passphrase and the recovery key.

Each also has a lock, which is the public half of a key pair that follows from it. A lock shuts a key in
without the secret being typed, and cannot open it. So backups are made unattended, and hold nothing that
opens the vault.
"""

import base64
import hashlib
import hmac
import secrets
import unicodedata
from typing import Self

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.hpke import AEAD, KDF, KEM, Suite
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from cryptography.hazmat.primitives.keywrap import InvalidUnwrap, aes_key_unwrap
from pydantic import Field

from psos.errors import PsosError
from psos.records import Record

LOOKALIKES = str.maketrans("018", "OIB", "- \t\n")
HPKE = Suite(KEM.X25519, KDF.HKDF_SHA256, AEAD.AES_256_GCM)
WRAPPED_BYTES = 40  # of a key that its secret has wrapped; one that a lock has shut in is longer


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


def new_recovery_key() -> str:
    letters = base64.b32encode(secrets.token_bytes(20)).decode()
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


def recovery_wrapping(recovery_key: str) -> bytes:
    return hashlib.sha256(recovery_key.upper().translate(LOOKALIKES).encode(errors="replace")).digest()


def _pair(secret: bytes) -> X25519PrivateKey:
    return X25519PrivateKey.from_private_bytes(hmac.digest(secret, b"lock", "sha256"))


def lock_of(secret: bytes) -> bytes:
    return _pair(secret).public_key().public_bytes_raw()


def shut_in(key: bytes, lock: bytes) -> bytes:
    return HPKE.encrypt(key, X25519PublicKey.from_public_bytes(lock))


def unwrap(secret: bytes, wrapped: bytes, complaint: str) -> bytes:
    try:
        if len(wrapped) == WRAPPED_BYTES:
            return aes_key_unwrap(secret, wrapped)
        return HPKE.decrypt(wrapped, _pair(secret))
    except (InvalidUnwrap, InvalidTag, ValueError):
        raise WrongSecret(complaint) from None


class Locks(Record):
    """A vault from before there were locks has none for its passphrase, until that is typed.

    Its recovery key is never typed, so that lock follows from the one thing which the recovery key is
    known to open: the `bridge`, which is the vault's first master key, wrapped. See `succession`.
    """

    stretching: Stretching
    passphrase: bytes | None
    recovery_key: bytes
    bridge: bytes | None = None


class Ways(Record):
    """One key, kept once for each way."""

    stretching: Stretching
    by_passphrase: bytes
    by_recovery_key: bytes
    bridge: bytes | None = None

    @classmethod
    def around(cls, key: bytes, locks: Locks, **fields: object) -> Self:
        if not locks.passphrase:
            raise PsosError("Your passphrase is needed once, before this vault's first backup.")
        shut = {
            "by_passphrase": shut_in(key, locks.passphrase),
            "by_recovery_key": shut_in(key, locks.recovery_key),
        }
        return cls.model_validate({"stretching": locks.stretching, "bridge": locks.bridge} | shut | fields)

    def key_by_passphrase(self, passphrase: str) -> bytes:
        return unwrap(self.stretching.key(passphrase), self.by_passphrase, "That passphrase is wrong.")

    def key_by_recovery_key(self, recovery_key: str) -> bytes:
        secret, complaint = recovery_wrapping(recovery_key), "That recovery key is wrong."
        if self.bridge:
            secret = unwrap(secret, self.bridge, complaint)
        return unwrap(secret, self.by_recovery_key, complaint)
