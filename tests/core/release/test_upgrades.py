import pytest

from psos.app.bench.kernel.staging import setting_of, submit, track_of
from psos.app.improving.evolving import Wish
from psos.core.release import release
from psos.core.release.kernel import Approver
from psos.errors import PsosError
from psos.progress import Watch
from tests.core.release.rigs import activated, serving, threshold
from tests.practice import Hesitant, with_skill


@pytest.fixture
def upgrade(host, reopen, monkeypatch):
    """The program is replaced by one in which a segment has other words."""

    def upgrade(segment):
        serving(host)
        old = host.doors.releases.base
        answer = old.programs["answer"]
        segments = tuple(s.but(text="New words.") if s.name == segment else s for s in answer.segments)
        new = release.Release(
            programs=old.programs | {"answer": answer.but(segments=segments)}, settings=old.settings
        )
        monkeypatch.setattr(release, "shipped", lambda: new)
        return reopen()

    return upgrade


def is_new(host, **scope):
    return "New words." in str(serving(host, **scope).programs["answer"])


def shipped_offer(host):
    return setting_of(host).honest(host.doors.releases.base.settings["confidence"]["threshold"])


def test_the_old_version_serves_until_the_owner_approves_and_again_after_a_rollback(upgrade, monkeypatch):
    with_skill(monkeypatch, Hesitant(70))
    (host := upgrade("task")).preferences.set("approve_prompts", True)
    run = host.evolving.start(Wish(), Watch())
    assert run.state == "proposed" and not is_new(host)
    with pytest.raises(PsosError, match="Only the owner"):
        host.ledger.approve(run.version, Approver.POLICY)
    host.ledger.approve(run.version)
    assert is_new(host) and is_new(host, domains=("health",))
    host.ledger.roll_back(run.version)
    assert not is_new(host) and not is_new(host, domains=("health",))


def test_new_protected_words_take_effect_at_once_even_over_an_evolved_version(host, upgrade):
    version = activated(host)
    host = upgrade("safety")
    assert is_new(host) and host.ledger.standing(version) == "superseded" and host.ledger.verify() == ""


def test_rolling_an_upgrade_back_does_not_spread_its_parent_to_other_domains(host, upgrade):
    shipped, _ = threshold(host), activated(host, 0.4)
    host = upgrade("task")
    host.ledger.approve((version := submit(host, shipped_offer(host))).id)
    host.ledger.roll_back(version.id)
    assert (threshold(host), threshold(host, domains=("health",))) == (0.4, shipped)


def test_an_upgrade_that_was_tried_on_no_case_is_rejected_and_tried_again(upgrade):
    host = upgrade("task")
    version = submit(host, shipped_offer(host).found(cases=0, gain=(-1, 1)))
    assert host.ledger.standing(version) == "rejected" and host.evolving.awaits_upgrade(track_of(host))
