"""The door for a task: all that the plain door offers, and the workspace, the sandbox and effects."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from psos.core.development.diary import Diary
from psos.core.development.habit import HabitChange
from psos.core.door import Door
from psos.core.effects import changes, interpreter, sandbox, web
from psos.core.effects.changes import Change, Edit, Kind
from psos.core.effects.journal import Stale
from psos.core.effects.sandbox import Ran
from psos.core.effects.sandbox_pipes import File
from psos.core.effects.workspace import Outside
from psos.core.governance.credentials import MAIL
from psos.core.governance.evaluator import Evaluator
from psos.core.governance.guard import Guard
from psos.core.governance.policy import Deed
from psos.core.health.notes import HealthNotes
from psos.core.identity.competence import Competence, competence
from psos.core.identity.profile import HANDOFF, Action
from psos.core.identity.worklog import work_of
from psos.core.imaging.darkroom import Darkroom
from psos.core.imaging.report import Report
from psos.core.inference.jobs import Role
from psos.core.inference.models import Lineup
from psos.core.memory.admission import Inadmissible, admitted
from psos.core.memory.memories import told
from psos.core.memory.memory import Episode, Memory
from psos.core.process.logs import Logs
from psos.core.release.release import Release
from psos.core.schedule.agenda import Item
from psos.core.servers.calls import Calls
from psos.core.tasks.acts import Changes, Leave, Letter, Note, Run
from psos.core.tasks.checks import Finding
from psos.core.tasks.docket import Docket
from psos.core.tasks.files import Files, workspace_of
from psos.core.tasks.gateway import Gateway
from psos.core.tasks.handoffs import Handoffs
from psos.core.tasks.records import Records
from psos.core.tasks.task import Mode, Outcome, Task
from psos.core.tasks.toolbox import ToolList
from psos.core.workshop.workbench import Workbench
from psos.errors import PsosError
from psos.text.terms import fold
from psos.vault.dossiers import Dossiers, digest_of
from psos.vault.library.library import Library

Trial = Callable[[Mapping[str, bytes]], Ran]  # takes the files to put in place of the workspace's own


class TaskDoor(Door):
    def __init__(
        self,
        release: Release,
        guard: Guard,
        library: Library,
        lineup: Lineup,
        records: Records,
        task: Task,
        show: Callable[[Task], None],
    ) -> None:
        super().__init__(release, guard, library, task.contract.scope, lineup, records.memories)
        self._records, self._model = records, lineup.model(Role.CHAT).fingerprint
        self.tools = ToolList(records.tools)
        self.docket = Docket(
            task.but(release=release.id),
            records,
            guard,
            self._model,
            self.derived_from,
            show,
            self._carry_through,
        )
        shut = [d.name for d in records.vault.domains() if d.compartment and d.name != task.domain]
        kept = (
            library.documents(task.contract.scope.but(domains=shut, collection="", documents=()))
            if shut
            else []
        )
        closed = {fold(path) for document in kept for path in document.paths}
        self.files = Files(self.docket, guard, records.read, closed, self._ask_to_read)
        self._gateway = Gateway(self.docket, self.files, guard, records, library)

    @cached_property
    def servers(self) -> Calls:
        return Calls(self.docket, self.files, self._guard, self._gateway, self._records)

    @cached_property
    def workbench(self) -> Workbench:
        return Workbench(self.docket, self._gateway, self._guard, self._records)

    @cached_property
    def logs(self) -> Logs:
        domains = self._library.domains(self._scope)
        return Logs(self._guard, self._records, self.release, domains, self._ask_to_read)

    @cached_property
    def diary(self) -> Diary:
        return Diary(self._guard, self._records, self._library.domains(self._scope), self._ask_to_read)

    @cached_property
    def health(self) -> HealthNotes:
        return HealthNotes(self, self.docket, self._guard, self._gateway, self._records.agenda)

    @cached_property
    def darkroom(self) -> Darkroom:
        return Darkroom(self.docket, self.files, self._guard, Dossiers(self._records.vault, Report))

    def competence(self, tool: str) -> Competence:
        episodes = work_of(self.docket.task.agent, Episode, self._records.vault.domains())
        return competence(episodes, self.tools[tool], self._model)

    def require_tools(self) -> None:
        """So that a plan which the rules forbid is refused before any of it is done."""
        task = self.docket.task
        for step in task.steps[task.at :]:
            self._guard.judge(Deed(Action.PLAN, tool=step.tool), [self.docket.home])

    def ask_to_follow_plan(self) -> None:
        steps = self.docket.task.steps
        lines = tuple(f"{at}. {self.tools[s.tool].summary}: “{s.words}”" for at, s in enumerate(steps, 1))
        if self.docket.task.contract.mode is Mode.COPILOT:
            at = self.docket.task.at
            self._gateway.ask_leave(
                Leave(action=Action.PLAN, heading="Take this step", lines=(lines[at],)), True
            )
        else:
            self._gateway.ask_leave(Leave(action=Action.PLAN, heading="Follow this plan", lines=lines))

    def ask_to_repair(self) -> None:
        step = self.docket.step
        lines = (f"“{step.words}”", *step.failures)
        self._gateway.ask_leave(Leave(action=Action.RECOVER, heading="Try this step again", lines=lines))

    @contextmanager
    def sandbox(
        self,
        command: Callable[[Sequence[str]], Sequence[str]],
        shown: str,
        action: Action = Action.TEST,
        times: int = 1,
    ) -> Iterator[tuple[str, Trial]]:
        """Gives the act, and the means to run a command on copies. `command` is told what is withheld."""
        if reason := sandbox.unavailable():
            raise PsosError(reason)
        statuses: list[int] = []
        runs_left = times

        def trial(replaced: Mapping[str, bytes]) -> Ran:
            nonlocal runs_left
            if (runs_left := runs_left - 1) < 0:
                raise self._guard.refusal(action, "That command has run as often as was agreed.")
            files, folders, withheld = self.files.copy(with_git=self.docket.step.tool == "git")
            copy = ((path, File(replaced.get(path, file.data), file.executable)) for path, file in files)
            ran = sandbox.run(command(withheld), copy, self.watch, folders=folders)
            statuses.append(ran.status)
            return ran

        with self._gateway.doing(Run(action=action, command=shown, times=times)) as act:
            try:
                yield act.id, trial
            finally:
                runs_left = 0
            self._records.acts.save(act.but(status=statuses[-1] if statuses else None))

    def run_python(self, code: str, inputs: Mapping[str, object]) -> str:
        with self._gateway.doing(Run(code=code)):
            return interpreter.run_python(code, inputs, self.watch)

    def fetch(self, url: str) -> web.Page:
        return self._gateway.fetch(url)

    def read(self, name: str, data: bytes) -> str:
        """The text in something fetched."""
        return self._records.read(name, data, self.watch).text

    def propose_edits(self, edits: Sequence[Edit], described: str = "") -> str:
        """The act's id, or "" if all is already as wanted."""
        drafted = self._drafted(edits)
        guessed = next((edit.to or edit.path for edit in edits if edit.guessed), "")
        effect = Changes(changes=tuple(drafted), guessed=guessed, described=described)
        contents = changes.contents(workspace_of(self.docket.task), edits, drafted)
        return self._gateway.propose(effect, contents).id if drafted else ""

    def _drafted(self, edits: Sequence[Edit]) -> list[Change]:
        workspace = workspace_of(self.docket.task)
        for edit in edits:
            self.files.whole(edit.to or edit.path, Action.WRITE)
            if edit.kind is Kind.COPY:
                self.files.locate(edit.path)
        try:
            drafted = changes.draft(workspace, edits, self.watch)
        except Outside as outside:
            raise self._guard.refusal(Action.WRITE, str(outside)) from None
        read = self.files.take_digests()
        for change in drafted:
            found = change.before.digest if change.before else None
            if change.kind is not Kind.MOVE and read.get(change.path, found) != found:
                raise Stale(f"{change.path} changed while this step was working on it.")
        return drafted

    def propose_letter(self, to: Sequence[str], subject: str, body: str, attach: Sequence[str]) -> str:
        if MAIL not in self._guard.governance.credentials.accounts():
            raise PsosError("There is no mail account yet. Add one in Settings, or with `psos account mail`.")
        if MAIL not in self._guard.governance.credentials.accounts(self._guard.agent):
            raise PsosError("This agent may not use your mail account. Lend it one on the Agents page.")
        files = [(path.rpartition("/")[2], self.files.data(path)) for path in attach]
        letter = Letter(
            to=tuple(to),
            subject=subject,
            body=body,
            attachments=tuple((name, digest_of(data)) for name, data in files),
            size=len(body) + sum(len(data) for _, data in files),
        )
        return self._gateway.propose(letter, (data for _, data in files)).id

    def propose_note(self, note: Item | Memory) -> str:
        """Only its words and its time are taken, so that it cannot pose as another record."""
        task = self.docket.task
        if isinstance(note, Item):
            item = Item(what=note.what, text=note.text, when=note.when)
            item = item.but(domain=task.domain, agent=task.agent, workspace=task.contract.workspace)
            item = item.but(scope=task.contract.scope, copilot=task.contract.mode is Mode.COPILOT)
            return self._gateway.propose(Note(item=item)).id
        try:
            memory = admitted(told(note.text, task.domain, "You told me.", task.id).but(agent=task.agent))
        except Inadmissible:
            self._guard.record("remember", False)
            raise
        return self._gateway.propose(Note(memory=memory)).id

    def handed_back(self) -> Outcome:
        """What another agent made of the step in hand. Raises `HandedOver` until it has done so."""
        return Handoffs(self._records.messages).result(self.docket.task)

    @property
    def task_kinds(self) -> tuple[str, ...]:
        return self._guard.law().agent.scope.task_kinds

    def propose_habits(self, changes: Sequence[HabitChange]) -> str:
        return self._gateway.propose(Note(habits=tuple(changes))).id

    def conclude_step(self) -> bool:
        """Makes the step's act, has the evaluator look at the result, and says whether it passed."""
        return self.docket.conclude()

    def _carry_through(self, outcome: Outcome) -> list[Finding]:
        findings = []
        if outcome.act:
            self._gateway.make(outcome.act)
            there = self._gateway.is_there(outcome.act)
            findings.append(Finding(what=f"The change is {'' if there else 'not '}in place", ok=there))
        if self.docket.step.tool == HANDOFF:
            findings.append(Handoffs(self._records.messages).finding(self.docket.task))
        is_checked = any(check.kind == "succeeded" for check in outcome.checks)
        if (tool := self.docket.tool) and tool.cost == "sandbox" and not is_checked:
            findings.append(Finding(what="No command was seen to succeed", ok=False))
        evaluator = Evaluator(self.files.data, self.files.content, self._exit_status)
        findings += map(evaluator.examine, outcome.checks)
        self.files.take_digests()  # the next step reads for itself
        return findings

    def _exit_status(self, act_id: str) -> int | None:
        act, task = self._records.acts.get(act_id), self.docket.task
        return act.status if (act.parent, act.step) == (task.id, task.at) else None

    def _ask_to_read(self) -> None:
        where = self.docket.task.contract.workspace or "Your library"
        self._gateway.ask_leave(Leave(action=Action.READ, heading="Read for this task", lines=(where,)))

    def _must_ask(self, why: str) -> None:
        self._ask_to_read()
