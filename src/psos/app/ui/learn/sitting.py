"""A placement test, a practice session or an exam, one scene at a time."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from PySide6.QtGui import QImage

from psos.app.learning.scene import Report, Scene
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.learn import parts
from psos.app.ui.learn.card_editor import edit_card
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.learn.screen import Screen
from psos.app.ui.learn.sheet import Sheet, Sides
from psos.app.ui.learn.steps import OCCASIONS, Step
from psos.app.ui.tabs import scroll_to
from psos.app.ui.widgets import Button, Label, clear
from psos.core.learning.card import Occasion
from psos.core.learning.course import Course
from psos.core.learning.recall import Grade
from psos.core.learning.sitting import Stage, Turn
from psos.errors import PsosError
from psos.progress import Watch

Move = Callable[[str, Watch], Scene | Report]  # in the sitting of that id


@dataclass(frozen=True)
class Pictured:
    scene: Scene
    images: dict[str, QImage] = field(compare=False)


class SittingScreen(Screen):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__(classroom, Button("End", self._offer_to_end))
        self._sittings = classroom.school.sittings
        self._shown: Pictured | None = None
        self._sheet: Sheet | None = None
        self._front: tuple[str, ...] = ()  # the pictures that the question came with
        self._drafts: dict[str, str] = {}  # by turn, so that neither an error nor a visit elsewhere loses one
        self._meter = parts.meter("Progress through the sitting", 0, 1)
        self._meter.setProperty("kind", "edge")
        clear(self.rule)
        self.rule.addWidget(self._meter)
        self.desk.changed.connect(self._look_again)

    @property
    def draft(self) -> str:
        return self._drafts.get(self._turn.review, "")

    @draft.setter
    def draft(self, text: str) -> None:
        self._drafts[self._turn.review] = text

    def sit(self, course: Course, step: Step) -> None:
        def begin(watch: Watch) -> Pictured | Report:
            return self._outcome(self._sittings.begin(course, step.occasion, watch, step.more), watch)

        def begun(outcome: Pictured | Report) -> None:
            self._present(outcome)
            if step.occasion is Occasion.EXAM:
                self.desk.refresh()

        self.begin(course, OCCASIONS[step.occasion])
        self._meter.setValue(0)
        self.work("Getting ready", begin, begun, self.leave)

    def put_away(self) -> None:
        super().put_away()
        self._shown = self._sheet = None

    def submit(self, answer: str) -> None:
        if self.is_busy:
            return
        self.draft = answer
        if self._scene.occasion is Occasion.EXAM and answer.strip():
            self._draw(is_vouching=True)
        else:
            self._move("Checking your answer", lambda at, watch: self._sittings.answer(at, answer, watch))

    def vouch(self, confidence: float) -> None:
        answer = self.draft
        self._move("Marking", lambda at, watch: self._sittings.answer(at, answer, watch, confidence))

    def reconsider(self) -> None:
        if not self.is_busy:
            self._draw()

    def hint(self) -> None:
        self._move("The tutor is thinking", self._sittings.hint)

    def reveal(self) -> None:
        self._move("One moment", lambda at, _: self._sittings.show(at))

    def grade(self, grade: Grade) -> None:
        self._move("One moment", lambda at, watch: self._sittings.grade(at, grade, watch))

    def advance(self) -> None:
        self._move("One moment", self._sittings.advance)

    def overrule(self, is_right: bool) -> None:
        turn = self._turn.review
        self._move("One moment", lambda at, watch: self._sittings.rule(at, turn, is_right, watch))

    def edit(self) -> None:
        if exercise := self._scene.exercise:
            edit_card(self, self.desk, self._scene.course, self._turn.card, exercise, self._look_again)

    def reject(self) -> None:
        course, card = self._scene.course, self._turn.card

        def reject(sitting: str, watch: Watch) -> Scene:
            self.classroom.school.curriculum.reject(course, card)
            return self._sittings.look(sitting, watch)

        self._move("One moment", reject)

    @property
    def _scene(self) -> Scene:
        assert self._shown
        return self._shown.scene

    @property
    def _turn(self) -> Turn:
        assert self._scene.turn
        return self._scene.turn

    def _offer_to_end(self) -> None:
        def end() -> None:
            self._move("Marking", self._sittings.end)

        if self._shown and self._scene.occasion is Occasion.EXAM:
            advice = Label("Your answers so far are marked, and the subject opens again. You cannot go back.")
            Form(self.window(), "End the exam?", [advice], "End the exam", closing(end), danger=True)
        else:
            end()

    def _move(self, doing: str, move: Move) -> None:
        if self.is_busy or not self._shown:
            return
        sitting = self._scene.sitting
        self.looks.drop()
        self._hold_still(True)
        self.work(
            doing, lambda watch: self._outcome(move(sitting, watch), watch), self._present, self._refuse
        )

    def _refuse(self, problem: str) -> None:
        self._hold_still(False)
        if not problem and self._scene.occasion is Occasion.EXAM:  # to look again would restart the marking
            self.leave("Marking was stopped. Your answers are kept.")
        else:
            self.complain(problem)
            self._look_again()

    def _look_again(self) -> None:
        """A command, or a document that was forgotten, may have changed the sitting."""

        def look(watch: Watch) -> Pictured | Report | None:
            with suppress(PsosError):
                return self._outcome(self._sittings.look(sitting, watch), watch)
            return None

        def follow(outcome: Pictured | Report | None) -> None:
            if outcome is None:
                self.leave("That sitting is no longer there.")
            elif outcome != self._shown:
                self._present(outcome)

        if self._shown and not self.is_busy:
            sitting = self._scene.sitting
            self.looks.run(look, follow)

    def _outcome(self, found: Scene | Report, watch: Watch) -> Pictured | Report:
        """Off the UI thread."""
        if isinstance(found, Report):
            return found
        if found.stage is Stage.OVER:
            return self._sittings.end(found.sitting, watch)
        return Pictured(found, {digest: self._image(found.course, digest) for digest in found.images})

    def _image(self, course: Course, digest: str) -> QImage:
        with suppress(PsosError):
            return parts.decoded(self.classroom.school.curriculum.image(course, digest))
        return QImage()

    def _present(self, outcome: Pictured | Report) -> None:
        if isinstance(outcome, Report):
            self.classroom.report_wanted.emit(outcome)
            self.desk.refresh()
            return
        self._shown, scene = outcome, outcome.scene
        if scene.stage is Stage.ASKING:
            self._front = scene.images
            self.classroom.documents_closed.emit()
        self.detail.say(f"{OCCASIONS[scene.occasion]} · question {scene.number} of {scene.total}")
        self._meter.setRange(0, scene.total)
        self._meter.setValue(scene.number - (scene.stage is not Stage.SETTLED))
        self._draw()

    def _draw(self, is_vouching: bool = False) -> None:
        assert self._shown
        self.problem.say("")
        sides = Sides([], [])
        for digest, image in self._shown.images.items():
            (sides.front if digest in self._front else sides.back).append(image)
        sheet = self._sheet = Sheet(self.desk, self, self._scene, sides, is_vouching)
        self.lay_out(sheet, sheet.first)
        if self._turn.tries:
            scroll_to(sheet.last)
        else:
            self.area.verticalScrollBar().setValue(0)

    def _hold_still(self, is_held: bool) -> None:
        if self._sheet and self._sheet.box:
            self._sheet.box.setReadOnly(is_held)
