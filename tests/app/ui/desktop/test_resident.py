from datetime import timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QKeySequenceEdit, QLineEdit, QPlainTextEdit, QSystemTrayIcon

from psos.app.desktop import autostart, window_state
from psos.app.desktop.bell import Wish
from psos.app.tasks import Brief
from psos.app.ui.desktop.notices import Notice
from psos.app.ui.quote_card import QuoteCard
from psos.core.schedule.scheduler import Run, local_now
from psos.progress import Watch

# The offscreen platform has no tray, and says so.
pytestmark = pytest.mark.qt_log_ignore("systemTrayWindowChanged", extend=True)


def choose(owner, entry):
    next(action for action in owner.resident.menu.actions() if action.text() == entry).trigger()


def ask(quick, question):
    box = quick.find(QPlainTextEdit, "Your message")
    assert box.hasFocus()
    box.setPlainText(question)
    quick.qtbot.keyClick(box, Qt.Key.Key_Return)


def test_closed_to_the_tray_it_works_on_and_tells_of_it_in_fixed_words(start, said, write):
    (owner := start()).unlock()
    workspace, host = owner.workspace, owner.window.host
    owner.wait(owner.window.isActiveWindow)
    host.today.add("reminder", "collect the biopsy tomorrow at 9")
    host.today.catch_up(local_now() + timedelta(days=2))
    owner.sees("biopsy")
    assert said == []  # the window is in front

    for _ in range(2):
        owner.window.show()
        owner.window.close()
    assert said == [Notice.IN_THE_TRAY]
    host.today.add("reminder", "see the oncologist tomorrow at 9")
    host.today.catch_up(local_now() + timedelta(days=2))
    task = host.tasks.start("delete a.txt", Brief(str(write("a.txt", "words").parent)), Watch())
    host.tasks.decide(host.tasks.status(task.id).approvals[0].id, True, Watch())
    owner.wait(lambda: len(said) == 4)
    assert said[1:] == [Notice.REMINDER, Notice.WAITING, Notice.DONE]
    host.today.scheduler.runs.put("ours", Run(at=local_now(), problem="A file is damaged."))
    host.on_changed()
    owner.wait(lambda: said[4:] == [Notice.PROBLEM])

    owner.resident.notices.clicked.emit(Notice.REMINDER)
    assert workspace.today.isVisible()
    choose(owner, "Stop all work")
    owner.wait(lambda: host.stop.halted)
    choose(owner, "Lock")
    assert owner.resident.tray.toolTip().endswith("(locked)")
    with owner.qtbot.waitSignal(owner.window.ended):
        choose(owner, "Quit")
    assert owner.window.host is None


def test_without_a_tray_closing_quits(start, monkeypatch):
    owner = start()
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda: False)
    with owner.qtbot.waitSignal(owner.window.ended):
        owner.window.close()


def test_ctrl_q_quits_even_over_a_dialog(start):
    (owner := start()).click("Use the recovery key")
    (dialog,) = owner.visible(QDialog)
    owner.wait(dialog.isActiveWindow)
    with owner.qtbot.waitSignal(owner.window.ended):
        QTest.keyClick(dialog.windowHandle(), Qt.Key.Key_Q, Qt.KeyboardModifier.ControlModifier)


def test_started_sealed_in_the_tray_it_says_that_nothing_goes_on(start, said, monkeypatch):
    monkeypatch.setattr("psos.app.ui.desktop.resident.SETTLING_MS", 0)
    owner = start(Wish.TRAY)
    owner.wait(lambda: said)
    assert said == [Notice.SEALED]
    assert not owner.window.isVisible()


def test_a_problem_behind_the_gate_is_not_shown_in_the_quick_window(start, at_quick):
    owner = start(Wish.QUICK)
    (quick := at_quick()).unlock()
    quick.find(QPlainTextEdit, "Your message")
    complaint = owner.window.workspace.desk.background.complaint
    owner.window.lock()
    owner.resident.ask()
    complaint.emit("biopsy.pdf cannot be read.")
    assert "biopsy" not in at_quick().screen()


def test_a_quick_question_from_the_gate_to_the_window(start, at_quick, write):
    owner = start(Wish.QUICK)
    (quick := at_quick()).unlock("a wrong guess")
    quick.sees("passphrase is wrong")
    quick.unlock()
    quick.find(QPlainTextEdit, "Your message")
    owner.window.host.librarian.add([write("lease.txt", "The monthly rent is 940 euros.")], Watch(), None, "")
    owner.window.host.librarian.embed(Watch())
    ask(quick, "What is the monthly rent?")
    quick.sees("“The monthly rent is 940 euros.”")
    quick.click("Copy the answer")
    assert not owner.window.isVisible()

    quick.click("Open the source", QuoteCard)
    owner.sees("What is the monthly rent?")
    owner.wait(owner.workspace.viewer.isVisible)
    assert not quick.window.isVisible()
    owner.resident.ask()
    assert "940" not in at_quick().screen()
    quick.qtbot.keyClick(quick.window, Qt.Key.Key_Escape)
    assert not quick.window.isVisible()


def test_idling_and_sealing_reach_the_quick_question(start, at_quick):
    owner = start(Wish.QUICK)
    (quick := at_quick()).unlock()
    quick.find(QPlainTextEdit, "Your message").setPlainText("half a secret")
    owner.window._last_seen += 16 * 60  # the clock was put back
    owner.resident.ask()  # before the window's clock has ticked
    assert at_quick().find(QLineEdit, "Passphrase").hasFocus()
    assert not quick.visible(QPlainTextEdit)
    owner.window.lock(seal=True)
    assert not quick.window.isVisible()
    owner.wait(lambda: not quick.window.findChildren(QPlainTextEdit))


def test_the_window_comes_back_as_it_was_left_with_its_settings(start, places, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (owner := start()).unlock()
    owner.window.resize(owner.window.width(), 640)
    owner.open_settings("General")
    owner.click("Start in the tray")
    owner.wait(autostart.is_on)
    key = owner.find(QKeySequenceEdit, "Key for a quick question")
    owner.wait(lambda: key.keySequence().toString() == "Ctrl+Alt+Space")
    owner.qtbot.keyClick(key, Qt.Key.Key_F9)
    owner.wait(lambda: window_state.read(places.home).key == "F9")
    owner.window.quit()

    (again := start()).unlock()
    assert again.workspace.settings.isVisible()
    assert again.window.height() == 640
    assert window_state.read(places.home).key == "F9"
