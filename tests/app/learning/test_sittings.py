import pytest

from psos.core.learning.card import Card, Overruling
from psos.core.learning.exercise import Exercise, Form
from psos.core.learning.recall import Grade
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.family import Family
from tests.app.learning.pupil import DAY
from tests.figures import holds


def only_card(pupil, exercise):
    for card in pupil.stored(Card, "new"):
        pupil.host.school.curriculum.reject(pupil.course, card)
    pupil.host.courses.family(pupil.course).put(Card(exercise=exercise))


def test_a_lesson_comes_first_and_the_key_only_once_it_is_earned(pupil):
    assert (pupil.begin().scene.stage, pupil.scene.unit.lesson.text) == ("lesson", "About the Foothills.")
    assert pupil.advance().scene.stage == "asking"
    assert not holds(repr(pupil.answer("300").hint().scene), "310")
    assert all(one.move.reply for one in pupil.scene.turn.tries)
    assert pupil.answer("310").scene.exercise.citation.quote == "Mount Arven is 310 metres high."
    (review,) = pupil.reviews
    assert (review.right, review.alone, review.hints, review.grade) == (True, False, 2, Grade.AGAIN)


def test_a_shown_answer_is_help_and_comes_again_without_counting_as_alone(pupil):
    card = pupil.begin().advance().show().scene.turn.card
    assert pupil.scene.exercise.answer == "310"
    report = pupil.finish()
    shown, again = (review for review in pupil.reviews if review.card == card)
    assert (shown.shown, shown.right, again.right, again.alone) == (True, False, True, False)
    assert str(report) == "5 of 6 right on your own."


def test_cards_come_back_when_they_are_due_and_new_ones_by_the_day(pupil):
    pupil.course = pupil.host.school.curriculum.configure(pupil.course, new_per_day=2)
    pupil.now -= pupil.now % DAY - 12 * 3600
    pupil.begin().finish()
    assert (pupil.ready.due, pupil.ready.new) == (0, 0)
    with pytest.raises(PsosError, match="Next review"):
        pupil.begin()
    assert len(pupil.begin(more=True).finish().results) == 2
    pupil.now += 30 * DAY
    assert (pupil.ready.due, pupil.ready.new) == (4, 2)


def test_a_unit_waits_while_the_one_that_it_builds_on_is_shaky(pupil):
    pupil.course = pupil.host.school.curriculum.configure(pupil.course, new_per_day=3)
    pupil.begin().finish(is_right=False)
    pupil.now += 2 * DAY
    assert (pupil.ready.due, pupil.ready.new) == (3, 0)
    pupil.begin().finish()
    assert pupil.ready.new == 3


def test_placement_skips_what_builds_on_a_miss_and_the_lessons_of_what_is_known(pupil):
    assert pupil.ready.wants_placement
    assert len(pupil.begin("placement").finish(is_right=False).results) == 1
    assert not pupil.stored(Card, "seen") and not pupil.ready.wants_placement
    pupil.begin("placement")
    with pytest.raises(PsosError, match="no hints"):
        pupil.hint()
    assert pupil.answer("310").answer("420").finish(is_right=False).known == ["Foothills"]
    assert pupil.begin().scene.unit.title == "Summits"


def test_an_overruled_mark_replaces_its_review_and_holds_next_time(pupil):
    turn = pupil.begin().advance().answer("999").show().scene.turn
    pupil.rule(turn.review, True)
    (review,), (case,) = pupil.reviews, pupil.stored(Overruling).values()
    assert (review.alone, review.shown, review.grade, case.answer) == (True, False, Grade.GOOD, "999")
    card = pupil.stored(Card)[turn.card]
    assert card.recall.due > pupil.now + DAY / 2
    ((_, mark),) = pupil.host.school.curriculum.recheck(pupil.course, Watch())
    assert mark.verdict == "incorrect"
    pupil.sittings.end(pupil.sitting, Watch())
    pupil.now += 30 * DAY
    assert pupil.begin().answer("999").scene.turn.mark.by == "owner"


def test_what_cannot_be_marked_goes_to_the_owner(pupil):
    key = "Air cools as it rises, so its vapour condenses."
    only_card(pupil, Exercise(form=Form.EXPLAIN, question="Why do clouds form on peaks?", answer=key))
    pupil.host.stop.halt()
    scene = pupil.begin().answer("It gets colder higher up, and the water comes out of the air.").scene
    assert scene.is_in_doubt and key not in repr([scene, pupil.sittings.report(pupil.sitting)])
    scene = pupil.show().scene
    assert (scene.stage, scene.exercise.answer, pupil.reviews) == ("unsure", key, [])
    assert pupil.rule(scene.turn.review, True).reviews[0].alone


def test_a_flashcard_is_turned_over_and_graded_by_the_owner(pupil):
    only_card(pupil, Exercise(form=Form.FLASH, question="Front", answer="Back"))
    assert (pupil.begin().scene.exercise.answer, pupil.show().scene.exercise.answer) == ("", "Back")
    assert pupil.grade(Grade.EASY).scene.stage == "over"
    assert [(review.grade, review.shown) for review in pupil.reviews] == [(Grade.EASY, False)]


@pytest.mark.parametrize(
    ("answer", "message"), [(" \n", "empty"), ("x" * 4001, "4,000")], ids=["empty", "long"]
)
def test_an_unusable_answer_is_refused_and_not_counted(pupil, answer, message):
    with pytest.raises(PsosError, match=message):
        pupil.begin().advance().answer(answer)
    assert pupil.look().scene.turn.tries == ()


def test_a_card_that_is_rejected_in_mid_sitting_is_passed_over(pupil):
    pupil.host.school.curriculum.reject(pupil.course, pupil.begin().advance().scene.turn.card)
    assert "Brecca" in pupil.look().scene.exercise.question and pupil.scene.total == 5


def test_an_answer_that_is_left_unjudged_counts_as_missed_until_it_is_judged(pupil):
    only_card(
        pupil, Exercise(form=Form.EXPLAIN, question="Why clouds?", answer="Rising air cools and condenses.")
    )
    pupil.host.stop.halt()
    turn = pupil.begin().answer("The air gets colder higher up.").scene.turn
    assert pupil.sittings.end(pupil.sitting, Watch()).unsure == 1 and not pupil.reviews[0].right
    assert pupil.rule(turn.review, True).reviews[0].alone


def test_overruling_after_the_repeat_gives_the_schedule_of_a_right_answer(pupil):
    turn = pupil.begin().advance().answer("999").show().scene.turn
    pupil.finish()
    cards = pupil.rule(turn.review, True).stored(Card, "seen")
    assert len({card.recall.stability for card in cards.values()}) == 1 and not cards[turn.card].missed


def test_retyping_a_shown_answer_does_not_make_a_unit_firm(pupil):
    pupil.course = pupil.host.school.curriculum.configure(pupil.course, new_per_day=3)
    pupil.begin().advance().show().advance().show().advance().show().finish()
    pupil.now += 2 * DAY
    assert pupil.ready.new == 0


def test_a_second_placement_keeps_what_was_known(pupil):
    assert pupil.begin("placement").finish().known == pupil.begin("placement").finish().known != []


def test_cards_studied_while_the_clock_ran_ahead_are_due_once_it_is_put_right(pupil):
    pupil.now += 365 * DAY
    pupil.begin().finish()
    pupil.now -= 365 * DAY
    assert pupil.ready.due == 6 and pupil.begin().finish().alone == 6 and pupil.ready.due == 0


def test_the_terminal_gives_up_when_nothing_can_be_saved(pupil, psos, monkeypatch):
    def full(*_):
        raise PsosError("The disk is full.")

    pupil.begin().host.close()
    monkeypatch.setattr(Family, "put", full)
    assert psos("study", "Peaks").status == 1


ARTERY = Exercise(question="Which is the largest artery?", answer="aorta")


@pytest.mark.parametrize(
    "said",
    [
        "can I have a hint",
        "what do you mean?",
        "because it sounded familiar",
        "I don't know",
        "my cat is asleep",
    ],
)
def test_talk_gets_the_tutors_next_move_and_neither_a_mark_nor_the_key(pupil, said):
    only_card(pupil, ARTERY)
    pupil.host.stop.halt()
    scene = pupil.begin().hint().answer(said).scene
    assert (scene.stage, scene.turn.mark, scene.turn.tries[-1].said) == ("asking", None, said)
    assert scene.turn.tries[-1].move and "aorta" not in repr(scene)
    (review,) = pupil.answer("aorta").reviews
    assert (review.alone, review.hints) == (False, 2)


def test_asking_for_the_answer_in_words_shows_it_as_help(pupil):
    assert pupil.begin().advance().answer("just tell me the answer").scene.exercise.answer == "310"
    assert [review.shown for review in pupil.reviews] == [True]


def test_talk_in_a_placement_test_is_not_marked(pupil):
    pupil.begin("placement")
    for said in ("what do you mean?", "tell me the answer"):
        with pytest.raises(PsosError):
            pupil.answer(said)
    assert pupil.look().scene.turn.tries == ()


def test_an_unsure_answer_can_be_tried_again(pupil):
    only_card(pupil, ARTERY)
    pupil.host.stop.halt()
    assert pupil.begin().answer("the big vessel").scene.is_in_doubt
    assert pupil.answer("aorta").scene.turn.is_right


def test_the_terminal_shows_the_key_of_an_unsure_answer_only_when_asked_and_can_be_left_there(pupil, psos):
    only_card(pupil, ARTERY)
    pupil.host.stop.halt()
    pupil.host.close()
    study = ("study", "Peaks", "--no-placement", "--json")
    assert "aorta" not in repr(psos(*study, lines=["the big vessel", ":quit"]))
    left = psos(*study, lines=[":show", "sorry", ":quit", "y"])
    assert "Answer: aorta" in repr(left) and (left.json["unsure"], left.json["alone"]) == (1, 0)
