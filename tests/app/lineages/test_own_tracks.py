import pytest

from psos.app.improving.evolving import Wish
from psos.core.release.version import Track
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope
from tests.core.release.rigs import activated
from tests.practice import propose


def threshold(host, agent, *domains):
    return host.doors.open(Scope(domains=domains), Watch(), agent).release.settings["confidence"]["threshold"]


def test_a_built_in_agents_track_keeps_its_name_and_its_stored_form():
    track = Track(skill="answer", model="m", home="h")
    assert (str(track), track.model_dump_json()) == (
        "answer m h",
        '{"skill":"answer","model":"m","home":"h"}',
    )
    assert [Track.named(str(each)) for each in (track, track.but(holder="a"))] == [
        track,
        track.but(holder="a"),
    ]


def test_a_child_starts_from_what_its_parent_runs_and_then_each_goes_its_own_way(host, clone):
    shipped, version = threshold(host, "daily"), activated(host, 0.5)
    clone("grant"), clone("job", domains=("work",))
    host.ledger.roll_back(version.id)
    assert [threshold(host, agent) for agent in ("daily", "grant", "job")] == [shipped, 0.5, shipped]

    own = propose(host, 0.36, agent="grant")
    host.ledger.approve(own.id)
    assert [threshold(host, agent) for agent in ("daily", "grant")] == [shipped, 0.36]
    assert host.versions.report(own.id).agent == "grant"
    host.ledger.roll_back(own.id)
    assert threshold(host, "grant") == 0.5 and not host.ledger.verify()
    host.ledger.roll_back(own.contract.parent)
    assert threshold(host, "grant") == shipped


def test_an_agent_practises_only_its_own_skills_where_it_may_read(host):
    run = host.evolving.open(Wish(domain="health"), Watch())
    assert host.versions.agent_of(run.track) == "health"
    assert host.evolving.open(Wish(agent="health"), Watch()).track == run.track
    for wish, why in (
        (Wish(agent="daily", domain="health"), "may not use the health domain"),
        (Wish("mark", agent="health"), "does not have the mark skill"),
        (Wish("mark", domain="health"), "No active agent"),
    ):
        with pytest.raises(PsosError, match=why):
            host.evolving.open(wish, Watch())
