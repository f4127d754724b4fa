"""Damaged pages, full disks and closed folders."""

import errno
import os
import shutil
from contextlib import closing
from types import SimpleNamespace

import pytest

from psos.app.opening import open_host
from psos.errors import PsosError, explain
from psos.progress import Watch
from psos.vault import durable
from psos.vault.keys import Keys
from psos.vault.library.library import Scope
from psos.vault.reserve import RESERVE_BYTES, RESERVE_FILE, make_room
from psos.vault.store import Store
from tests.conftest import PASSPHRASE


@pytest.fixture
def spoil(host, add):
    """Overwrites a little of one table or index in the work domain. Gives the file, and what it held."""

    def spoil(name):
        add("lease.txt", "The rent is 940 euros.")
        add("desk.txt", "The rent of the desk is 120 euros.", "work")
        store = host.vault.domain("work").store
        ((page,),) = store.rows("SELECT rootpage FROM sqlite_master WHERE name = ?", name)
        host.close()
        whole, at = store.path.read_bytes(), page * 4096 - 900
        store.path.write_bytes(whole[:at] + bytes(20) + whole[at + 20 :])
        return store.path, whole

    return spoil


def rents(host):
    return len(host.librarian.search("rent", Scope(), 10, Watch()))


def test_a_bad_page_that_opening_reads_costs_only_its_domain(places, made, spoil):
    spoil("dossier_by_kind")
    with closing(open_host(places, made[0])) as host:
        assert (list(host.vault.damaged), rents(host)) == (["work"], 1)


def test_a_bad_page_fails_one_search_and_its_domain_is_left_out_until_a_copy_is_back(places, made, spoil):
    file, whole = spoil("passage")
    damaged = file.read_bytes()
    with closing(open_host(places, made[0])) as host:
        with pytest.raises(PsosError, match=r"work domain cannot be opened.*others? domains still work"):
            rents(host)
        assert rents(host) == 1
    with closing(open_host(places, made[0])) as host:
        assert (rents(host), file.read_bytes()) == (1, damaged)
    file.write_bytes(whole)
    with closing(open_host(places, made[0])) as host:
        assert (rents(host), host.vault.damaged) == (2, {})


def test_a_bad_page_in_an_original_costs_only_that(places, made, spoil):
    spoil("body")
    with closing(open_host(places, made[0])) as host:
        desk, _ = host.librarian.library.documents()
        with pytest.raises(PsosError, match="is damaged"):
            host.librarian.original(desk)
        assert (rents(host), host.vault.damaged) == (2, {})


def test_a_bad_page_at_the_end_of_a_value_is_never_given_out_as_zeros(tmp_path):
    scripts = ["CREATE TABLE note (body BLOB); INSERT INTO note VALUES (randomblob(20000))"]
    Store(file := tmp_path / "a.db", bytes(32), scripts, new=True).close()
    file.write_bytes(file.read_bytes()[:-900] + bytes(900))
    with closing(Store(file, bytes(32), scripts)) as store:

        def run(transaction, statement):
            with transaction() as session:
                session.connection().exec_driver_sql(statement).all()

        for read in (
            store.verify,
            lambda: store.rows("SELECT body FROM note"),
            lambda: run(store.reading, "SELECT body FROM note"),
            lambda: run(store.writing, "INSERT INTO note SELECT substr(body, 2) FROM note RETURNING 1"),
        ):
            with pytest.raises(PsosError, match="is damaged"):
                read()
        assert (store.rows("SELECT count(*) FROM note"), store.is_whole(but_for=())) == ([(1,)], False)


def test_the_reserve_is_given_up_on_a_full_disk_and_comes_back_only_with_plenty_of_room(
    tmp_path, monkeypatch
):
    kept = []
    for free in (100, 2, 0, 2, 100):
        usage = SimpleNamespace(free=free * RESERVE_BYTES)
        monkeypatch.setattr(shutil, "disk_usage", lambda _, usage=usage: usage)
        make_room(tmp_path)
        kept.append((tmp_path / RESERVE_FILE).exists())
    assert kept == [True, True, False, False, True]


def test_a_full_disk_names_the_file_and_not_its_draft(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space") as caught:
        durable.replace_file(tmp_path / "keys.json", b"new")
    assert explain(caught.value).startswith(f"The disk is full, so {tmp_path / 'keys.json'} was not written")


def test_a_change_of_passphrase_that_reports_an_error_has_not_happened(host, places, monkeypatch):
    def full(events):
        raise PsosError("The disk is full.")

    monkeypatch.setattr(host.audit, "append", full)
    with pytest.raises(PsosError, match="full"):
        host.security.change_passphrase("another passphrase")
    assert Keys.by_passphrase(places.home, PASSPHRASE)
