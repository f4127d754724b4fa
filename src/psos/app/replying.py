"""Replies to one chat message: with an answer, with a task, or from the agent's own records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.follow_up import Exchange
from psos.agents.memory import recollection
from psos.agents.tasks.practice.moves import is_a_move
from psos.agents.tasks.triage import Intent, Setting, triage
from psos.app.asking import MAX_QUESTION_CHARS, Asked, Asking, Timing
from psos.app.doors import Doors
from psos.app.introspection import Introspection
from psos.app.tasks import Brief, Tasks
from psos.core.door import Door
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.identity.self_model import Line
from psos.core.links import Link
from psos.core.schedule.scheduler import local_now
from psos.core.tasks.task import Task
from psos.progress import Watch
from psos.text.past import days_meant

MOST_MEMORIES = 30


@dataclass(frozen=True)
class Replying:
    doors: Doors
    asking: Asking
    tasks: Tasks
    introspection: Introspection

    def reply(
        self,
        message: str,
        brief: Brief,
        general: bool,
        history: Sequence[Exchange],
        watch: Watch,
        on_draft: Callable[[Asked], None],
    ) -> Asked:
        """`brief` is for a task, should the message start one."""
        door, intent = self.doors.open(brief.scope, watch), Intent.QUESTION
        last = self.tasks.find(brief.follows) if brief.follows else None
        if last and last.assignment and is_a_move(message, last.assignment):
            intent = Intent.REPLY
        elif len(message) <= MAX_QUESTION_CHARS:
            setting = Setting(bool(brief.workspace), general, awaits_reply=bool(last and last.question))
            intent = triage(door, self.doors.records.tools.parsed, message, setting)
        if intent is Intent.UNDO:
            return _plain(self._undone(last, watch))
        if intent is Intent.REPLY:
            return self._working(
                brief.follows, lambda: self.tasks.reply(brief.follows, message, watch), on_draft
            )
        if intent is Intent.TASK:
            task = self.tasks.open(message, brief).id
            return self._working(task, lambda: self.tasks.resume(task, watch), on_draft)
        if intent is Intent.QUESTION:
            return self.asking.ask(message, brief.scope, watch, on_draft, history, general, remembering=True)
        lines = self._from_records(door, intent, message, brief)
        links = tuple(link for line in lines for link in line.links)
        return _plain(
            Answer(status=Status.RECORDED, text="\n".join(line.text for line in lines), links=links)
        )

    def _undone(self, task: Task | None, watch: Watch) -> Answer:
        if not task:
            return Answer(
                status=Status.RECORDED, text="The last message here started no task. Activity has them all."
            )
        link = Link(kind="task", id=task.id, label="The task")
        return Answer(status=Status.RECORDED, text=str(self.tasks.undo(task.id, watch)), links=(link,))

    def _working(self, task: str, work: Callable[[], object], on_draft: Callable[[Asked], None]) -> Asked:
        on_draft(asked := _plain(Answer(status=Status.TASK, task=task)))
        work()
        return asked

    def _from_records(self, door: Door, intent: Intent, message: str, brief: Brief) -> list[Line]:
        if intent is Intent.ABILITIES:
            return self.introspection.abilities(DEFAULT_AGENT)
        if intent is Intent.HISTORY:
            domains = self.doors.library.domains(brief.scope)
            return self.introspection.history(
                DEFAULT_AGENT, *days_meant(message, local_now().date()), domains
            )
        memories = door.memories()[::-1]
        shown, left = memories[:MOST_MEMORIES], len(memories) - MOST_MEMORIES
        text = (
            recollection.told(shown) or "I remember nothing yet. Say “Remember that…” to tell me something."
        )
        return [
            Line(
                text=text + f"\n… and {left} more, on the Agents page." * (left > 0),
                links=recollection.links(shown),
            )
        ]


def _plain(answer: Answer) -> Asked:
    return Asked(answer, frozenset(), Timing())
