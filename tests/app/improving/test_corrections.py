from contextlib import closing

import pytest

from psos.app.chatting.talk import Setup
from psos.app.host import Host
from psos.core.evaluation.case import Aspect, Case, Place
from psos.core.evaluation.casebook import Casebook
from psos.core.learning.exercise import Mark
from psos.core.release.probation import Tally
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope
from tests.app.learning.pupil import TEXT, Pupil, height_course
from tests.practice import propose, with_skill
from tests.scripted import install_models

LEASE, QUESTION = "The monthly rent is 940 euros.", "What is the monthly rent?"


@pytest.fixture
def lease(add, engine):
    engine.spans = ["940 euros"]
    return add("lease.txt", LEASE)


def say(host, question=QUESTION, **setup):
    return host.conversations.say(None, question, Setup(**setup), Watch())


def correct(host, turn, **how):
    return host.corrections.of_answer(turn, host.conversations.setup(turn.chat).scope, Watch(), **how)


def forget(host, document):
    host.librarian.custody.forget(host.librarian.custody.loss_of([document]))


def test_the_latest_word_on_an_answer_stands_and_counts_once(host, lease):
    turn = say(host)
    assert correct(host, turn).case.mistaken == ("940 euros",)
    assert correct(host, turn, is_missing=True).case.aspect is Aspect.MISSING
    correct(host, turn, right="  990\n euros ")
    (case,) = host.corrections.all()
    assert (case.given, case.expected, case.aspect) == ({"question": QUESTION}, ("990 euros",), Aspect.HARD)
    assert host.probation.tally("answer", "shipped") == Tally(uses=1, faults=1)
    host.corrections.remove(case.id)
    assert not host.corrections.all() and host.probation.tally("answer", "shipped").faults == 0


def test_a_follow_up_is_kept_as_it_was_understood(host, lease, engine):
    engine.replies["follow_up"] = QUESTION
    turn = host.conversations.say(say(host).chat, "And what is it?", Setup(), Watch())
    assert correct(host, turn).case.title == turn.answer.understood_as != ""


def test_a_correction_goes_with_the_document_that_holds_the_right_answer(host, lease, add):
    turn, letter = say(host), add("letter.txt", "From May the rent rises to 990 euros.")
    assert correct(host, turn, right="990 euros").case.place.document == letter.id
    forget(host, letter)
    assert not host.corrections.all()


@pytest.mark.parametrize("compartment", [False, True])
def test_a_correction_is_kept_in_the_domain_of_its_document(host, add, engine, compartment):
    engine.spans = ["940 euros"]
    host.vault.add_domain("flat", compartment)
    document = add("lease.txt", LEASE, "flat")
    turn = say(host, scope=Scope(domains=("personal", "flat")))
    assert correct(host, turn).case.domain == "flat"
    forget(host, document)
    assert not host.corrections.all()


def test_what_cannot_be_a_correction_is_refused(host, lease):
    turn = say(host)
    for how in (
        {"right": "940 Euros."},
        {"right": "x" * 301},
        {"right": "?"},
        {"right": "9", "is_missing": True},
    ):
        with pytest.raises(PsosError):
            correct(host, turn, **how)
    with pytest.raises(PsosError, match="Only an answer from your documents"):
        correct(host, say(host, general=True))
    assert not host.corrections.all() and host.probation.tally("answer", "shipped") == Tally(uses=1)


def test_a_version_that_is_wrong_too_often_goes_back_by_itself(host, add, engine, monkeypatch):
    with_skill(monkeypatch)
    host.ledger.approve((version := propose(host)).id)
    engine.spans = ["940 euros"]
    add("lease.txt", LEASE)
    assert [correct(host, say(host)).rolled_back for _ in range(3)] == [None, None, version]
    assert version.id not in say(host).answer.release


def test_an_internal_failure_is_a_fault_and_a_stop_is_not(host, lease, engine, monkeypatch):
    monkeypatch.setattr(engine, "_span", lambda text: 1 / 0)
    assert say(host).answer.status == "failed"
    host.stop.halt()
    say(host)
    assert host.probation.tally("answer", "shipped") == Tally(uses=1, faults=1)


def test_a_wrong_task_teaches_the_tool_and_goes_with_its_task(host, do):
    task = do("Rename a.txt to b.txt, then delete b.txt", level=3)
    case = host.corrections.of_task(task.id, 0).case
    assert (case.given, case.mistaken) == ({"request": task.steps[0].words}, (task.steps[0].tool,))
    assert host.corrections.of_task(task.id, 1, " Total").case.expected == ("total",)
    assert host.corrections.of_task(task.id, 1, "other").case.aspect is Aspect.MISSING
    assert host.probation.tally("plan", "shipped") == Tally(uses=1, faults=1)
    for at, tool in ((2, ""), (-1, ""), (0, "fly")):
        with pytest.raises(PsosError):
            host.corrections.of_task(task.id, at, tool)
    host.tasks.delete(task.id)
    assert not host.corrections.all()


def test_an_overruled_mark_is_a_case_and_a_change_of_mind_takes_the_fault_back(host, add, monkeypatch):
    monkeypatch.setattr("psos.agents.learning.marking.marker.exactly", lambda *_: None)
    monkeypatch.setattr(
        "psos.agents.learning.marking.marker.mark", lambda *_: Mark(verdict="incorrect", by="model")
    )
    pupil = Pupil(host, height_course(host, add("peaks.md", TEXT)))
    turn = pupil.begin().advance().answer("999").show().scene.turn
    for is_right, verdict, aspect, faults in (
        (True, "correct", "sound", 1),
        (False, "incorrect", "flawed", 0),
    ):
        pupil.rule(turn.review, is_right)
        (case,) = host.corrections.all()
        assert (case.given["answer"], case.expected, case.aspect) == ("999", (verdict,), aspect)
        assert host.probation.tally("mark", "shipped") == Tally(uses=1, faults=faults)


def test_a_case_on_two_documents_moves_neither_into_another_partition(host, add):
    def book():
        return Casebook(host.vault, host.vault.domain("personal"))

    ids = [add(f"{name}.txt", name).id for name in ("first", "second")]
    dealt = [book().add(Case(skill="answer", given={"question": one}, sources={one})).state for one in ids]
    both = Case(skill="answer", given={"question": "?"}, sources=ids, place=Place(document=ids[1]))
    assert book().add(both).state == dealt[1] != dealt[0]
    assert [book().documents(partition) for partition in dealt] == [{one} for one in ids]


def test_the_command_line_corrects_lists_removes_and_checks(psos, places, made, engine, write):
    with closing(Host(places, made[0])) as host:
        install_models(host)
    engine.spans = ["940 euros"]
    psos("add", write("lease.txt", LEASE))
    chat = psos("chat", "say", QUESTION, "--json").json["chat"]
    assert psos("check", "--chat", chat, "--json").json["verdict"] == "confirmed"
    assert "Instead: 940 euros" in psos("check", "990 euros", "--question", QUESTION).output[0]
    assert (
        psos("wrong", "answer", chat, "--turn", 0).status == psos("check", "--question", "Why?").status == 1
    )
    correction = psos("wrong", "answer", chat, "--right", "990 euros", "--json").json["id"]
    assert "The right answer is “990 euros”." in psos("wrong", "list").output[0]
    assert [psos("wrong", "remove", correction).status for _ in range(2)] == [0, 1]
