"""One step of a plan: how far it is, what it made, and how that was checked."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidgetItem, QWidget

from psos.app.ui.dialogs import listing
from psos.app.ui.tasks.parts import Table, mark
from psos.app.ui.widgets import Button, Label, Part, column, row
from psos.app.wording import shortened
from psos.core.links import Link
from psos.core.tasks.task import Grid, Outcome, State, Step
from psos.text.counting import capped

MOST_ROWS, ROWS_IN_SIGHT = 500, 8
MOST_PASSES = 3
NARROWEST = 300
SHORT_CHARS, SHORT_LINES = 700, 10
# In words, as a picture, and in which of the theme's colours.
LOOKS = {
    "planned": ("To do", "circle", "faint"),
    "doing": ("At work", "play-circle", "accent"),
    "waiting": ("Waiting for you", "hand", "wary"),
    "paused": ("Paused", "pause-circle", "wary"),
    "done": ("Done", "check-circle", "good"),
    "failed": ("Failed", "x-circle", "danger"),
    "skipped": ("Skipped", "minus-circle", "faint"),
    "left": ("Not done", "minus-circle", "faint"),
    "undone": ("Undone", "arrow-counter-clockwise", "muted"),
}


def stage(step: Step, state: State, in_hand: bool) -> str:
    """A step's own state does not say that its task waits, or has ended."""
    if step.state in ("planned", "doing"):
        held = {State.WORKING: "doing", State.WAITING: "waiting", State.PAUSED: "paused"}
        return "left" if state not in held else held[state] if in_hand else "planned"
    return "undone" if state is State.UNDONE and step.state == "done" else step.state


def _table(grid: Grid) -> Table:
    table = Table("Result", grid.header)
    table.setRowCount(min(len(grid.rows), MOST_ROWS))
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
    for at, cells in enumerate(grid.rows[:MOST_ROWS]):
        for place, cell in enumerate(cells):
            table.setItem(at, place, item := QTableWidgetItem(cell))
            if place in grid.figures:
                item.setTextAlignment(right)
    for place in grid.figures:
        if heading := table.horizontalHeaderItem(place):
            heading.setTextAlignment(right)
    table.ensurePolished()
    rows = min(len(grid.rows), ROWS_IN_SIGHT) * table.verticalHeader().defaultSectionSize()
    table.setFixedHeight(rows + table.horizontalHeader().sizeHint().height() + 22)
    header = table.horizontalHeader()
    widths = (max(table.sizeHintForColumn(at), header.sectionSizeHint(at)) for at in range(header.count()))
    table.setMaximumWidth(max(NARROWEST, sum(widths) + 40))
    return table


def _text(text: str, kind: str = "") -> QWidget:
    lines = text.splitlines()
    if len(text) <= SHORT_CHARS and len(lines) <= SHORT_LINES:
        return Label(text, kind, selectable=True)
    view = listing(lines)
    view.setProperty("kind", "exact")
    view.setFixedHeight(200)
    return view


def _made(outcome: Outcome) -> Iterator[Part]:
    yield _text(outcome.said.removesuffix(f"\n{outcome.result}") if outcome.grid else outcome.said)
    if grid := outcome.grid:
        # With room beside it, or its width would hold for the whole step.
        (beside := row(_table(grid), None)).setStretch(0, 1000)
        yield beside
        if len(grid.rows) > MOST_ROWS:
            yield Label(f"The first {MOST_ROWS} of {len(grid.rows):,} rows.", "small")
    elif (result := outcome.result.strip()) and result not in outcome.said:
        yield _text(result)
    if outcome.notes:
        yield _text("\n".join(outcome.notes), "small")


def _checks(step: Step) -> Iterator[Part]:
    passed = [f"Checked: {finding.what}" for finding in step.findings if finding.ok]
    yield Label("\n".join(capped(passed, MOST_PASSES)), "passed", selectable=True)
    failed = [f"Did not pass: {finding.what}" for finding in step.findings if not finding.ok]
    yield _text("\n".join(failed), "error")


class StepView(QWidget):
    def __init__(self, step: Step, stage: str, summary: str, follow: Callable[[Link], object]) -> None:
        super().__init__()
        words, picture, colour = LOOKS[stage]
        self.setAccessibleName(f"{words}: {summary}")
        parts: list[Part] = [Label(f"“{shortened(step.words, 300)}”", "small")]
        # An outcome is drafted before its effect is made, and must not be told as if it had happened.
        if step.outcome and stage != "undone" and (step.state == "done" or step.findings):
            parts += [*_made(step.outcome), *_checks(step)]
            parts += [
                row(Button(link.label, partial(follow, link), "link", "arrow-right"), None)
                for link in step.outcome.links
            ]
        if step.outcome and stage != "undone":
            parts.append(_text("\n".join(f"Assumed: {text}" for text in step.outcome.assumed), "caution"))
        if step.recalled:
            recalled = ", ".join(step.arguments.get(slot, slot) for slot in step.recalled)
            parts.append(Label(f"From what I remember: {recalled}", "small"))
        if step.failures and stage != "failed":
            parts.append(_text(f"Tried again, after: {step.failures[-1]}", "small"))
        title = Label(summary if stage in ("planned", "done", "failed") else f"{summary} · {words}", "strong")
        sign = mark(picture, colour, words)
        layout = row(sign, column(title, *parts, spacing=5), spacing=10)
        layout.setAlignment(sign, Qt.AlignmentFlag.AlignTop)
        layout.setStretch(1, 1)
        self.setLayout(layout)
