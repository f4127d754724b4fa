import pytest

from psos.app.improving.evolving import Wish
from psos.core.identity.contact import State
from psos.core.identity.heredity import Order
from psos.core.identity.profile import Action
from psos.core.release.ledger import UNTRUSTED
from psos.core.schedule.scheduler import local_now
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope
from tests.makers import Maker, plain, tuned

ADA = Maker()


def threshold(host, agent):
    return host.doors.open(Scope(), Watch(), agent).release.settings["confidence"]["threshold"]


def forked(host, *contents):
    host.lineages.taking.fork(Order(name="gift", how="fork", parents=()), ADA.chain(*contents), ADA.key)
    return host.foundry.activate("gift")


def offered(host):
    return [tiding.text for tiding in host.news.latest() if tiding.what == "offered"]


def test_a_friends_agent_is_pinned_forked_tested_and_approved(host, psos, tmp_path):
    file, shipped = ADA.write(tmp_path / "ada.lineage", plain(), tuned(0.4)), threshold(host, "daily")
    host.preferences.set("approve_prompts", True)
    assert f"unknown key, {ADA.key}" in psos("agent", "create", "gift", "--fork", file).errors[0]
    assert psos("agent", "create", "gift", "--fork", file, "--trust", Maker("Eve").key).status == 1
    assert not psos("lineage", "inspect", file, "--json").json["trusted"] and not host.lineages.pins.all()

    made = psos(
        "agent", "create", "gift", "--fork", file, "--trust", ADA.key, "--without", "network", "--json"
    )
    assert made.json["life"] == "quarantined" and "network" not in made.json["permissions"]
    assert "replay" in psos("lineage", "import", file).errors[0]
    assert "quarantined" in psos("lineage", "take", "gift").errors[0]
    host.foundry.activate("gift")
    assert "lineage show gift" in psos("today").output[0]

    (offer,) = psos("lineage", "show", "gift", "--json").json["offers"]
    assert offer["changes"] == [f"Confidence needed to answer: {shipped} → 0.4"]
    (run,) = psos("lineage", "take", "gift", "--json").json
    assert run["status"] == "proposed" and threshold(host, "gift") == shipped and not offered(host)
    host.lineages.pins.unpin(ADA.key)
    assert host.versions.report(run["release"]).objections == (UNTRUSTED.why,)
    host.lineages.pins.pin(ADA.key)
    host.ledger.approve(run["release"])
    assert (threshold(host, "gift"), threshold(host, "daily")) == (0.4, shipped)
    shown = psos("lineage", "show", "gift").output[0]
    assert "a gain is borne out" in shown and "Its maker claims: 900 of 900" in shown
    assert "Not given: network" in shown and not host.ledger.verify()


def test_an_export_of_this_vaults_own_needs_no_pinning(psos, tmp_path):
    assert psos("agent", "export", "imaging", file := tmp_path / "own.lineage").status == 0
    assert psos("agent", "create", "twin", "--fork", file, "--json").json["task_kinds"] == ["imaging"]


def test_a_release_that_does_worse_here_is_refused_whatever_it_claims(host):
    agent, offers = forked(host, tuned(0.4), tuned(0.8)), host.lineages.offers
    (worse,) = offers.take(Wish("", agent="gift"), None, Watch())
    assert worse.state == "no gain" and "fewer held-out cases right" in worse.note
    assert not offers.of(agent)[0].is_open and offers.of(agent, 1)[0].is_open


def test_a_folder_is_followed_as_the_broker_allows_and_the_owner_picks_version_and_time(host, tmp_path):
    narrow = plain().but(scope=plain().scope.but(permissions=("read", "infer")))
    taking, offers, path = host.lineages.taking, host.lineages.offers, tmp_path / "ada.lineage"
    agent = forked(host, narrow)
    ADA.write(path, narrow, tuned(0.4))
    with pytest.raises(PsosError, match="Set it to connected"):
        taking.follow("gift", tmp_path)
    host.family.set_state("gift", State.UPSTREAM_ONLY)
    assert taking.follow("gift", tmp_path) == (1, "") and taking.check("gift") == 0

    ADA.write(path, narrow, tuned(0.4), tuned(0.5))
    host.family.cut_off("gift", True)
    taking.keep_up()
    assert offered(host) == []
    host.family.cut_off("gift", False)
    assert offered(host)[0].startswith("Release 2")
    host.today.scheduler.keep_up(local_now())
    assert offered(host)[0].startswith("Release 3")
    offers.stay("gift", 1)
    assert not offered(host) and offers.of(agent, 2)[0].is_open
    offers.stay("gift", 0)
    offers.later("gift")
    assert not offered(host) and offers.of(agent)[0].is_open
    assert host.rulebook.profiles.get("gift").scope.permissions == (Action.READ, Action.INFER)

    for contents, why in (([narrow], "downgrade"), ([plain(), narrow, plain(), narrow], "forks")):
        ADA.write(path, *contents)
        with pytest.raises(PsosError, match=why):
            taking.check("gift")
        assert why in host.lineages.of("gift").ties.problem
    assert len(offers.upstream(agent).sealed) == 3
