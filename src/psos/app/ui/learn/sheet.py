"""One scene of a sitting, drawn with the moves that the owner can make in it."""

from collections.abc import Callable, Iterator
from functools import partial
from string import ascii_uppercase
from typing import NamedTuple, Protocol

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QPlainTextEdit, QWidget

from psos.app.learning.scene import Scene
from psos.app.ui.controls import Flow, pill
from psos.app.ui.desk import Desk
from psos.app.ui.learn import parts
from psos.app.ui.learn.answer_box import LONG_FORMS, answer_box
from psos.app.ui.learn.keys import ENTER, KeyButton, Option, bind
from psos.app.ui.widgets import Button, Label, column, frame, led_by, row
from psos.core.learning.card import Occasion
from psos.core.learning.exercise import Form, Verdict
from psos.core.learning.recall import Grade
from psos.core.learning.sitting import Stage

CONFIDENCES = {"A guess": 0.1, "Doubtful": 0.3, "Even odds": 0.5, "Fairly sure": 0.75, "Certain": 0.95}
ASKS = {
    Form.CLOZE: "Fill the gap",
    Form.SHORT: "Answer briefly",
    Form.CHOICE: "Choose one",
    Form.NUMERIC: "Give the number",
    Form.EXPLAIN: "Explain",
    Form.PYTHON: "Write Python, which tests will check",
    Form.FLASH: "Flashcard",
}
HINT_KEY, SHOW_KEY, SKIP_KEY, OVERRULE_KEY = "Ctrl+T", "Ctrl+R", "Ctrl+G", "Ctrl+M"


class Sides(NamedTuple):
    front: list[QImage]
    back: list[QImage]


class Moves(Protocol):
    draft: str

    def submit(self, answer: str) -> None: ...
    def vouch(self, confidence: float) -> None: ...
    def reconsider(self) -> None: ...
    def hint(self) -> None: ...
    def reveal(self) -> None: ...
    def grade(self, grade: Grade) -> None: ...
    def advance(self) -> None: ...
    def overrule(self, is_right: bool) -> None: ...
    def edit(self) -> None: ...
    def reject(self) -> None: ...


class Sheet(QFrame):
    """It takes the focus itself wherever a button that had it would be a default that nobody chose."""

    def __init__(
        self, desk: Desk, moves: Moves, scene: Scene, images: Sides, is_vouching: bool = False
    ) -> None:
        super().__init__()
        assert scene.turn and scene.exercise
        self._desk, self._moves, self._scene, self._images = desk, moves, scene, images
        self._turn, self._exercise = scene.turn, scene.exercise
        self._on_enter: Callable[[], object] = lambda: None
        self.box: QLineEdit | QPlainTextEdit | None = None
        self.first: QWidget = self  # to have the focus
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName(
            scene.unit.title if scene.stage is Stage.LESSON and scene.unit else self._asked
        )
        stages = {
            Stage.LESSON: self._lesson,
            Stage.ASKING: self._vouching if is_vouching else self._asking,
            Stage.TURNED: self._turned,
            Stage.UNSURE: self._unsure,
            Stage.SETTLED: self._settled,
        }
        *earlier, self.last = stages[scene.stage]()
        card = frame(column(*earlier, self.last, spacing=16, margin=24), "card")
        self.setLayout(column(card, row(None, *self._card_tools(), spacing=2), spacing=6))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self._on_enter()

    @property
    def _asked(self) -> str:
        return self._exercise.question

    def _lesson(self) -> Iterator[QWidget]:
        unit = self._scene.unit
        assert unit
        yield self._heading("Lesson")
        yield frame(column(Label(unit.title, "title"), Label(unit.outline.outcome, "muted"), spacing=4))
        yield from parts.lesson(self._desk, unit)
        yield Flow([self._main("Start the questions", self._moves.advance)])

    def _question(self, *badges: QWidget) -> Iterator[QWidget]:
        unit, again = self._scene.unit, [pill("Once more", "neutral")] if self._turn.repeat else []
        is_open = self._scene.stage is Stage.ASKING  # the unit's name could be the answer
        yield self._heading(
            unit.title if unit and not is_open else ASKS[self._exercise.form], *again, *badges
        )
        yield Label(self._asked, "asked", selectable=True)
        yield from map(parts.picture, self._images.front)
        for attempt in self._turn.tries:
            if attempt.answer:
                yield parts.mine(attempt.answer, self._exercise.form)
            elif attempt.said:
                yield parts.mine(attempt.said)
            mark, move = attempt.mark, attempt.move
            is_wrong = bool(mark and mark.verdict is Verdict.INCORRECT)
            if note := f"{'Not yet.' * is_wrong} {mark.why if mark else ''}".strip():
                yield Label(note, "remark", selectable=True)
            if move:
                is_plain = move.step in move.reply or move.step.strip() == attempt.answer.strip()
                about = "" if is_plain else f"About “{move.step}”"
                yield parts.theirs("Tutor" if attempt.answer or attempt.said else "Hint", move.reply, about)

    def _asking(self) -> Iterator[QWidget]:
        moves, form, buttons = self._moves, self._exercise.form, list[QWidget]()
        yield from self._question()
        if self._scene.is_in_doubt:
            yield Label("I cannot tell whether that is right. Try again, or compare and decide.", "strong")
        if form is Form.FLASH:
            buttons.append(turn_over := KeyButton("Turn over", "Space", moves.reveal, "primary"))
            self.first = turn_over
        elif form is Form.CHOICE:
            yield frame(column(*self._options(), spacing=8))
        else:
            self.first = self.box = answer_box(form, moves.draft, partial(setattr, moves, "draft"))
            self.box.setAccessibleDescription(self._asked)
            sent = [one.said.strip() for one in self._turn.tries if one.said]
            sent += [self._turn.answer.strip()] * (form not in LONG_FORMS)
            if moves.draft.strip() in sent:
                self.box.selectAll()  # so that the next try replaces it
            yield self.box
            verb = "Answer" if self._scene.occasion is Occasion.EXAM else "Check"
            key = "Ctrl+Enter" if form in LONG_FORMS else "Enter"
            buttons.append(self._main(verb, lambda: moves.submit(moves.draft), key))
            bind(self.box, self._on_enter, "Ctrl+Return")
        if self._scene.is_tutored:
            buttons.append(KeyButton("Hint", HINT_KEY, moves.hint))
        if self._scene.is_in_doubt:
            buttons.append(KeyButton("Compare with the answer", SHOW_KEY, moves.reveal))
        elif self._scene.is_tutored:
            buttons.append(KeyButton("Show answer", SHOW_KEY, moves.reveal))
        is_practice = self._scene.occasion is Occasion.PRACTICE
        yield Flow([*buttons, KeyButton("Skip" if is_practice else "I don't know", SKIP_KEY, moves.advance)])
        if self._scene.is_tutored:
            yield Label("A hint counts as help, and so does showing the answer.", "small")

    def _options(self) -> Iterator[QWidget]:
        choices = self._exercise.choices
        # Among figures, a digit is as likely to be the start of an answer.
        digits = "" if any(choice[:1].isdigit() for choice in choices) else "123456789"
        for at, choice in enumerate(choices):
            keys = (*ascii_uppercase[at : at + 1], *digits[at : at + 1])
            yield Option(choice, partial(self._moves.submit, choice), *keys)

    def _vouching(self) -> Iterator[QWidget]:
        yield from self._question()
        yield parts.mine(self._moves.draft, self._exercise.form)
        yield Label("How sure are you that this is right?", "strong")
        self.setAccessibleName(f"How sure are you? Press 1 to {len(CONFIDENCES)}.")
        levels = (
            Option(f"{words} ({level:.0%})", partial(self._moves.vouch, level), str(number))
            for number, (words, level) in enumerate(CONFIDENCES.items(), 1)
        )
        yield frame(column(*levels, spacing=6))
        yield Flow([KeyButton("Change my answer", "Backspace", self._moves.reconsider)])

    def _turned(self) -> Iterator[QWidget]:
        yield from self._question()
        yield from self._key()
        yield Label("How well did you recall it?", "strong")
        buttons = {
            grade: KeyButton(grade.name.capitalize(), str(grade.value), partial(self._moves.grade, grade))
            for grade in Grade
        }
        self.first = buttons[Grade.GOOD]
        yield Flow(buttons.values())

    def _unsure(self) -> Iterator[QWidget]:
        yield from self._question(parts.standing(self._turn))
        yield from self._key()
        yield Label("Compare the two, and decide.", "strong")
        right, wrong = (partial(self._moves.overrule, is_right) for is_right in (True, False))
        # No bare key rules, since the owner may still be typing.
        yield Flow([KeyButton("I was right", OVERRULE_KEY, right), KeyButton("I was wrong", SKIP_KEY, wrong)])

    def _settled(self) -> Iterator[QWidget]:
        yield from self._question()
        yield frame(row(parts.standing(self._turn), None))
        yield from self._key()
        self.first = self._main("Next", self._moves.advance)
        yield Flow([self.first])

    def _key(self) -> Iterator[QWidget]:
        yield frame(row(), "rule")
        yield from parts.key(self._desk, self._exercise, self._images.back)

    def _heading(self, text: str, *badges: QWidget) -> QWidget:
        badges += (parts.unverified(),) if self._scene.unverified else ()
        return frame(led_by(Label(text, "small"), *badges))

    def _main(self, text: str, action: Callable[[], object], key: str = "Enter") -> KeyButton:
        self._on_enter = action
        return KeyButton(text, key, action, "primary")

    def _card_tools(self) -> Iterator[QWidget]:
        """Editing would show the answer, so it waits until that is out."""
        stage, is_right = self._scene.stage, self._turn.is_right
        if stage is Stage.LESSON or self._scene.occasion is Occasion.EXAM:
            return
        if self._turn.mark and not self._turn.is_unsure:
            overrule = partial(self._moves.overrule, not is_right)
            yield KeyButton("I was wrong" if is_right else "I was right", OVERRULE_KEY, overrule, "quiet")
        if stage is not Stage.ASKING:
            yield Button("Edit card", self._moves.edit, "quiet")
        yield Button("Reject card", self._moves.reject, "quiet")
