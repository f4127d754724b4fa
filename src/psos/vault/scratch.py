"""A vault that lives in memory, and is gone when it is closed."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sqlcipher3

from psos.vault import migrations
from psos.vault.store import Store
from psos.vault.vault import Domain, Vault


class MemoryStore(Store):
    def __init__(self, migrations: Sequence[str]) -> None:
        self._address = f"file:{secrets.token_hex(16)}?mode=memory&cache=shared"
        self._anchor = self._open()  # SQLite drops such a store with its last connection
        super().__init__(Path("memory"), secrets.token_bytes(32), migrations)

    def purge(self) -> None:
        """There is no log, and no copy."""

    def close(self) -> None:
        super().close()
        self._anchor.close()

    def _require_file(self, new: bool) -> None:
        pass

    def _open(self) -> Any:
        connection = sqlcipher3.connect(
            self._address, uri=True, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA read_uncommitted = ON")  # or a read would fail during a write
        return connection


class ScratchVault(Vault):
    """It has an empty domain for each of another vault's, and no keys."""

    def __init__(self, like: Vault) -> None:
        self.system, self.damaged = MemoryStore(migrations.SYSTEM), {}
        self._open = {domain.name: _empty(domain) for domain in like.domains()}
        self._stores = {domain.id: domain.store for domain in self.domains()}


def _empty(like: Domain) -> Domain:
    store = MemoryStore(migrations.DOMAIN)
    return Domain(secrets.token_hex(8), like.name, like.compartment, store, secrets.token_bytes(32))
