from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from psos.app.host import Host, restore_vault
from psos.progress import Watch
from psos.vault.backup import archive
from tests.conftest import PASSPHRASE


@pytest.fixture
def drive(tmp_path):
    (drive := tmp_path / "drive").mkdir()
    return drive


@pytest.fixture
def back_up(host, drive):
    return lambda name="vault.psosbackup": host.backups.make(drive / name, Watch()).backup.path


@pytest.fixture
def elsewhere(places, tmp_path):
    return replace(places, home=tmp_path / "next laptop" / "home")


@pytest.fixture
def restore(elsewhere, engine):
    with ExitStack() as hosts:

        def restore(file, secret=PASSPHRASE, places=elsewhere):
            opening = archive.header_of(file).opened_by(secret)
            arrival = restore_vault(places, file, opening, None, Watch())
            return hosts.enter_context(closing(Host(places, arrival.keys)))

        yield restore


@pytest.fixture
def damage(host):
    """Spoils a page of a table in a domain's file, which still opens."""

    def damage(name, table="document"):
        store = host.vault.domain(name).store
        store.purge()
        ((page,),) = store.rows("SELECT rootpage FROM sqlite_master WHERE name = ?", table)
        with store.path.open("r+b") as file:
            file.seek(page * 4096 - 1000)
            file.write(b"rot")

    return damage
