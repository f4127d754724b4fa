"""All that is on record about one task: its card, contract, claims and acts."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QWidget

from psos.app.ui.desk import Desk, Feed
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.tasks.card import TaskCard
from psos.app.ui.widgets import Button, Label, card, clear, column, row
from psos.app.wording import ACTIONS, MODES, moment, shortened
from psos.core.governance.budgets import Amounts
from psos.core.tasks.acts import Act, Stage
from psos.core.tasks.preview import heading
from psos.core.tasks.task import Claim, State, Task
from psos.progress import Watch

MOST_EVIDENCE = 5
PILL_WIDTH = 92
CLAIM_TONES = {"observed": "good", "conflicting": "bad", "assumed": "wary", "unknown": "wary"}
STAGES = {
    Stage.PROPOSED: ("Proposed", "neutral"),
    Stage.WAITING: ("Waiting", "wary"),
    Stage.APPROVED: ("Approved", "neutral"),
    Stage.DECLINED: ("Declined", "bad"),
    Stage.LAPSED: ("Lapsed", "neutral"),
    Stage.BEGUN: ("Begun", "wary"),
    Stage.MADE: ("Made", "good"),
    Stage.UNDONE: ("Undone", "neutral"),
}


def _amount(number: float) -> str:
    return f"{number:,.2f}".rstrip("0").rstrip(".")


def _contract(task: Task) -> QFrame:
    contract, form = task.contract, QGridLayout()
    form.setHorizontalSpacing(18)
    form.setColumnStretch(1, 1)
    spending = [
        f"{Amounts.model_fields[name].title}: {_amount(getattr(task.spent, name))} of {_amount(most)}"
        for name, most in contract.budget
        if most or getattr(task.spent, name)
    ]
    for name, lines in (
        ("Asked", [f"{moment(task.made)}, kept in {task.domain}"]),
        ("Folder", [contract.workspace] if contract.workspace else []),
        ("Mode", [": ".join(MODES[contract.mode])]),
        ("You added", task.replies),
        ("To deliver", contract.deliverables),
        ("Checks", contract.checks),
        (
            "Permitted",
            [", ".join(ACTIONS[action] for action in contract.actions)] if contract.actions else [],
        ),
        ("Budget used", spending),
    ):
        if text := "\n".join(lines):
            form.addWidget(
                Label(name, "muted", wrap=False), at := form.count() // 2, 0, Qt.AlignmentFlag.AlignTop
            )
            form.addWidget(Label(text, selectable=True), at, 1)
    return card("Contract", form)


def _entry(word: str, tone: str, text: str, details: Sequence[str]) -> QLayout:
    pill = Label(word, tone, wrap=False)
    pill.setFixedSize(PILL_WIDTH, 22)
    pill.setAlignment(Qt.AlignmentFlag.AlignCenter)
    words = Label(shortened(text, 400), selectable=True), Label("\n".join(details), "small", selectable=True)
    layout = row(pill, column(*words, spacing=3), spacing=12)
    layout.setAlignment(pill, Qt.AlignmentFlag.AlignTop)
    layout.setStretch(1, 1)
    return layout


def _claim(claim: Claim) -> QLayout:
    details = [f"For: {shortened(text, 200)}" for text in claim.evidence[:MOST_EVIDENCE]]
    details += [f"Against: {shortened(text, 200)}" for text in claim.against[:MOST_EVIDENCE]]
    details += [f"To see for yourself: {claim.next_check}"] if claim.next_check else []
    return _entry(claim.status.capitalize(), CLAIM_TONES.get(claim.status, "neutral"), claim.text, details)


def _act(act: Act) -> QLayout:
    lead = "You approved it. The rule that asked: " if act.approved else "Rule: "
    return _entry(*STAGES[act.state], heading(act), [lead + act.why] if act.why else [])


def _sections(task: Task, acts: list[Act]) -> Iterator[QFrame]:
    yield _contract(task)
    if claims := task.claims:
        undone = Label("This held before the task was undone." if task.state is State.UNDONE else "", "muted")
        yield card("What it claims", undone, *map(_claim, claims))
    if acts:
        yield card("What it did, and by which rule", *map(_act, acts))


class TaskRecord(QWidget):
    def __init__(self, desk: Desk, task: str, deleted: Callable[[], object]) -> None:
        super().__init__()
        self._desk, self.task, self._deleted = desk, task, deleted
        self._feed = Feed(self, desk, self._load, self._present)
        self._shown: tuple[Task, list[Act]] | None = None
        self._sections = column(spacing=14)
        self._delete = Button("Delete this task", self._confirm, "danger")
        card = TaskCard(desk, task, linked=False)
        self.setLayout(column(card, self._sections, row(None, self._delete), spacing=14))
        self._delete.hide()
        desk.task_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.refresh()

    def _load(self, watch: Watch) -> tuple[Task, list[Act]] | None:
        task = self._desk.host.tasks.find(self.task)
        return (task, self._desk.host.tasks.acts(task.id)) if task else None

    def _present(self, found: tuple[Task, list[Act]] | None) -> None:
        if found != self._shown:
            self._shown = found
            clear(self._sections)
            for section in _sections(*found) if found else ():
                self._sections.addWidget(section)
        self._delete.setVisible(found is not None and found[0].state is not State.WORKING)

    def _follow(self, task: Task) -> None:
        if task.id == self.task:
            self._feed.refresh()

    def _confirm(self) -> None:
        desk, task, deleted = self._desk, self.task, self._deleted

        def gone(_: None) -> None:
            deleted()
            desk.refresh()

        warning = Label(
            "Its record and its copies of your files will be gone for good, so it can no longer be undone. "
            "Your files stay as they are now."
        )
        delete = closing(lambda: desk.background.run(lambda _: desk.host.tasks.delete(task), gone))
        Form(self.window(), "Delete this task?", [warning], "Delete", delete, danger=True)
