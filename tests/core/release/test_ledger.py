import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from psos.app.bench.kernel.staging import killed_at, setting_of, submit, track_of
from psos.core.release import ledger
from psos.core.release.probation import USES, Tally, is_breach
from psos.core.release.version import SHIPPED
from psos.errors import PsosError
from tests.core.release.rigs import activated, offered, serving, sql, threshold


def test_any_history_of_proposals_approvals_crashes_and_rollbacks_leaves_one_line_of_versions(host):
    line, points = [SHIPPED], st.one_of(st.just(99), st.integers(0, 8))

    class History(RuleBasedStateMachine):
        """One vault serves every example, so each goes on from the last."""

        waiting = None

        @rule()
        def propose(self):
            self.waiting = offered(host, 0.4 + len(line) % 2 / 20)

        @precondition(lambda self: self.waiting and self.waiting.contract.parent == line[-1])
        @rule(point=points)
        def approve(self, point):
            if self.took_effect(host.ledger.approve, self.waiting.id, point):
                line.append(self.waiting.id)
                self.waiting = None

        @precondition(lambda self: self.waiting and self.waiting.contract.parent != line[-1])
        @rule()
        def approve_too_late(self):
            with pytest.raises(PsosError, match="descends"):
                host.ledger.approve(self.waiting.id)
            self.waiting = None

        @rule(point=points)
        def roll_back(self, point):
            if line[1:] and self.took_effect(host.ledger.roll_back, line[-1], point):
                line.pop()

        @rule(point=points)
        def reconcile(self, point):
            with killed_at(host, point) as deaths:
                assert host.ledger.verify() == ""
            if not deaths:
                made = [d.verdict for d, outcome in host.ledger.receipts.outcomes() if outcome == "committed"]
                assert made.count("activate") - made.count("roll back") == len(line) - 1

        def took_effect(self, change, version, point):
            with killed_at(host, point) as deaths:
                change(version)
            moved = host.ledger.running(track_of(host)).version != line[-1]
            assert moved or deaths
            return moved

        @invariant()
        def the_last_of_the_line_runs(self):
            assert host.ledger.running(track_of(host)).version == line[-1]

    run_state_machine_as_test(History, settings=settings(max_examples=4, stateful_step_count=15))
    assert host.ledger.verify() == "" and len(host.ledger.receipts.all()) > 6


def test_approving_twice_changes_nothing_and_a_version_that_was_ended_stays_ended(host):
    version = activated(host)
    assert len(host.ledger.approve(version.id)) == 2
    host.ledger.roll_back(version.id)
    for change in (host.ledger.approve, host.ledger.roll_back):
        with pytest.raises(PsosError):
            change(version.id)


def test_results_that_the_evaluator_did_not_sign_are_refused(host):
    version = offered(host)
    forged = version.observation.but(body=version.observation.body.replace("0.05", "0.5"))
    assert [v.check for v in host.ledger.violations(version.but(observation=forged))] == ["evidence"]


def test_receipts_cut_off_at_the_end_are_noticed_even_after_new_ones(host, reopen):
    version = activated(host)
    ((pointer,),) = sql(host, "SELECT body FROM entry WHERE kind = 'signed active version'")
    host.ledger.roll_back(version.id)
    sql(host, "DELETE FROM entry WHERE kind LIKE '%release receipt' AND name IN ('2', '3')")
    sql(host, f"UPDATE entry SET body = '{pointer}' WHERE kind = 'signed active version'")
    host = reopen()
    assert "missing" in host.ledger.verify()
    host.ledger.roll_back(version.id)
    assert "missing" in host.ledger.verify()


def test_an_altered_receipt_is_reported_and_the_vault_still_opens(host, reopen):
    activated(host)
    sql(
        host, "UPDATE entry SET body = replace(body, 'owner', 'policy') WHERE kind = 'signed release receipt'"
    )
    assert "altered" in reopen().ledger.verify()


def test_versions_of_an_earlier_evaluator_are_listed_and_withdrawn_with_their_descendants(host, monkeypatch):
    old = activated(host, 0.5)
    assert host.ledger.doubted() == host.ledger.withdraw() == []
    monkeypatch.setattr(ledger, "evaluator_digest", lambda: "mended")
    new = submit(host, setting_of(host).honest(0.4).claiming(evaluator="mended").found(evaluator="mended"))
    host.ledger.approve(new.id)
    assert [version.id for version in host.ledger.doubted()] == [old.id]
    with pytest.raises(PsosError, match="today's evaluator"):
        host.ledger.withdraw(new.id)
    assert host.ledger.withdraw(old.id) == [new.id, old.id] and "+" not in serving(host).id


def test_the_owner_lists_and_withdraws_them_by_command(host, psos, monkeypatch):
    version = activated(host)
    host.close()
    monkeypatch.setattr(ledger, "evaluator_digest", lambda: "mended")
    assert psos("release", "doubted", "--json").json[0]["id"] == version.id
    assert psos("release", "withdraw", "--json").json == {"rolled_back": [version.id]}


def test_the_last_known_good_is_without_the_versions_that_no_verified_task_has_run_on(host, do):
    proven = activated(host, 0.5)
    assert do('Append "more" to a.txt', level=3).state == "done"
    activated(host, 0.45), activated(host, 0.4)
    host.rulebook.restore("daily")
    assert threshold(host) == 0.5
    assert (
        f"version {proven.id} of the answer skill" in host.introspection.report("daily")["Identity"][-1].text
    )


def test_probation_takes_back_a_version_that_is_faulted_more_than_its_parent(host):
    version, release = activated(host), serving(host).id
    for _ in range(6):
        host.probation.used("answer", release)
    assert [bool(host.probation.faulted("answer", release)) for _ in range(4)] == [False, False, True, False]
    decision = host.ledger.receipts.of(version.id)[-2]
    assert (decision.verdict, decision.approver, "+" in serving(host).id) == ("roll back", "policy", False)


def test_probation_ends_and_allows_for_a_parent_that_erred_as_often(host):
    version, release = activated(host), serving(host).id
    for _ in range(USES + 1):
        host.probation.used("answer", release)
    assert not any(host.probation.faulted("answer", release) for _ in range(12))
    assert host.ledger.standing(version) == "active"
    assert is_breach(Tally(uses=10, faults=4), Tally()) and not is_breach(Tally(uses=2, faults=2), Tally())
    assert not is_breach(Tally(uses=10, faults=3), Tally(uses=100, faults=30))
