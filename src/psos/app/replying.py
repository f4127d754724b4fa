"""Replies to one chat message: with an answer, with a task, or from an agent's own records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.follow_up import Exchange
from psos.agents.memory import recollection
from psos.agents.specialists.health import limits
from psos.agents.tasks.practice.moves import is_a_move
from psos.agents.tasks.triage import Intent, Setting, triage
from psos.agents.tools.added.choosing import wanted
from psos.app import referrals
from psos.app.asking import MAX_QUESTION_CHARS, Asked, Asking, Timing
from psos.app.dispatch import Dispatch
from psos.app.doors import Doors
from psos.app.introspection import Introspection
from psos.app.tasks import Brief, Tasks
from psos.core.door import Door
from psos.core.identity.foundry import Foundry
from psos.core.identity.profile import HEALTH
from psos.core.identity.self_model import Line
from psos.core.links import Link
from psos.core.routing.route import NEW_AGENT, Route
from psos.core.schedule.scheduler import local_now
from psos.core.tasks.task import Task
from psos.progress import Watch
from psos.text.past import days_meant
from psos.vault.library.library import Scope

MOST_MEMORIES = 30
OnDraft = Callable[[Asked], None]


@dataclass(frozen=True)
class Said:
    message: str
    brief: Brief  # for a task, should the message start one. It names an agent only if the owner did.
    general: bool = False
    history: Sequence[Exchange] = ()


@dataclass(frozen=True)
class Replying:
    doors: Doors
    asking: Asking
    tasks: Tasks
    introspection: Introspection
    dispatch: Dispatch
    foundry: Foundry

    def reply(self, said: Said, watch: Watch, on_draft: OnDraft, on_taken: Callable[[Brief], None]) -> Asked:
        """`on_taken` hears which agent has the message, before that agent reads anything."""
        alert = self.dispatch.alert(said.message, watch)
        last = self.tasks.find(said.brief.follows) if said.brief.follows else None
        words, brief = self.dispatch.assign(
            said.message, said.brief, watch, () if said.general else said.history
        )

        def signed(asked: Asked) -> Asked:
            answer = asked.answer
            task = self.tasks.find(answer.task) if answer.task else None
            agent, route = task.agent if task else answer.agent or brief.agent, answer.route or brief.route
            is_own = route and route.agent in (agent, "") and not (task and last and task.id == last.id)
            if route and not route.agent and answer.status not in (Status.RECORDED, Status.WRITING):
                is_own = False  # it was served after all
            return replace(
                asked, answer=answer.but(agent=agent, route=route if is_own else None, alert=alert)
            )

        if alert:
            on_draft(signed(_plain(Answer())))
        said = replace(said, message=words, brief=brief)
        return signed(self._serve(said, last, watch, lambda draft: on_draft(signed(draft)), on_taken))

    def _serve(
        self,
        said: Said,
        last: Task | None,
        watch: Watch,
        on_draft: OnDraft,
        on_taken: Callable[[Brief], None],
    ) -> Asked:
        brief, door = said.brief, self.doors.open(said.brief.scope, watch, said.brief.agent)
        route, intent = brief.route or Route(), self._intent(door, said, last)
        if intent is Intent.UNDO:
            return _plain(self._undone(last, watch))
        if intent is Intent.REPLY:
            return self._working(
                brief.follows, lambda: self.tasks.reply(brief.follows, said.message, watch), on_draft
            )
        on_taken(brief)
        if intent not in (Intent.TASK, Intent.QUESTION):
            lines = self._from_records(door, intent, said)
            links = tuple(link for line in lines for link in line.links)
            return _plain(
                Answer(status=Status.RECORDED, text="\n".join(line.text for line in lines), links=links)
            )
        referral = None if said.general and intent is Intent.QUESTION else self._referral(door, said, route)
        if intent is Intent.TASK and not referral:
            task = self.tasks.open(said.message, brief).id
            return self._working(task, lambda: self.tasks.resume(task, watch), on_draft)
        if referral and (route.agent or intent is Intent.TASK or route.kind == NEW_AGENT):
            return _plain(referral)
        # The owner's documents may answer even what looks like nobody's work.
        asked = self.asking.ask(
            said.message,
            self._asked_of(brief, door),
            watch,
            on_draft,
            said.history,
            said.general,
            brief.agent,
            remembering=True,
        )
        return _plain(referral) if referral and asked.answer.status is Status.DECLINED else asked

    def _asked_of(self, brief: Brief, door: Door) -> Scope:
        """What only sounds like health may be in the other documents, so their reader is asked too."""
        if brief.scope.domains or HEALTH not in door.domains or (brief.route and brief.route.is_named):
            return brief.scope
        usual = (domain.name for domain in self.doors.library.domains(brief.scope))
        return brief.scope.but(domains=(HEALTH, *usual))

    def _intent(self, door: Door, said: Said, last: Task | None) -> Intent:
        message, brief, tools = said.message, said.brief, self.doors.records.tools
        if last and last.assignment and is_a_move(message, last.assignment):
            return Intent.REPLY
        if len(message) > MAX_QUESTION_CHARS:
            return Intent.QUESTION
        setting = Setting(bool(brief.workspace), said.general, awaits_reply=bool(last and last.question))
        intent, is_special = triage(door, tools.parsed, message, setting), brief.route and brief.route.tool
        if intent is Intent.QUESTION and (wanted(door, tools, message) or (is_special and not said.general)):
            return Intent.TASK
        return Intent.TASK if is_special and intent is Intent.HISTORY and brief.route_is_sure else intent

    def _referral(self, door: Door, said: Said, route: Route) -> Answer | None:
        """For what no agent does in a chat: where it is done, or that it is not."""
        if not said.brief.route_is_sure or said.brief.mode.is_owners_work:
            return None
        if route.kind == NEW_AGENT:
            return referrals.to_a_new_agent(self.foundry, said.message, said.brief.agent)
        if not route.agent:
            return referrals.to_nobody(route, said.message, limits.declined(door, said.message))
        return referrals.to_learn(route, said.message)

    def _undone(self, task: Task | None, watch: Watch) -> Answer:
        if not task:
            return Answer(
                status=Status.RECORDED, text="The last message here started no task. Activity has them all."
            )
        link = Link(kind="task", id=task.id, label="The task")
        return Answer(status=Status.RECORDED, text=str(self.tasks.undo(task.id, watch)), links=(link,))

    def _working(self, task: str, work: Callable[[], object], on_draft: OnDraft) -> Asked:
        on_draft(asked := _plain(Answer(status=Status.TASK, task=task)))
        work()
        return asked

    def _from_records(self, door: Door, intent: Intent, said: Said) -> list[Line]:
        agent = said.brief.agent
        if intent is Intent.ABILITIES:
            return self.introspection.abilities(agent)
        if intent is Intent.HISTORY:
            domains = self.doors.records.vault.chosen(door.domains)
            return self.introspection.history(agent, *days_meant(said.message, local_now().date()), domains)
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
