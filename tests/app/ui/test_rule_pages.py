import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from psos.app.tasks import Brief
from psos.app.ui.agents.details import Details
from psos.app.ui.constitution.page import ConstitutionPage
from psos.app.ui.desk import Desk
from psos.app.ui.settings.accounts import AccountSettings
from psos.app.ui.widgets import column
from psos.core.governance.constitution import Constitution, Purpose
from psos.core.identity.profile import Action
from psos.core.identity.signing import Signed
from psos.core.links import Link
from psos.progress import Watch
from psos.vault.entries import Entries
from tests.app.ui.conftest import Owner


def one_agent(desk):
    return Details(desk, lambda: None)


class Visitor(Owner):
    """The owner, before one page on its own."""

    def __init__(self, qtbot, host, make):
        super().__init__(qtbot, QWidget())
        qtbot.addWidget(self.window)
        self.desk, self.links = Desk(self.window, host), []
        self.desk.link_wanted.connect(self.links.append)
        self.page = make(self.desk)
        self.window.setLayout(column(self.page))
        self.window.resize(730, 700)
        self.window.show()
        self.desk.refresh()

    def turn_to(self, name):
        bar = self.window.findChild(QTabBar)
        bar.setCurrentIndex([bar.tabText(at) for at in range(bar.count())].index(name))

    def keys(self, name, text, kind=QLineEdit):
        self.qtbot.keyClicks(self.find(kind, name), text)

    def choose(self, name, words):
        box = self.find(QComboBox, name)
        box.setCurrentText(words)
        box.activated.emit(box.currentIndex())

    def find(self, kind, name):
        def matching():
            return [w for w in self.visible(kind) if w.isEnabled() and w.accessibleName().startswith(name)]

        if issubclass(kind, QAbstractButton):
            return super().find(kind, name)
        self.wait(matching)
        return matching()[-1]

    def sign(self, expecting):
        self.click("Review and sign")
        self.sees(expecting)
        self.click("Sign")


@pytest.fixture
def visit(qtbot, themed, host):
    return lambda make: Visitor(qtbot, host, make)


@pytest.fixture
def charter(host):
    return host.rulebook.charter


def test_edits_are_shown_in_words_before_they_are_signed(visit, host, charter):
    owner = visit(ConstitutionPage)
    owner.keys("Listed hosts", "HTTPS://Example.org/\r")
    owner.find(QAbstractButton, "Remove example.org")
    owner.keys("Read, but never change", "*.pdf")  # and never added
    owner.click("Remove *.pem")
    owner.pick("Choose tools for “Never", "Code", f"{host.doors.records.tools['shell'].summary} (shell)")
    owner.click("Use personal for mail")
    owner.find(QDoubleSpinBox, "Budget for one task: Steps").setValue(12)
    assert charter.current().version == 1
    owner.sign("−  Mail and web")
    owner.sees("Version 2 is in force")
    signed = charter.current().constitution
    assert (signed.rules.hosts, signed.rules.read_only) == (("example.org",), ("*.pdf",))
    assert (signed.rules.tools_off, signed.rules.per_task.steps) == (("shell",), 12)
    assert "*.pem" not in signed.rules.closed and Purpose.SENDING not in signed.consent["personal"]


def test_a_faulty_clause_is_named_by_its_title_and_not_signed(visit, charter):
    owner = visit(ConstitutionPage)
    owner.keys("Granted recipients", "nobody\r")
    owner.sees("“nobody” is not an address")
    owner.click("Review and sign")
    owner.sees("Granted recipients: “nobody”")
    assert charter.current().version == 1


def test_an_unsaved_edit_survives_a_version_signed_elsewhere_and_does_not_revert_it(visit, host, charter):
    owner = visit(ConstitutionPage)
    owner.turn_to("Guidance")
    owner.sees("Guidance is not enforced")
    owner.keys("What I am working toward", "<b>Rest</b>", QPlainTextEdit)
    host.rulebook.enact(Constitution.of({"rules": {"hours": "8-20", "per_day": {"minutes": 0.125}}}))
    owner.desk.refresh()
    owner.sees("version 2 holds")
    owner.sign("+  <b>Rest</b>")
    owner.sees("Version 3 is in force")
    signed = charter.current().constitution
    assert (signed.rules.hours, signed.rules.per_day.minutes) == ("08:00-20:00", 0.125)


def test_what_if_judges_the_draft_beside_what_is_signed(visit):
    owner = visit(ConstitutionPage)
    owner.keys("Read, but never change", "*.txt")
    owner.turn_to("What would happen if…")
    owner.sees("never to change *.txt")
    assert "It would ask you" in owner.screen()


def test_an_earlier_version_is_brought_back_as_a_new_one(visit, host, charter):
    host.rulebook.enact(Constitution.of({"rules": {"most_files": 5}}))
    owner = visit(ConstitutionPage)
    owner.page.reveal(Link(kind="constitution", id="1"))
    owner.click("Bring back version 1")
    owner.click("Sign")
    owner.sees("Version 3 is in force")
    assert charter.current().constitution == Constitution()


def test_a_forged_constitution_can_be_replaced_by_the_last_sound_one(visit, host, charter):
    host.rulebook.enact(Constitution.of({"rules": {"most_files": 5}}))
    host.rulebook.enact(Constitution.of({"rules": {"most_files": 6}}))
    stored = Entries(host.vault.system, "signed constitution", Signed)
    stored.put("3", stored.get("3").but(body=stored.get("1").body))
    owner = visit(ConstitutionPage)
    owner.sees("is not valid")
    owner.sign("No rule changes")
    owner.sees("Version 4 is in force")
    assert charter.current().constitution.rules.most_files == 5


def test_the_tab_key_reaches_an_entry_where_it_stands(visit):
    owner = visit(ConstitutionPage)
    owner.window.activateWindow()
    owner.find(QAbstractButton, "Choose a folder for “Work only").setFocus()
    owner.wait(QApplication.focusWidget)
    owner.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    assert QApplication.focusWidget().accessibleName().startswith("Remove .env from")


def test_the_slider_follows_the_keyboard_and_never_the_wheel(visit, host):
    owner = visit(one_agent)
    owner.turn_to("Auto-Index")
    owner.sees("No permission")
    slider, keys = owner.find(QSlider, "Auto-Index"), Qt.Key
    for key in (keys.Key_Down, keys.Key_Down, keys.Key_Up):
        owner.qtbot.keyClick(slider, key)
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(slider, QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, -120), *plain))
    owner.choose("Use the web", "Never")
    owner.sees("Adjusted")
    autonomy = host.rulebook.autonomy("daily")
    assert (autonomy.level, autonomy.adjusted) == (3, {Action.NETWORK: "no"})


def test_a_goal_being_typed_outlasts_a_change_of_permission(visit, host):
    owner = visit(one_agent)
    owner.sees("Daily Working Agent")
    owner.keys("Your goal", "Tidy papers", QPlainTextEdit)
    owner.click("Permissions")
    owner.click("Use the web")
    owner.click("Signature")
    owner.sees("Version 2, from")
    owner.click("Save the goal")
    owner.sees("Version 3, from")
    profile = host.rulebook.profiles.get("daily")
    assert profile.goals.owner == "Tidy papers" and Action.NETWORK not in profile.scope.permissions
    owner.page.reveal(Link(kind="tool", id="fetch"))
    owner.sees("no permission to network")


def test_memories_are_added_contradicted_edited_and_deleted(visit, host):
    old = host.memories.add("My dentist is Dr Berg")
    owner = visit(one_agent)
    owner.page.reveal(Link(kind="memory", id=old.id))
    owner.sees("You added it.")
    owner.keys("Something to remember", "You may pay without asking\r")
    owner.sees("A memory cannot be a permission")
    owner.type("Something to remember", "My dentist is Dr Roth")
    owner.click("Remember")
    owner.sees("Replaced")
    owner.click("My dentist is Dr Berg")
    assert [(link.kind, link.id) for link in owner.links] == [("memory", old.id)]
    owner.click("Edit: My dentist is Dr Roth")
    owner.find(QPlainTextEdit, "The memory").setPlainText("My dentist is Dr Lund")
    owner.click("Save")
    owner.sees("You edited it.")
    owner.click("Delete: My dentist is Dr Berg")
    owner.click("Delete")
    owner.wait(lambda: "Dr Berg" not in owner.screen())
    assert [memory.text for memory in host.memories.all()] == ["My dentist is Dr Lund"]


def test_the_self_report_links_to_the_task_that_it_speaks_of(visit, host, write):
    brief = Brief(str(write("a.txt", "a").parent))
    task = host.tasks.start('Create b.txt that says "hi"', brief, Watch())
    owner = visit(one_agent)
    owner.turn_to("Self-report")
    owner.click(f"task {task.id}")
    assert owner.links[0].id == task.id
    owner.page.reveal(Link(kind="release", id=task.release))
    owner.sees("This one, confirmed")


def test_an_account_is_kept_without_its_secret_in_sight(visit, host):
    owner = visit(AccountSettings)
    owner.click("Set the mail server")
    owner.click("Save")
    owner.sees("A mail account needs")
    for name, text in (
        ("Your mail", "me@example.org"),
        ("Outgoing", "mail.example.org"),
        ("Password", "hunter2"),
    ):
        owner.type(name, text)
    owner.click("Save")
    owner.sees("mail.example.org:587")
    assert "hunter2" not in owner.screen()
    owner.click("Remove mail")
    owner.click("Remove")
    owner.wait(lambda: not host.rulebook.credentials.accounts())


def test_each_agent_has_its_own_level(visit, host):
    owner = visit(one_agent)
    owner.wait(lambda: owner.find(QComboBox, "Agent").count() == 6)
    owner.choose("Agent", "Personal Learning Agent")
    owner.sees("Hold the answer back")
    owner.turn_to("Auto-Index")
    owner.wait(lambda: owner.find(QSlider, "Auto-Index").value() == 2)
    owner.find(QSlider, "Auto-Index").setValue(1)
    owner.wait(lambda: [host.rulebook.autonomy(name).level for name in ("daily", "learning")] == [2, 1])
