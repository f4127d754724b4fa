"""What the owner does with tasks: start, approve, reply, steer, resume and undo."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from psos.agents.tasks.practice.moves import move_in, require_allowed
from psos.agents.tasks.runtime import carry_out
from psos.app.asking import checked
from psos.app.doors import Doors
from psos.app.improving.failures import failures_counted
from psos.app.relay import NoTaker, Relay
from psos.core.governance.audit import OWNER
from psos.core.governance.patterns import whole_path
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.memory.memory import Episode
from psos.core.release.probation import Probation
from psos.core.routing.route import Route
from psos.core.tasks.acts import Act, Changes, Letter, Note, Stage
from psos.core.tasks.assignment import Move
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.marks import overruled
from psos.core.tasks.preview import Preview, preview
from psos.core.tasks.task import Contract, Gate, Mode, Question, State, Step, Task
from psos.core.tasks.undo import Undone, undo
from psos.errors import Halted, PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope
from psos.vault.vault import DEFAULT_DOMAIN, Domain, home_for

Show = Callable[[Task], None]
UNDOING = "An undo was begun. If it was cut short, undo again.\n"
SURE_OF_A_ROUTE = 0.6
LETTING_GO_SECONDS = 2  # the work that has just ended a task holds it a moment longer


@dataclass(frozen=True)
class Brief:
    """All that the owner settles about a task, apart from the request."""

    workspace: str = ""
    mode: Mode = Mode.DELEGATE
    agent: str = DEFAULT_AGENT
    domain: str = DEFAULT_DOMAIN  # where it is kept
    scope: Scope = field(default_factory=Scope)  # of the library
    follows: str = ""
    route: Route | None = None

    @property
    def route_is_sure(self) -> bool:
        """Enough to turn the request away, or to send it elsewhere."""
        return bool(self.route and self.route.sure >= SURE_OF_A_ROUTE)


@dataclass(frozen=True)
class Status:
    """A task with what can be done about it."""

    task: Task
    approvals: tuple[Act, ...]
    can_undo: bool


class Tasks:
    def __init__(
        self,
        doors: Doors,
        working: Callable[[Watch], AbstractContextManager[None]],
        probation: Probation,
        relay: Relay,
    ) -> None:
        self._working, self._probation, self._relay = working, probation, relay
        self.on_ended: list[Show] = []  # called once for a task that has ended by its agent's work
        self.on_change: Show = lambda task: None  # called from whichever thread works on the task
        self._doors, self._records, self._audit = doors, doors.records, doors.governance.audit
        self._busy: dict[str, Watch] = {}
        self._freed = threading.Condition()
        for task in self._records.tasks.all(State.WORKING):
            self._records.tasks.save(task.but(state=State.PAUSED, summary="The program ended in mid-task."))

    def get(self, task: str) -> Task:
        return self._records.tasks.get(task)

    def find(self, task: str) -> Task | None:
        return self._records.tasks.find(task)

    def pause(self, task: str) -> None:
        """Wherever it was started from."""
        if watch := self._busy.get(task):
            watch.cancel()

    def status(self, task: str) -> Status:
        found = self.get(task)
        acts = [act for each in self._with_parts(found) for act in self.acts(each.id)]
        waiting = tuple(act for act in acts if act.state is Stage.WAITING)
        undoable = found.summary.startswith(UNDOING) or any(act.leaves_a_trace for act in acts)
        return Status(found, waiting, undoable and found.state is not State.WORKING)

    def recent(self, limit: int = 200) -> list[Task]:
        """Newest first."""
        return self._records.tasks.all(limit=limit)[::-1]

    def unfinished(self) -> list[Task]:
        """A part that was handed over shows in its primary's task."""
        found = self._records.tasks.all(State.WORKING, State.WAITING, State.PAUSED)
        return [task for task in found if task.primary not in {other.id for other in found}]

    def acts(self, task: str) -> list[Act]:
        return self._records.acts.all(parent=task)

    def approvals(self) -> list[Act]:
        return self._records.approvals.pending()

    def preview(self, act: Act, watch: Watch) -> Preview:
        return preview(act, self._records, watch)

    def open(self, request: str, brief: Brief, step: Step | None = None) -> Task:
        """The contract is on disk before any model sees the request. `resume` does the work.

        A command or a form that knows the `step` gives it, and then nothing is planned.
        """
        governance, home = self._doors.governance, self._home(brief)
        governance.stop.check()
        scope = self._doors.share_of(brief.agent, brief.scope)
        if home.compartment and home.name not in scope.domains:
            scope = scope.but(domains=(*(scope.domains or ()), home.name))
        request, law = checked(request), governance.law(brief.agent)
        self._doors.require_no_exam_on(request, Watch())
        contract = Contract(
            request=request,
            workspace=folder_of(brief.workspace),
            mode=brief.mode,
            scope=scope,
            budget=law.constitution.rules.per_task,
        )
        task = Task(
            domain=home.name,
            agent=law.agent.name,
            contract=contract,
            follows=brief.follows,
            route=brief.route,
            unplanned=request,
        )
        if step:
            contract = contract.promising([self._records.tools[step.tool]])
            task = task.but(contract=contract, steps=(step,), unplanned="")
        self._audit.record(OWNER, "start task", task=task.id, domains=home.id)
        return self._records.tasks.add(task)

    def start(self, request: str, brief: Brief, watch: Watch, show: Show | None = None) -> Task:
        return self.resume(self.open(request, brief).id, watch, show)

    def resume(self, task: str, watch: Watch, show: Show | None = None) -> Task:
        return self._work_on(task, lambda found: found, watch, show)

    def decide(self, approval: str, agree: bool, watch: Watch, shown: str | None = None) -> Task:
        """`shown` is the digest of the effect that the owner had before them."""
        act = self._records.acts.get(approval)

        def decided(task: Task) -> Task:
            self._records.approvals.decide(act.id, agree, shown)
            return task

        if act.state is not Stage.WAITING:
            raise PsosError(f"That approval is not waiting: it is {act.state}.")
        return self._work_on(act.parent or "", decided, watch)

    def reply(self, task: str, text: str, watch: Watch) -> Task:
        """Answers the question that a task has asked, or says what the owner does at their turn."""

        def answered(found: Task) -> Task:
            if found.assignment:
                return _moved(found, move_in(checked(text, general=True), found.assignment))
            if not found.question:
                raise PsosError("This task has not asked anything.")
            self._doors.require_no_exam_on(checked(text), watch)
            arguments = found.steps[found.at].arguments | {found.question.slot: checked(text)}
            return found.with_step(arguments=arguments).but(replies=(*found.replies, text), question=None)

        asking = self.get(task)
        while asking.question and (part := self._relay.part_of(asking)):
            asking = part
        self._work_on(asking.id, answered, watch)
        return self.get(task)

    def move(self, task: str, move: Move, watch: Watch) -> Task:
        """At the owner's turn: hands work in, asks for help, or judges the work."""
        return self._work_on(task, lambda found: _moved(found, move), watch)

    def overrule(self, task: str, at: int) -> Task:
        """The owner says that a step which an examiner marked as wrong was right."""
        with self._holding(task) as found:
            changed = overruled(found, at)
            self._audit.record(OWNER, "overrule", task=found.id)
            return self._save(changed)

    def steer(self, task: str, text: str, watch: Watch) -> Task:
        """Has the step in hand planned anew, from new words. The steps after it stay."""

        def steered(found: Task) -> Task:
            acts = self._records.acts.all(Stage.BEGUN, Stage.MADE, parent=found.id)
            if any(act.step == found.at and isinstance(act.effect, Changes | Letter | Note) for act in acts):
                raise PsosError("This step is half made. Resume the task or undo it first.")
            self._doors.require_no_exam_on(said := checked(text), watch)
            if self._relay.part_of(found):
                raise PsosError("Another agent has this step. Steer its part, or end the task.")
            self._records.approvals.withdraw(found.id)
            return found.but(replies=(*found.replies, said), unplanned=said, question=None)

        return self._work_on(task, steered, watch)

    def cancel(self, task: str) -> Task:
        """Ends it where it is. What it has done stays, until it is undone."""
        with self._holding(task) as found:
            self._require_open(found)
            self._audit.record(OWNER, "cancel task", task=found.id)
            ended = [self._ended(each) for each in self._with_parts(found) if each.is_open]
        self._return_to_primary(ended[0], Watch())
        return ended[0]

    def undo(self, task: str, watch: Watch) -> Undone:
        """The owner's own act, so it also works while agents are stopped."""
        with self._holding(task) as found:
            self._audit.record(OWNER, "undo", task=found.id)
            # Ended first: resuming what is half undone would call it done.
            summary = "You ended this task." if found.is_open else found.summary.removeprefix(UNDOING)
            ended = found.but(state=State.BLOCKED if found.is_open else found.state, question=None)
            self._records.tasks.save(ended.but(summary=UNDOING + summary))
            report = undo(whole := self._with_parts(found), self._records, watch)
            acts = (act for each in whole for act in self.acts(each.id))
            taken_back = any(act.left or act.state is Stage.UNDONE for act in acts)
            for part in (part for part in whole[1:] if part.is_open or part.state is State.DONE):
                self._save(part.but(state=State.UNDONE, question=None, summary="Undone with the whole task."))
            is_withdrawn = found.is_open and not report.kept and not found.contract.mode.is_owners_work
            if found.state is not State.UNDONE and (taken_back or is_withdrawn):
                self._records.episodes.add(
                    Episode(parent=found.id, state="undone", agent=found.agent, model="", uses=())
                )
                ended = ended.but(state=State.UNDONE)
                summary = "Undone."
            has_news = found.is_open or report.restored or report.removed
            self._save(ended.but(summary=str(report) if has_news else summary))
            return report

    def delete(self, task: str) -> None:
        """With its copies of files, so that it can no longer be undone."""
        with self._holding(task) as found:
            self._audit.record(OWNER, "delete task", task=found.id)
            for each in reversed(self._with_parts(found)):
                self._records.tasks.remove(each.id)

    def _work_on(
        self, task: str, prepare: Callable[[Task], Task], watch: Watch, show: Show | None = None
    ) -> Task:
        self._return_to_primary(worked := self._work(task, prepare, watch, show), watch)
        return worked

    def _return_to_primary(self, part: Task, watch: Watch) -> None:
        primary = self.find(part.primary) if part.primary else None
        if primary and primary.is_open and primary.id not in self._busy and not part.is_open:
            with suppress(Halted):  # it goes on when it is resumed
                self._work_on(primary.id, lambda found: found.but(question=None), watch)
        elif primary and primary.state is State.WAITING:
            self._save(_waiting_for(primary, part))

    def _work(self, task: str, prepare: Callable[[Task], Task], watch: Watch, show: Show | None) -> Task:
        def shown(task: Task) -> None:
            self.on_change(task)
            if show:
                show(task)

        with self._working(watch), self._holding(task, watch) as found:
            self._require_open(found)
            try:
                self._doors.governance.stop.check()
                found = prepare(found)
                if found.question or self._records.approvals.pending(found.id):
                    return found
                shown(found := self._records.tasks.save(found.but(state=State.WORKING, summary="")))
                self._carry_out(self._doors.for_task(found, watch, shown), is_new=not found.release)
                while (found := self.get(found.id)).state is State.WORKING:
                    self._hand_over(self._doors.for_task(found, watch, shown), shown)
            except BaseException as error:
                if (left := self._records.tasks.find(found.id)) and left.state is State.WORKING:
                    why = str(error) if isinstance(error, PsosError) else "The task was cut short."
                    shown(self._records.tasks.save(left.but(state=State.PAUSED, summary=why)))
                raise
            for told in () if found.is_open else self.on_ended:
                told(found)
            return found

    def _hand_over(self, door: TaskDoor, shown: Show) -> None:
        """Has another agent do the step in hand, and goes on from there unless that agent must wait."""
        task = door.docket.task
        try:
            part = self._relay.hand_over(task, door.watch)
        except NoTaker as nobody:
            return door.docket.give_up(str(nobody), Gate.ABSTAIN)
        if part and part.is_open:
            part = self._work(part.id, lambda found: found, door.watch, None)
        if part and part.is_open:
            return shown(self._records.tasks.save(_waiting_for(task, part)))
        if part:
            self._relay.bring_back(task, part)
        return carry_out(door)

    def _with_parts(self, task: Task) -> list[Task]:
        return [task, *(each for _, part in self._relay.parts(task) for each in self._with_parts(part))]

    def _ended(self, task: Task) -> Task:
        self._records.approvals.withdraw(task.id)
        return self._save(task.but(state=State.BLOCKED, question=None, summary="You ended this task."))

    def _carry_out(self, door: TaskDoor, is_new: bool) -> None:
        """A task counts as one use, however often it is resumed."""
        if not is_new:
            carry_out(door)
            return
        with failures_counted(self._probation, "plan", door.release.id):
            carry_out(door)
        self._probation.used("plan", door.release.id)

    @contextmanager
    def _holding(self, task: str, watch: Watch | None = None) -> Iterator[Task]:
        task = self.get(task).id
        with self._freed:
            if task in self._busy and self.get(task).state is not State.WORKING:
                self._freed.wait_for(lambda: task not in self._busy, LETTING_GO_SECONDS)
            if task in self._busy:
                raise PsosError("That task is at work. Stop it first, or wait for it.")
            self._busy[task] = watch or Watch()
        try:
            yield self.get(task)
        finally:
            with self._freed:
                del self._busy[task]
                self._freed.notify_all()

    def _home(self, brief: Brief) -> Domain:
        """A task that includes a compartment is kept there, with all that it comes to hold."""
        vault, agent = self._records.vault, self._doors.governance.profiles.get(brief.agent)
        named = vault.chosen((brief.domain, *self._doors.share_of(agent.name, brief.scope).domains))
        if (home := home_for("task", named)).compartment:
            return home
        # Where the owner named none, an agent with few domains works in one of its own.
        unnamed = () if brief.scope.domains else vault.domains()
        return next((domain for domain in (*named, *unnamed) if agent.covers(domain.name)), named[0])

    def _require_open(self, task: Task) -> None:
        if not task.is_open:
            raise PsosError(f"That task has ended: it is {task.state}.")

    def _save(self, task: Task) -> Task:
        self.on_change(task := self._records.tasks.save(task))
        return task


def _waiting_for(task: Task, part: Task) -> Task:
    """It holds none of the part's words, which may be kept in a compartment."""
    question = part.question and Question(text=f"The {part.agent} agent has a question.", slot="")
    if part.question and part.domain == task.domain:
        question = part.question
    summary = question.text if question else f"Waiting for the {part.agent} agent, which waits for you."
    return task.but(state=State.WAITING, question=question, summary=summary)


def _moved(task: Task, move: Move) -> Task:
    if not (assignment := task.assignment):
        raise PsosError("This task is not waiting for work of your own.")
    move = move.but(answer=move.answer.strip().encode(errors="replace").decode())
    require_allowed(task.contract.mode, assignment, move)
    return task.with_step(assignment=assignment.but(move=move)).but(question=None)


def folder_of(typed: str) -> str:
    if not typed:
        return ""
    folder = Path(os.path.realpath(whole_path(typed)))
    if not folder.is_dir():
        raise PsosError(f"{typed} is not a folder.")
    return str(folder)
