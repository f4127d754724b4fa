import pytest

from psos.agents.evolution.search import evolve
from psos.app.improving.evolving import Wish
from psos.core.evaluation.case import Attempt, Case
from psos.core.evaluation.casebook import Casebook
from psos.core.evaluation.run import Candidate
from psos.core.governance.policy import Denied
from psos.core.identity.heredity import Order
from psos.core.release.version import Sample
from psos.core.sources import Labelled
from psos.errors import Cancelled, Halted, PsosError
from psos.progress import Watch
from psos.vault.dossiers import Dossiers
from psos.vault.library.library import Scope
from tests.practice import Hesitant, lowering, propose, with_skill


@pytest.fixture
def skill(monkeypatch):
    return with_skill(monkeypatch)


@pytest.fixture
def notes(add):
    return lambda domain=None: [add(f"{domain}{n}.txt", f"Note {n} of {domain}.", domain) for n in range(5)]


def stored(host, shape, **where):
    return Dossiers(host.vault, shape).all(**where)


def serving(host, **scope):
    return host.doors.open(Scope(**scope), Watch()).release


def test_the_search_finds_a_gain_that_runs_only_once_it_is_approved(host, skill, engine):
    engine.replies["mutate"] = "Copy the words of the text."
    run = host.evolving.start(Wish(), Watch(), lambda lab: evolve(lab, generations=8))
    assert run.state == "proposed" and serving(host).settings["confidence"]["threshold"] == 0.56
    version = host.ledger.lineage.versions.get(run.version)
    assert host.ledger.observed(version).gain[0] > 0 and version.figures.right > version.figures.parent_right
    host.ledger.approve(version.id)
    assert serving(host).settings["confidence"]["threshold"] < 0.56 and serving(host).id.endswith(version.id)
    (sample, *_) = stored(host, Sample, parent=version.id)
    assert (sample.before, sample.after, sample.better) == ("", sample.expected, True)


def test_without_a_true_gain_it_says_so_and_spends_no_held_out_case(host, monkeypatch):
    with_skill(monkeypatch, Hesitant(150, useful=False))
    run = host.evolving.start(Wish(), Watch(), lowering(0.4))
    assert run.state == "no gain" and "not practised" in run.note
    assert not any(case.looks for case in stored(host, Case) if case.state == "held out")


def test_the_search_sees_development_cases_only_and_no_document_is_in_two_partitions(host, skill, notes):
    notes()
    seen = set()

    def prying(lab):
        seen.update(skill.asked)
        with pytest.raises(Denied):
            lab.mark(lab.archive[0].genome, next(c for c in stored(host, Case) if c.state == "held out"))

    host.evolving.start(Wish(), Watch(), prying)
    cases = stored(host, Case)
    assert seen == {case.title for case in cases if case.state == "development"}
    assert len({(case.sources, case.state) for case in cases}) == 5 and len({c.state for c in cases}) == 3


def test_held_out_cases_wear_out_after_three_verdicts(host, skill):
    for _ in range(3):
        host.ledger.reject(propose(host).id)
    assert "too few cases" in host.evolving.start(Wish(), Watch(), lowering(0.4)).note


@pytest.mark.parametrize("stage", ["Gathering", "Searching", "Choosing", "Testing"])
def test_a_run_that_is_stopped_resumes_after_a_restart(host, skill, reopen, stage):
    reports = []
    watch = Watch(
        lambda at: at.stage.startswith(stage) and (reports.append(1) or len(reports) > 9) and watch.cancel()
    )
    with pytest.raises(Cancelled):
        host.evolving.start(Wish(), watch, lowering(0.45))
    host = reopen()
    (run,) = host.evolving.runs.all()
    assert host.evolving.carry_on(run, Watch(), lowering(0.45)).state == "proposed"
    assert {len(case.looks) for case in stored(host, Case) if case.state == "held out"} == {1}


def test_what_was_learned_in_a_compartment_serves_only_there_and_never_reaches_the_disk(host, skill, notes):
    notes("health")
    version = propose(host, learning=True, domain="health")
    host.ledger.approve(version.id)
    assert version.domain == "health" and "zebra77" not in str(serving(host).programs["answer"])
    program = host.doors.open(Scope(domains=("health",)), Watch(), "health").release.programs["answer"]
    assert "zebra77" in str(program) and not program.render("answer", {"text": "", "question": ""}).cached
    child = host.foundry.make(Order(name="carer", how="clone", parents=("health",), domains=("health",)))
    assert not host.ledger.lineage.in_use(child)
    assert not host.lineages.giving.preview("health").newest.content.skills["answer"].claim
    with host.vault.system.reading() as session:
        assert "zebra77" not in str(session.connection().exec_driver_sql("SELECT * FROM entry").all())


def test_forgetting_a_document_takes_what_learned_from_it(host, skill, notes):
    documents = notes()
    host.ledger.approve((version := propose(host, learning=True)).id)
    host.librarian.forget(host.librarian.custody.loss_of([d for d in documents if d.id in version.sources]))
    assert "+" not in serving(host).id and host.ledger.verify() == ""
    assert "zebra77" not in str(stored(host, Candidate))


def test_the_owner_may_leave_approval_to_the_policy(host, skill):
    host.preferences.set("approve_prompts", True)
    version = propose(host)
    assert host.ledger.standing(version) == "active"
    assert host.ledger.receipts.of(version.id)[0].approver == "policy"


def test_stop_and_the_constitution_reach_practice(host, skill, amend):
    amend(consent={"personal": ["answers"]})
    with pytest.raises(Denied, match="practice"):
        host.evolving.start(Wish(), Watch())
    amend()
    host.stop.halt()
    with pytest.raises(Halted):
        host.evolving.start(Wish(), Watch())


@pytest.mark.parametrize("wish", [{"skill": "fly"}, {"minutes": 0}, {"preset": "x"}, {"domain": "nowhere"}])
def test_a_bad_wish_starts_no_run(host, wish):
    with pytest.raises(PsosError):
        host.evolving.start(Wish(**wish), Watch())
    assert not host.evolving.runs.all()


def test_a_version_stops_serving_when_its_domain_is_withheld(host, skill, notes, amend):
    notes("work")
    host.ledger.approve(propose(host, learning=True, domain="work").id)
    assert "zebra77" in str(serving(host).programs["answer"])
    for purposes in ([], ["answers"], ["practice"]):
        amend(consent={"work": purposes})
        assert "zebra77" not in str(serving(host).programs["answer"])


def test_the_search_is_not_shown_a_reply_that_draws_on_another_document(host, skill, monkeypatch):
    replies = []

    def quoting(door, given):
        return Attempt(text=door.use(Labelled("zebra77", frozenset(["another"]))))

    monkeypatch.setattr(skill, "attempt", quoting)
    host.evolving.start(
        Wish(), Watch(), lambda lab: replies.append(lab.reply(lab.archive[0].genome, lab.batch[0]))
    )
    assert replies == ["something from elsewhere"]


def test_a_run_that_followed_a_document_into_a_compartment_ends(host, skill, notes):
    documents = notes()

    def stopping(lab):
        lowering(0.45, learning=True)(lab)
        raise Cancelled

    with pytest.raises(Cancelled):
        host.evolving.start(Wish(), Watch(), stopping)
    (run,) = host.evolving.runs.all()
    host.librarian.move(documents, "health")
    with pytest.raises(PsosError, match="compartment"):
        host.evolving.carry_on(run, Watch())
    assert host.evolving.runs.get(run.id).is_over


def corrected(host, number, **more):
    case = Case(
        skill="answer",
        origin="correction",
        given={"question": f"Mine {number}"},
        expected=[f"key {number}"],
        **more,
    )
    return Casebook(host.vault, host.vault.domain("personal")).add(case)


def test_removing_a_correction_takes_what_learned_from_it(host, skill):
    correction = corrected(host, 15)
    host.ledger.approve(propose(host, learning=True).id)
    assert "Mine 15" in str(serving(host).programs["answer"])
    host.corrections.remove(correction.id)
    assert "Mine 15" not in str((serving(host).programs["answer"], stored(host, Candidate)))


def test_a_correction_guards_but_never_proves_and_a_failed_guard_spends_no_look(host, skill, notes):
    notes()
    host.ledger.reject((first := propose(host)).id)
    held_out = next(case for case in stored(host, Case) if case.state == "held out")
    corrected(host, 15, sources=held_out.sources)
    host.ledger.reject((second := propose(host)).id)
    assert second.figures.cases == first.figures.cases
    corrected(host, 16, sources=held_out.sources, aspect="missing")  # a lower threshold answers it
    assert "guards" in host.evolving.start(Wish(), Watch(), lowering(0.45)).note
    assert max(len(case.looks) for case in stored(host, Case) if case.state == "held out") == 2
