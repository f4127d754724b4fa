"""Where backups, restores and exports meet watched folders and damage."""

import os
import shutil
from contextlib import closing

import pytest

from psos.app.chatting.talk import Setup
from psos.app.doctor import examine_vault
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.backup import snapshot
from psos.vault.dossiers import Dossier, Dossiers, digest_of
from psos.vault.library import mirror
from psos.vault.library.library import Scope
from psos.vault.store import Damaged, Store


class Note(Dossier):
    kind = "note"


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(mirror, "SETTLE_SECONDS", 0)


def names(host):
    return sorted(document.name for document in host.librarian.library.documents() if not document.deleted)


def test_an_export_never_comes_back_with_the_folder_that_holds_it(host, add, write):
    add("elsewhere/labs.txt", "Ferritin 12", "health")
    host.memories.add("I take iron")
    root, watching = write("mine/lease.txt", "The rent is 940 euros.").parent, host.librarian.watching
    watching.watch(root, Watch())
    host.exporter.export(root / "export", Watch())
    assert not watching.catch_up(Watch()).is_news
    assert [problem.path for problem in host.librarian.add([root], Watch()).skipped] == [str(root / "export")]
    (empty := root / "inbox").mkdir()
    watching.watch(empty, Watch(), "work")
    host.exporter.export(empty, Watch())
    assert not watching.catch_up(Watch()).is_news
    assert names(host) == ["labs.txt", "lease.txt"]


@pytest.mark.parametrize("there", [(), ("lease.txt",), ("lease.txt", "trips/oslo.txt")])
def test_after_a_restore_only_what_this_computer_had_counts_as_deleted(
    there, host, write, back_up, restore, tmp_path
):
    files = ["lease.txt", "thesis.txt", "trips/oslo.txt", "trips/rome.txt"]
    for name in files:
        write(name, f"All about {name}.")
    root = tmp_path / "documents"
    host.librarian.watching.watch(root, Watch())
    file, dead = back_up(), root.rename(tmp_path / "the dead laptop")
    for name in there:
        shutil.copystat(dead / name, write(name, (dead / name).read_bytes()))
    write("new.txt", "Written on the next laptop.")
    watching = (again := restore(file)).librarian.watching
    assert [watching.catch_up(Watch()).deleted for _ in range(2)] == [[], []]
    assert names(again) == ["lease.txt", "new.txt", "oslo.txt", "rome.txt", "thesis.txt"]

    thesis = write("thesis.txt", (dead / "thesis.txt").read_bytes())
    watching.catch_up(Watch())
    thesis.unlink()
    assert watching.catch_up(Watch()).deleted == [str(thesis)]
    watching.catch_up(Watch(), [str(root)])
    assert len(names(again)) == len(there) + 1


def test_after_a_restore_an_earlier_version_does_not_replace_the_vaults(host, write, back_up, restore):
    lease = write("lease.txt", "The rent is 990 euros.")
    host.librarian.watching.watch(lease.parent, Watch())
    librarian = restore(back_up()).librarian
    os.utime(write("lease.txt", "The rent is 940 euros."), (10**9, 10**9))
    assert [librarian.watching.catch_up(Watch()).is_news for _ in range(2)] == [False, False]
    write("lease.txt", "The rent is 1,000 euros.")
    assert librarian.watching.catch_up(Watch()).added == [str(lease)]


def test_a_damaged_file_costs_a_backup_only_that_file(host, add, drive, restore, tmp_path):
    store, photo, notes = host.vault.domain("personal").store, b"jars" * 5000, Dossiers(host.vault, Note)

    def last_page():
        return store.rows("PRAGMA page_count")[0][0]

    note = notes.add(Note()).id
    notes.attach(note, [photo])
    bad = [last_page()]
    lease = add("lease.txt", "The rent is 940 euros." + " " * 200_000)
    bad.append(last_page() - 10)
    later = add("later.txt", "The deposit is due. " * 2000)
    chat = host.conversations.say(None, "Tell me a story. " * 500, Setup(general=True), Watch()).chat
    store.purge()
    with store.path.open("r+b") as file:
        for page in bad:
            file.seek(page * 4096 - 1000)
            file.write(b"rot")
    again = restore(host.backups.make(drive, Watch()).backup.path)

    for read in (
        lambda: again.librarian.original(lease),
        lambda: Dossiers(again.vault, Note).attachment(note, digest_of(photo)),
    ):
        with pytest.raises(PsosError, match="copy of that file is damaged"):
            read()
    assert again.librarian.original(later) == host.librarian.original(later)
    assert again.conversations.turns(chat) == host.conversations.turns(chat)
    assert again.librarian.search("rent", Scope(), 3, Watch()) == host.librarian.search(
        "rent", Scope(), 3, Watch()
    )
    copy = again.vault.domain("personal").store
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert (copy.rows(schema), copy.rows("PRAGMA journal_mode")) == (store.rows(schema), [("wal",)])
    assert examine_vault(again.vault, again.audit, Watch()).problems == []
    done = again.exporter.export(tmp_path / "out", Watch())
    assert done.counts["document"] == 1 and "lease.txt" in done.problems[0]


def test_an_upgrade_that_meets_a_bad_page_names_it_and_no_connection_gives_zeros(tmp_path):
    scripts = ["CREATE TABLE note (body BLOB); INSERT INTO note VALUES (randomblob(20000))"]
    Store(file := tmp_path / "a.db", bytes(32), scripts, new=True).close()
    file.write_bytes(file.read_bytes()[:-900] + bytes(900))
    with pytest.raises(Damaged):
        Store(file, bytes(32), [*scripts, "ALTER TABLE note ADD COLUMN tag; UPDATE note SET tag = 'new'"])
    with closing(Store(file, bytes(32), scripts)) as store:
        with pytest.raises(Damaged), store.connection() as connection:
            connection.execute("SELECT body FROM note").fetchall()
        with pytest.raises(PsosError, match="went bad"), store.connection(may_be_damaged=True) as connection:
            snapshot.copy(connection, tmp_path / "copy.db", bytes(32), Watch())
