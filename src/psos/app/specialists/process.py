"""What the owner does with accounts of tasks: has them written, follows one live, and finds them again."""

from collections.abc import Callable

from psos.agents.specialists.process.review import commentary
from psos.agents.specialists.process.subject import ID
from psos.agents.specialists.process.tools import LESSON, TOOL_OF
from psos.app.doors import Doors
from psos.app.tasks import Brief, Tasks
from psos.core.governance.constitution import Purpose
from psos.core.governance.guard import Guard
from psos.core.governance.policy import Deed
from psos.core.identity.profile import Action
from psos.core.process.account import Account, Section, Sentence, Way
from psos.core.process.checker import checked
from psos.core.process.logs import Logs
from psos.core.tasks.task import Step, Task
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.titles import titled
from psos.vault.dossiers import Dossiers
from psos.vault.library.library import Scope

PROCESS_AGENT = "process"
ORDERS = {
    TOOL_OF[Way.REVIEW]: "Review",
    TOOL_OF[Way.TUTORIAL]: "Write a tutorial from",
    TOOL_OF[Way.AUDIT]: "Audit",
    TOOL_OF[Way.COMMENTARY]: "Comment on",
    LESSON: "Make a lesson from",
}


class Reviews:
    def __init__(self, doors: Doors, tasks: Tasks) -> None:
        self._doors, self._tasks = doors, tasks
        self.kept = Dossiers(doors.records.vault, Account)

    def open(self, tool: str, which: str = "", agent: str = PROCESS_AGENT) -> Task:
        """The task that will write it. `which` is a task's id, or words for one. Nothing means the last."""
        if ID.fullmatch(which := which.strip()):
            subject = self._tasks.get(which)
            request, arguments = f"{ORDERS[tool]} “{titled(subject.title)}”", {"task": subject.id}
            brief = Brief(agent=agent, domain=subject.domain, scope=Scope(domains=(subject.domain,)))
        else:
            request, arguments, brief = f"{ORDERS[tool]} {which or 'my last task'}", {}, Brief(agent=agent)
        return self._tasks.open(request, brief, Step(tool=tool, words=request, arguments=arguments))

    def write(self, way: Way, which: str, watch: Watch, agent: str = PROCESS_AGENT) -> Account:
        """Raises if the agent has to ask something, or cannot do it."""
        task = self._tasks.resume(self.open(TOOL_OF[way], which, agent).id, watch)
        if account := self.made_by(task):
            return account
        raise PsosError(task.summary)

    def made_by(self, task: Task) -> Account | None:
        outcomes = (step.outcome for step in task.steps if step.outcome and step.state == "done")
        made = (link.id for outcome in outcomes for link in outcome.links if link.kind == "review")
        return self.kept.find(next(made, ""))

    def subjects(self, limit: int = 100) -> list[Task]:
        """The tasks that can be explained, newest first."""
        return [task for task in self._tasks.recent(limit) if self.is_subject(task) and not task.primary]

    def is_subject(self, task: Task) -> bool:
        """The writing of an account needs none of its own."""
        return not any(step.tool in ORDERS for step in task.steps)

    def live(self, task: str, watch: Watch, agent: str = PROCESS_AGENT) -> tuple[Section, ...]:
        """The commentary so far. It is judged and checked like any other, but is no task, and is not kept."""
        doors = self._doors
        home = doors.records.vault.domain(self._tasks.get(task).domain)
        guard = Guard(doors.governance, agent, Purpose.TASKS, [home], watch)
        guard.judge(Deed(Action.PLAN, tool=TOOL_OF[Way.COMMENTARY]), [home])
        log = Logs(guard, doors.records, doors.releases.base, [home]).read(task, Way.COMMENTARY)
        return checked(commentary(log), log)[0]


class Commentator:
    """Tells each sentence once, as a task changes. If it may not look, it says so, and the task goes on."""

    def __init__(
        self, reviews: Reviews, watch: Watch, tell: Callable[[Sentence], None], agent: str = PROCESS_AGENT
    ) -> None:
        self._reviews, self._watch, self._tell, self._agent = reviews, watch, tell, agent
        self._told: set[Sentence] = set()
        self.problem = ""

    def __call__(self, task: Task) -> None:
        try:
            sentences = [
                s
                for part in self._reviews.live(task.primary or task.id, self._watch, self._agent)
                for s in part.sentences
            ]
        except PsosError as error:
            self.problem = str(error)
            sentences = [Sentence(text=f"No commentary. {error}", about=())]
        for sentence in sentences:
            if sentence not in self._told:
                self._told.add(sentence)
                self._tell(sentence)
