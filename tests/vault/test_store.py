import os
from contextlib import closing

import pytest
from sqlalchemy import event, inspect, text
from sqlmodel import SQLModel

from psos.app.chatting.talk import Setup
from psos.app.host import Busy, Host
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault import migrations
from psos.vault.store import Store

KEY = bytes(range(32))
FIRST = ["CREATE TABLE note (body TEXT); INSERT INTO note VALUES ('kept')"]


def notes(store):
    with store.reading() as session:
        return session.connection().execute(text("SELECT * FROM note")).all()


@pytest.fixture
def old(tmp_path):
    Store(tmp_path / "a.db", KEY, FIRST, new=True).close()
    return tmp_path / "a.db"


def test_a_migration_keeps_the_data_and_takes_a_copy_first(old):
    with closing(Store(old, KEY, [*FIRST, "ALTER TABLE note ADD COLUMN stars INTEGER"])) as store:
        assert notes(store) == [("kept", None)]
        with closing(Store(old.with_suffix(".v1.copy"), KEY, FIRST)) as copy:
            assert notes(copy) == [("kept",)]
        store.purge()
    assert not old.with_suffix(".v1.copy").exists()


def test_a_migration_that_fails_half_way_changes_nothing(old):
    with pytest.raises(Exception, match="no such table"):
        Store(old, KEY, [*FIRST, "DELETE FROM note; DROP TABLE missing"])
    with closing(Store(old, KEY, FIRST)) as store:
        assert notes(store) == [("kept",)]


def test_without_room_for_the_copy_a_migration_waits(old, monkeypatch):
    def half(source, copy):
        copy.touch()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("shutil.copy", half)
    with pytest.raises(PsosError, match="No space left"):
        Store(old, KEY, [*FIRST, "DELETE FROM note"])
    assert not old.with_suffix(".v1.copy").exists()
    with closing(Store(old, KEY, FIRST)) as store:
        assert notes(store) == [("kept",)]


def test_a_store_from_a_newer_version_is_refused(old):
    with pytest.raises(PsosError, match="newer version"):
        Store(old, KEY, [])


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:100], lambda data: os.urandom(len(data))]
)
def test_a_damaged_store_is_named_and_left_as_it_is(old, damage):
    old.write_bytes(before := damage(old.read_bytes()))
    with pytest.raises(PsosError, match="is damaged"):
        Store(old, KEY, FIRST)
    assert old.read_bytes() == before


def test_damage_deep_in_a_store_is_named_when_it_is_read(old):
    old.write_bytes(old.read_bytes()[:-200] + bytes(200))
    with closing(Store(old, KEY, FIRST)) as store:
        for read in (store.verify, lambda: notes(store)):
            with pytest.raises(PsosError, match="is damaged"):
                read()


def test_the_row_classes_match_the_migrations(host):
    stored = {}
    for store in (host.vault.system, host.vault.domain("work").store):
        with store.reading() as session:
            schema = inspect(session.connection())
            stored |= {
                name: {c["name"] for c in schema.get_columns(name)} for name in schema.get_table_names()
            }
    declared = {name: set(table.columns.keys()) for name, table in SQLModel.metadata.tables.items()}
    assert declared == {name: columns for name, columns in stored.items() if not name.startswith("keyword")}


def test_after_an_upgrade_every_document_and_chat_is_still_there(
    places, made, host, add, engine, monkeypatch
):
    add("lease.txt", "The rent is 940 euros.")
    engine.spans = ["940 euros"]
    turn = host.conversations.say(None, "What is the rent?", Setup(), Watch())
    host.close()
    monkeypatch.setattr(migrations, "DOMAIN", (*migrations.DOMAIN, "CREATE TABLE card (front TEXT)"))
    with closing(Host(places, made[0])) as upgraded:
        assert upgraded.conversations.turns(turn.chat) == [turn]
        assert [document.name for document in upgraded.librarian.library.documents()] == ["lease.txt"]


def test_a_damaged_domain_leaves_the_others_open_and_can_be_shredded(places, made, host, add):
    add("lease.txt", "The rent is 940 euros.")
    work = host.vault.domain("work").store.path
    host.close()
    work.write_bytes(os.urandom(8192))
    with closing(Host(places, made[0])) as reopened:
        assert len(reopened.librarian.library.documents()) == 1
        with pytest.raises(PsosError, match="work domain cannot be opened"):
            reopened.vault.domain("work")
        reopened.librarian.forget(reopened.librarian.custody.loss_of_domain("work"))
        assert reopened.vault.domain("work").store.path != work


def test_a_full_disk_is_named_and_the_vault_stays_whole(places, made, host, add, write, search):
    add("lease.txt", "The rent is 940 euros.")
    store = host.vault.domain("personal").store
    store._engine.dispose()
    event.listen(
        store._engine, "connect", lambda connection, _: connection.execute("PRAGMA max_page_count = 60")
    )
    with pytest.raises(PsosError, match="disk is full"):
        host.librarian.add([write("lease.txt", "The rent is now much higher. " * 30_000)], Watch())
    assert search("rent") == ["The rent is 940 euros."]
    host.close()
    with closing(Host(places, made[0])) as reopened:
        reopened.vault.domain("personal").store.verify()
        assert len(reopened.librarian.intake.resume(Watch()).added) == 1


def test_the_disk_holds_nothing_readable(places, host, add, engine):
    host.librarian.add_domain("quokkadomain", compartment=False)
    add("quokkafile.txt", "The quokkaword is 940 euros.", "quokkadomain", "quokkacollection")
    engine.spans = ["940 euros"]
    host.conversations.say(None, "What is the quokkaword?", Setup(), Watch())
    files = [path for path in places.home.rglob("*") if path.is_file()]
    assert len(files) > 6
    assert not [
        path for path in files if b"quokka" in path.read_bytes() + bytes(path.relative_to(places.home))
    ]


def test_only_one_host_holds_the_vault(places, made, host):
    with pytest.raises(Busy):
        Host(places, made[0])


def test_a_sealed_vault_cannot_be_read(host):
    store = host.vault.domain("personal").store
    host.close()
    for reach in (lambda: notes(store), lambda: host.vault.keys.derived("anything")):
        with pytest.raises(PsosError, match="sealed"):
            reach()
