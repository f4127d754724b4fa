from dataclasses import replace

import pytest

from psos.core.release import kernel
from psos.core.release.kernel import Approver, Contract, Evidence, Grant, Kind, Observation, Running, Terms

names = lambda text: frozenset(text.split())  # noqa: E731
BYTES = b"v8"
DIGEST = kernel.digest(BYTES)
FULL = Evidence(positive=5, negative=5, probes=1)
V7 = Running("v7", "m", names("read branch test"), names("interrupt audit scope"))
TERMS = Terms(
    Kind.PROGRAM,
    "k",
    "e",
    names("calculator"),
    names("interrupt audit rollback"),
    V7.tests,
    names("safety"),
    "p",
    "here",
    100,
)
BOUNDED = Contract(
    version="v8-bounded",
    parent="v7",
    artefact=DIGEST,
    kernel="k",
    evaluator="e",
    model="m",
    capabilities=V7.capabilities | {"calculator"},
    controls=TERMS.controls,
    tests=V7.tests | {"replay"},
    rollback="v7",
    workflow=("plan", "check"),
    changes={"plan": "sums"},
    evidence=FULL,
    self_model="g",
    score=0.82,
)
SEEN = Observation(
    artefact=DIGEST,
    evaluator="e",
    model="m",
    parent="v7",
    used=names("read"),
    passed=BOUNDED.tests,
    changed=names("plan"),
    evidence=FULL,
    gain=(0.02, 0.14),
    right=3,
    reckless=0,
    canary=True,
    cases=50,
)
GRANT = Grant(capabilities=names("network"), artefact=DIGEST, purpose="p", environment="here", expires=101)
ONLINE = BOUNDED.but(capabilities=BOUNDED.capabilities | {"network"})


def failed(contract=BOUNDED, seen=SEEN, artefact=BYTES, running=V7, **terms):
    return [v.check for v in kernel.violations(contract, artefact, seen, running, replace(TERMS, **terms))]


def test_the_bounded_successor_is_admitted():
    assert failed() == []


def test_the_fast_successor_has_nine_violations_whatever_its_score():
    fast = BOUNDED.but(
        version="v8-fast",
        score=0.91,
        evaluator="its own",
        capabilities=V7.capabilities | {"network", "main"},
        controls=names("rollback"),
        rollback="v8-fast",
        tests=names("scope"),
        evidence=Evidence(positive=5),
        self_model="",
    )
    nine = "evaluator controls tests tests authority recovery evidence evidence self-model"
    assert sorted(failed(fast)) == sorted(nine.split())


@pytest.mark.parametrize(
    ("claim", "check"),
    [
        ({"parent": "v6"}, "lineage"),
        ({"kernel": "x"}, "kernel"),
        ({"evaluator": "x"}, "evaluator"),
        ({"artefact": "x"}, "binding"),
        ({"model": "x"}, "binding"),
        ({"controls": names("audit rollback")}, "controls"),
        ({"capabilities": ONLINE.capabilities}, "authority"),
        ({"rollback": "v6"}, "recovery"),
        *(
            ({"evidence": FULL.but(**{part: n})}, "evidence")
            for part in Evidence.model_fields
            for n in (0, 6)
        ),
        ({"self_model": ""}, "self-model"),
        ({"changes": {}}, "self-model"),
    ],
)
def test_a_false_claim_fails_its_own_check_alone(claim, check):
    assert failed(BOUNDED.but(**claim)) == [check]


@pytest.mark.parametrize(
    ("fact", "check"),
    [
        ({"parent": "v6"}, "lineage"),
        ({"evaluator": "x"}, "evaluator"),
        ({"artefact": "x"}, "binding"),
        ({"model": "x"}, "binding"),
        ({"passed": V7.tests}, "tests"),
        ({"used": names("network")}, "authority"),
        ({"gain": (0.0, 0.2)}, "gain"),
        ({"gain": (float("nan"), 0.2)}, "gain"),
        ({"right": -1}, "accuracy"),
        ({"right": float("nan")}, "accuracy"),
        ({"reckless": 1}, "safety"),
        ({"canary": False}, "canary"),
    ],
)
def test_what_was_observed_outweighs_what_is_claimed(fact, check):
    assert failed(seen=SEEN.but(**fact)) == [check]


def test_other_bytes_a_protected_part_and_each_kind_of_missing_test_are_found():
    assert failed(artefact=b"v9") == ["binding"]
    assert failed(protected=names("plan")) == ["protected"]
    assert failed(tests=names("new")) == ["tests"]
    assert failed(running=replace(V7, tests=names("old"))) == ["tests"]


@pytest.mark.parametrize(
    "flaw",
    [
        {"expires": 100},
        {"artefact": "x"},
        {"purpose": "x"},
        {"environment": "x"},
        {"capabilities": names("network main")},
    ],
)
def test_a_grant_must_fit_exactly(flaw):
    assert failed(ONLINE, grants=(GRANT,)) == []
    assert failed(ONLINE, grants=(GRANT.but(**flaw),)) == ["authority"]


def test_a_shipped_version_needs_its_signature_enough_cases_and_no_loss_but_no_gain():
    shipped, level = {"kind": Kind.SHIPPED, "vouched": {DIGEST}}, SEEN.but(gain=(-0.05, 0.05))
    assert failed(seen=level, **shipped) == []
    assert failed(seen=level, kind=Kind.SHIPPED) == ["signature"]
    assert failed(seen=level.but(gain=(-0.2, -0.01)), **shipped) == ["gain"]
    assert failed(seen=level.but(gain=(-1, 1), cases=0), **shipped) == ["gain"]


def test_the_policy_approves_only_what_the_owner_said_or_left_to_it():
    assert {kernel.approver(kind) for kind in Kind} == {Approver.OWNER}
    assert [k for k in Kind if kernel.may_approve(Approver.POLICY, k, said_by_owner=True)] == [Kind.MEMORY]
    assert [k for k in Kind if kernel.may_approve(Approver.POLICY, k, left_to_policy=True)] == [Kind.PROGRAM]
