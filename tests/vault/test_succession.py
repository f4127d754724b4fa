"""A vault from before there were backups."""

import json
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest

from psos.app.host import Host
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault import migrations
from psos.vault.backup import archive
from psos.vault.keys import KEY_FILE, SYSTEM_STORE, Keys
from psos.vault.store import Store
from psos.vault.ways import recovery_wrapping, unwrap
from tests.conftest import PASSPHRASE


@pytest.fixture
def earlier(places, made, host, add, keyring):
    """Gives a check that an open vault is that one, and whole."""
    add("lease.txt", "The rent is 940 euros.")
    host.security.use_keyring(True)
    profiles = host.rulebook.profiles.all()
    host.close()
    fields = json.loads((places.home / KEY_FILE).read_text())
    del fields["heritage"], fields["bridge"], fields["successor"]
    (places.home / KEY_FILE).write_text(json.dumps(fields))

    def require_whole(keys):
        with closing(Host(places, keys)) as again:
            assert (again.rulebook.profiles.all(), again.audit.verify().ok) == (profiles, True)
            assert [document.name for document in again.librarian.library.documents()] == ["lease.txt"]
            assert again.vault.system.rows("PRAGMA journal_mode") == [("wal",)]

    return require_whole


def test_its_backup_and_a_replaced_recovery_key_do_not_open_it(places, made, earlier, tmp_path):
    home = places.home
    with closing(Host(places, Keys.by_keyring(home))) as host:
        host.security.confirm(PASSPHRASE)
        header = archive.header_of(host.backups.make(tmp_path, Watch()).backup.path)
    assert header.opened_by(made[1]).by_recovery_key
    for keys in (Keys.by_recovery_key(home, made[1]), Keys.by_keyring(home), made[0]):
        earlier(keys)

    recovery_key = Keys.by_passphrase(home, PASSPHRASE).renew_recovery_key()
    learnt = Keys(home, unwrap(recovery_wrapping(made[1]), header.bridge, ""))
    for use in (
        learnt.lend,
        lambda: learnt.domain_key(next(home.glob("domains/*.db")).stem),
        lambda: Store(home / "system.db", learnt.derived(SYSTEM_STORE), migrations.SYSTEM),
    ):
        with pytest.raises(PsosError, match="damaged"):
            use()
    assert sorted(path.name for path in home.glob("system*")) == ["system.db"]
    ways = (
        Keys.by_recovery_key(home, recovery_key),
        Keys.by_keyring(home),
        Keys.by_passphrase(home, PASSPHRASE),
    )
    for keys in ways:
        earlier(keys)


def test_its_passphrase_outlasts_a_new_recovery_key_before_any_backup(places, earlier):
    earlier(Keys.by_keyring(places.home))
    Keys.by_keyring(places.home).renew_recovery_key()
    earlier(Keys.by_passphrase(places.home, PASSPHRASE))


@pytest.mark.parametrize("is_key_file_written", [False, True])
def test_an_upgrade_that_dies_is_finished_at_the_next_unlock(
    is_key_file_written, places, earlier, monkeypatch
):
    replace = Path.replace

    def die(source, target):
        is_last = target.name == ("system.db" if is_key_file_written else KEY_FILE)
        return (Mock(side_effect=KeyboardInterrupt) if is_last else replace)(source, target)

    with monkeypatch.context() as crash, pytest.raises(KeyboardInterrupt):
        crash.setattr(Path, "replace", die)
        Host(places, Keys.by_passphrase(places.home, PASSPHRASE))
    earlier(Keys.by_passphrase(places.home, PASSPHRASE))
    assert not Keys.by_passphrase(places.home, PASSPHRASE).is_exposed_by_backups
