"""Gives a vault from before there were backups a new master key, once.

Its recovery key can reach a backup only through the first master key, so whoever opens the backup that way
learns that key. After this it decrypts nothing.
"""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from psos.progress import Watch
from psos.vault.backup.snapshot import copy, is_authentic
from psos.vault.durable import sync_folder
from psos.vault.keys import SYSTEM_STORE, Keys
from psos.vault.store import Store


def renew_master(keys: Keys, system: Path, migrations: Sequence[str]) -> None:
    """Before the system store is opened. After a crash, the key file decides which copy of it counts."""
    renewed = system.with_suffix(".renewed")
    if keys.is_exposed_by_backups:
        heir = keys.heir()
        for leftover in system.parent.glob(f"{renewed.name}*"):
            leftover.unlink()
        with closing(Store(system, keys.derived(SYSTEM_STORE), migrations)) as store:
            store.purge()
            with store.connection(may_be_damaged=True) as connection:
                if not is_authentic(connection):
                    return  # a copy would hide the damage, and no backup is made of such a store
                copy(connection, renewed, heir.derived(SYSTEM_STORE), Watch())
        sync_folder(system.parent)
        keys.give_way_to(heir)
    if renewed.exists():
        for log in system.parent.glob(f"{system.name}-*"):
            log.unlink()
        renewed.replace(system)
        sync_folder(system.parent)
