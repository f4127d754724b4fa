"""Has agents work on tasks. A task and the parts that it has handed over are held, and driven, as one."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from psos.agents.tasks.runtime import carry_out
from psos.app.doors import Doors
from psos.app.improving.failures import failures_counted
from psos.app.relay import NoTaker, Relay
from psos.core.release.probation import Probation
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Gate, Question, State, Task
from psos.errors import PsosError
from psos.progress import Watch

Show = Callable[[Task], None]
Working = Callable[[Watch], AbstractContextManager[None]]
LETTING_GO_SECONDS = 2  # the work that has just ended a task holds it a moment longer


def require_open(task: Task) -> None:
    if not task.is_open:
        raise PsosError(f"That task has ended: it is {task.state}.")


class Runner:
    def __init__(self, doors: Doors, working: Working, probation: Probation, relay: Relay) -> None:
        self.relay = relay
        self.on_change: Show = lambda task: None  # called from whichever thread works on the task
        self.on_ended: list[Show] = []  # called once for a task that has ended by its agent's work
        self._doors, self._tasks, self._working, self._probation = (
            doors,
            doors.records.tasks,
            working,
            probation,
        )
        self._busy: dict[str, Watch] = {}  # by the first task of a line of handoffs
        self._freed = threading.Condition()
        for task in self._tasks.all(State.WORKING):
            self._tasks.save(task.but(state=State.PAUSED, summary="The program ended in mid-task."))

    def save(self, task: Task) -> Task:
        self.on_change(task := self._tasks.save(task))
        return task

    def pause(self, task: str) -> None:
        """Wherever it was started from."""
        found = None if task in self._busy else self._tasks.find(task)
        if watch := self._busy.get(self.relay.line(found)[-1].id if found else task):
            watch.cancel()

    @contextmanager
    def holding(self, task: str, watch: Watch | None = None) -> Iterator[Task]:
        first = self.relay.line(found := self._tasks.get(task))[-1]
        with self._freed:
            is_letting_go = first.state is not State.WORKING or (
                first.id in self._busy and self._busy[first.id].cancelled
            )
            if not self._freed.wait_for(
                lambda: first.id not in self._busy, LETTING_GO_SECONDS * is_letting_go
            ):
                raise PsosError("That task is at work. Stop it first, or wait for it.")
            self._busy[first.id] = watch or Watch()
        try:
            yield self._tasks.get(found.id)
        finally:
            with self._freed:
                del self._busy[first.id]
                self._freed.notify_all()

    def work_on(
        self, task: str, prepare: Callable[[Task], Task], watch: Watch, show: Show | None = None
    ) -> Task:
        """`prepare` is the owner's say. For a part, the work goes on from the task that answers for it."""

        def shown(task: Task) -> None:
            self.on_change(task)
            if show:
                show(task)

        with self._working(watch), self.holding(task, watch) as found:
            require_open(found)
            self._doors.governance.stop.check()
            first = found = prepare(found)
            for primary in (primary for primary in self.relay.line(found)[1:] if primary.is_open):
                self._tasks.save(first)
                first = primary.but(question=None)
            self._ended(self._work(first, watch, shown))
            return self._tasks.get(found.id)

    def _work(self, task: Task, watch: Watch, shown: Show) -> Task:
        if task.question or self._doors.records.approvals.pending(task.id):
            return task
        try:
            shown(task := self._tasks.save(task.but(state=State.WORKING, summary="")))
            self._carry_out(self._doors.for_task(task, watch, shown), is_new=not task.release)
            while (task := self._tasks.get(task.id)).state is State.WORKING:
                self._hand_over(task, watch, shown)
        except BaseException as error:
            if (left := self._tasks.find(task.id)) and left.state is State.WORKING:
                why = str(error) if isinstance(error, PsosError) else "The task was cut short."
                shown(self._tasks.save(left.but(state=State.PAUSED, summary=why)))
            raise
        return task

    def _carry_out(self, door: TaskDoor, is_new: bool) -> None:
        """A task counts as one use, however often it is resumed."""
        if not is_new:
            carry_out(door)
            return
        with failures_counted(self._probation, "plan", door.release.id):
            carry_out(door)
        self._probation.used("plan", door.release.id)

    def _hand_over(self, task: Task, watch: Watch, shown: Show) -> None:
        """Has another agent do the step in hand, and goes on from there unless that agent must wait."""
        try:
            part = self.relay.hand_over(task, watch)
        except NoTaker as nobody:
            return self._doors.for_task(task, watch, shown).docket.give_up(str(nobody), Gate.ABSTAIN)
        if part and part.is_open:
            part = self._work(part, watch, self.on_change)
        if part and part.is_open:
            return shown(self._tasks.save(_waiting_for(task, part)))
        if part:
            task = self.relay.bring_back(task, part)
            self._ended(part)
        return carry_out(self._doors.for_task(task, watch, shown))

    def _ended(self, task: Task) -> None:
        for told in () if task.is_open else self.on_ended:
            told(task)


def _waiting_for(task: Task, part: Task) -> Task:
    """It holds none of the part's words if those are kept elsewhere, as in a compartment."""
    question = part.question
    if question and part.domain != task.domain:
        question = Question(text=f"The {part.agent} agent has a question. Open its part to see it.", slot="")
    summary = question.text if question else f"Waiting for the {part.agent} agent, which waits for you."
    return task.but(state=State.WAITING, question=question, summary=summary)
