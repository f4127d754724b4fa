import pytest

from psos.app.chatting.talk import Setup
from psos.app.learning import starter
from psos.app.tasks import Brief
from psos.core.learning.card import Card
from psos.core.learning.course import Unit
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope
from tests.app.learning.pupil import DAY, Pupil, height_course
from tests.figures import holds


@pytest.fixture
def candidate(pupil):
    pupil.begin().finish()
    return pupil


def test_an_exam_has_unseen_questions_no_help_and_a_report_with_calibration(candidate):
    scene = candidate.begin("exam").scene
    assert (scene.total, scene.turn.unseen, scene.turn.transfer) == (2, True, True)
    for move in (candidate.hint, candidate.show, lambda: candidate.answer("640"), candidate.begin):
        with pytest.raises(PsosError):
            move()
    assert not holds(repr(candidate.answer("640", confidence=0.9).scene), "640")
    report = candidate.finish(is_right=False, confidence=0.9)
    assert [result.turn.is_right for result in report.results] == [True, False]
    assert report.results[1].exercise.citation.quote == "Mount Hollin is 3080 metres high."
    assert report.calibration.brier == pytest.approx(0.41) and "too sure" in str(report.calibration)
    assert [review.confidence for review in candidate.reviews if review.occasion == "exam"] == [0.9, 0.9]


def test_an_exam_survives_a_restart_with_its_subject_still_closed(candidate, reopen):
    candidate.begin("exam").answer("640", confidence=0.5)
    candidate.sit_at(host := reopen())
    assert host.librarian.library.closed() and candidate.begin("exam").scene.number == 2
    assert candidate.finish(confidence=1).alone == 2 and not host.librarian.library.closed()


def test_its_subject_is_closed_everywhere_and_other_subjects_are_not(candidate, host, document, add, engine):
    add("rent.txt", "The rent is due on Friday.")
    engine.spans = ["640", "Friday"]
    earlier = host.conversations.say(None, "How high is Mount Dunmor?", Setup(), Watch())
    candidate.begin("exam")
    for attempt in (
        lambda: host.asking.ask("How high is Mount Dunmor?", Scope(), Watch(), general=True),
        lambda: host.librarian.search("dunmor", Scope(), 5, Watch()),
        lambda: host.librarian.original(document),
        lambda: host.tasks.open("Look up how many metres high Mount Dunmor is", Brief()),
        lambda: host.school.curriculum.cards(candidate.course),
        lambda: host.doors.open(Scope(), Watch()).passages(host.doors.open(Scope(), Watch()).sources()[0]),
    ):
        with pytest.raises(PsosError, match="while your exam lasts"):
            attempt()
    assert not any("Mount" in hit.passage.text for hit in host.librarian.search("640", Scope(), 5, Watch()))
    assert not holds(repr(host.conversations.turns(earlier.chat)), "640")
    assert "Friday" in host.asking.ask("When is the rent due?", Scope(), Watch()).answer.text
    candidate.sittings.end(candidate.sitting, Watch())
    assert "640" in host.conversations.turns(earlier.chat)[0].answer.text


def test_ending_early_counts_the_question_in_sight_and_keeps_the_rest_unseen(candidate):
    report = candidate.sittings.end(candidate.begin("exam").sitting, Watch())
    assert str(report) == "0 of 1 right on your own. You did not reach 1."
    assert len(candidate.stored(Card, "reserved")) == 1


def test_an_exam_says_so_when_it_has_to_repeat_questions(candidate):
    candidate.begin("exam").finish(confidence=1)
    assert "You had seen 8 before" in str(candidate.begin("exam").finish(confidence=1))


def test_an_exam_on_the_command_line_waits_and_goes_on(candidate, host, psos):
    host.close()
    left = psos("exam", "peaks", "--json", lines=["640", "very", "80%"])
    assert (left.status, left.json["finished"]) == (3, False)
    ended = psos("exam", "peaks", "--json", lines=["", "3000", "0.6"])
    assert [(r["verdict"], r["confidence"]) for r in ended.json["results"]] == [
        ("correct", 0.8),
        ("incorrect", 0.6),
    ]
    assert psos("course", "results", "peaks", "--right", 2, "--json").json["alone"] == 2


def test_another_course_on_the_same_document_is_closed_too(candidate, host, document):
    sister = Pupil(host, height_course(host, document, "Again")).begin().advance()
    candidate.begin("exam")
    for move in (sister.show, sister.hint, sister.begin):
        with pytest.raises(PsosError, match="while your exam lasts"):
            move()


def test_earlier_general_chats_and_open_tasks_give_no_help(candidate, host, engine, do):
    engine.replies["chat"] = "It is 640 metres."
    chat = host.conversations.say(None, "How high is Mount Dunmor?", Setup(general=True), Watch()).chat
    waiting = do("Move a.txt")
    candidate.begin("exam")
    assert not holds(repr(host.conversations.turns(chat)), "640")
    with pytest.raises(PsosError, match="while your exam lasts"):
        host.tasks.steer(waiting.id, "Look up how high Mount Dunmor is", Watch())


def test_an_answer_is_dated_when_it_is_given(candidate):
    given = candidate.begin("exam").answer("640", confidence=1).now
    candidate.now += 9 * DAY
    candidate.finish(confidence=1)
    assert given in [review.made for review in candidate.reviews if review.occasion == "exam"]


def test_an_exam_can_be_ended_when_its_documents_domain_is_damaged(candidate, host, reopen):
    candidate.begin("exam").answer("640", confidence=1)
    file = host.vault.domain("personal").store.path
    host.close()
    file.write_bytes(b"damaged" * 1000)
    candidate.sit_at(host := reopen())
    assert candidate.begin("exam").finish(confidence=1).alone == 2
    assert "cannot be opened" in host.school.sources.notices(candidate.course)[0]


def test_a_unit_that_fails_its_exam_questions_is_no_longer_known(pupil):
    assert pupil.begin("placement").finish().known == ["Foothills", "Summits"]
    pupil.begin("exam").finish(is_right=False, confidence=0.5)
    assert not any(unit.known for unit in pupil.stored(Unit).values())


def test_calibration_says_what_it_leaves_out(candidate):
    report = candidate.begin("exam").advance().finish(confidence=0.9)
    assert "leaves out 1 question" in str(report.calibration)


def test_missed_cards_are_not_counted_as_recalled(pupil, host):
    pupil.begin().finish(is_right=False)
    assert not any(node.retention for node in host.growth.nodes(pupil.now))
    pupil.now += 2 * DAY
    pupil.begin().finish()
    assert any(node.retention for node in host.growth.nodes(pupil.now))


def test_an_exam_says_that_it_ends_an_unfinished_session(pupil, psos):
    pupil.begin().host.close()
    assert "ends your unfinished practice" in psos("exam", "peaks").errors[0]


def test_the_report_gives_the_working_of_a_sum(host, psos):
    course = starter.start(host.courses)
    report = Pupil(host, course).begin("exam").finish(is_right=False, confidence=0.5)
    steps = [step for result in report.results for step in result.exercise.solution.splitlines()]
    host.close()
    text = "\n".join(psos("course", "results", course.name).output)
    assert steps and all(step in text for step in steps)
