"""The operating system's keyring, which may be absent, locked, or a stand-in that keeps nothing."""

from contextlib import suppress

import keyring
from keyring.backend import KeyringBackend
from keyring.backends.chainer import ChainerBackend

from psos.errors import PsosError

SERVICE = "personal-singularity"
# Others, such as those of keyrings.alt, may write the key to a plain file.
TRUSTED = ("SecretService", "libsecret", "kwallet", "macOS", "Windows")


def backend() -> KeyringBackend | None:
    with suppress(Exception):  # back ends raise what their platform libraries raise
        chosen = keyring.get_keyring()
        for candidate in chosen.backends if isinstance(chosen, ChainerBackend) else [chosen]:
            if type(candidate).__module__.removeprefix("keyring.backends.") in TRUSTED:
                return candidate
    return None


def fetch(vault: str) -> bytes | None:
    with suppress(Exception):
        if (store := backend()) and (secret := store.get_password(SERVICE, vault)):
            return bytes.fromhex(secret)
    return None


def keep(vault: str, key: bytes) -> None:
    with suppress(Exception):
        if store := backend():
            store.set_password(SERVICE, vault, key.hex())
    if fetch(vault) != key:
        raise PsosError(
            "This computer has no working keyring, or it is locked. The passphrase is still needed."
        )


def discard(vault: str) -> None:
    with suppress(Exception):  # the entry opens nothing once its wrapped key is gone
        if store := backend():
            store.delete_password(SERVICE, vault)
