from PySide6.QtWidgets import QAbstractButton, QComboBox, QTabBar

from psos.app.ui.switch import Switch


def turn_to(owner, tab):
    (bar,) = owner.visible(QTabBar)
    bar.setCurrentIndex([bar.tabText(at) for at in range(bar.count())].index(tab))


def test_the_owner_makes_an_agent_consents_cuts_it_off_and_sees_the_refusal(owner):
    family = owner.workspace.desk.host.family
    owner.ask("Book me a flight to Oslo")
    owner.click("Make an agent for this")
    owner.sees("Accounts, passwords and tokens")
    owner.type("Name, such as", "<b>Trips")
    owner.click("Make it")
    owner.sees("cannot be a name")
    owner.type("Name, such as", "Trips")
    owner.click("Make it")
    owner.wait(lambda: owner.find(QComboBox, "Agent").currentText() == "Trips")
    turn_to(owner, "Access")
    owner.click("Reads health")
    assert "health" not in family.member("trips").reads
    owner.click("I consent")
    owner.wait(lambda: "health" in family.member("trips").reads)
    owner.click("All agents")
    owner.click("Cut off Daily Working Agent", Switch)
    owner.sees("Nobody, and no web")
    turn_to(owner, "Messages")
    owner.sees("No messages yet")
    owner.type("A note", "<i>Hello</i>")
    owner.find(QAbstractButton, "Pass it on").click()
    owner.sees("The daily agent is set to isolated")
    owner.sees("<i>Hello</i>")
