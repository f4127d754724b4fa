import json
import unicodedata
from contextlib import closing

import keyring as keyring_library
import pytest
from keyring.backend import KeyringBackend

from psos.app.host import Host, create_vault
from psos.errors import PsosError
from psos.vault import system_keyring
from psos.vault.keys import KEY_FILE, Keys
from psos.vault.ways import WrongSecret
from tests.conftest import PASSPHRASE


def snapshot(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def same(first, second):
    return first.derived("x") == second.derived("x")


def test_a_wrong_passphrase_is_named_and_changes_nothing(places, made):
    before = snapshot(places.home)
    with pytest.raises(WrongSecret, match="passphrase is wrong"):
        Keys.by_passphrase(places.home, PASSPHRASE + "!")
    assert snapshot(places.home) == before


def test_the_recovery_key_opens_the_vault_however_it_is_typed(places, made):
    typed = made[1].lower().replace("-", " ").replace("o", "0").replace("i", "1") + "\n"
    assert same(Keys.by_recovery_key(places.home, typed), made[0])


def test_a_changed_passphrase_replaces_the_old_one_and_keeps_the_recovery_key(places, made):
    made[0].set_passphrase("grüne Wiese")
    assert same(Keys.by_passphrase(places.home, unicodedata.normalize("NFD", "grüne Wiese")), made[0])
    assert same(Keys.by_recovery_key(places.home, made[1]), made[0])
    with pytest.raises(WrongSecret):
        Keys.by_passphrase(places.home, PASSPHRASE)


def test_a_new_recovery_key_replaces_the_old_one(places, made):
    assert same(Keys.by_recovery_key(places.home, made[0].renew_recovery_key()), made[0])
    with pytest.raises(WrongSecret):
        Keys.by_recovery_key(places.home, made[1])


def test_a_short_passphrase_makes_no_vault(places):
    with pytest.raises(PsosError, match="at least 8"):
        create_vault(places, "short")
    assert not (places.home / KEY_FILE).exists()


def test_a_vault_that_lost_its_key_file_is_never_overwritten(places, made):
    Host(places, made[0]).close()
    (places.home / KEY_FILE).unlink()
    before = snapshot(places.home)
    with pytest.raises(PsosError, match="is missing"):
        create_vault(places, PASSPHRASE)
    assert snapshot(places.home) == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:60],
        lambda text: "",
        lambda text: text.replace('"memory_kib": 64', '"memory_kib": 99999999999'),
    ],
)
def test_a_damaged_key_file_is_named(places, made, damage):
    file = places.home / KEY_FILE
    file.write_text(damage(file.read_text()))
    with pytest.raises(PsosError, match="is damaged"):
        Keys.by_passphrase(places.home, PASSPHRASE)


def test_the_keyring_unlocks_only_while_the_owner_wants_it(places, made, keyring):
    assert Keys.by_keyring(places.home) is None
    made[0].use_keyring(True)
    assert same(Keys.by_keyring(places.home), made[0])
    made[0].use_keyring(False)
    assert Keys.by_keyring(places.home) is None
    assert len(keyring) == 0


def test_a_keyring_that_is_locked_later_falls_back_to_the_passphrase(places, made, keyring, monkeypatch):
    made[0].use_keyring(True)
    monkeypatch.setattr(type(keyring), "get_password", lambda *arguments: 1 / 0)
    assert Keys.by_keyring(places.home) is None


def test_a_keyring_that_keeps_nothing_is_refused(places, made, keyring, monkeypatch):
    monkeypatch.setattr(type(keyring), "set_password", lambda *arguments: None)
    with pytest.raises(PsosError, match="no working keyring"):
        made[0].use_keyring(True)
    assert json.loads((places.home / KEY_FILE).read_text())["by_keyring"] is None


def test_an_unknown_keyring_is_never_given_a_key(made, monkeypatch):
    given = []

    class PlainFile(KeyringBackend):
        priority = 0

        def get_password(self, service, user):
            return given[-1]

        def set_password(self, service, user, secret):
            given.append(secret)

    monkeypatch.setattr(keyring_library, "get_keyring", PlainFile)
    with pytest.raises(PsosError, match="no working keyring"):
        made[0].use_keyring(True)
    assert system_keyring.backend() is None
    assert given == []


def test_each_domain_has_its_own_file_and_key(places, made):
    with closing(Host(places, made[0])) as host:
        domains = host.vault.domains()
        assert len({made[0].domain_key(domain.id) for domain in domains}) == len(domains) == 5
    assert len(list((places.home / "domains").glob("*.db"))) == 5
