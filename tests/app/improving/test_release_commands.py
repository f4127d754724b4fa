import pytest

from psos.app.cli import dispatch
from psos.app.improving.evolving import Evolving, Wish
from psos.progress import Watch
from psos.vault.library.library import Scope
from tests.practice import Hesitant, lowering, with_skill


@pytest.fixture(autouse=True)
def ready(host, monkeypatch):
    with_skill(monkeypatch, Hesitant(64))
    carry_on = Evolving.carry_on
    monkeypatch.setattr(
        Evolving, "carry_on", lambda self, run, watch, search=None: carry_on(self, run, watch, lowering(0.45))
    )
    dispatch.serve(host)


def active(psos):
    return [release["id"] for release in psos("release", "list", "--json").json if release["active"]]


def test_a_version_is_proposed_approved_traced_and_rolled_back(psos, host):
    assert active(psos) == ["shipped"]
    run = psos("evolve", "--minutes", "5", "--seed", "3", "--json").json
    version, (low, high) = run["release"], run["gain_interval"]
    assert (run["status"], run["measured_on"], run["seed"]) == ("proposed", "held-out", 3)
    assert 0 < low < run["fitness"] - run["parent_fitness"] < high and active(psos) == ["shipped"]
    assert "more in 100 right" in psos("today").output[0]
    assert psos("today", "--json").json["improve"][0]["id"] == version
    assert "Confidence needed to answer: 0.56 → 0.45" in psos("release", "show", version).output[0]

    decision, effect = psos("release", "approve", f" {version.upper()}", "--json").json
    assert (decision["approver"], effect["outcome"], active(psos)) == ("owner", "committed", [version])
    traced = psos("release", "show", host.doors.open(Scope(), Watch()).release.id, "--json").json
    assert traced["versions"][0]["id"] == version and traced["receipts"] == [decision, effect]

    assert psos("release", "rollback", "--json").json[0]["version"] == "shipped"
    assert active(psos) == ["shipped"] and psos("release", "verify", "--json").json["ok"]
    assert "nothing to roll back" in psos("release", "rollback").errors[0]


def test_a_run_without_a_gain_says_what_its_figures_are_and_lists_its_candidates(psos, monkeypatch):
    with_skill(monkeypatch, Hesitant(64, useful=False))
    run = psos("evolve", "--minutes", "5", "--json").json
    assert (run["status"], run["release"], run["gain_interval"]) == ("no_gain", None, None)
    assert run["measured_on"] == "development" and "found no version" in psos("today").output[0]
    tried = psos("release", "runs", run["id"], "--json").json["candidates"]
    assert [candidate["operator"] for candidate in tried] == ["active", "tune"]
    assert psos("release", "runs", "--json").json[0]["id"] == run["id"]
    assert not psos("today", "--json").json["improve"]


def test_a_stopped_run_is_resumed_and_a_version_altered_since_fails_the_check(psos, host):
    opened = host.evolving.open(Wish(), Watch())
    assert "keeps its own minutes" in psos("evolve", "--resume", "--minutes", "3").errors[0]
    run = psos("evolve", "--resume", "--json").json
    assert run["id"] == opened.id and psos("release", "approve", run["release"]).status == 0
    assert "waits for no decision" in psos("release", "reject", run["release"]).errors[0]
    version = host.ledger.lineage.versions.get(run["release"])
    host.ledger.lineage.versions.save(version.but(artefact=version.artefact.but(salt="other")))
    assert psos("release", "verify").status == 1 and active(psos) == ["shipped"]


def test_what_does_not_exist_is_refused_in_a_sentence(psos):
    for line in (
        *(f"release {action} nothing" for action in ("show", "approve", "reject", "rollback", "runs")),
        *("release list --skill fly", "evolve --skill fly", "evolve --resume", "release show a+b"),
    ):
        refused = psos(*line.split())
        assert refused.status == 1 and refused.errors[0].startswith("There is no"), line
