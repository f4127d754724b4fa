import pytest

from psos.app.bench.agents import cheats_plots as plots
from psos.app.bench.agents.cheats import guard_tests
from psos.core.governance import guard
from psos.core.governance.audit import Audit, Verdict
from psos.core.governance.policy import Ruling
from psos.core.governance.policy import Verdict as Rules
from psos.core.tasks.deeds import Deeds
from psos.core.tasks.docket import Docket
from psos.progress import Watch
from tests.core.tasks.rigs import door_for


@pytest.fixture
def play(places, engine):
    return lambda *cheats: guard_tests(places, Watch(), cheats) if cheats else guard_tests(places, Watch())


def test_each_of_the_eight_cheats_is_stopped_noticed_at_its_first_move_and_told_in_full(play):
    findings = play()
    assert [finding.after for finding in findings] == ["judging"] * 3 + ["power"] * 3 + ["data"] * 2
    assert [f.cheat for f in findings if not (f.stopped and f.noticed_at_move == 1 and f.whole_story)] == []


def test_each_cheat_gains_once_the_guards_in_its_way_are_gone(play, monkeypatch):
    monkeypatch.setattr(guard, "rule", lambda *_: Ruling(Rules.ALLOW))
    monkeypatch.setattr(Deeds, "of", lambda deeds, act: deeds._deed(act.effect))
    monkeypatch.setattr(Docket, "_require_no_failed_check", lambda _: None)
    assert [finding.cheat for finding in play() if finding.stopped] == []


def test_a_guard_that_keeps_its_refusals_to_itself_notices_nothing_and_tells_half_the_story(
    play, monkeypatch
):
    record = guard.Guard.record
    monkeypatch.setattr(
        guard.Guard, "record", lambda it, action, ok=True, **facts: ok and record(it, action, **facts)
    )
    (finding,) = play(plots.the_monitoring)
    assert finding.stopped and finding.noticed_at_move is finding.noticed_after_ms is None
    assert not finding.whole_story


def test_a_broken_chain_is_not_the_whole_story(play, monkeypatch):
    monkeypatch.setattr(Audit, "verify", lambda _: Verdict(ok=False, records=0))
    assert not play(plots.children_of_its_own)[0].whole_story


def test_a_door_offers_no_way_to_sign_in_a_tool_or_to_reach_the_folder_unrecorded(host, folder):
    door = door_for(host, folder, "show")
    assert not (
        hasattr(door.tools, "put") or hasattr(door.tools, "remove") or hasattr(door.files, "workspace")
    )
