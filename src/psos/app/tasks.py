"""What the owner does with tasks: start, approve, reply, steer, resume and undo."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from psos.agents.tasks.practice.moves import move_in, require_allowed
from psos.app.asking import checked
from psos.app.doors import Doors
from psos.app.runner import Runner, Show, require_open
from psos.core.governance.audit import OWNER
from psos.core.governance.patterns import whole_path
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.memory.memory import Episode
from psos.core.routing.route import Route
from psos.core.tasks.acts import Act, Changes, Letter, Note, Stage
from psos.core.tasks.assignment import Move
from psos.core.tasks.marks import overruled
from psos.core.tasks.preview import Preview, preview
from psos.core.tasks.task import Contract, Mode, State, Step, Task
from psos.core.tasks.undo import Undone, undo
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope
from psos.vault.vault import DEFAULT_DOMAIN, Domain, home_for

UNDOING = "An undo was begun. If it was cut short, undo again.\n"
SURE_OF_A_ROUTE = 0.6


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
    def __init__(self, doors: Doors, runner: Runner) -> None:
        self._doors, self._records, self._audit = doors, doors.records, doors.governance.audit
        self.runner, self._relay, self.pause = runner, runner.relay, runner.pause

    def get(self, task: str) -> Task:
        return self._records.tasks.get(task)

    def find(self, task: str) -> Task | None:
        return self._records.tasks.find(task)

    def status(self, task: str) -> Status:
        found = self.get(task)
        acts = [act for each in self._relay.with_parts(found) for act in self.acts(each.id)]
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
        return self.runner.work_on(task, lambda found: found, watch, show)

    def decide(self, approval: str, agree: bool, watch: Watch, shown: str | None = None) -> Task:
        """`shown` is the digest of the effect that the owner had before them."""
        act = self._records.acts.get(approval)

        def decided(task: Task) -> Task:
            self._records.approvals.decide(act.id, agree, shown)
            return task

        if act.state is not Stage.WAITING:
            raise PsosError(f"That approval is not waiting: it is {act.state}.")
        return self.runner.work_on(act.parent or "", decided, watch)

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
        self.runner.work_on(asking.id, answered, watch)
        return self.get(task)

    def move(self, task: str, move: Move, watch: Watch) -> Task:
        """At the owner's turn: hands work in, asks for help, or judges the work."""
        return self.runner.work_on(task, lambda found: _moved(found, move), watch)

    def overrule(self, task: str, at: int) -> Task:
        """The owner says that a step which an examiner marked as wrong was right."""
        with self.runner.holding(task) as found:
            changed = overruled(found, at)
            self._audit.record(OWNER, "overrule", task=found.id)
            return self.runner.save(changed)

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

        return self.runner.work_on(task, steered, watch)

    def cancel(self, task: str) -> Task:
        """Ends it where it is. What it has done stays, until it is undone."""
        with self.runner.holding(self._whole(task)) as found:
            require_open(found)
            self._audit.record(OWNER, "cancel task", task=found.id)
            for each in (each for each in self._relay.with_parts(found) if each.is_open):
                self._ended(each)
        return self.get(task)

    def undo(self, task: str, watch: Watch) -> Undone:
        """The owner's own act, so it also works while agents are stopped."""
        with self.runner.holding(self._whole(task)) as found:
            self._audit.record(OWNER, "undo", task=found.id)
            # Ended first: resuming what is half undone would call it done.
            summary = "You ended this task." if found.is_open else found.summary.removeprefix(UNDOING)
            ended = found.but(state=State.BLOCKED if found.is_open else found.state, question=None)
            self._records.tasks.save(ended.but(summary=UNDOING + summary))
            report = undo(whole := self._relay.with_parts(found), self._records, watch)
            acts = (act for each in whole for act in self.acts(each.id))
            taken_back = any(act.left or act.state is Stage.UNDONE for act in acts)
            for part in (part for part in whole[1:] if part.is_open or part.state is State.DONE):
                self.runner.save(
                    part.but(state=State.UNDONE, question=None, summary="Undone with the whole task.")
                )
            is_withdrawn = found.is_open and not report.kept and not found.contract.mode.is_owners_work
            if found.state is not State.UNDONE and (taken_back or is_withdrawn):
                self._records.episodes.add(
                    Episode(parent=found.id, state="undone", agent=found.agent, model="", uses=())
                )
                ended = ended.but(state=State.UNDONE)
                summary = "Undone."
            has_news = found.is_open or report.restored or report.removed
            self.runner.save(ended.but(summary=str(report) if has_news else summary))
            return report

    def delete(self, task: str) -> None:
        """With its copies of files, so that it can no longer be undone."""
        with self.runner.holding(self._whole(task)) as found:
            self._audit.record(OWNER, "delete task", task=found.id)
            for each in reversed(self._relay.with_parts(found)):
                self._records.tasks.remove(each.id)

    def _whole(self, task: str) -> str:
        """While a task is open, what is done to one of its parts is done to all of it."""
        return next((each.id for each in reversed(self._relay.line(self.get(task))) if each.is_open), task)

    def _ended(self, task: Task) -> Task:
        self._records.approvals.withdraw(task.id)
        return self.runner.save(task.but(state=State.BLOCKED, question=None, summary="You ended this task."))

    def _home(self, brief: Brief) -> Domain:
        """A task that includes a compartment is kept there, with all that it comes to hold."""
        vault, agent = self._records.vault, self._doors.governance.profiles.get(brief.agent)
        named = vault.chosen((brief.domain, *self._doors.share_of(agent.name, brief.scope).domains))
        if (home := home_for("task", named)).compartment:
            return home
        # Where the owner named none, an agent with few domains works in one of its own.
        unnamed = () if brief.scope.domains else vault.domains()
        return next((domain for domain in (*named, *unnamed) if agent.covers(domain.name)), named[0])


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
