"""A small seeded part of `psos bench faults`, and proof that its checks can fail."""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from psos.app.bench.faults import campaign
from psos.app.bench.faults.holdings import holdings
from psos.app.bench.faults.leaks import Searcher
from psos.app.bench.faults.loan import lent
from psos.app.bench.faults.recovery import Word, recover
from psos.app.bench.faults.stage import Kit, Stage, write
from psos.app.bench.faults.tally import Tally
from psos.app.bench.faults.workloads import WORKLOADS
from psos.app.cli.commands.bench.faults import PARTS
from psos.core.effects import sandbox
from psos.progress import Watch

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The campaign forks.")
WORD = "zorvexquilla"


@pytest.fixture(autouse=True)
def script(engine):
    engine.spans, engine.replies["chat"] = ["940 euros"], "Once there was a tall lighthouse."


def test_nothing_acknowledged_is_lost_to_any_fault(host):
    plan = campaign.Plan([part for part in PARTS if part != "leaks"], kills=len(WORKLOADS), rounds=1)
    report = campaign.measure(host, plan, Watch())
    tallies = report.pop("kills") | {part: one for part, one in report.items() if isinstance(one, Tally)}
    assert [fault for tally in tallies.values() for fault in tally.faults] == []
    assert {name for name, tally in tallies.items() if tally.trials} >= {
        *WORKLOADS,
        "damage",
        "crowd",
        "clocks",
    }
    assert ("full-disk" in tallies) == (not sandbox.unavailable())


def test_no_feature_leaves_a_planted_word_or_uses_the_network(host):
    if reason := sandbox.unavailable():
        pytest.skip(reason)
    report = campaign.measure(host, campaign.Plan(["leaks"], 1, 1, leaks_with_own_worker=False), Watch())
    assert campaign.is_clean(report), report
    assert not {"add", "chat", "import", "backup", "restore", "export"} & set(report["leaks"].groups_left_out)


def test_a_planted_loss_double_stray_file_or_broken_log_is_found(host, monkeypatch):
    with tempfile.TemporaryDirectory() as scratch:  # a socket's path must be short
        monkeypatch.setattr(tempfile, "tempdir", scratch)
        with lent(host.engine, (folder := Path(scratch)) / "loan") as loan:
            kit = Kit.of(host, loan, Watch())
        with closing(stage := Stage(kit, folder / "stage")):
            before, nothing_to_do = holdings(stage), [Word({}, 0)]

            def first_fault(name, words):
                return next(recover(stage, before, WORKLOADS[name], words), "")

            assert not first_fault("migration", nothing_to_do)
            for name in WORKLOADS.keys() - {"migration"}:
                assert ", and not " in first_fault(name, [Word(WORKLOADS[name].steps[0].brings, 0)]), name
            write(stage.workspace / ".draft", "left behind")
            assert ".draft" in first_fault("migration", nothing_to_do)
            stage.host.today.add("todo", "tidy the work shelf")
            assert "twice" in first_fault("migration", nothing_to_do)
            with stage.host.vault.system.connection() as connection:
                connection.execute("DELETE FROM audit WHERE number = 2")
            assert "Record 2" in first_fault("migration", nothing_to_do)
            assert not campaign.is_clean({"kills": {"chat": Tally(1, 1, ["lost"])}})


def test_a_planted_word_is_found_in_any_case_encoding_or_name_but_not_in_the_owners_folder(tmp_path):
    (own := tmp_path / "own").mkdir()
    searcher = Searcher(WORD, [tmp_path], own)
    (tmp_path / "grows").write_text("nothing yet")
    assert not list(searcher.finds())
    leaks = {"grows": WORD.upper().encode(), "wide": b"x" + WORD.encode("utf-16"), f"{WORD}.lock": b""}
    for name, content in (leaks | {"own/note": WORD.encode()}).items():
        (tmp_path / name).write_bytes(content)
    assert {path.name for path in searcher.finds()} == set(leaks)
