"""Builds a vault from a backup, under new keys, in a folder of its own, and then moves it in."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import IO

from psos.errors import PsosError
from psos.progress import Watch
from psos.vault import keys as key_file
from psos.vault import migrations
from psos.vault.backup import archive
from psos.vault.backup.archive import Reading
from psos.vault.backup.snapshot import copy
from psos.vault.durable import replace_file, sync_folder
from psos.vault.keys import KEY_FILE, SYSTEM_STORE, Keys
from psos.vault.store import Store
from psos.vault.vault import AUDIT_ANCHOR, SYSTEM_FILE

STAGE = "restoring"
# What a window, a desktop or a new drive leaves in an empty folder.
NO_DATA = (STAGE, "host.*", "window.*", "stop.request", "reserve", ".*", "desktop.ini", "lost+found")


def require_empty(home: Path) -> None:
    if key_file.exists(home):
        raise PsosError(
            f"There is already a vault in {home}, and a backup is restored only into an empty data folder. "
            "Move that folder away, or name another in PSOS_HOME."
        )
    ours = (*NO_DATA, *(_moved_in(home)))
    if home.exists() and any(not any(fnmatch(p.name, name) for name in ours) for p in home.iterdir()):
        raise PsosError(f"{home} is not empty, and a backup is restored only into an empty data folder.")


def clear_up(home: Path) -> None:
    """After a restore that was cut short. The vault exists once its key file has moved in."""
    for name in () if key_file.exists(home) else _moved_in(home):
        shutil.rmtree(home / name) if (home / name).is_dir() else (home / name).unlink(missing_ok=True)
    shutil.rmtree(home / STAGE, ignore_errors=True)


@contextmanager
def restoring(path: Path, key: bytes, home: Path, watch: Watch) -> Iterator[tuple[Keys, Reading]]:
    """Gives the keys of the vault while it is staged. It moves in if the block ends well."""
    require_empty(home)
    clear_up(home)
    stage = home / STAGE
    unpacked = stage / "unpacked"

    def take(name: str, store: IO[bytes]) -> None:
        with (unpacked / name).open("wb") as file:
            shutil.copyfileobj(store, file, archive.BLOCK_BYTES)

    try:
        for folder in (stage, unpacked, stage / "domains"):
            folder.mkdir(mode=0o700)
        reading = archive.read(path, key, watch, take)
        keys = Keys.inherit(stage, reading.contents.heritage)
        _rekey(unpacked, archive.stores_key(key), keys, list(reading.contents.domains), watch)
        if anchor := reading.contents.audit_anchor:
            replace_file(stage / AUDIT_ANCHOR, anchor.encode())
        yield keys, reading
        watch.check()
        _move_in(stage, home)
    except OSError as error:
        raise PsosError(f"The backup could not be restored into {home}: {error.strerror}.") from error
    finally:
        clear_up(home)


def _rekey(unpacked: Path, key: bytes, keys: Keys, domains: list[str], watch: Watch) -> None:
    moves = [(SYSTEM_FILE, migrations.SYSTEM, keys.home, keys.derived(SYSTEM_STORE))]
    for domain in domains:
        keys.add_domain(domain)
        moves.append((f"{domain}.db", migrations.DOMAIN, keys.home / "domains", keys.domain_key(domain)))
    for done, (name, history, folder, new_key) in enumerate(moves):
        watch.report("Restoring", done, len(moves))
        with closing(Store(unpacked / name, key, history)) as store, store.connection() as connection:
            copy(connection, folder / name, new_key, watch)
        for file in unpacked.glob(f"{Path(name).stem}.*"):
            file.unlink()


def _move_in(stage: Path, home: Path) -> None:
    sync_folder(stage / "domains")
    replace_file(stage / "moving in", b"")
    for file in (*stage.glob(f"{SYSTEM_FILE}*"), *stage.glob(AUDIT_ANCHOR), stage / "domains"):
        file.rename(home / file.name)
    sync_folder(home)
    (stage / KEY_FILE).rename(home / KEY_FILE)
    sync_folder(home)


def _moved_in(home: Path) -> tuple[str, ...]:
    """What a restore has put there, if it has not got as far as the key file."""
    if not all((home / STAGE / name).exists() for name in ("moving in", KEY_FILE)):
        return ()
    return SYSTEM_FILE, f"{SYSTEM_FILE}-wal", f"{SYSTEM_FILE}-shm", AUDIT_ANCHOR, "domains"
