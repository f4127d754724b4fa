import random

from psos.agents.answering import self_test
from psos.app.ui.settings.server import ServerSettings
from tests.model_server import FakeServer


def test_the_owner_sets_up_a_server_and_turns_it_off(owner, engine):
    cases, desk = self_test._cases(random.Random(0)), owner.workspace.desk
    engine.spans = [case.answer for case in cases]
    view = ServerSettings(desk)
    view.setParent(owner.window)
    view.show()
    with FakeServer() as fake:
        fake.reply = lambda said: next((f"Answer: {c.answer}" for c in cases if c.question in said), "Hi")
        owner.click("Set up a server")
        owner.type("Address", fake.address)
        owner.click("Test and save")
        owner.sees("Give the model's name")
        owner.type("The model's name", "big")
        owner.click("Test and save")
        owner.sees("Nothing is sent to it yet")
    owner.click("Use this server")
    owner.sees("It is turned off")
