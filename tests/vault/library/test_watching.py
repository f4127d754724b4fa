import os
import queue
import shutil
from pathlib import Path

import pytest

from psos.app import follower
from psos.app.chatting.talk import Setup
from psos.core.inference.jobs import Embed
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault.library import mirror
from psos.vault.library.library import Scope


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(mirror, "SETTLE_SECONDS", 0)
    monkeypatch.setattr(follower, "GATHER_SECONDS", 0)
    monkeypatch.setattr(follower, "POLL_SECONDS", 0.02)


@pytest.fixture
def root(host, write):
    write("trips/rome.txt", "The train to Rome leaves at nine.")
    folder = write("lease.txt", "The monthly rent is 940 euros.").parent
    host.librarian.watching.watch(folder, Watch())
    host.librarian.embed(Watch())
    return folder


@pytest.fixture
def sync(host):
    return lambda *deleted: host.librarian.watching.catch_up(Watch(), deleted)


@pytest.fixture
def held(host, root):
    return lambda: {
        os.path.relpath(path, root): document
        for document in host.librarian.library.documents()
        for path in document.paths
    }


def forget(host, path):
    host.librarian.forget(host.librarian.custody.loss_of_paths([str(path)]))


def test_edits_and_moves_keep_the_document_and_only_new_words_are_embedded(
    host, root, sync, held, write, search, engine
):
    lease, trip = held()["lease.txt"], held()["trips/rome.txt"]
    host.librarian.library.collect([trip], "Holidays")
    host.librarian.move([trip], "work")
    write("lease.tmp", "The monthly rent is 990 euros.").replace(root / "lease.txt")
    (root / "trips/rome.txt").rename(root / "italy.txt")
    engine.jobs.clear()
    changes = sync()
    host.librarian.embed(Watch())
    assert [job.texts for job in engine.jobs if isinstance(job, Embed)] == [
        ("The monthly rent is 990 euros.",)
    ]
    assert (changes.moved, changes.deleted) == ([str(root / "trips/rome.txt")], [])
    assert {path: d.id for path, d in held().items()} == {"lease.txt": lease.id, "italy.txt": trip.id}
    moved = held()["italy.txt"]
    assert (moved.title, moved.domain, moved.collections) == ("italy", "work", ("Holidays",))
    assert search("rent") == ["The monthly rent is 990 euros."]
    assert not sync().is_news


def test_a_deletion_ends_the_searching_but_spares_the_chats_and_can_be_taken_back(
    host, root, sync, held, search, engine, tmp_path
):
    engine.spans = ["940 euros"]
    turn, lease = (
        host.conversations.say(None, "What is the monthly rent?", Setup(), Watch()),
        held()["lease.txt"],
    )
    shutil.rmtree(root / "trips")
    (root / "lease.txt").rename(tmp_path / "bin.txt")
    (root / "new.txt").write_text("Something else.")
    assert sync().kept == [str(root / "lease.txt")]
    assert search("rent") == search("train") == []
    assert [document.name for document in host.librarian.library.documents(Scope())] == ["new.txt"]
    assert host.conversations.turns(turn.chat) == [turn]
    assert "940" in host.librarian.library.opened(lease).text(lease.id)
    assert "trips/rome.txt" not in held()
    (tmp_path / "bin.txt").rename(root / "flat.txt")
    sync()
    assert (set(held()), held()["flat.txt"].id) == ({"flat.txt", "new.txt"}, lease.id)
    assert search("rent") == ["The monthly rent is 940 euros."]


@pytest.mark.parametrize("how", ["missing", "bare", "emptied", "unreadable", "inner bare", "inner mount"])
def test_a_drive_that_is_away_loses_nothing_and_is_taken_up_again(
    how, root, sync, held, tmp_path, monkeypatch, search
):
    drive, aside, before = root / "trips" if "inner" in how else root, tmp_path / "aside", held()
    with monkeypatch.context() as patch:
        if how == "inner mount":
            patch.setattr(os.path, "ismount", lambda path: path == str(drive) and drive.exists())
            sync()
        if how == "unreadable":
            patch.setattr(Path, "iterdir", lambda path: open(tmp_path))  # noqa: PTH123, SIM115
        elif how == "emptied":
            aside.mkdir()
            for inside in list(drive.iterdir()):
                inside.rename(aside / inside.name)
        else:
            drive.rename(aside)
        if "bare" in how:
            drive.mkdir()
        if how == "bare":
            (drive / "stray.txt").write_text("Written while the drive was away.")
        assert [sync().away, sync().away] == [[str(drive)]] * 2
        assert held() == before
    if aside.exists():
        shutil.rmtree(drive, ignore_errors=True)
        aside.rename(drive)
    (root / "trips/rome.txt").write_text("The ferry leaves at ten.")
    assert sync().away == []
    assert (set(held()), search("ferry")) == (set(before), ["The ferry leaves at ten."])


def test_the_owner_can_say_that_a_missing_folder_was_deleted(root, sync, held):
    shutil.rmtree(root)
    assert len(sync(str(root)).deleted) == 2
    assert held() == {}


def test_a_forgotten_file_stays_out_through_edits_and_renames_until_it_is_added(
    host, root, sync, held, write
):
    host.librarian.add([unseen := write("diary.txt", "Added and forgotten between two looks.")], Watch())
    forget(host, unseen)
    forget(host, root / "lease.txt")
    write("lease.txt", "The monthly rent is 990 euros.")
    sync()
    (root / "lease.txt").rename(root / "flat.txt")
    sync()
    assert set(held()) == {"trips/rome.txt"}
    (standing,) = host.librarian.watching.standings(Watch())
    assert standing.left_out == [str(unseen), str(root / "flat.txt")]
    assert "diary" not in str(host.vault.domain("personal").store.rows("SELECT * FROM sighting"))
    host.librarian.add([root / "flat.txt"], Watch())
    write("flat.txt", "The monthly rent is 1,000 euros.")
    assert sync().added == [str(root / "flat.txt")]


def test_an_inner_folder_has_its_own_domain_and_does_not_fall_to_the_outer_one(host, root, sync, held, write):
    host.librarian.watching.watch(write("body/knee.txt", "The knee is healing.").parent, Watch(), "health")
    lease = held()["lease.txt"]
    (root / "lease.txt").rename(root / "body/lease.txt")
    (root / "body/knee.txt").rename(root / "knee.txt")
    sync()
    assert [held()[path].domain for path in ("knee.txt", "body/lease.txt")] == ["health", "health"]
    assert held()["body/lease.txt"].id == lease.id
    host.librarian.forget(host.librarian.custody.loss_of_domain("health"))
    write("body/blood.txt", "The blood test is fine.")
    sync()
    assert set(held()) == {"trips/rome.txt"}


def test_a_bad_file_is_tried_once_for_each_change_and_leaves_the_list_with_its_file(host, root, sync, write):
    bad = write("bad.pdf", b"%PDF-1.4 cut")
    assert [len(sync().failed), len(sync().failed), len(host.librarian.intake.failures())] == [1, 0, 1]
    bad.unlink()
    sync()
    assert host.librarian.intake.failures() == []


def test_what_changes_between_two_looks_is_neither_read_nor_deleted(root, sync, held, write, monkeypatch):
    def meanwhile(seconds):
        write("long.txt", "Half of it, and more.")
        write("lease.txt", "Written again by its editor.")

    write("long.txt", "Half of it")
    (root / "lease.txt").unlink()
    before = held()
    with monkeypatch.context() as patch:
        patch.setattr(mirror.time, "sleep", meanwhile)
        assert len(sync().waiting) == 2
    assert held() == before
    assert len(sync().added) == 2


def test_a_move_that_is_cut_short_is_finished_after_a_restart(host, root, held, write, reopen):
    lease = held()["lease.txt"]
    (root / "lease.txt").rename(root / "flat.txt")
    write("new.txt", "Something else.")
    watch = Watch(lambda progress: watch.cancel())
    with pytest.raises(Cancelled):
        host.librarian.watching.catch_up(watch)
    librarian = reopen().librarian
    librarian.watching.catch_up(Watch())
    assert librarian.library.document(lease.id).paths == (str(root / "flat.txt"),)


def test_the_programs_own_folders_are_never_read(host, tmp_path, write):
    write("lease.txt", "The monthly rent is 940 euros.")
    (host.places.models / "notes.txt").write_text("Not the owner's.")
    assert [Path(path).name for path in host.librarian.watching.watch(tmp_path, Watch()).added] == [
        "lease.txt"
    ]
    with pytest.raises(PsosError, match="belongs to this program"):
        host.librarian.watching.watch(host.places.home, Watch())


def test_the_follower_waits_for_resume_follows_events_and_sees_a_drive_return(host, root, write, tmp_path):
    news = queue.SimpleQueue()

    def until(condition):
        while not condition(news.get(timeout=30)):
            pass

    host.follower.listeners.append(news.put)
    host.stop.halt()
    host.follower.start()
    first = write("first.txt", "Written during the stop.")
    with pytest.raises(queue.Empty):
        news.get(timeout=0.2)
    host.stop.resume()
    until(lambda told: str(first) in told.added)
    second = write("deep/second.txt", "Written while it follows.")
    until(lambda told: str(second) in told.added)
    root.rename(tmp_path / "aside")
    until(lambda told: told.away)
    (tmp_path / "aside/third.txt").write_text("Written on another machine.")
    (tmp_path / "aside").rename(root)
    until(lambda told: str(root / "third.txt") in told.added)


def test_folders_are_watched_synced_and_dropped_by_command(psos, made, write):
    folder = write("lease.txt", "The rent is 940 euros.").parent
    assert len(psos("folder", "watch", folder, "--domain", "work", "--json").json["added"]) == 1
    (folder / "lease.txt").unlink()
    assert psos("folder", "sync", "--json").json["deleted"] == [str(folder / "lease.txt")]
    assert [(f["domain"], f["documents"]) for f in psos("folder", "list", "--json").json] == [("work", 0)]
    assert [psos("folder", "unwatch", folder).status for _ in range(2)] == [0, 1]


def test_a_file_of_a_compartment_that_comes_back_from_the_bin_is_still_in_it(
    host, root, sync, held, tmp_path
):
    host.librarian.move([held()["lease.txt"]], "health")
    (root / "lease.txt").rename(tmp_path / "bin.txt")
    sync()
    (tmp_path / "bin.txt").rename(root / "lease.txt")
    sync()
    assert held()["lease.txt"].domain == "health"


def test_a_new_file_among_those_of_a_compartment_joins_them(host, root, sync, held, write):
    host.librarian.add([write("body/knee.txt", "The knee is healing.").parent], Watch(), "health")
    host.librarian.add([write("pile/labs.txt", "Ferritin 12")], Watch(), "health")
    (root / "body/knee.txt").unlink()
    for name in ("body/2030/knee again.txt", "pile/bill.txt", "pile/memo.txt", "trips/oslo.txt"):
        write(name, f"All about {name}.")
    sync()
    in_health = {path for path, d in held().items() if d.domain == "health" and not d.deleted}
    assert in_health == {"body/2030/knee again.txt", "pile/labs.txt"}
    host.librarian.watching.watch(root / "body/2030", Watch())
    write("body/2030/blood.txt", "The blood test is fine.")
    sync()
    assert held()["body/2030/blood.txt"].domain == "health"
