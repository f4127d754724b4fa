from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.app.improving import wording
from psos.app.improving.changes import ADDED, DROPPED, changes
from psos.app.improving.evolving import Wish
from psos.core.release.genome import Genome
from psos.core.release.kernel import Kind
from psos.core.release.program import Segment
from psos.core.release.remit import remit_of
from psos.core.release.version import Figures
from psos.errors import PsosError
from psos.progress import Watch
from tests.practice import Hesitant, lowering, propose, with_skill


@pytest.fixture
def skill(monkeypatch):
    return with_skill(monkeypatch, Hesitant(64))


def news(host):
    return [(tiding.what, tiding.text) for tiding in host.today.look().news]


def test_the_morning_line_gives_the_held_out_figures_until_the_owner_decides(host, skill):
    figures = (version := propose(host)).figures
    more = round(100 * (figures.right - figures.parent_right) / figures.cases)
    line = (
        f"A new version gets {more} more in 100 right, on questions that it never practised. "
        "Nothing about its permissions changes."
    )
    host.news.mark_seen(*host.news.latest())
    assert more > 0 and news(host) == [("proposed", line)]
    host.versions.approve(version.id)
    assert not news(host)


def test_the_line_claims_no_more_than_was_measured(host, skill):
    brief = host.versions.brief(propose(host))

    def line(kind=Kind.PROGRAM, gains=frozenset(), **changed):
        same = Figures(cases=300, parent_fitness=0.5, fitness=0.6, parent_right=200, right=200)
        version = brief.version.but(figures=same.but(**changed))
        return wording.headline(replace(brief, version=version, kind=kind, gains=gains))

    assert "gets 1 more in 300 right" in line(right=201)
    assert "as many right as before, and knows better how sure" in line(
        parent_scores={"U": 0.6}, scores={"U": 0.8}
    )
    assert "as many right as before, with a higher fitness" in line(
        parent_scores={"U": 0.6}, scores={"U": 0.6}
    )
    assert line(Kind.SHIPPED, right=194).startswith(
        "The version that came with an update gets 2 fewer in 100"
    )
    assert line(gains=frozenset({"calculate"})).endswith("it may calculate.")


def test_of_the_runs_that_found_nothing_the_last_is_told_with_its_reason_until_it_is_seen(host, monkeypatch):
    with_skill(monkeypatch, Hesitant(64, useful=False))
    runs = [host.evolving.start(Wish(), Watch(), lowering(0.4)) for _ in range(2)]
    (tiding,) = host.news.latest()
    assert tiding.id == runs[-1].id and runs[-1].note in tiding.text and not tiding.wants_a_look
    host.news.mark_seen(tiding)
    assert not news(host) and all(run.seen for run in host.evolving.runs.all())


def test_what_the_policy_approves_and_takes_back_is_told(host, skill):
    host.preferences.set("approve_prompts", True)
    version = propose(host)
    assert [what for what, _ in news(host)] == ["activated"]
    for _ in range(3):
        host.probation.faulted("answer", f"base+{version.id}")
    ((what, text),) = news(host)
    assert what == "rolled_back" and "back to the shipped version. On probation, 3 of" in text
    host.news.mark_seen(*host.news.latest())
    assert not news(host)


def test_a_proposal_that_was_tested_with_another_model_no_longer_waits(host, skill):
    version = propose(host)
    host.ledger.lineage.versions.save(version.but(contract=version.contract.but(model="other")))
    report = host.versions.report(version.id)
    assert not news(host) and not report.waits and "another model" in report.objections[0]


def test_a_version_that_needs_a_grant_keeps_waiting_until_it_gets_one(host, skill):
    version = propose(host)
    wider = version.contract.but(capabilities=version.contract.capabilities | {"network"})
    host.ledger.lineage.versions.save(version.but(contract=wider))
    assert news(host)[0][1].endswith("It asks for your permission to use the network.")
    with pytest.raises(PsosError, match="only if you grant"):
        host.versions.approve(version.id)
    host.versions.approve(version.id, grant=True)
    assert host.versions.report(version.id).standing == "active"


def test_an_exam_hides_the_samples_and_examples_from_its_documents(host, skill, add):
    documents = [add(f"{n}.txt", f"Note {n}.") for n in range(5)]
    version = propose(host, learning=True)
    shown = host.versions.report(version.id)
    assert shown.samples and "zebra77" in str(shown.changes)
    assert shown.changes.settings == ("Confidence needed to answer: 0.56 → 0.45",)
    host.librarian.library.closed = lambda: frozenset(document.id for document in documents)
    hidden = host.versions.report(version.id)
    assert (hidden.samples, hidden.hidden_samples, hidden.changes) == ((), len(shown.samples), None)
    assert host.versions.run(version.run).closed


@given(*[st.lists(st.sampled_from("abcde"), unique=True)] * 2)
def test_the_lines_dropped_and_added_lead_from_one_prompt_to_the_other(old, new):
    before, after = (
        Genome(segments=[Segment(name=name, text="x") for name in names], examples=(), parameters={})
        for names in (old, new)
    )
    lines = changes(before, after, remit_of("answer")).lines
    dropped, added = ({line for its, line in lines if its == sign} for sign in (DROPPED, ADDED))
    assert set(before.text.splitlines()) - dropped | added == set(after.text.splitlines())
    assert bool(lines) == (old != new)
