"""What the owner may see of a sitting: the key is in it only once they have earned it or asked for it."""

from collections.abc import Mapping
from dataclasses import dataclass

from psos.core.learning.card import Card, Occasion
from psos.core.learning.course import Course, Lesson, Unit
from psos.core.learning.exercise import Exercise, Form
from psos.core.learning.sitting import Sitting, Stage, Turn
from psos.text.counting import counted

CLOSE_ENOUGH = 0.15  # between mean confidence and the share that was right


@dataclass(frozen=True)
class Scene:
    course: Course
    sitting: str
    occasion: Occasion
    stage: Stage
    number: int = 0  # from 1
    total: int = 0
    unit: Unit | None = None  # its lesson is for Stage.LESSON
    turn: Turn | None = None
    exercise: Exercise | None = None
    images: tuple[str, ...] = ()
    unverified: bool = False  # the model wrote it without a source

    @property
    def is_tutored(self) -> bool:
        """Whether a hint, or the answer, can be asked for."""
        is_typed = bool(self.exercise and self.exercise.form is not Form.FLASH)
        return self.occasion is Occasion.PRACTICE and self.stage is Stage.ASKING and is_typed

    @property
    def is_in_doubt(self) -> bool:
        """The last answer could not be marked. The owner may try again, or compare it with the key."""
        return self.stage is Stage.ASKING and bool(self.turn and self.turn.is_unsure)


def scene_of(course: Course, sitting: Sitting, card: Card, unit: Unit | None) -> Scene:
    turn, exercise = sitting.turn, card.exercise
    stage = stage_of(sitting, card, unit)
    if sitting.occasion is Occasion.EXAM and exercise.form is Form.FLASH:
        exercise = exercise.but(form=Form.SHORT)
    is_hidden = stage in (Stage.LESSON, Stage.ASKING)
    return Scene(
        course,
        sitting.id,
        sitting.occasion,
        stage,
        sitting.at + 1,
        len(sitting.turns),
        unit if not unit or stage is Stage.LESSON else unit.but(lesson=Lesson()),
        turn,
        exercise.but(answer="", also=(), solution="", tests="", citation=None) if is_hidden else exercise,
        card.question_images + (() if is_hidden else card.answer_images),
        is_unverified(course, card),
    )


def stage_of(sitting: Sitting, card: Card, unit: Unit | None) -> Stage:
    turn = sitting.turn
    if turn.settled:
        return Stage.SETTLED
    if turn.shown:
        return Stage.UNSURE if turn.is_unsure else Stage.TURNED
    is_untaught = unit and unit.lesson.text and not (unit.taught or unit.known)
    return Stage.LESSON if sitting.occasion is Occasion.PRACTICE and is_untaught else Stage.ASKING


def is_unverified(course: Course, card: Card) -> bool:
    return course.origin == "topic" and not card.edited


@dataclass(frozen=True)
class Result:
    turn: Turn
    exercise: Exercise
    unverified: bool


@dataclass(frozen=True)
class Calibration:
    confidence: float  # the mean
    right: float
    brier: float
    sure_but_wrong: int
    left_out: int  # passed over, or not yet judged

    def __str__(self) -> str:
        gap = self.confidence - self.right
        verdict = "about right" if abs(gap) <= CLOSE_ENOUGH else "too sure" if gap > 0 else "too modest"
        said = f"You were {self.confidence:.0%} sure on average, and {self.right:.0%} right: {verdict}."
        rest = f" That leaves out {counted(self.left_out, 'question')} passed over or not yet judged."
        return said + rest * bool(self.left_out)


@dataclass(frozen=True)
class Report:
    course: Course
    sitting: Sitting
    results: list[Result]  # of the questions that were answered or given up
    known: list[str]  # the units that a placement test found known

    @property
    def alone(self) -> int:
        return sum(result.turn.at_once for result in self.results)

    @property
    def helped(self) -> int:
        return sum(result.turn.is_right for result in self.results) - self.alone

    @property
    def unsure(self) -> int:
        return sum(result.turn.is_unsure for result in self.results)

    @property
    def calibration(self) -> Calibration | None:
        turns = [result.turn for result in self.results if not result.turn.is_unsure]
        pairs = [(turn.confidence, turn.is_right) for turn in turns if turn.confidence is not None]
        if not pairs:
            return None
        return Calibration(
            sum(sure for sure, _ in pairs) / len(pairs),
            sum(right for _, right in pairs) / len(pairs),
            sum((sure - right) ** 2 for sure, right in pairs) / len(pairs),
            sum(sure >= 0.75 and not right for sure, right in pairs),
            len(self.results) - len(pairs),
        )

    def __str__(self) -> str:
        if not self.results:
            return "No question was answered."
        parts = [f"{self.alone} of {len(self.results)} right on your own"]
        parts += [f"{self.helped} more with help"] * bool(self.helped)
        parts += [f"{self.unsure} for you to judge"] * bool(self.unsure)
        said = [", ".join(parts) + "."]
        if self.sitting.occasion is Occasion.PLACEMENT:
            said.append(
                f"You already know: {', '.join(self.known)}." if self.known else "We start at the beginning."
            )
        if self.sitting.occasion is Occasion.EXAM:
            if left := sum(not turn.began for turn in self.sitting.turns):
                said.append(f"You did not reach {left}.")
            if seen := sum(not result.turn.unseen for result in self.results):
                said.append(f"You had seen {seen} before, as the course has no unseen questions left.")
        return " ".join(said)


def report_of(course: Course, sitting: Sitting, cards: Mapping[str, Card], units: list[Unit]) -> Report:
    results = [
        Result(turn, card.exercise, is_unverified(course, card))
        for turn in sitting.turns
        if turn.settled or (turn.is_unsure and turn.shown)
        if not turn.repeat and (card := cards.get(turn.card))
    ]
    known = [unit.outline.name for unit in units if unit.known and sitting.occasion is Occasion.PLACEMENT]
    return Report(course, sitting, results, known)
