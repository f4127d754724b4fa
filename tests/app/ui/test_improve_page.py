import threading
import time

import pytest
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QTabBar, QTreeWidget

from psos.app.improving.evolving import Evolving, Wish
from psos.app.ui.growth.plot import Plot
from tests.practice import Hesitant, lowering, propose, with_skill


@pytest.fixture
def desk(owner, monkeypatch):
    with_skill(monkeypatch, Hesitant(64))
    return owner.workspace.desk


def turn_to(owner, tab):
    bar = owner.find(QTabBar, "Parts of Improve")
    bar.setCurrentIndex([bar.tabText(at) for at in range(bar.count())].index(tab))


def test_the_morning_line_leads_to_a_version_that_is_approved_and_rolled_back(owner, desk):
    propose(desk.host, learning=True)
    owner.click("Today")
    owner.sees("more in 100 right")
    owner.click("Review")
    for text in ("Confidence needed to answer: 0.56 → 0.45", "+  [example] zebra77", "(declined)"):
        owner.sees(text)
    owner.click("Approve")
    owner.sees("goes back by itself")
    owner.click("Roll back")
    owner.sees("Roll back this version?")
    owner.click("Roll back")
    owner.sees("Every skill runs as it was shipped")
    turn_to(owner, "Past versions")
    owner.click("Receipts and digests")
    owner.sees("Rolled back to the shipped version by you")
    turn_to(owner, "Practice")
    assert "finalist" in owner.find(QTreeWidget, "Family tree").currentItem().text(0)
    assert "best so far" in owner.find(Plot, "Plot: Fitness").accessibleDescription()


def test_practice_is_cancelled_carried_on_and_its_version_rejected(owner, desk, monkeypatch):
    carry_on, go_on = Evolving.carry_on, threading.Event()

    def search(lab):
        assert go_on.wait(30)
        lowering(0.45)(lab)

    monkeypatch.setattr(
        Evolving, "carry_on", lambda self, run, watch, _=None: carry_on(self, run, watch, search)
    )
    owner.click("Improve")
    owner.click("Practise now")
    owner.sees("Searching")
    owner.click("Cancel")
    go_on.set()
    owner.click("Carry on")
    owner.click("Reject")
    owner.sees("Every skill runs as it was shipped")


def test_a_run_from_the_command_line_is_shown_and_can_be_stopped(owner, desk):
    def search(lab):
        while True:
            lab.door().embed(["wait"])
            time.sleep(0.02)

    desk.background.run(lambda watch: desk.host.evolving.start(Wish(), watch, search))
    owner.click("Improve")
    owner.sees("Answering from your documents: searching")
    owner.click("Cancel")
    owner.sees("was stopped while searching")


def test_a_version_that_a_former_evaluator_tested_is_withdrawn(owner, desk, monkeypatch):
    desk.host.ledger.approve(propose(desk.host).id)
    monkeypatch.setattr("psos.core.release.ledger.evaluator_digest", lambda: "another")
    owner.click("Improve")
    owner.click("Withdraw")
    owner.sees("Withdraw the doubted versions?")
    owner.click("Withdraw")
    owner.sees("Every skill runs as it was shipped")


def test_review_opens_a_version_at_its_title_wherever_the_page_was_left(owner, desk):
    propose(desk.host)
    owner.click("Improve")
    owner.find(QAbstractButton, "Approve")
    bar = owner.find(QScrollArea, "Now").verticalScrollBar()
    owner.wait(lambda: bar.maximum() > 100)
    bar.setValue(bar.maximum())
    owner.click("Today")
    owner.click("Review")
    owner.wait(lambda: bar.isVisible() and bar.value() < 50)
