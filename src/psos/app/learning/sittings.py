"""What the owner does in a placement test, a practice session or an exam."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from psos.agents.learning.tutor.talk import Talk, is_beside_the_point, talk_in
from psos.app.learning.paper import Paper
from psos.app.learning.scene import Report, Scene
from psos.app.learning.sources import Sources
from psos.app.learning.staff import Staff
from psos.app.learning.timetable import Timetable
from psos.core.learning.card import Card, Occasion, Overruling
from psos.core.learning.choosing import turn_for
from psos.core.learning.course import Course, Unit
from psos.core.learning.exercise import MOST_ANSWER_CHARS, Form, Mark, Try, Verdict
from psos.core.learning.recall import Grade
from psos.core.learning.sitting import Sitting, Stage, Turn
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.dossiers import Dossiers

MOST_TRIES = 30


class Sittings:
    def __init__(self, staff: Staff, timetable: Timetable, sources: Sources) -> None:
        self.clock: Callable[[], float] = time.time
        self._staff, self._courses, self._timetable, self._sources = staff, staff.courses, timetable, sources
        self._kept = Dossiers(staff.doors.records.vault, Sitting)

    def begin(self, course: Course, occasion: Occasion, watch: Watch, more: bool = False) -> Scene:
        """Or takes up the unfinished one. Only an exam cannot be left for another kind of sitting."""
        self._sources.check(course)
        if unfinished := self._timetable.unfinished(course):
            if unfinished.occasion is not occasion:
                self._courses.require_no_exam(course)
                self.end(unfinished.id, watch)
            elif (
                scene := self.look(unfinished.id, watch)
            ).stage is not Stage.OVER or occasion is Occasion.EXAM:
                return scene
        self._courses.require_no_exam(course)
        with self._courses.changing:
            if not (cards := self._timetable.cards(course, occasion, self.clock(), more)):
                why = self._timetable.of(course, self.clock())
                raise PsosError(f"“{course.name}” has no questions for {_FOR[occasion]}. {why}.")
            sitting = self._sitting_of(course, occasion, cards)
            paper = Paper(course, self._courses.family(course), sitting, self.clock())
            paper.open_turn()
            paper.save()
        return paper.scene()

    def warning(self, course: Course, occasion: Occasion) -> str:
        """What beginning such a sitting would end."""
        other = self._timetable.unfinished(course)
        if not other or other.occasion in (occasion, Occasion.EXAM):
            return ""
        name = "placement test" if other.occasion is Occasion.PLACEMENT else "practice session"
        return f"This ends your unfinished {name}. The answers that you gave in it are kept."

    def look(self, sitting: str, watch: Watch) -> Scene:
        with self._paper(sitting) as paper:
            pass
        return self._after(paper, watch)

    def answer(self, sitting: str, text: str, watch: Watch, confidence: float | None = None) -> Scene:
        """In an exam it is only stored, with the owner's confidence from 0 to 1, and is marked at the end."""
        text = _checked(text)
        with self._paper(sitting) as paper:
            paper.require(Stage.ASKING)
            if paper.sitting.occasion is Occasion.EXAM:
                if confidence is None or not 0 <= confidence <= 1:
                    raise PsosError("Say how sure you are, from 0 to 100%.")
                paper.put(paper.turn.but(tries=(Try(answer=text),), confidence=confidence, given=paper.now))
                paper.advance()
        if paper.sitting.occasion is Occasion.EXAM:
            return self._after(paper, watch)
        exercise, is_tutored = paper.card.exercise, paper.sitting.occasion is Occasion.PRACTICE
        talk = talk_in(exercise, text, was_asked=any(one.move for one in paper.turn.tries))
        if talk is Talk.WANTS_ANSWER:
            return self.show(sitting)
        if talk and is_tutored:
            return self._try(paper, Try(said=text), watch)
        if talk is Talk.LOST:
            return self.advance(sitting, watch)
        if talk:
            raise PsosError("There are no hints in a placement test. Answer, or pass the question over.")
        mark = self._staff.mark(paper.course, paper.card, text, watch)
        if is_tutored and mark.verdict is Verdict.UNSURE and is_beside_the_point(exercise, text):
            return self._try(paper, Try(said=text), watch)
        return self._try(paper, Try(answer=text, mark=mark), watch)

    def hint(self, sitting: str, watch: Watch) -> Scene:
        with self._paper(sitting) as paper:
            if not paper.scene().is_tutored:
                raise PsosError("There are no hints here.")
        return self._try(paper, Try(), watch)

    def show(self, sitting: str) -> Scene:
        """Gives the answer, which is recorded as help, or turns a flashcard over.

        After an unsure mark, the owner then compares the two and decides.
        """
        with self._paper(sitting) as paper:
            paper.require(Stage.ASKING)
            if paper.sitting.occasion is not Occasion.PRACTICE and not paper.turn.is_unsure:
                raise PsosError("The answers come at the end.")
            paper.put(paper.turn.but(shown=True))
            if paper.card.exercise.form is not Form.FLASH and not paper.turn.is_unsure:
                paper.settle(paper.turn)
        return paper.scene()

    def grade(self, sitting: str, grade: Grade, watch: Watch) -> Scene:
        with self._paper(sitting) as paper:
            paper.require(Stage.TURNED)
            paper.settle(paper.turn.but(own_grade=grade, shown=False))
            paper.advance()
        return self._after(paper, watch)

    def advance(self, sitting: str, watch: Watch) -> Scene:
        """Past a lesson or a question. In a test, passing a question over says "I don't know"."""
        with self._paper(sitting) as paper:
            paper.require(Stage.LESSON, Stage.ASKING, Stage.SETTLED)
            if paper.stage is Stage.LESSON:
                paper.keep(paper.units[paper.turn.unit].but(taught=True))
                paper.put(paper.turn.but(began=paper.now))
            else:
                if paper.stage is Stage.ASKING and (
                    paper.turn.tries or paper.sitting.occasion is not Occasion.PRACTICE
                ):
                    paper.settle(paper.turn)
                paper.advance()
        return self._after(paper, watch)

    def rule(self, sitting: str, turn: str, is_right: bool, watch: Watch) -> Scene:
        """The owner's word on the last answer of a turn, which is named by its `review`."""
        verdict = Verdict.CORRECT if is_right else Verdict.INCORRECT
        with self._paper(sitting) as paper:
            ruled = next((one for one in paper.sitting.turns if one.review == turn), None)
            if not ruled or not ruled.mark or not (card := paper.cards.get(ruled.card)):
                raise PsosError("There is no mark there to overrule.")
            if ruled.mark.verdict is not verdict:
                was_in_hand = paper.stage in (Stage.ASKING, Stage.UNSURE) and ruled == paper.turn
                paper.keep(ruling := _overruling(card, ruled, ruled.mark, verdict))
                self._staff.corrections.of_mark(paper.course, ruling)
                paper.settle(ruled.marked(Mark(verdict=verdict, by="owner")))
                if paper.sitting.occasion is Occasion.PLACEMENT:
                    (paper.advance if was_in_hand else paper.place)()
                elif paper.sitting.occasion is Occasion.EXAM:
                    paper.examine()
        return self._after(paper, watch)

    def end(self, sitting: str, watch: Watch) -> Report:
        """An exam's answers are marked now, and its subject opens again."""
        with self._paper(sitting) as paper:
            unmarked = [
                turn
                for turn in paper.sitting.turns
                if turn.answer and not turn.mark and turn.card in paper.cards
            ]
        for done, turn in enumerate(unmarked):
            watch.report("Marking", done, len(unmarked))
            turn = turn.marked(self._staff.mark(paper.course, paper.cards[turn.card], turn.answer, watch))
            with self._paper(sitting) as paper:
                paper.settle(turn)
        with self._paper(sitting) as paper:
            if paper.sitting.state != "ended":
                self._close(paper)
        return paper.report()

    def report(self, sitting: str) -> Report:
        with self._paper(sitting) as paper:
            self._courses.require_no_exam(paper.course)
        return paper.report()

    def past(self, course: Course, limit: int = 50) -> list[Sitting]:
        """Newest first."""
        return self._kept.all("ended", parent=course.id, limit=limit)[::-1]

    def _try(self, seen: Paper, latest: Try, watch: Watch) -> Scene:
        """The model works outside the lock, so the turn may have moved on meanwhile."""
        is_placement, verdict = (
            seen.sitting.occasion is Occasion.PLACEMENT,
            latest.mark and latest.mark.verdict,
        )
        if verdict is not Verdict.CORRECT and len(seen.turn.tries) >= MOST_TRIES:
            raise PsosError("That is enough tries for one question. Ask for the answer, or go on.")
        if verdict not in (Verdict.CORRECT, Verdict.UNSURE) and not is_placement:
            move = self._staff.tutor(seen.course, seen.card.exercise, (*seen.turn.tries, latest), watch)
            latest = latest.but(move=move)
        with self._paper(seen.sitting.id) as paper:
            if paper.stage is Stage.ASKING and paper.turn == seen.turn:
                paper.put(paper.turn.but(tries=(*paper.turn.tries, latest)))
                if verdict is Verdict.CORRECT or (is_placement and verdict is Verdict.INCORRECT):
                    paper.settle(paper.turn)
                    if is_placement:
                        paper.advance()
        return self._after(paper, watch)

    def _after(self, paper: Paper, watch: Watch) -> Scene:
        if paper.is_over and paper.sitting.state != "ended":
            self.end(paper.sitting.id, watch)
        return paper.scene()

    def _close(self, paper: Paper) -> None:
        occasion = paper.sitting.occasion
        # An answer that the owner has yet to judge counts as missed until they do.
        if paper.stage in (Stage.ASKING, Stage.UNSURE) and (paper.turn.tries or occasion is Occasion.EXAM):
            paper.settle(paper.turn)
        if occasion is Occasion.PLACEMENT:
            paper.place()
        elif occasion is Occasion.EXAM:
            paper.examine()
        # The units that an exam drew on get new questions for the next one.
        for unit in list(paper.units.values()) if occasion is Occasion.EXAM else ():
            if unit.state == "ready" and paper.course.origin in ("documents", "topic"):
                paper.keep(unit.but(state="drafted"))
        paper.sitting = paper.sitting.but(state="ended", subject=())

    def _sitting_of(self, course: Course, occasion: Occasion, cards: list[Card]) -> Sitting:
        sources = frozenset(document for card in cards for document in card.sources)
        sitting = Sitting(
            made=self.clock(), occasion=occasion, turns=tuple(map(turn_for, cards)), sources=sources
        )
        if occasion is not Occasion.EXAM:
            return sitting
        units, examined = self._courses.family(course).all(Unit), {card.unit for card in cards}
        subject = (
            course.name,
            *filter(None, [course.language]),
            *(unit.outline.name for unit in units if unit.id in examined),
            *(card.exercise.question for card in cards),
        )
        return sitting.but(
            state="examining", subject=subject, sources=sources.union(*(u.sources for u in units))
        )

    @contextmanager
    def _paper(self, sitting: str) -> Iterator[Paper]:
        with self._courses.changing:
            found = self._kept.get(sitting)
            course = self._courses.kept.get(found.parent or "")
            if found.state != "examining":  # its keys could be those of the exam
                self._courses.require_no_exam(course)
            paper = Paper(course, self._courses.family(course), found, self.clock())
            if found.state != "ended":
                paper.open_turn()
            yield paper
            if paper.sitting != found or paper.changed:
                paper.save()


_FOR = {Occasion.PLACEMENT: "a placement test", Occasion.PRACTICE: "now", Occasion.EXAM: "an exam"}


def _checked(answer: str) -> str:
    if not answer.strip():
        raise PsosError("The answer is empty. Type one, or pass the question over.")
    if len(answer) > MOST_ANSWER_CHARS:
        raise PsosError(f"An answer has up to {MOST_ANSWER_CHARS:,} characters.")
    return answer.strip("\r\n").rstrip().encode(errors="replace").decode()


def _overruling(card: Card, turn: Turn, was: Mark, verdict: Verdict) -> Overruling:
    """One for each turn, so a change of mind replaces it."""
    return Overruling(
        id=f"{turn.review}-ruled",
        card=card.id,
        exercise=card.exercise,
        answer=turn.answer,
        was=was,
        verdict=verdict,
        sources=card.sources,
    )
