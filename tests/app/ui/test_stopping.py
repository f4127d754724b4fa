import threading

import pytest
from PySide6.QtWidgets import QAbstractButton

from psos.agents.tasks import runtime
from psos.core.governance import stop_request

STOPPED = "All agents are stopped."


@pytest.fixture
def slow(monkeypatch):
    """Holds each step, for as long as it is set."""
    held, use_tool = threading.Event(), runtime.use_tool

    def dawdle(door):
        while held.is_set():
            door.watch.check()
            threading.Event().wait(0.01)
        return use_tool(door)

    held.set()
    monkeypatch.setattr(runtime, "use_tool", dawdle)
    return held


def test_stop_pauses_a_task_and_holds_on_every_page_until_resume(owner, folder, slow):
    owner.ask('Create b.txt that says "hi"')
    owner.sees("Write a file · At work")
    owner.click("Stop all work")
    owner.sees("Paused")
    slow.clear()
    owner.wait(lambda: owner.window.host.stop.halted)
    owner.click("Today")
    assert STOPPED in owner.screen()
    owner.click("Resume all agents")
    owner.wait(lambda: STOPPED not in owner.screen())
    assert not (folder / "b.txt").exists()
    owner.click("Resume this task")
    owner.sees("Done and checked")


def test_the_composers_stop_reaches_only_its_own_task(owner, folder, slow):
    owner.ask('Create b.txt that says "hi"')
    owner.sees("Write a file · At work")
    owner.click("Stop the answer")
    owner.click("Resume this task")
    owner.sees("Write a file · At work")
    owner.click("Stop the answer")
    owner.click("End this task")
    owner.sees("You ended this task.")
    assert not owner.window.host.stop.halted


def test_a_stop_from_a_terminal_shows_in_the_window(owner, places):
    stop_request.request(places.home)
    owner.sees(STOPPED)


@pytest.mark.parametrize("seal", [False, True], ids=["locked", "sealed"])
def test_the_lock_screen_stops_without_a_key(owner, seal):
    owner.window.lock(seal)
    owner.click("Stop all work")
    owner.sees("Unlock to resume.")
    owner.unlock()
    owner.find(QAbstractButton, "Resume all agents")
