import errno
import json
import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest
import sqlcipher3

from psos.app.host import Host, restore_vault
from psos.core.identity.signing import Signer
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed
from psos.core.inference.shelf import Shelf, Shelved
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault import keys as key_file
from psos.vault.backup import archive, restoring, snapshot
from psos.vault.keys import KEY_FILE, Keys
from psos.vault.library.library import Scope
from psos.vault.ways import WrongSecret
from tests.conftest import PASSPHRASE


def found(host, word):
    return [hit.passage.text for hit in host.librarian.search(word, Scope(), 10, Watch())]


def files_in(folder):
    return sorted(path.name for path in folder.iterdir())


def signing_keys(host):
    owner = Signer(host.vault.keys)
    return [owner.public_key, *(owner.of_agent(p.identity).public_key for p in host.rulebook.profiles.all())]


def test_a_restored_vault_is_whole_and_all_that_was_signed_still_holds(
    host, add, do, amend, back_up, restore
):
    add("lease.txt", "The zebrafish rent is 940 euros.")
    host.memories.add("I like short answers")
    amend()
    do("list the files")
    file = back_up()
    again = restore(file)

    assert b"zebrafish" not in file.read_bytes()
    assert found(again, "zebrafish") == ["The zebrafish rent is 940 euros."]
    assert not again.librarian.unfinished()
    assert again.audit.verify().ok
    assert [event.action for event in again.audit.latest(2)] == ["unlock", "restore"]
    assert again.ledger.verify() == ""
    assert again.memories.all() == host.memories.all()
    assert again.rulebook.profiles.all() == host.rulebook.profiles.all()
    assert again.doors.governance.charter.current() == host.doors.governance.charter.current()
    assert signing_keys(again) == signing_keys(host)
    assert again.vault.domain("personal").digest("x") == host.vault.domain("personal").digest("x")


def test_a_backup_holds_no_key_of_the_vault_that_made_it_or_of_one_restored_from_it(host, back_up, restore):
    again = restore(file := back_up())
    key = archive.header_of(file).opened_by(PASSPHRASE).key
    inside = {
        key,
        archive.stores_key(key),
        *archive.read(file, key, Watch()).contents.heritage.derived.values(),
    }
    live = []
    for vault in (host.vault, again.vault):
        live += [vault.keys._master, *map(vault.keys.derived, ("system store", "domain keys", "host socket"))]
        live += [vault.keys.domain_key(domain.id) for domain in vault.domains()]
    assert len(set(live)) == len(live)
    assert not inside & set(live)
    again.backups.make(file, Watch())
    heirs = archive.read(file, archive.header_of(file).opened_by(PASSPHRASE).key, Watch()).contents.heritage
    assert set(heirs.derived.values()) <= inside  # so the next restore signs as the first vault did


def test_both_secrets_open_a_backup_made_by_keyring_and_the_vault_restored_from_it(
    places, made, engine, keyring, drive, restore, elsewhere
):
    made[0].use_keyring(True)
    with closing(Host(places, Keys.by_keyring(places.home))) as host:
        file = host.backups.make(drive, Watch()).backup.path
    assert not archive.header_of(file).opened_by(PASSPHRASE).by_recovery_key
    restore(file, made[1].lower())
    assert Keys.by_keyring(elsewhere.home) is None
    assert Keys.by_passphrase(elsewhere.home, PASSPHRASE)._master == (
        Keys.by_recovery_key(elsewhere.home, made[1])._master
    )


def test_a_backup_opens_with_the_secrets_of_its_time(host, made, back_up):
    old = archive.header_of(back_up("old"))
    host.security.change_passphrase("a newer passphrase")
    recovery_key = host.security.renew_recovery_key()
    new = archive.header_of(back_up("new"))
    for header, right, wrong in ((old, PASSPHRASE, recovery_key), (new, recovery_key, PASSPHRASE)):
        assert header.opened_by(right)
        with pytest.raises(WrongSecret, match="when it was made"):
            header.opened_by(wrong)
    with pytest.raises(WrongSecret):
        new.opened_by(made[1])


def test_a_vault_from_before_backups_asks_for_its_passphrase_once(
    places, made, psos, drive, restore, elsewhere
):
    earlier = json.loads((places.home / KEY_FILE).read_text())
    del earlier["heritage"], earlier["bridge"], earlier["successor"]
    (places.home / KEY_FILE).write_text(json.dumps(earlier))
    assert made[0].locks.passphrase is None
    assert psos("backup", drive / "first").status == 0
    assert made[0].lend().locks.passphrase

    assert archive.header_of(drive / "first").opened_by(made[1]).by_recovery_key
    again = restore(drive / "first")
    assert (
        Keys.by_recovery_key(elsewhere.home, made[1])._master == again.vault.keys._master != made[0]._master
    )
    assert Keys.by_recovery_key(elsewhere.home, again.security.renew_recovery_key())


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def test_a_spoilt_or_foreign_file_is_refused_with_its_cause(back_up, restore, elsewhere, drive):
    whole = back_up().read_bytes()
    for data, cause in (
        (b"", "is empty"),
        (b"PK\3\4" + bytes(9000), "not a backup"),
        (whole.replace(b"psos backup 1", b"psos backup 2", 1), "newer version"),
        (whole[:100], "cut short"),
        (whole[: len(whole) // 2], "cut short"),
        (whole[:-1], "cut short"),
        (whole + b"more", "damaged at its end"),
        (flipped(whole, 100), "damaged, or has been altered"),
        (flipped(whole, len(whole) // 2), "damaged, or has been altered"),
    ):
        (drive / "spoilt").write_bytes(data)
        with pytest.raises(PsosError, match=cause):
            restore(drive / "spoilt")
        assert set(os.listdir(elsewhere.home) if elsewhere.home.exists() else ()) <= {"host.lock"}  # noqa: PTH208


def test_a_store_of_a_newer_version_is_refused(host, back_up, restore, elsewhere):
    with host.vault.domain("work").store.connection() as connection:
        connection.execute("PRAGMA user_version = 999")
    with pytest.raises(PsosError, match="newer version"):
        restore(back_up())
    assert not key_file.exists(elsewhere.home)


def test_only_an_empty_folder_is_filled(back_up, restore, elsewhere):
    elsewhere.home.mkdir(parents=True)
    (elsewhere.home / "window.json").touch()
    (thesis := elsewhere.home / "thesis.txt").touch()
    with pytest.raises(PsosError, match="not empty"):
        restore(file := back_up())
    thesis.unlink()
    restore(file).close()
    with pytest.raises(PsosError, match="already a vault"):
        restore(file)


def test_a_restore_that_dies_before_its_key_file_moves_in_can_be_run_again(
    back_up, restore, elsewhere, monkeypatch
):
    def die_once_moved(folder):
        if folder == elsewhere.home:
            raise KeyboardInterrupt

    file = back_up()
    with monkeypatch.context() as crash, pytest.raises(KeyboardInterrupt):
        crash.setattr(restoring, "sync_folder", die_once_moved)
        crash.setattr(restoring, "clear_up", lambda home: None)
        restore(file)
    assert (elsewhere.home / "domains").exists()
    assert restore(file).audit.verify().ok


def test_a_backup_that_fails_or_does_not_read_back_leaves_the_one_before(host, back_up, drive, monkeypatch):
    before = back_up().read_bytes()
    for failure, told in (
        (OSError(errno.ENOSPC, "No space left on device"), "No space left"),
        (Cancelled(), "Stopped"),
        (None, "cut short"),
    ):
        monkeypatch.setattr(archive._Encrypting, "finish", Mock(side_effect=failure))
        with pytest.raises(PsosError, match=told):
            back_up()
        assert [path.read_bytes() for path in drive.iterdir()] == [before]
    assert "backing-up" not in files_in(host.places.home)
    assert len(host.backups.all()) == 1


def test_a_full_disk_under_the_working_copy_is_named(tmp_path):
    source = Mock(backup=Mock(side_effect=sqlcipher3.OperationalError("database or disk is full")))
    with pytest.raises(PsosError, match="Is that disk full"):
        snapshot.copy(source, tmp_path / "copy.db", bytes(32), Watch())


def test_a_backup_replaces_only_an_earlier_one_of_this_vault(host, back_up, drive, psos, places):
    (drive / "thesis.txt").write_text("mine")
    with pytest.raises(PsosError, match="no backup of this vault"):
        back_up("thesis.txt")
    with pytest.raises(PsosError, match="own folder"):
        back_up(places.home / "inside")
    with pytest.raises(PsosError, match="no folder"):
        back_up("unplugged/file")
    assert back_up().read_bytes() != back_up().read_bytes()
    assert len(host.backups.all()) == 1


def test_a_document_that_moves_as_the_backup_begins_is_in_it(host, add, back_up, restore, monkeypatch):
    document, version, pinned = add("a.txt", "zebrafish", "work"), snapshot._version, []

    def move_between_two_stores(connection):
        pinned.extend([connection] * connection.in_transaction)
        if len(pinned) == 3 and connection.in_transaction:  # after the system store and personal
            host.librarian.move([document], "personal")
        return version(connection)

    monkeypatch.setattr(snapshot, "_version", move_between_two_stores)
    monkeypatch.setattr("psos.vault.store.Store.purge", lambda self: None)  # it would wait for this thread
    assert [d.domain for d in restore(back_up()).librarian.library.documents()] == ["personal"]


def test_a_damaged_domain_is_named_and_never_costs_a_good_backup(host, add, back_up, damage, drive, restore):
    add("a.txt", "zebrafish", "personal")
    add("b.txt", "contract " * 3000, "work")
    good = back_up().read_bytes()
    damage("work")
    with pytest.raises(PsosError, match="damage in: work"):
        back_up()
    assert (drive / "vault.psosbackup").read_bytes() == good
    made = host.backups.make(drive / "rest", Watch())
    assert "incomplete" in made.warning and made.damaged == ("work",)
    again = restore(made.backup.path)
    assert list(again.vault.damaged) == ["work"]
    assert found(again, "zebrafish")


def test_a_domain_whose_only_damage_is_in_a_stored_file_is_backed_up_and_named(host, add, damage, drive):
    add("a.txt", "zebrafish", "work")
    damage("work", "body")
    made = host.backups.make(drive, Watch())
    assert "work" in made.domains and made.damaged == ("work",) and not made.backup.complete


def test_shredding_says_that_backups_hold_the_domain_and_offers_to_replace_them(
    host, add, back_up, drive, psos, restore, tmp_path
):
    add("a.txt", "zebrafish", "work")
    first, second, theirs = back_up("first"), back_up("second"), back_up("theirs")
    theirs.write_text("no longer ours")
    (away := tmp_path / "stick").mkdir()
    back_up(away / "third")
    away.rename(tmp_path / "in a drawer")
    host.close()

    shredded = psos("forget", "--domain", "work", "--yes", "--json")
    assert "old backup still holds" in shredded.errors[0] and "psos backups replace" in shredded.errors[0]
    assert str(first) in shredded.json["old_backups"]
    replaced = psos("backups", "replace", "--json")
    assert replaced.status == 1 and str(away / "third") in replaced.json["out_of_reach"]
    assert files_in(drive) == ["second", "theirs"]
    assert not found(restore(second), "zebrafish")


def test_on_a_new_computer_the_same_models_are_found_and_nothing_is_indexed_again(
    host, add, back_up, elsewhere, tmp_path
):
    add("a.txt", "zebrafish")
    file, places = back_up(), replace(elsewhere, models=tmp_path / "new models")
    host.places.models.rename(tmp_path / "on a stick")
    arrival = restore_vault(places, file, archive.header_of(file).opened_by(PASSPHRASE), None, Watch())
    assert len(arrival.absent_models) == len(host.models.active())
    with closing(Host(places, arrival.keys)) as again:
        with pytest.raises(PsosError, match="files of your own"):
            again.model_finder.fetch(Watch(), again.models.add)
        (tmp_path / "on a stick").rename(places.models)
        again.model_finder.fetch(Watch(), again.models.add)
        assert {model.path.parent for model in again.models.all()} == {places.models}
        assert not again.librarian.unfinished()


def test_a_model_from_the_catalogue_is_fetched_as_it_was_quantised(host, monkeypatch):
    file, asked = host.places.models / "smollm2-135m-q4_0.gguf", []
    file.write_text("weights")
    model = Installed.of("smollm2-135m", Role.CHAT, file).but(test="It passed.")
    host.doors.models.activate(model.but(path=Path("/the dead laptop") / file.name))
    file.unlink()

    def obtain(shelf, name, watch, quantisation):
        asked.append((name, quantisation))
        file.write_text("weights")
        return Shelved(name, Role.CHAT, file)

    monkeypatch.setattr(Shelf, "obtain", obtain)
    host.model_finder.fetch(Watch(), host.models.add)
    assert asked == [("smollm2-135m", "Q4_0")] and host.models.active()[Role.CHAT] == model


def test_the_commands_back_up_verify_and_restore_by_recovery_key(made, psos, places, drive, tmp_path):
    file = drive / "my backup"
    assert psos("backup", file, "--json").json["verified"]
    assert psos("backups", "verify", file, "--json").json["ok"]
    assert [(one["path"], one["present"]) for one in psos("backups", "list", "--json").json] == [
        (str(file), True)
    ]
    assert psos("restore", file).status == 1
    places.home.rename(tmp_path / "the dead laptop")
    assert "is wrong" in psos("restore", file, secrets={"passphrase": "a wrong guess"}).errors[0]
    secrets = {"recovery key": made[1], "new passphrase": "a newer passphrase"}
    assert "health" in psos("restore", file, "--recovery-key", "--json", secrets=secrets).json["domains"]
    now = {"passphrase": "a newer passphrase"}
    assert psos("backups", "check", secrets=now).status == 0
    file.write_bytes(flipped(file.read_bytes(), 5000))
    assert "damaged" in psos("backups", "check", secrets=now).output[0]
