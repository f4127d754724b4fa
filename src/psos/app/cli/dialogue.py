"""A sitting in the terminal. Questions go to standard error, and the results to standard output."""

import re
from dataclasses import dataclass
from string import ascii_uppercase

from psos.app.cli.command import Call
from psos.app.cli.lessons import as_text
from psos.app.learning.scene import Scene
from psos.app.learning.school import School
from psos.app.wording import place
from psos.core.learning.card import Occasion
from psos.core.learning.exercise import Form
from psos.core.learning.recall import Grade
from psos.core.learning.sitting import Stage
from psos.errors import Cancelled, PsosError

HELP = {
    Occasion.PRACTICE: "Type your answer, or :hint, :show, :skip, :reject or :quit.\n"
    "To overrule my last mark, type :right or :wrong.",
    Occasion.PLACEMENT: "A placement test, to find what you know. Type your answer, or :skip or :quit.",
    Occasion.EXAM: "An exam, with no help here or in Chat. Type your answer, or :skip or :quit.",
}
SURE = re.compile(r"(\d{1,3}(?:[.,]\d+)?|\.\d+) ?(%?)")


class _Left(Exception):
    """The input has ended. The sitting stays as it is."""


@dataclass
class Dialogue:
    school: School
    call: Call
    marked: str = ""  # the last turn that has a mark to overrule

    def hold(self, scene: Scene) -> Scene:
        """Until it is over, or the owner leaves."""
        self._say(HELP[scene.occasion])
        asked = 0
        while scene.stage is not Stage.OVER:
            if scene.stage is not Stage.LESSON and asked != scene.number:
                self._ask(scene)
                asked = scene.number
            try:
                later = self._move(scene)
            except _Left:
                break
            except PsosError as error:
                if isinstance(error, Cancelled) or scene.stage is not Stage.ASKING:
                    raise
                self._say(str(error))
                later = self.school.sittings.look(scene.sitting, self.call.watch)
            is_same = bool(later.turn and scene.turn and later.turn.review == scene.turn.review)
            scene, asked = later, asked if is_same else 0
        return scene

    def _move(self, scene: Scene) -> Scene:
        sittings, watch, turn = self.school.sittings, self.call.watch, scene.turn
        assert turn and scene.exercise
        if scene.stage is Stage.LESSON and scene.unit:
            self._say(f"\n{scene.unit.title}\n{scene.unit.outline.outcome}\n\n{as_text(scene.unit.lesson)}")
            return sittings.advance(scene.sitting, watch)
        if scene.stage is Stage.ASKING:
            return self._answer(scene)
        self._say(_key(scene))
        if scene.stage is Stage.SETTLED:
            return sittings.advance(scene.sitting, watch)
        if scene.stage is Stage.TURNED:
            grades = {word: grade for grade in Grade for word in (str(grade.value), grade.name.lower())}
            return sittings.grade(
                scene.sitting, grades[self._one_of("1 again, 2 hard, 3 good or 4 easy?", *grades)], watch
            )
        reply = self._one_of("Was your answer right? Type y, n or :quit.", "y", "yes", "n", "no")
        return sittings.rule(scene.sitting, turn.review, reply.startswith("y"), watch)

    def _answer(self, scene: Scene) -> Scene:
        sittings, sitting, watch = self.school.sittings, scene.sitting, self.call.watch
        assert scene.turn and scene.exercise
        text = self._read()
        match text.strip().lower():
            case ":skip":
                return sittings.advance(sitting, watch)
            case ":show":
                return sittings.show(sitting)
            case ":reject":
                self.school.curriculum.reject(scene.course, scene.turn.card)
                return sittings.look(sitting, watch)
            case ":right" | ":wrong" as word:
                later = sittings.rule(sitting, self.marked, word == ":right", watch)
                self._say("The mark is corrected.")
                return later
            case _ if scene.exercise.form is Form.FLASH:
                return sittings.show(sitting)
            case ":hint" | "?":
                later = sittings.hint(sitting, watch)
            case word if re.fullmatch(r":[a-z]+", word):
                raise PsosError(HELP[scene.occasion])
            case _:
                if scene.exercise.form is Form.PYTHON and text.strip():
                    text = "\n".join([text, *iter(lambda: self.call.console.read_line() or "", "")])
                sure = self._confidence() if scene.occasion is Occasion.EXAM and text.strip() else None
                later = sittings.answer(sitting, text, watch, sure)
                self.marked = scene.turn.review
        if (
            later.stage is Stage.ASKING
            and later.turn
            and later.turn.tries
            and (move := later.turn.tries[-1].move)
        ):
            self._say(move.reply)
        elif later.is_in_doubt:
            self._say("I cannot tell whether that is right. Try again, or type :show to compare and decide.")
        return later

    def _ask(self, scene: Scene) -> None:
        exercise = scene.exercise
        assert exercise
        lines = [f"\n[{scene.number}/{scene.total}] {exercise.question}"]
        lines += [
            f"  {letter}) {choice}" for letter, choice in zip(ascii_uppercase, exercise.choices, strict=False)
        ]
        lines += ["(Unverified: written without a source.)"] * scene.unverified
        lines += ["(It has a picture, which only the window shows.)"] * bool(scene.images)
        lines += ["(End your code with an empty line.)"] * (exercise.form is Form.PYTHON)
        lines += ["(Press Enter to turn it over.)"] * (exercise.form is Form.FLASH)
        self._say("\n".join(lines))

    def _confidence(self) -> float:
        while True:
            self._say("How sure are you, from 0 to 100?")
            if found := SURE.fullmatch(self._read().strip()):
                figure = float(found[1].replace(",", "."))
                if figure <= 100:
                    return figure if figure < 1 and not found[2] else figure / 100
            self._say("That is not a number from 0 to 100.")

    def _one_of(self, question: str, *replies: str) -> str:
        while True:
            self._say(question)
            if (reply := self._read().strip().lower()) in replies:
                return reply

    def _read(self) -> str:
        if (line := self.call.console.read_line()) is None or line.strip().lower() == ":quit":
            raise _Left
        return line

    def _say(self, text: str) -> None:
        self.call.console.err(text)


def _key(scene: Scene) -> str:
    assert scene.turn and scene.exercise
    exercise = scene.exercise
    lines = ["Right."] * scene.turn.is_right + [f"Answer: {exercise.answer}", exercise.solution]
    if citation := exercise.citation:
        lines.append(f"{place(citation.source, citation.page)}: “{citation.quote}”")
    return "\n".join(filter(None, lines))
