"""Writes a backup beside its place, reads it back, and only then puts it there."""

import hmac
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.backup import archive
from psos.vault.backup.archive import Contents, Header, Packer, Reading
from psos.vault.backup.salvage import salvage
from psos.vault.backup.snapshot import copy, is_authentic, snapshot
from psos.vault.durable import for_owner_only, sync_folder
from psos.vault.keys import Heritage, Keys
from psos.vault.store import Damaged
from psos.vault.vault import AUDIT_ANCHOR, FILE_TABLES, SYSTEM_FILE, Vault
from psos.vault.ways import Locks

SCRATCH = "backing-up"  # in the data folder: one store at a time, under the backup's key
MARKING = "backup marks"
Purposes = Callable[[], Iterable[str]]  # of the derived keys that a restored vault must keep
Copier = Callable[[Any, Path, bytes, Watch], None]


def partial_of(target: Path) -> Path:
    return target.with_name(f".{target.name[:60]}.partial")


def own_id(keys: Keys, path: Path) -> str | None:
    """The backup's id, if this vault made it, or one that it was restored from."""
    with suppress(PsosError, OSError):
        header = archive.header_of(path)
        return header.id if hmac.compare_digest(header.mark, _mark(keys, header.id)) else None
    return None


@contextmanager
def backing_up(vault: Vault, target: Path, purposes: Purposes, watch: Watch) -> Iterator[Reading]:
    """Gives the verified backup, which takes the target's place if the block ends well."""
    key, draft, backup = secrets.token_bytes(32), partial_of(target), secrets.token_hex(8)
    header = Header.around(key, locks := vault.keys.locks, id=backup, mark=_mark(vault.keys, backup))
    size = sum(
        store.path.stat().st_size
        for store in (vault.system, *(d.store for d in vault.domains()))
        if store.path.exists()
    )
    try:
        draft.unlink(missing_ok=True)
        with open(draft, "xb", opener=for_owner_only) as file:
            with archive.writing(file, header, key, watch, size) as packer:
                _pack(vault, packer, archive.stores_key(key), locks, purposes, watch)
            file.flush()
            os.fsync(file.fileno())
            if sys.platform == "linux":  # or it would be read back from memory, and not from the drive
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        yield archive.read(draft, key, watch)
        draft.replace(target)
        sync_folder(target.parent)
    except OSError as error:
        raise PsosError(
            f"The backup could not be written to {target}: {error.strerror}. Earlier backups are untouched."
        ) from error
    finally:
        shutil.rmtree(vault.keys.home / SCRATCH, ignore_errors=True)
        with suppress(OSError):  # its drive may be gone
            draft.unlink(missing_ok=True)


def _mark(keys: Keys, backup: str) -> bytes:
    return hmac.digest(keys.derived(MARKING), backup.encode(), "sha256")


def _pack(vault: Vault, packer: Packer, key: bytes, locks: Locks, purposes: Purposes, watch: Watch) -> None:
    """A domain with a bad page goes in if that costs it only stored files. Either way, it is named."""
    home, domains = vault.keys.home, {f"{domain.id}.db": domain for domain in vault.domains()}
    stores = {SYSTEM_FILE: vault.system} | {name: domain.store for name, domain in domains.items()}
    # Read first: the log may run ahead of its anchor, but never fall short of it.
    anchor = (home / AUDIT_ANCHOR).read_text("ascii", "replace") if (home / AUDIT_ANCHOR).exists() else None
    packed, damaged, made = {}, list(vault.damaged), datetime.now(UTC)
    add = partial(_add, packer, home / SCRATCH, key, watch)
    with snapshot(stores, watch) as moment:
        if SYSTEM_FILE not in moment or not is_authentic(moment[SYSTEM_FILE]):
            raise Damaged(vault.system.path)
        listed = moment[SYSTEM_FILE].execute("SELECT name FROM domain WHERE NOT shredding").fetchall()
        if {name for (name,) in listed} != {*damaged, *(domain.name for domain in domains.values())}:
            raise PsosError("A domain was added or shredded just as the backup began. Try again.")
        add(SYSTEM_FILE, moment[SYSTEM_FILE], copy)
        for name, domain in domains.items():
            if name in moment and is_authentic(moment[name]):
                add(name, moment[name], copy)
            else:
                damaged.append(domain.name)
                if name not in moment or not domain.store.is_whole(but_for=FILE_TABLES):
                    continue
                add(name, moment[name], partial(salvage, domain.store))
            packed[domain.id] = domain.name
    heritage = Heritage(locks=locks, derived=vault.keys.bequeath([MARKING, *purposes()], packed))
    packer.add_contents(
        Contents(made=made, domains=packed, damaged=tuple(damaged), audit_anchor=anchor, heritage=heritage)
    )


def _add(
    packer: Packer, scratch: Path, key: bytes, watch: Watch, name: str, connection: Any, write: Copier
) -> None:
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(mode=0o700)
    write(connection, scratch / name, key, watch)
    connection.rollback()  # before the slow drive, as forgetting waits for this store's readers
    packer.add_store(name, scratch / name)
