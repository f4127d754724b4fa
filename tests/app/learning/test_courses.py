from pathlib import Path

import pytest

from psos.agents.learning.authoring import author
from psos.agents.learning.authoring.wish import Wish
from psos.app.learning.growth import Growth, Offer
from psos.core.learning.card import Card
from psos.core.learning.course import Unit
from psos.core.learning.exercise import Exercise
from psos.errors import PsosError
from psos.progress import Watch
from tests.app.learning.pupil import TEXT


def test_a_course_has_its_own_agent_which_goes_with_it(host, pupil):
    profile = host.rulebook.profiles.get(pupil.course.agent)
    assert set(profile.scope.domains) == {"learning", "personal"} and "Peaks" not in repr(profile)
    assert profile.public_key != host.rulebook.profiles.get("learning").public_key
    host.librarian.forget(host.librarian.custody.loss_of_domain("learning"))
    assert host.courses.all() == [] and pupil.course.agent not in host.rulebook.profiles.names()


def test_forgetting_a_source_takes_its_words_and_leaves_the_history(host, pupil, document):
    pupil.begin().finish()
    host.librarian.forget(host.librarian.custody.loss_of([document]))
    assert not pupil.stored(Card) and not pupil.stored(Unit) and len(pupil.reviews) == 6
    assert "removed from the library, and took 2 units" in host.school.sources.notices(pupil.course)[0]
    with pytest.raises(PsosError, match="no questions"):
        pupil.begin()


def test_a_changed_source_is_named_and_what_it_no_longer_says_is_not_asked(host, pupil, document, add):
    pupil.begin().finish()
    Path(document.paths[0]).write_text(changed := "A preface.\n\n" + TEXT.replace("310", "315"))
    assert "changed on disk" in host.school.sources.notices(pupil.course)[0]
    add("peaks.md", changed)
    assert "set aside 1 exercise" in host.school.sources.notices(pupil.course)[0]
    text = host.librarian.library.home(document).text(document.id)
    quoted = [card.exercise.citation for card in pupil.stored(Card, "seen").values()]
    assert len(quoted) == 5 and all(text.startswith(c.quote, c.start) for c in quoted)
    host.school.preparation.draft(pupil.course, Watch())
    assert not pupil.stored(Unit, "outdated", "planned") and len(pupil.reviews) == 6


def test_a_source_that_shrinks_to_nothing_leaves_a_course_that_opens(host, pupil, add):
    add("peaks.md", "Gone.")
    host.school.preparation.finish(pupil.course, Watch())
    assert len(pupil.stored(Card, "stale")) == 8 and not host.school.preparation.unfinished()


def test_a_deleted_file_is_named(host, pupil, document):
    Path(document.paths[0]).unlink()
    assert "peaks.md has been deleted" in host.school.sources.notices(pupil.course)[0]


def test_a_course_follows_its_source_into_a_compartment_with_its_history(host, pupil, document):
    pupil.begin().advance().answer("310")
    host.librarian.move([document], "health")
    assert host.courses.get("Peaks").domain == "health"
    assert pupil.advance().hint().scene.number == 2 and len(pupil.reviews) == 1
    assert host.rulebook.profiles.get(pupil.course.agent).scope.domains == ("health",)


def test_an_edit_keeps_the_schedule_and_a_broken_one_is_refused(host, pupil):
    card, curriculum = pupil.begin().advance().answer("310").scene.turn.card, host.school.curriculum
    edited = curriculum.edit(pupil.course, card, answer="311")
    assert (edited.exercise.answer, edited.state, edited.edited) == ("311", "seen", True)
    with pytest.raises(PsosError, match="1 to"):
        curriculum.edit(pupil.course, card, question=" ")
    assert curriculum.cards(pupil.course, "ARVEN") == [edited] and not curriculum.cards(
        pupil.course, "Dunmor"
    )


def test_a_reminder_is_replaced_and_goes_with_its_course(host, pupil):
    for when in ("every day at 8", "weekdays at 18:30"):
        host.school.curriculum.remind(pupil.course, when)
    assert [item.text for item in host.today.agenda.open()] == ["Study Peaks"]
    host.courses.remove(pupil.course)
    assert host.today.agenda.open() == []


def test_a_thin_source_makes_no_course(host, add):
    with pytest.raises(PsosError):
        host.school.curriculum.create(Wish("Milk"), [add("list.txt", "Buy milk.")], Watch())
    assert host.courses.all() == []


def test_a_domain_that_may_not_be_used_for_learning_makes_no_course(host, document, amend):
    amend(consent={"personal": ["answers"]})
    with pytest.raises(PsosError, match="learning"):
        host.school.curriculum.create(Wish("Peaks"), [document], Watch())


def test_studying_on_the_command_line_stops_and_goes_on(pupil, host, psos):
    host.close()
    first = psos(
        "study", "Peaks", "--no-placement", "--json", lines=["300", ":hint", "310", ":show", ":quit"]
    )
    assert (first.status, first.json["finished"], first.json["with_help"]) == (0, False, 1)
    rest = psos("study", "Peaks", "--json", lines=["9", ":right", "2750", "2860", "2970", "310", "420"])
    assert (rest.json["finished"], rest.json["alone"]) == (True, 4)
    assert psos("study", "Peaks", "--json").json["results"] == []


def test_what_was_written_while_its_source_changed_is_dropped(host, pupil, add, monkeypatch):
    def written(*_):
        add("peaks.md", TEXT.replace("310", "315"))
        yield Exercise(question="How high, once more?", answer="310")

    monkeypatch.setattr(author, "written_exercises", written)
    host.courses.family(pupil.course).put(next(iter(pupil.stored(Unit).values())).but(state="drafted"))
    host.school.preparation.finish(pupil.course, Watch())
    assert "310" not in [card.exercise.answer for card in pupil.stored(Card, "new", "reserved").values()]


def test_today_in_the_terminal_has_ready_courses_and_offers(host, pupil, psos, monkeypatch):
    monkeypatch.setattr(Growth, "offers", lambda self: [Offer("filing", "Try filing alone.")])
    host.close()
    day, text = psos("today", "--json").json, "\n".join(psos("today").output)
    assert (day["courses"][0]["course"], day["offers"][0]["text"]) == ("Peaks", "Try filing alone.")
    assert "Peaks · Start with the placement test" in text and "Try filing alone." in text
