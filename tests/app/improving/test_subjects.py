from psos.app.improving.subjects import subjects
from tests.practice import Hesitant, propose, with_skill


def test_a_proposal_holds_up_practice_only_while_it_can_be_approved(host, add, monkeypatch):
    def practised():
        return {subject.skill for subject in subjects(host.doors, host.evolving, host.ledger)}

    with_skill(monkeypatch, Hesitant(64))
    propose(host)
    add("note.txt", "The rent is 940 euros.")
    assert "mark" in practised() and "answer" not in practised()
    monkeypatch.setattr("psos.core.release.ledger.evaluator_digest", lambda: "another")
    assert "answer" in practised()
