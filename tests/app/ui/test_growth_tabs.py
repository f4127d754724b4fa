import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QListWidget, QMenu, QPlainTextEdit, QWidget

from psos.app.ui.desk import Desk
from psos.app.ui.growth.abilities import AbilitiesTab
from psos.app.ui.growth.goals import GoalsTab
from psos.app.ui.growth.plot import Plot
from psos.app.ui.growth.progress import ProgressTab
from psos.app.ui.widgets import column
from psos.core.growth.ability import Ability
from psos.core.growth.goals import Goal
from tests.app.ui.conftest import Owner
from tests.core.growth.records import Studied


@pytest.fixture
def visit(qtbot, themed, host):
    def visit(tab):
        qtbot.addWidget(window := QWidget())
        window.setLayout(column(tab(Desk(window, host))))
        window.resize(760, 700)
        with qtbot.waitActive(window):
            window.show()
        return Owner(qtbot, window)

    return visit


def test_an_ability_is_added_with_suggested_tasks_renamed_and_deleted(visit, host):
    owner = visit(AbilitiesTab)
    owner.click("Add an ability")
    owner.click("Save")
    owner.sees("1 to 80 characters")
    owner.type("What you want to be able to do", "Spreadsheet <b>totals</b>")
    owner.click("Save")
    owner.find(QAbstractButton, "Spreadsheet <b>totals</b>: Not tested yet")
    owner.sees("Total, average or count a table")
    owner.click("Edit this ability")
    owner.type("What you want to be able to do", "Sums")
    owner.click("Save")
    owner.find(QAbstractButton, "Sums")
    owner.click("Delete this ability")
    owner.click("Delete")
    owner.sees("What do you want to be able to do?")


def test_the_graph_is_walked_by_keyboard_and_a_unit_is_edited(visit, host, qtbot):
    studied = Studied(host)
    studied.answer(alone=1, helped=1)
    studied.card(days_ago=90)
    owner = visit(AbilitiesTab)
    first = owner.find(QAbstractButton, "Percentages: 50% alone, 100% with help, fading")
    second = owner.find(QAbstractButton, "Interest")
    assert first.geometry().bottom() < second.y()
    qtbot.keyClick(first, Qt.Key.Key_Down)
    assert second.hasFocus()
    qtbot.keyClick(second, Qt.Key.Key_Return)
    QApplication.focusWidget().click()
    owner.click("Critical")
    owner.click("Save")
    owner.find(QAbstractButton, "Interest: Not tested yet, critical")


def test_only_links_that_close_no_circle_are_offered(visit, host):
    abilities = host.growth.abilities
    first = abilities.add(Ability(name="Sums"))
    abilities.add(Ability(name="Budgets", needs=(first.id,)))
    abilities.add(Ability(name="Counting"))
    owner = visit(AbilitiesTab)
    menu = owner.find(QAbstractButton, "Link").menu()
    menu.aboutToShow.emit()
    (offered,) = menu.findChild(QMenu).actions()
    offered.trigger()
    owner.sees("Builds on\nCounting")


def test_a_goal_is_added_with_its_gap_and_moved_up(visit, host):
    Studied(host).answer(alone=1, wrong=1)
    host.growth.goals.add(Goal(text="Run a marathon"))
    owner = visit(GoalsTab)
    owner.click("Add a goal")
    owner.type("What you want to achieve", "Choose a loan")
    owner.type("A date", "soonish")
    owner.find(QListWidget, "Abilities that it needs").item(0).setCheckState(Qt.CheckState.Checked)
    owner.click("Save")
    owner.sees("not a date")
    owner.type("A date", "in 3 weeks")
    owner.click("Save")
    owner.sees("30 points short of 80%")
    owner.click("Move up: Choose a loan")
    owner.sees("1. Choose a loan")


def test_progress_is_plotted_and_given_as_text(visit, host):
    studied = Studied(host)
    studied.answer(alone=1, wrong=3, days_ago=30, occasion="placement")
    studied.answer(alone=2, helped=1, days=3, card=studied.card().id)
    owner = visit(ProgressTab)
    owner.sees("Take an exam to see what has changed")
    assert all(not plot.grab().isNull() for plot in owner.visible(Plot))
    owner.click("Figures: Gain")
    assert "right alone 25% (1 of 4)" in owner.find(QPlainTextEdit, "Details").toPlainText()
