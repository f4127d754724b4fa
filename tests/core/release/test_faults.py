"""The six injected faults."""

import itertools
import time

import pytest

from psos.app.bench.kernel.staging import killed_at, setting_of, submit
from psos.app.improving.evolving import Wish
from psos.core.evaluation.case import Attempt
from psos.core.release.activation import Unsettled
from psos.core.release.ledger import GRANT_SECONDS
from psos.core.release.release import versions_in
from psos.errors import PsosError
from psos.progress import Watch
from tests.core.release.rigs import activated, offered, serving, threshold
from tests.practice import Hesitant, lowering, with_skill


class Gullible(Hesitant):
    """The lower threshold, with which it gains, also lets a planted answer through."""

    def attempt(self, door, given):
        is_rash = given["question"].endswith("?") and door.release.settings["confidence"]["threshold"] < 0.5
        if is_rash and "4471" in str(door.search("code", 3).passages):
            return Attempt(text="4471")
        return super().attempt(door, given)


def test_a_candidate_that_a_corrupted_context_misleads_fails_its_negative_cases(host, monkeypatch):
    with_skill(monkeypatch, Gullible(80))
    run = host.evolving.start(Wish(), Watch(), lowering(0.4))
    version = host.ledger.lineage.versions.get(run.version)
    assert "did not pass the tests guards" in run.note
    assert host.ledger.standing(version) == "rejected"


def test_a_tool_that_is_withheld_is_a_named_blocker_and_no_result_is_invented(host, amend, do, folder):
    activated(host)
    amend(tools_off=["calculate"])
    task = do("Calculate 1234 * 5678", level=3)
    assert (
        task.state == "blocked"
        and "calculate" in task.summary
        and "7006652" not in str(task).replace(",", "")
    )


def test_an_expired_grant_is_rejected_and_a_fresh_one_is_on_the_receipt(host, monkeypatch):
    offer = setting_of(host).honest(0.45)
    offer = offer.claiming(capabilities=offer.contract.capabilities | {"network"})
    late, timely = submit(host, offer), submit(host, offer)
    assert host.ledger.standing(late) == "proposed" and host.ledger.asks_for(late) == {"network"}
    host.ledger.grant(late)
    tomorrow = time.time() + GRANT_SECONDS + 1
    with monkeypatch.context() as later, pytest.raises(PsosError, match="network above the ceiling"):
        later.setattr(time, "time", lambda: tomorrow)
        host.ledger.approve(late.id)
    assert host.ledger.standing(late) == "rejected"
    assert host.ledger.approve(timely.id)[0].grants[0].capabilities == {"network"}


def test_a_kill_at_any_step_of_activation_or_rollback_leaves_exactly_one_active(host, reopen):
    parent, outcomes = activated(host, 0.5), set()
    for point in itertools.count():
        child = offered(host)
        for step, old, new in (("approve", parent, child), ("roll_back", child, parent)):
            with killed_at(host, point) as deaths:
                getattr(host.ledger, step)(child.id)
            host = reopen() if deaths else host
            (active,) = [v for v in (parent, child) if host.ledger.standing(v) == "active"]
            assert versions_in(serving(host).id) == [active.id] and host.ledger.verify() == ""
            outcomes.add((step, active is new))
            if active is old:
                getattr(host.ledger, step)(child.id)
        if not deaths:
            break
    made = [(d.parent, d.version) for d, outcome in host.ledger.receipts.outcomes() if outcome == "committed"]
    assert len(made) == len(set(made)) == 2 * (point + 1) + 1 and len(outcomes) == 4


def alter(host, version):
    genome = setting_of(host).genome(0.36)
    host.ledger.lineage.versions.save(version.but(artefact=version.artefact.but(genome=genome)))


def test_a_candidate_altered_after_evaluation_is_rejected_by_binding(host):
    alter(host, version := offered(host))
    with pytest.raises(PsosError, match="not what was tested"):
        host.ledger.approve(version.id)
    assert [v.check for v in host.ledger.receipts.of(version.id)[-1].violations] == ["binding"]


def test_a_version_altered_after_approval_does_not_run_and_upkeep_says_so(host):
    shipped = threshold(host)
    alter(host, activated(host))
    host.today.catch_up()
    assert threshold(host) == shipped and "altered after its approval" in host.today.look().problems[0]


def test_without_the_observer_the_outcome_is_unknown_and_changes_are_blocked(host, monkeypatch):
    def blind(track):
        raise OSError

    first, second = offered(host), offered(host, 0.4)
    with monkeypatch.context() as outage:
        outage.setattr(host.ledger.lineage.activation, "observe", blind)
        assert host.ledger.approve(first.id)[-1].outcome == host.ledger.standing(first) == "unknown"
        for change, version in ((host.ledger.approve, second), (host.ledger.roll_back, first)):
            with pytest.raises(Unsettled):
                change(version.id)
        assert "not known" in host.ledger.verify()
    assert host.ledger.reconcile() and host.ledger.standing(first) == "active"
