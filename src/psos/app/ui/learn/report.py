"""How a sitting went: each mark with its source, which the owner can decide or overrule."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from psos.app.learning.scene import Report, Result
from psos.app.ui.controls import fact, pill
from psos.app.ui.learn import parts
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.learn.keys import KeyButton
from psos.app.ui.learn.screen import Screen
from psos.app.ui.learn.steps import OCCASIONS, STUDY
from psos.app.ui.widgets import Button, Label, clear, column, frame, led_by, row
from psos.app.wording import moment
from psos.core.learning.card import Occasion
from psos.progress import Watch
from psos.text.counting import counted


class ReportScreen(Screen):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__(classroom)
        self._shown: Report | None = None
        self._figures, self._rows = column(), [column()]

    def present(self, report: Report) -> None:
        occasion = report.sitting.occasion
        reread = partial(self.classroom.school.sittings.report, report.sitting.id)
        self.begin(report.course, f"{OCCASIONS[occasion]}, {moment(report.sitting.made)}", reread)
        self._shown, self._figures, self._rows = report, column(), [column() for _ in report.results]
        self._figures.addWidget(_figures(report))
        for number, (place, result) in enumerate(zip(self._rows, report.results, strict=True), 1):
            place.addWidget(self._result(number, result))
        if occasion is Occasion.PLACEMENT:
            main = KeyButton(
                "Start studying", "Enter", partial(self.classroom.sit, report.course, STUDY), "primary"
            )
        else:
            main = KeyButton("Done", "Enter", self.leave, "primary")
        summary = frame(column(self._figures, row(main, None), spacing=16, margin=24), "card")
        self.lay_out(frame(column(summary, *self._rows, spacing=12)), main)
        self.area.verticalScrollBar().setValue(0)

    def put_away(self) -> None:
        super().put_away()
        self._shown = None

    def _result(self, number: int, result: Result) -> QWidget:
        turn, exercise = result.turn, result.exercise
        badges = [parts.unverified()] if result.unverified else []
        badges += [pill("Transfer", "neutral")] if turn.transfer else []
        badges += [] if turn.confidence is None else [pill(f"{turn.confidence:.0%} sure", "neutral")]
        lines: list[QWidget] = [Label(exercise.question, "strong", selectable=True)]
        if turn.answer:
            why = (
                "You decided this mark."
                if turn.mark and turn.mark.by == "owner"
                else turn.mark and turn.mark.why
            )
            lines.append(
                fact("You wrote", parts.written(turn.answer, exercise.form), Label(why or "", "small"))
            )
        lines.append(fact("Answer", parts.written(exercise.answer, exercise.form)))
        lines += [fact("Working", Label(exercise.solution, selectable=True))] if exercise.solution else []
        lines += [parts.quote(self.desk, exercise.citation)] if exercise.citation else []
        heading = led_by(Label(f"Question {number}", "small"), *badges, parts.standing(turn), spacing=6)
        return frame(column(heading, *lines, row(None, *self._rulings(number, result)), margin=18), "card")

    def _rulings(self, number: int, result: Result) -> Iterator[Button]:
        turn = result.turn
        for is_right, words in ((True, "I was right"), (False, "I was wrong")):
            if turn.mark and (turn.is_unsure or turn.is_right != is_right):
                rule = partial(self._rule, turn.review, is_right)
                yield Button(
                    words, rule, "" if turn.is_unsure else "quiet", name=f"{words}: question {number}"
                )

    def _rule(self, turn: str, is_right: bool) -> None:
        def rule(watch: Watch) -> Report:
            sittings.rule(sitting, turn, is_right, watch)
            return sittings.report(sitting)

        if self._shown:
            sittings, sitting = self.classroom.school.sittings, self._shown.sitting.id
            self.work("Saving", rule, self._revise, self.desk.background.complain)

    def _revise(self, report: Report) -> None:
        """Only what has changed, so that the owner keeps their place."""
        earlier, self._shown = self._shown, report
        if not earlier or len(earlier.results) != len(report.results):
            return self.present(report)
        clear(self._figures)
        self._figures.addWidget(_figures(report))
        for at, result in enumerate(report.results):
            if result != earlier.results[at]:
                self.area.setFocus()
                clear(self._rows[at])
                self._rows[at].addWidget(revised := self._result(at + 1, result))
                revised.show()
                for button in revised.findChildren(Button):
                    button.setFocus()
        return None


def _figures(report: Report) -> QWidget:
    missed = len(report.results) - report.alone - report.helped - report.unsure
    counts = {"right on your own": report.alone, "right with help": report.helped, "not yet": missed}
    counts["for you to judge"] = report.unsure
    tiles = (
        frame(column(Label(str(count), "figure"), Label(words, "muted"), spacing=0, margin=14), "theirs")
        for words, count in counts.items()
        if report.results and (count or words in ("right on your own", "not yet"))
    )
    lines = [
        Label("How it went", "title"),
        frame(row(*tiles, spacing=10)),
        Label(str(report), selectable=True),
    ]
    if calibration := report.calibration:
        rash = calibration.sure_but_wrong
        note = f"You were sure of {counted(rash, 'wrong answer')}. " if rash else ""
        note += f"Brier score {calibration.brier:.2f}: 0 is perfect, and always saying 50% gives 0.25."
        lines.append(frame(column(Label(str(calibration), selectable=True), Label(note, "small"), spacing=2)))
    return frame(column(*lines, spacing=14))
