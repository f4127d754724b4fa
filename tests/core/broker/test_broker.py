from datetime import time
from itertools import product

import pytest

from psos.core.broker.broker import THREAD_BUDGET
from psos.core.broker.message import Fate, Message
from psos.core.governance.policy import Deed, Verdict, rule
from psos.core.identity.contact import UPSTREAM, Contact, State
from psos.core.identity.profile import Action
from psos.errors import PsosError

# Towards another agent of the owner's, and towards upstream: whether it sends, and whether it receives.
TABLE = {
    "connected": ((True, True), (True, True)),
    "receive-only": ((False, True), (False, True)),
    "send-only": ((True, False), (True, False)),
    "same-owner-only": ((True, True), (False, False)),
    "allowlist": ((False, False), (False, False)),  # it starts empty
    "upstream-only": ((False, False), (True, True)),
    "isolated": ((False, False), (False, False)),
}


def note(sender="daily", receiver="learning", **more):
    return Message(sender=sender, receiver=receiver, text="Hello", **more)


def test_all_49_pairs_of_states_behave_as_the_table_says(host):
    for sending, receiving in product(State, State):
        host.family.set_state("daily", sending)
        host.family.set_state("learning", receiving)
        sent = host.family.send("daily", "learning", "Hello")
        assert (sent.state is Fate.DELIVERED) == (TABLE[sending][0][0] and TABLE[receiving][0][1])
        assert (sent.state is Fate.DELIVERED) != bool(sent.reason)
    assert len(host.family.messages()) == 49


@pytest.mark.parametrize("state", State)
def test_upstream_is_reached_as_the_table_says(state):
    contact = Contact(state=state)
    assert (contact.sends_to(UPSTREAM), contact.receives_from(UPSTREAM)) == TABLE[state][1]


def test_an_allowlist_lets_only_its_parties_through_and_both_ends_must_agree(host):
    for agent in ("daily", "learning"):
        host.family.set_state(agent, State.ALLOWLIST)
    host.family.set_allowlist("daily", ["Learning"], [])
    assert "may not receive" in host.broker.post(note()).reason
    host.family.set_allowlist("learning", ["daily"], [])
    assert host.broker.post(note()).state is Fate.DELIVERED
    assert "may not send" in host.broker.post(note(receiver="imaging")).reason
    with pytest.raises(PsosError, match="no agent named"):
        host.family.set_allowlist("daily", ["nobody"], [])
    with pytest.raises(PsosError, match="not a host"):
        host.family.set_allowlist("daily", [], ["a host"])


def test_a_message_is_judged_again_on_delivery(host):
    sent = host.broker.send(note())
    host.family.cut_off("learning", True)
    assert (sent.state, host.broker.deliver(sent).state) == (Fate.SENT, Fate.REFUSED)


def test_the_switch_goes_back_to_the_state_before_also_after_a_restart(host, reopen):
    host.family.set_state("daily", State.SEND_ONLY)
    for _ in range(2):
        host.family.set_state("daily", State.ISOLATED)
    family = reopen().family
    assert family.member("daily").reaches == ()
    family.cut_off("daily", False)
    assert family.member("daily").contact.state is State.SEND_ONLY


def test_the_state_narrows_web_and_mail_and_leaves_local_work_alone(host):
    def may(action, **deed):
        law = host.doors.governance.law("daily")
        return rule(law, Deed(action, **deed), time(12)).verdict is not Verdict.DENY

    host.family.set_allowlist("daily", [], ["*.Example.org", "https://example.net/"])
    for state in State:
        host.family.set_state("daily", state)
        is_on = state not in ("isolated", "upstream-only", "receive-only")
        assert may(Action.NETWORK, host="www.example.org") == is_on
        assert may(Action.MESSAGE, recipients=("a@example.net",)) == is_on
        assert may(Action.NETWORK, host="example.com") == (is_on and state != "allowlist")
        assert may(Action.MESSAGE, recipients=("a@example.net", "b@example.com")) == (
            is_on and state != "allowlist"
        )
        assert may(Action.WRITE)


def test_a_note_from_health_needs_consent_and_is_kept_in_health(host):
    refused = host.family.send("health", "daily", "My ferritin is low")
    assert "without your consent" in refused.reason
    assert refused.domain == "health"
    host.family.let_read("daily", "health", True)
    assert host.family.send("health", "daily", "My ferritin is low").state is Fate.DELIVERED
    assert host.family.send("daily", "learning", "Their ferritin is low").state is Fate.REFUSED


def test_an_exchange_ends_at_its_budget(host):
    message, count = host.broker.post(note()), 0
    while message.state is Fate.DELIVERED:
        count += 1
        message = host.broker.post(note(message.receiver, message.sender, thread=message.thread))
    assert (count, "budget" in message.reason) == (THREAD_BUDGET, True)


def test_the_commands_give_the_agent_and_the_fate_of_a_note(psos, made):
    assert psos("agent", "isolate", "Learning", "Receive only", "--json").json["state"] == "receive-only"
    assert psos("agent", "send", "daily", "learning", "Hi", "--json").json["delivered"]
    back = psos("agent", "send", "learning", "daily", "Hi", "--json")
    assert (back.status, back.json["delivered"]) == (1, False)
    assert [each["from"] for each in psos("agent", "messages", "--json").json] == ["learning", "daily"]
