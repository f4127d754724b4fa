"""The Reviews tab: choose a task, and have it explained in one of four ways."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QComboBox

from psos.agents.specialists.process.tools import LESSON, TOOL_OF
from psos.app.ui.controls import Choice
from psos.app.ui.desk import Desk
from psos.app.ui.specialists.process_account import section_card
from psos.app.ui.tabs import Loaded
from psos.app.ui.tasks.card import TaskCard
from psos.app.ui.widgets import Button, EmptyState, Label, clear, column, frame, led_by, row, set_kind
from psos.app.wording import moment, shortened, task_standing
from psos.core.links import Link
from psos.core.process.account import Section, Way, account_id
from psos.core.tasks.task import Task
from psos.errors import PsosError
from psos.progress import Watch

WAYS = {
    Way.REVIEW: "What the agent did, decided and got wrong.",
    Way.TUTORIAL: "How to do the same by hand.",
    Way.AUDIT: "Who allowed each act, by which rule, and whether the audit log agrees.",
    Way.COMMENTARY: "Each thing as it is recorded, while the task runs.",
}


@dataclass(frozen=True)
class Sight:
    tasks: dict[str, str]  # the words for each id
    task: str
    way: Way
    sections: tuple[Section, ...] = ()
    note: str = ""


class ReviewsTab(Loaded[Sight]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._task, self._way, self._errand = "", Way.REVIEW, ""
        self._tasks, self._ways = Choice("The task to explain"), QButtonGroup(self)
        self._tasks.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._tasks.activated.connect(lambda _: self._turn_to(self._tasks.value(), self._way))
        for at, way in enumerate(WAYS):
            button = Button(way.capitalize(), partial(self._choose, way), "tab")
            button.setCheckable(True)
            self._ways.addButton(button, at)
        self._write = Button("Write it", lambda: self._start(TOOL_OF[self._way]), "primary")
        lesson = Button("Make a lesson", partial(self._start, LESSON), "quiet", "graduation-cap")
        record = Button("Details", lambda: desk.link_wanted.emit(Link(kind="task", id=self._task)), "quiet")
        self._note, self._cards, self._work = Label(kind="muted"), column(spacing=12), column()
        ways = row(*self._ways.buttons(), None, lesson, record, spacing=4)
        self._body = frame(
            column(self._tasks, ways, led_by(self._note, self._write), self._work, self._cards)
        )
        advice = "Once an agent has done a task, it can be explained here from its log, or taught to you."
        self._empty = EmptyState("clipboard-text", "No task to explain yet", advice)
        self._empty.setMinimumHeight(360)
        self._body.hide()
        self._empty.hide()
        self.setLayout(column(self.problem, self._empty, self._body, None))
        desk.task_changed.connect(self._follow)

    def reveal(self, link: Link) -> None:
        """An account's id opens it. A task's has it reviewed."""
        way, _, task = link.id.rpartition("-")
        self._turn_to(task, Way(way or Way.REVIEW))
        if not way:
            self._start(TOOL_OF[Way.REVIEW])

    def load(self) -> Sight:
        host, task, way = self.desk.host, self._task, self._way
        tasks = host.reviews.subjects()
        if not (chosen := host.tasks.find(task) or next(iter(tasks), None)):
            return Sight({}, "", way)
        titles = {one.id: _title(one) for one in (*tasks, chosen)}
        sight = partial(Sight, titles, chosen.id, way)
        if way is Way.COMMENTARY:
            try:
                return sight(host.reviews.live(chosen.id, Watch()), WAYS[way])
            except PsosError as error:
                return sight(note=str(error))
        if account := host.reviews.kept.find(account_id(chosen.id, way)):
            return sight(
                account.sections, f"Written {moment(account.made)}, and checked against the task's log."
            )
        return sight(note=WAYS[way])

    def present(self, found: Sight) -> None:
        self._task = found.task
        self._empty.setVisible(not found.tasks)
        self._body.setVisible(bool(found.tasks))
        self._tasks.offer(found.tasks)
        for at, title in enumerate(found.tasks.values()):
            self._tasks.setItemText(at, title)
        self._tasks.choose(found.task)
        self._ways.button(list(WAYS).index(found.way)).setChecked(True)
        self._note.say(found.note)
        self._write.setVisible(found.way is not Way.COMMENTARY)
        self._write.rename(f"Write the {found.way}" + " again" * bool(found.sections))
        set_kind(self._write, "" if found.sections else "primary")
        clear(self._cards)
        for section in found.sections:
            self._cards.addWidget(section_card(section))

    def _choose(self, way: Way) -> None:
        self._turn_to(self._task, way)

    def _turn_to(self, task: str, way: Way) -> None:
        self._task, self._way = task, way
        clear(self._work)
        self.refresh()

    def _start(self, tool: str) -> None:
        host, task = self.desk.host, self._task

        def work(watch: Watch) -> Task:
            return host.tasks.resume(host.reviews.open(tool, task).id, watch)

        def ended(errand: Task) -> None:
            self._errand = errand.id
            if tool == LESSON or errand.state != "done":  # its card says why, and what the owner can do
                self._work.addWidget(TaskCard(self.desk, errand.id))
            self.desk.refresh()

        clear(self._work)
        self.desk.background.run(work, ended, self.problem.say)

    def _follow(self, task: Task) -> None:
        if task.id in (self._task, self._errand) or (self.found and task.id not in self.found.tasks):
            self.refresh()


def _title(task: Task) -> str:
    return f"{shortened(task.title, 70)}  ·  {moment(task.made, short=True)}  ·  {task_standing(task)}"
