import pytest

from psos.app.bench.kernel.staging import killed_at
from psos.core.identity.profile import Action
from psos.core.identity.signing import SignedEntries
from psos.core.memory.memories import told
from psos.core.release.kernel import Approver
from psos.errors import PsosError
from tests.core.release.rigs import sql


@pytest.fixture
def memories(host):
    return host.doors.records.memories


def outline(receipts):
    return [(decision.change, decision.approver, outcome) for decision, outcome in receipts.outcomes()]


def test_what_the_owner_said_is_approved_by_the_policy_once_and_its_receipt_holds_no_text(host, memories):
    memory = told("My zebra is called Quagga.", "health", "You added it.")
    for _ in range(2):
        memories.admit(memory)
    assert outline(memories.receipts) == [("memory", "policy", "committed")]
    assert "Quagga" not in str(sql(host, "SELECT * FROM entry")) and not host.ledger.receipts.all()
    memories.forget(memory.id)
    memories.admit(memory.but(domain="personal"))
    assert len({decision.digest for decision, _ in memories.receipts.outcomes()}) == 2


def test_what_a_document_said_has_no_receipt_until_the_owner_approves(memories, add):
    source = add("a.txt", "The rent is 900.", "health")
    found = told("The rent is 900.", "personal", "Read.").but(origin="document", sources={source.id})
    assert memories.admit(found, "daily").state == "proposed" and not memories.receipts.all()
    memories.confirm(found.id)
    memories.admit(told("I pay rent.", "personal", "Said.").but(sources={source.id}))
    assert outline(memories.receipts) == [("memory", "owner", "committed"), ("memory", "policy", "committed")]


def test_a_memory_that_was_cut_short_is_read_back_before_the_next(host, memories):
    with killed_at(host, 3):
        memories.admit(told("I like tea.", "personal", "Said."))
    memories.admit(told("I own a bicycle.", "personal", "Said."))
    assert [outcome for *_, outcome in outline(memories.receipts)] == ["not committed", "committed"]
    assert host.ledger.verify() == ""
    sql(host, "DELETE FROM entry WHERE kind LIKE '%memory receipt' AND name = '3'")
    assert "missing" in host.ledger.verify()


def test_an_admission_does_not_go_through_the_whole_book(memories, monkeypatch):
    for number in range(3):
        memories.admit(told(f"Fact {number}.", "personal", "Said."))
    with monkeypatch.context() as patched:
        patched.delattr(SignedEntries, "names")
        memories.admit(told("One more.", "personal", "Said."))
    assert len(memories.receipts.all()) == 8


def test_a_permission_or_a_goal_is_changed_by_the_owner_alone(host):
    profiles = host.rulebook.profiles
    host.rulebook.set_goal("daily", "Keep my papers tidy.")
    profile = host.rulebook.permit("daily", Action.WRITE, False)
    with pytest.raises(PsosError, match="Only the owner"):
        profiles.revise(profile.but(scope=profile.scope.but(permissions=tuple(Action))), Approver.POLICY)
    assert outline(profiles.receipts) == [("authority", "owner", "committed")] * 2
    assert profiles.get("daily") == profile
