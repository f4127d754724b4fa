import re
import threading
from typing import get_args

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QLineEdit,
    QPlainTextEdit,
)

from psos.app.model_setup import ModelSetup
from psos.app.ui import model_chooser
from psos.app.ui.sidebar import PICTURES
from psos.app.ui.workspace import Workspace
from psos.core.links import Link
from psos.errors import PsosError
from psos.vault.keys import Keys
from tests.conftest import PASSPHRASE


def test_the_first_run_makes_a_vault_and_offers_the_light_model_if_the_best_fails(
    open_window, places, monkeypatch
):
    tried = []

    def add(self, source, watch):
        tried.append(source)
        if len(tried) == 1:
            raise PsosError("It could not be fetched.")

    monkeypatch.setattr(ModelSetup, "add", add)
    monkeypatch.setattr(model_chooser, "memory_gb", lambda: 16)
    owner = open_window()
    owner.type("New passphrase", PASSPHRASE)
    owner.type("The same", "something else")
    owner.click("Create my vault")
    owner.sees("do not match")
    owner.type("The same", PASSPHRASE)
    owner.click("Create my vault")
    owner.sees("Your recovery key")
    Keys.by_recovery_key(places.home, re.search(r"(\w{4}-){7}\w{4}", owner.screen())[0])
    owner.click("I have written it down")
    owner.click("Continue")
    owner.sees("Download: 3.3 GB")
    owner.click("Use this model")
    owner.sees("You can use the lighter SmolLM2 1.7B")
    owner.click("Use this model")
    assert owner.workspace
    assert tried == ["gemma-4-e2b", "smollm2-1.7b"]


def test_locking_hides_everything_and_keeps_the_keys(owner, write):
    owner.add(write("lease.txt", "The monthly rent is 940 euros."))
    owner.ask("What is the monthly rent?")
    owner.sees("940 euros")
    host = owner.window.host
    owner.click("Rename")
    owner.window.lock()
    assert "940" not in owner.screen()
    assert not owner.visible(QDialog)
    owner.unlock("a wrong guess")
    owner.sees("passphrase is wrong")
    owner.unlock()
    owner.sees("940 euros")
    assert owner.window.host is host


def test_idling_locks(owner):
    owner.window._last_seen -= 16 * 60
    owner.sees("Locked.")
    assert not owner.visible(Workspace)


def test_sealing_drops_the_pages_and_frees_the_vault(owner, psos):
    owner.open_settings("Security")
    owner.click("Seal now")
    owner.sees("is sealed")
    owner.wait(lambda: not owner.window.findChildren(Workspace))
    assert psos("lock").output == ["No window is open."]


def test_everything_is_still_there_tomorrow(owner, open_window, write):
    owner.add(write("lease.txt", "The monthly rent is 940 euros."))
    owner.ask("What is the monthly rent?")
    owner.find(QAbstractButton, "Answer again")
    owner.window.close()
    again = open_window()
    again.unlock()
    chats = again.workspace.chat.chats.list
    again.wait(chats.count)
    chats.setCurrentRow(0)
    again.sees("“The monthly rent is 940 euros.”")
    assert chats.item(0).text() == "What is the monthly rent?"


def test_the_recovery_key_sets_a_new_passphrase(open_window, places, made):
    owner = open_window()
    owner.click("Use the recovery key")
    for name, text in (
        ("Recovery key", made[1]),
        ("New passphrase", "a new beginning"),
        ("The same", "a new beginning"),
    ):
        owner.type(name, text)
    owner.click("Set the passphrase")
    assert owner.workspace
    assert Keys.by_passphrase(places.home, "a new beginning")


def test_the_keyring_opens_the_window(open_window, made, keyring):
    made[0].use_keyring(True)
    assert open_window().workspace


def test_changing_the_passphrase_needs_the_current_one(owner, places):
    owner.open_settings("Security")
    owner.click("Change the passphrase")
    for name, text in (
        ("Current", "a wrong guess"),
        ("New passphrase", "a new beginning"),
        ("The same", "a new beginning"),
    ):
        owner.type(name, text)
    owner.click("Change the passphrase")
    owner.sees("passphrase is wrong")
    owner.type("Current", PASSPHRASE)
    owner.click("Change the passphrase")
    owner.wait(lambda: not owner.visible(QDialog))
    assert Keys.by_passphrase(places.home, "a new beginning")


def test_commands_work_beside_the_window_which_follows_them(owner, psos, write):
    runs, path = [], write("lease.txt", "The monthly rent is 940 euros.")
    for argv, sign in ((("add", path), "Ask your documents"), (("seal",), "is sealed")):
        command = threading.Thread(target=lambda argv=argv: runs.append(psos(*argv)))
        command.start()
        owner.sees(sign)
        command.join()
    assert [run.status for run in runs] == [0, 0]


def test_each_page_has_its_key_and_stop_has_one_too(owner):
    workspace = owner.workspace
    owner.window.activateWindow()
    owner.wait(owner.window.isActiveWindow)
    daily = ("today", "chat", "library", "learn", "write")
    names = (*daily, "agents", "improve", "constitution", "activity", "settings")
    for key, name in zip("1234567890", names, strict=True):
        owner.qtbot.keyClick(owner.window, key, Qt.KeyboardModifier.ControlModifier)
        assert getattr(workspace, name).isVisible()
    owner.qtbot.keyClick(owner.window, ".", Qt.KeyboardModifier.ControlModifier)
    owner.wait(lambda: owner.window.host.stop.halted)


def test_every_kind_of_link_leads_to_its_page(owner):
    workspace = owner.workspace
    pages = {"task": "activity", "audit": "activity", "item": "today", "constitution": "constitution"}
    pages |= {"version": "improve", "run": "improve", "course": "learn"}
    pages |= dict.fromkeys(("review", "study", "health", "week"), "specialists")
    ids = {"agent": "daily", "health": "timeline", "week": "2026-01-05"}
    for kind in get_args(Link.model_fields["kind"].annotation):
        workspace.desk.link_wanted.emit(Link(kind=kind, id=ids.get(kind, "1")))
        assert getattr(workspace, pages.get(kind, "agents")).isVisible()


def test_every_control_has_an_accessible_name(owner, write):
    owner.add(write("lease.txt", "The monthly rent is 940 euros."))
    for page in PICTURES:
        owner.click(page)
        kinds = (QAbstractButton, QLineEdit, QComboBox, QAbstractSpinBox, QPlainTextEdit, QAbstractItemView)
        controls = [
            w
            for kind in kinds
            for w in owner.visible(kind)
            if w.focusPolicy().value and not isinstance(w.parent(), QAbstractSpinBox)
        ]
        assert len(controls) > 6
        assert [
            w for w in controls if not (w.accessibleName() or (isinstance(w, QAbstractButton) and w.text()))
        ] == []


def test_tab_leads_out_of_a_page_of_tabs(owner):
    owner.window.activateWindow()
    owner.wait(owner.window.isActiveWindow)
    owner.qtbot.keyClick(owner.window, "6", Qt.KeyboardModifier.ControlModifier)
    page, left = owner.workspace.agents, False
    for _ in range(80):
        owner.qtbot.keyClick(owner.window.focusWidget(), Qt.Key.Key_Tab)
        left |= not page.isAncestorOf(owner.window.focusWidget())
    assert page.isVisible() and left


def test_no_part_of_a_page_flashes_up_as_a_window_of_its_own(open_window, made, qapp):
    shown = []

    class Onlooker(QObject):
        def eventFilter(self, watched, event):
            if event.type() is QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                shown.append(type(watched).__name__)
            return False

    qapp.installEventFilter(onlooker := Onlooker())
    try:
        (owner := open_window()).unlock()
        for page in PICTURES:
            owner.workspace.turn_to(page)
    finally:
        qapp.removeEventFilter(onlooker)
    assert shown == ["Window"]
