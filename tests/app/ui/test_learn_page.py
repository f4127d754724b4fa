import threading

import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTableWidget,
)

from psos.agents.learning.authoring import author
from psos.agents.learning.conversation import Correction, Exchange
from psos.app.learning import speaking
from psos.app.learning.staff import Staff
from psos.app.ui.learn import decks
from psos.app.ui.learn.new_course import NewCourse
from psos.app.ui.quote_card import QuoteCard
from psos.core.growth.ability import Ability
from psos.core.learning.card import Card, Occasion, Overruling, Review
from psos.core.learning.course import Course, Lesson, Outline, Unit
from psos.core.learning.exercise import Exercise, Form, Mark, Move, Verdict
from psos.core.learning.recall import Grade
from psos.core.sources import Citation
from psos.core.tasks.task import Contract, Mode, State, Step, Task
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.dossiers import digest_of

FACT = "The Nile is 6650 km long."
LENGTH = Exercise(form=Form.NUMERIC, question="How long is the <b>Nile</b>, in km?", answer="6650")
SEA = Exercise(form=Form.CHOICE, question="Where does it end?", answer="A sea", choices=("A lake", "A sea"))
WHY = Exercise(form=Form.EXPLAIN, question="Why does it flood?", answer="Rain falls upstream")
CODE = Exercise(
    form=Form.PYTHON,
    question="Write miles(km).",
    answer="def miles(km):\n    return km / 2",
    tests="assert 1",
)
FLASH = Exercise(form=Form.FLASH, question="Which river is this?", answer="The Blue Nile")


@pytest.fixture(autouse=True)
def staff(monkeypatch):
    """The marker, the tutor and the author have tests of their own."""

    def mark(self, course, exercise, answer, watch):
        if answer.startswith("perhaps"):
            return Mark(verdict=Verdict.UNSURE)
        return Mark(verdict=Verdict.CORRECT if answer == exercise.answer else Verdict.INCORRECT)

    monkeypatch.setattr(Staff, "mark_afresh", mark)
    monkeypatch.setattr(Staff, "tutor", lambda self, c, e, tries, watch: Move(reply=f"Move {len(tries)}?"))
    monkeypatch.setattr(author, "outline", lambda door, wish, sources: [Outline(name="Length")])
    monkeypatch.setattr(author, "lesson", lambda door, wish, unit: Lesson(text=FACT))
    monkeypatch.setattr(author, "quick_exercises", lambda *_: [LENGTH])
    monkeypatch.setattr(author, "written_exercises", lambda *_: [SEA])


def course_of(owner, *cards, unit=None, **fields):
    host, unit = owner.window.host, unit or Unit(state="ready", position=0, outline=Outline(name="Length"))
    course = host.courses.add(
        Course(name="Rivers", domain="learning", units=(unit.id,), origin="starter", **fields)
    )
    made = (card if isinstance(card, Card) else Card(exercise=card) for card in cards)
    placed = (card.but(unit=unit.id, position=at, sources=unit.sources) for at, card in enumerate(made))
    host.courses.family(course).put(unit, *placed)
    return course


def cited_course(owner, write, *exercises):
    owner.window.host.librarian.add([write("nile.txt", FACT)], Watch())
    (document,) = owner.window.host.librarian.library.documents()
    cited = Citation(
        document=document.id, source="nile.txt", dated=document.dated, page=None, start=0, quote=FACT
    )
    unit = Unit(
        state="ready",
        position=0,
        outline=Outline(name="Length"),
        lesson=Lesson(text="It is **long**. [1]", citations=(cited,)),
        sources=frozenset({document.id}),
        digest=document.digest,
    )
    # An exam has one question on a sentence, so each quote ends elsewhere.
    own = (one.but(citation=cited.but(quote=FACT[: len(FACT) - at])) for at, one in enumerate(exercises))
    return course_of(owner, *own, unit=unit)


def stored(owner, course, shape):
    return owner.window.host.courses.family(course).all(shape)


def focused(owner):
    """The offscreen platform has no window manager to activate a window once its dialog has closed."""
    window = next(iter(owner.visible(QDialog)), owner.window)
    if not window.isActiveWindow():
        window.activateWindow()
        owner.wait(window.isActiveWindow)
    return QApplication.focusWidget()


def press(owner, key, on=""):
    """Once the focus is `on` that."""
    owner.wait(lambda: focused(owner) and focused(owner).accessibleName().startswith(on))
    pressed = QKeySequence(key)[0]
    owner.qtbot.keyClick(focused(owner), pressed.key(), pressed.keyboardModifiers())


def write_down(owner, text, key="Return"):
    owner.wait(lambda: focused(owner) and focused(owner).accessibleName() == "Your answer")
    owner.qtbot.keyClicks(focused(owner), text)
    press(owner, key)


def tab_to(owner, name):
    owner.find(QAbstractButton, name)
    for _ in range(12):
        if focused(owner).accessibleName().startswith(name):
            return press(owner, "Space")
        press(owner, "Tab")
    raise AssertionError(f"Tab does not reach {name}")


def open_course(owner):
    owner.click("Learn")
    owner.click("Open Rivers")
    owner.sees("Taught by its own agent")


def study(owner):
    open_course(owner)
    owner.click("Skip it and study")


def test_a_whole_session_goes_by_keyboard_alone(owner, write):
    course = cited_course(owner, write, LENGTH, SEA, WHY, CODE, FLASH)
    press(owner, "Ctrl+4")
    tab_to(owner, "Open Rivers")
    tab_to(owner, "Skip it and study")
    owner.sees("It is <strong>long</strong>")
    press(owner, "Return", on="Length")

    write_down(owner, "7000")
    owner.sees("Move 1?")
    press(owner, "Ctrl+T")
    owner.sees("Move 2?")
    assert "6650" not in owner.screen() and "Length" not in owner.screen()
    write_down(owner, "6650")
    owner.sees("Right, with help")
    assert FACT in owner.screen()
    press(owner, "Return", on="Next")

    press(owner, "B", on=SEA.question)
    press(owner, "Return", on="Next")
    write_down(owner, "perhaps the rain", "Ctrl+Return")
    owner.sees("I cannot tell whether that is right")
    assert WHY.answer not in owner.screen()
    press(owner, "Ctrl+R")
    owner.sees(WHY.answer)
    for stray in ("N", "Y", "Space", "Return"):
        press(owner, stray)
    assert owner.find(QAbstractButton, "I was wrong") and not stored(owner, course, Overruling)
    press(owner, "Ctrl+M")
    press(owner, "Return", on="Next")
    write_down(owner, "def miles(km):")
    write_down(owner, "return km / 2", "Ctrl+Return")
    press(owner, "Return", on="Next")
    press(owner, "Space", on="Turn over")
    press(owner, "4", on="Good")

    owner.sees("Once more")
    press(owner, "Ctrl+G", on="Your answer")
    owner.sees("4 of 5 right on your own, 1 more with help.")
    grades = [review.grade for review in stored(owner, course, Review)]
    assert grades == [Grade.AGAIN, Grade.GOOD, Grade.GOOD, Grade.GOOD, Grade.EASY]
    press(owner, "Return", on="Done")
    tab_to(owner, "Curriculum")
    press(owner, "Right")
    press(owner, "Right")
    owner.find(QAbstractButton, "Report: Practice")
    tab_to(owner, "All courses")  # round by the sidebar
    owner.find(QAbstractButton, "Open Rivers")


def test_the_starter_course_begins_with_a_placement_test_and_can_be_deleted_from_elsewhere(owner):
    owner.click("Learn")
    owner.click("Try the starter course")
    press(owner, "Return", on="Placement test")
    owner.sees("Placement test · question 1")
    owner.click("End")
    owner.click("Start studying")
    owner.sees("Practice · question 1")
    owner.window.host.courses.remove(owner.window.host.courses.all()[0])
    owner.window.host.on_changed()
    owner.sees("Learn something for good")


def test_a_shown_answer_counts_as_help_and_its_source_closes_for_the_next_question(owner, write):
    course = cited_course(owner, write, LENGTH, SEA)
    study(owner)
    owner.click("Start the questions")
    owner.click("Show answer")
    owner.click("Open the source", QuoteCard)
    owner.wait(owner.workspace.viewer.isVisible)
    assert [review.shown for review in stored(owner, course, Review)] == [True]
    owner.click("Next")
    owner.sees(SEA.question)
    assert not owner.workspace.viewer.isVisible()
    owner.click("A lake")
    owner.click("I was right")
    owner.sees("Right, on your own")
    assert [ruling.answer for ruling in stored(owner, course, Overruling)] == ["A lake"]


def test_typed_text_outlasts_an_error_a_cancelled_check_a_refresh_and_a_visit_elsewhere(owner, monkeypatch):
    def slow(self, course, exercise, answer, watch):
        while not threading.Event().wait(0.01):
            watch.check()

    course_of(owner, WHY, LENGTH)
    study(owner)
    owner.click("Check")
    owner.sees("The answer is empty")
    monkeypatch.setattr(Staff, "mark_afresh", slow)
    write_down(owner, "snow melts", "Ctrl+Return")
    owner.sees("Checking your answer")
    press(owner, "Esc")
    owner.wait(lambda: not owner.find(QPlainTextEdit, "Your answer").isReadOnly())
    owner.workspace.desk.refresh()
    press(owner, "Esc", on="Your answer")
    press(owner, "Return", on="Continue")
    assert owner.find(QPlainTextEdit, "Your answer").toPlainText() == "snow melts"


def test_an_exam_needs_a_chosen_confidence_survives_a_restart_and_can_be_overruled(owner, open_window, write):
    course = cited_course(owner, write, LENGTH, SEA, WHY)
    open_course(owner)
    owner.click("Exam")
    owner.sees("Chat and Library close on this subject")
    owner.click("Begin the exam")
    write_down(owner, "665")
    press(owner, "Return", on="How sure")
    press(owner, "Backspace", on="How sure")
    assert not [
        button for button in owner.visible(QAbstractButton) if button.text() in ("Hint", "Show answer")
    ]
    write_down(owner, "0")
    press(owner, "5", on="How sure")
    owner.sees("question 2 of 3")
    owner.window.close()

    owner = open_window()
    owner.unlock()
    open_course(owner)
    owner.sees("closed until the exam ends")
    owner.click("Today")
    owner.click("Continue exam")
    press(owner, "1", on=SEA.question)
    press(owner, "4", on="How sure")
    write_down(owner, "perhaps rain", "Ctrl+Return")
    press(owner, "3", on="How sure")
    owner.sees("1 of 3 right on your own, 1 for you to judge.")
    assert "too sure" in owner.screen() and FACT in owner.screen()
    owner.click("I was right: question 3")
    owner.sees("2 of 3 right on your own.")
    owner.click("I was wrong: question 1")
    owner.sees("1 of 3 right on your own.")
    assert [review.confidence for review in stored(owner, course, Review)] == [0.95, 0.75, 0.5]


def test_an_exam_that_begins_elsewhere_closes_the_lesson_and_its_document(owner, write):
    course, host = cited_course(owner, write, LENGTH), owner.window.host
    open_course(owner)
    owner.click("Lesson: Length")
    owner.click("1 citation")
    owner.click("Open the source", QuoteCard)
    owner.wait(owner.workspace.viewer.isVisible)
    host.school.sittings.begin(course, Occasion.EXAM, Watch())
    host.on_changed()
    owner.find(QAbstractButton, "Continue exam")
    owner.wait(lambda: not owner.workspace.viewer.isVisible())
    assert FACT not in owner.screen()


def test_a_new_course_is_prepared_while_another_page_shows(owner, write):
    owner.click("Learn")
    owner.click("New course")
    owner.type("Name", "Rivers")
    owner.click("Create")
    owner.sees("Tick a document")
    owner.visible(NewCourse)[0].shelf.add([write("nile.txt", FACT)])
    owner.click("Create")
    owner.sees("Taught by its own agent")
    owner.click("Today")
    owner.find(QAbstractButton, "Placement test: Rivers")
    owner.wait(lambda: len(stored(owner, owner.window.host.courses.get("Rivers"), Card)) == 2)


def test_preparation_waits_after_an_error_a_cancel_or_a_stop(owner, monkeypatch):
    calls, may_end = [], threading.Event()

    def lesson(door, wish, unit):
        calls.append(unit)
        if len(calls) == 1:
            raise PsosError("The model failed.")
        while not may_end.wait(0.01):
            door.watch.check()
        return Lesson(text=FACT)

    def stays_at(count):
        owner.workspace.desk.refresh()
        owner.qtbot.wait(200)
        return len(calls) == count

    monkeypatch.setattr(author, "lesson", lesson)
    owner.click("Learn")
    owner.click("New course")
    owner.type("Name", "Rivers")
    owner.click("The topic alone")
    owner.sees("marked as unverified")
    owner.click("Create")
    owner.sees("The model failed.")
    assert stays_at(1)
    owner.click("Resume preparation")
    owner.wait(lambda: len(calls) == 2)
    owner.click("Cancel")
    owner.sees("Preparation is paused")
    assert stays_at(2)
    owner.click("Stop")
    owner.wait(lambda: owner.window.host.stop.halted)
    owner.click("Resume preparation")
    assert stays_at(2)
    may_end.set()
    owner.click("Resume all agents")
    owner.sees("0 of 2 cards seen")
    owner.click("Skip it and study")
    owner.find(QAbstractButton, "Start the questions")
    assert "Unverified" in owner.screen()


def test_cards_are_found_edited_and_rejected_and_the_course_is_set_up_and_deleted(owner):
    course, host = course_of(owner, LENGTH, SEA), owner.window.host
    open_course(owner)
    owner.click("Cards")
    owner.type("Search the cards", "END")
    owner.wait(lambda: owner.find(QTableWidget, "Cards").rowCount() == 1)
    owner.click("Edit")
    owner.find(QPlainTextEdit, "Answer").setPlainText("")
    owner.click("Save")
    owner.sees("A question and its answer each have")
    owner.find(QPlainTextEdit, "Answer").setPlainText("A delta")
    owner.click("Save")
    owner.wait(lambda: owner.find(QTableWidget, "Cards").item(0, 1).text() == "A delta")
    owner.click("Reject")
    owner.click("Restore")
    owner.find(QAbstractButton, "Reject")

    owner.pick("More", "Settings…")
    owner.type("Reminder", "whenever")
    owner.click("Save")
    owner.sees("Say when")
    owner.type("Reminder", "every day at 8")
    owner.click("Pause this course")
    owner.click("Save")
    owner.sees("Reminder every day at 08:00")
    assert host.courses.get(course.id).state == "paused"
    owner.pick("More", "Delete…")
    owner.sees("review history go too")
    owner.click("Delete")
    owner.sees("Learn something for good")


def test_a_deck_goes_out_and_comes_back_with_its_picture(owner, write, tmp_path):
    buffer, image = QBuffer(), QImage(900, 30, QImage.Format.Format_RGB32)
    image.fill(0)
    image.save(buffer, "PNG")
    host, picture = owner.window.host, bytes(buffer.data().data())
    course = course_of(owner, Card(exercise=FLASH, question_images=(digest_of(picture),)))
    host.courses.kept.attach(course.id, [picture])
    host.decks.send_out(course, tmp_path / "rivers.apkg", Watch())
    host.courses.remove(course)
    owner.click("Learn")
    decks.bring_in(owner.window, owner.workspace.classroom, write("damaged.apkg", "no zip"))
    owner.click("Import")
    owner.wait(lambda: [label for label in owner.visible(QLabel) if label.property("kind") == "error"])
    owner.click("Cancel")
    decks.bring_in(owner.window, owner.workspace.classroom, tmp_path / "rivers.apkg")
    owner.click("Import")
    owner.sees("Added 1 card")
    owner.click("Study")
    assert owner.find(QLabel, "The card's picture").pixmap().width() == 600


def test_a_language_course_has_conversation_with_corrections(owner, monkeypatch):
    def converse(door, language, topic, words, history, said):
        fixes = (Correction(said="rio", better="río", verified=True),) * bool(said)
        return Exchange(reply=f"Línea {len(history)}", corrections=fixes)

    monkeypatch.setattr(speaking, "converse", converse)
    course_of(owner, FLASH, language="Spanish")
    open_course(owner)
    owner.click("Conversation")
    owner.sees("Línea 0")
    owner.type("Reply in Spanish", "un rio")
    owner.click("Send")
    owner.sees("“rio” → “río”")
    assert "Línea 1" in owner.screen() and not owner.find(QLineEdit, "Reply").text()


def test_today_offers_to_hand_back_a_critical_ability(owner, folder):
    host, course = owner.window.host, course_of(owner, FLASH, state="paused")
    contract = Contract(request="Rename a.txt to b.txt", workspace=str(folder))
    for _ in range(3):
        step = Step(tool="move", words="rename", state="done")
        host.doors.records.tasks.add(Task(state=State.DONE, agent="daily", contract=contract, steps=(step,)))
    host.growth.abilities.add(Ability(name="Filing", critical=True, tools=("move",)))
    owner.click("Today")
    owner.sees("You marked “Filing” as critical")
    assert "Rivers" not in owner.screen()
    owner.pick("Do it myself", "Examiner: you do it once, with no help")
    owner.wait(lambda: Mode.EXAMINER in [task.contract.mode for task in host.tasks.recent(9)])

    host.growth.abilities.change("Filing", course=course.id)
    host.on_changed()
    owner.click("Lesson")
    owner.sees(FLASH.question)
    owner.click("Today")
    owner.click("Not now")
    owner.wait(lambda: "critical" not in owner.screen())


def test_an_exam_warns_that_it_ends_an_unfinished_session(owner):
    owner.window.host.school.sittings.begin(course_of(owner, LENGTH), Occasion.PRACTICE, Watch())
    open_course(owner)
    owner.click("Exam")
    owner.sees("This ends your unfinished practice session")


def test_updating_a_course_clears_the_notice_of_its_changed_source(owner, write):
    cited_course(owner, write, LENGTH)
    write("nile.txt", "The Nile is very long indeed.")
    open_course(owner)
    owner.click("Update")
    owner.sees("The course is up to date. A source has changed, so I set aside 1 exercise")
    assert "Update" not in [button.text() for button in owner.visible(QAbstractButton)]


def test_a_new_course_can_be_begun_by_key_from_a_courses_page(owner):
    course_of(owner, LENGTH)
    open_course(owner)
    press(owner, "Ctrl+N")
    owner.wait(lambda: owner.visible(NewCourse))
