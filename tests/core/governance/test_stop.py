import threading
import time

import pytest

from psos.app.tasks import Brief
from psos.core.governance.evaluator import Evaluator
from psos.core.governance.stop_request import REQUEST_FILE, request
from psos.core.tasks.checks import Check
from psos.errors import Cancelled, Halted, PsosError
from psos.progress import Watch
from tests.core.tasks.rigs import CREATE, REPLACE, answer, snapshot


def test_stop_lasts_until_the_owner_resumes_whatever_becomes_of_its_file(host, places, reopen, folder):
    request(places.home)
    assert host.stop.halted
    (places.home / REQUEST_FILE).unlink()
    host = reopen()
    with pytest.raises(Halted):
        host.tasks.start(CREATE, Brief(str(folder)), Watch())
    host.stop.resume()
    assert reopen().tasks.start(CREATE, Brief(str(folder)), Watch()).state == "done"


def test_stop_can_be_asked_for_while_the_vault_is_sealed(host, places, reopen):
    host.close()
    request(places.home)
    assert reopen().stop.halted


def test_a_stop_that_the_vault_could_not_store_still_survives_a_restart(host, reopen):
    host.vault.system.close()
    with pytest.raises(PsosError):
        host.stop.halt()
    assert reopen().stop.halted


def test_while_stopped_nothing_is_approved_but_the_owner_can_undo(host, do, folder):
    before, done, asking = snapshot(folder), do(CREATE), do(REPLACE)
    host.stop.halt()
    with pytest.raises(Halted):
        answer(host, asking)
    host.tasks.undo(done.id, Watch())
    assert snapshot(folder) == before


def test_stop_ends_a_change_of_many_files_at_the_next_one_and_resuming_finishes_it(host, write, folder):
    for number in range(9):
        write(f"{number}.log", "x")

    def stop_half_way(progress):
        if (progress.stage, progress.done) == ("Changing files", 4):
            host.stop.halt()

    host.rulebook.set_level("daily", 3)
    task = host.tasks.open("Delete the .log files", Brief(str(folder)))
    with pytest.raises(Cancelled):
        host.tasks.resume(task.id, Watch(stop_half_way))
    assert (host.tasks.get(task.id).state, len(list(folder.glob("*.log")))) == ("paused", 5)
    host.stop.resume()
    assert host.tasks.resume(task.id, Watch()).state == "done"
    assert not list(folder.glob("*.log"))


def test_the_request_file_ends_a_model_call(host, places, do, engine):
    engine.replies["write_python"], engine.pause_after_words, asked = "print( 1 )", 1, []

    def ask_to_stop():
        engine.paused.wait(5)
        asked.append(time.monotonic())
        request(places.home)
        if not ended.wait(10):
            engine.pause_after_words = None  # or a failure would hang

    ended = threading.Event()
    (asker := threading.Thread(target=ask_to_stop)).start()
    with pytest.raises(Cancelled):
        do("Use Python to print the first ten primes")
    ended.set()
    asker.join()
    assert time.monotonic() - asked[0] < 5


def test_a_stop_during_a_check_is_not_taken_for_a_failed_check():
    def halted(path):
        raise Halted

    with pytest.raises(Halted):
        Evaluator(halted, halted, halted).examine(Check(kind="says", subject="a.txt"))
