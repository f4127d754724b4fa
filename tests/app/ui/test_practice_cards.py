import threading

from PySide6.QtWidgets import QAbstractButton, QComboBox

from psos.app.runner import Runner
from psos.app.ui.tasks.card import TaskCard


def test_the_owner_is_tutored_and_then_examined_in_one_chat(owner):
    owner.pick("Way of working", "Tutor: you do it, with questions and hints")
    owner.ask("What is 17% of 1200?")
    owner.click("Hint")
    owner.sees("Hint 1")
    owner.ask("20.4")
    owner.sees("the decimal point is not")
    owner.wait(lambda: len(owner.visible(TaskCard)) == 1)
    assert "204" not in owner.screen()
    owner.click("Show me")
    owner.sees("17% of 1200 = 204")

    owner.pick("Way of working", "Examiner: you do it once, with no help")
    owner.ask("What is 12% of 50?")
    owner.type("Your answer", "5")
    assert not {"Hint", "Show me"} & {button.text() for button in owner.visible(QAbstractButton)}
    owner.visible(QComboBox)[0].setCurrentIndex(2)
    owner.click("Hand in")
    owner.sees("Not right. You were 70% sure.")
    owner.click("Mine was right")
    owner.sees("Right, by your own judgement.")


def test_a_mark_is_not_open_to_doubt_while_its_task_is_still_held(owner, monkeypatch):
    owner.pick("Way of working", "Examiner: you do it once, with no help")
    owner.ask("What is 12% of 50?")
    owner.type("Your answer", "5")
    let_go, carry_out = threading.Event(), Runner._carry_out
    monkeypatch.setattr(Runner, "_carry_out", lambda *args, **kw: (carry_out(*args, **kw), let_go.wait(30)))
    owner.visible(QComboBox)[0].setCurrentIndex(2)
    owner.click("Hand in")
    owner.sees("Not right.")
    offered = {button.text() for button in owner.visible(QAbstractButton) if button.isEnabled()}
    let_go.set()
    assert "Mine was right" not in offered
    owner.click("Mine was right")
    owner.sees("Right, by your own judgement.")
