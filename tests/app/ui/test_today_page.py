from datetime import timedelta

from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from psos.app.tasks import Brief
from psos.core.memory.memory import Memory, Standing
from psos.core.schedule.scheduler import local_now
from psos.progress import Watch


def test_a_to_do_is_added_in_plain_words_and_ticked_off(owner):
    owner.click("Today")
    owner.sees("Nothing waits for you")
    owner.type("Add a to-do", "buy <b>milk</b>")
    owner.click("Add")
    owner.sees("buy <b>milk</b>")
    owner.click("Tick off: buy")
    owner.sees("Nothing waits for you")


def test_a_reminder_is_coming_up_until_it_is_removed(owner):
    owner.click("Today")
    owner.type("Add a to-do", "call Bo tomorrow at 9")
    owner.click("Add")
    owner.sees("Tomorrow at 09:00")
    owner.click("Remove: call Bo")
    owner.sees("Nothing waits for you")


def test_a_time_with_nothing_to_do_is_refused_in_place(owner):
    owner.click("Today")
    owner.type("Add a to-do", "tomorrow at 9")
    owner.click("Add")
    owner.sees("Say what and when")


def test_a_reminder_rings_behind_the_lock_without_its_text(owner, monkeypatch):
    flashed, today = [], owner.window.host.today
    monkeypatch.setattr(QApplication, "alert", flashed.append)
    today.add("reminder", "call Bo tomorrow at 9")
    owner.window.lock()
    today.catch_up(local_now() + timedelta(days=2))
    owner.sees("Something is due")
    assert "Bo" not in owner.screen()
    assert flashed == [owner.window]
    owner.unlock()
    owner.sees("Due now: call Bo")
    owner.click("Today, 1 waiting")
    owner.click("Tick off: call Bo")
    owner.sees("Nothing waits for you")


def test_an_approval_waits_in_the_queue_and_the_window_next_opens_on_it(owner, open_window, folder):
    owner.window.host.tasks.start("Rename a.txt to b.txt", Brief(str(folder)), Watch())
    owner.find(QAbstractButton, "Today, 1 waiting")
    assert not owner.visible(QDialog)
    owner.window.close()
    again = open_window()
    again.unlock()
    again.click("Review")
    assert again.workspace.today.isVisible()
    again.click("Approve")
    again.sees("Done and checked")
    assert (folder / "b.txt").exists()
    again.click("Undo")
    again.wait((folder / "a.txt").exists)


def test_a_proposed_memory_is_accepted_or_dismissed(owner):
    host = owner.window.host
    for text in ("You like tea.", "You like rain."):
        proposal = Memory(text=text, origin="episodes", derivation="I noticed.", events=("a",), expires=4e9)
        host.doors.records.memories.admit(proposal, "daily")
    owner.click("Today")
    owner.click("Accept: You like tea.")
    owner.wait(lambda: "tea" not in owner.screen())
    owner.click("Dismiss: You like rain.")
    owner.sees("Nothing waits for you")
    assert [memory.state for memory in host.memories.all()] == [Standing.REJECTED, Standing.BELIEVED]
