"""Replies to one chat message: with an answer, with a task, or from an agent's own records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.follow_up import Exchange
from psos.agents.memory import recollection
from psos.agents.tasks.practice.moves import is_a_move
from psos.agents.tasks.triage import Intent, Setting, triage
from psos.agents.tools.added.choosing import wanted
from psos.app import referrals
from psos.app.asking import MAX_QUESTION_CHARS, Asked, Asking, Timing
from psos.app.dispatch import ON_HEALTH, Dispatch
from psos.app.doors import Doors
from psos.app.introspection import Introspection
from psos.app.tasks import Brief, Tasks
from psos.core.door import Door
from psos.core.identity.foundry import Foundry
from psos.core.identity.profile import HEALTH
from psos.core.identity.self_model import Line
from psos.core.inference.ahead import Ahead
from psos.core.links import Link
from psos.core.routing.route import NEW_AGENT, Route
from psos.core.schedule.scheduler import local_now
from psos.core.tasks.task import Task
from psos.progress import Watch
from psos.text.past import days_meant

MOST_MEMORIES = 30
NAME_WORDS = 3
PLAINLY = 0.9  # the chance from which a question is not put to the documents first
NO_TASKS = (
    "A private chat starts no task and makes no memory or reminder, as those are stored. "
    "Say this in an ordinary chat."
)
OnDraft = Callable[[Asked], None]


@dataclass(frozen=True)
class Said:
    message: str
    brief: Brief  # for a task, should the message start one. It names an agent only if the owner did.
    general: bool = False
    history: Sequence[Exchange] = ()
    is_private: bool = False  # or kept in a compartment. An agent's name and goal are neither.
    homes: Callable[[], Sequence[str]] = tuple  # of its chat, which may move while the message is read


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

        def alerting(asked: Asked) -> Asked:
            return replace(asked, answer=asked.answer.but(alert=alert))

        def show(draft: Asked) -> None:
            on_draft(alerting(draft))

        if alert:
            show(_plain(Answer()))
        history = () if said.general else said.history
        words, brief = self.dispatch.assign(said.message, said.brief, watch, history)
        taken, last = replace(said, message=words, brief=brief), self._last_task(brief, words)
        if alert or (brief.route and brief.route.kind in ON_HEALTH and brief.route_is_sure):
            on_taken(Brief(agent=HEALTH))  # whoever replies, these words are kept in health
        intent = self._intent(self.doors.open(brief.scope, watch, brief.agent), taken, last)
        if intent is Intent.UNDO:
            return alerting(_plain(self._undone(last, watch)))
        if intent is Intent.REPLY and last:
            return alerting(self._working(last, lambda: self.tasks.reply(last.id, words, watch), show))
        if intent not in (Intent.TASK, Intent.QUESTION):
            # "You" is whoever the owner named, and else the usual agent.
            speaker = brief.agent if brief.route and brief.route.is_named else self.doors.reader(brief.scope)
            on_taken(replace(brief, agent=speaker))
            return alerting(
                _plain(self._from_records(self.doors.open(brief.scope, watch, speaker), intent, words))
            )
        return alerting(self._serve(taken, intent, watch, show, on_taken))

    def read_ahead(self, said: Said, watch: Ahead) -> None:
        """Does the model's work for a question that has not been sent. It starts no task."""
        self.dispatch.alert(said.message, watch)
        words, brief = self.dispatch.assign(
            said.message, said.brief, watch, () if said.general else said.history
        )
        taken, route = replace(said, message=words, brief=brief), brief.route or Route()
        intent = self._intent(self.doors.open(brief.scope, watch, brief.agent), taken, None)
        if intent is Intent.QUESTION and self.dispatch.can_be_asked(route):
            self._ask(taken, watch, lambda draft: None)

    def _serve(
        self, said: Said, intent: Intent, watch: Watch, show: OnDraft, on_taken: Callable[[Brief], None]
    ) -> Asked:
        """The owner's documents may answer what looks like a specialist's work, or like nobody's."""
        brief, route, asked = said.brief, said.brief.route or Route(), None
        is_special = bool(route.tool and not said.general)
        referral = None if said.general and intent is Intent.QUESTION else self._referral(said, route, watch)
        is_elsewhere = is_special or bool(referral and (route.agent or route.kind == NEW_AGENT))
        if intent is Intent.QUESTION and not (is_elsewhere and (route.is_named or route.sure >= PLAINLY)):
            usual = replace(brief, agent=self.doors.reader(brief.scope), route=None)
            asker = brief if self.dispatch.can_be_asked(route) else usual
            on_taken(asker)
            asked = self._ask(replace(said, brief=asker), watch, show)
            if asked.answer.status is Status.DECLINED and self._may_be_elsewhere(asker, usual):
                second = self._ask(replace(said, brief=usual), watch, show)
                asked = asked if second.answer.status is Status.DECLINED else second
            if asked.answer.status is not Status.DECLINED or not (
                referral or (is_special and brief.route_is_sure)
            ):
                return asked
        on_taken(brief)
        if referral:
            return _plain(referral.but(agent=brief.agent, route=referral.route or route))
        if self.doors.governance.is_private:
            return _plain(Answer(status=Status.RECORDED, text=NO_TASKS, route=route))
        task = self.tasks.open(said.message, brief)
        return self._working(task, lambda: self.tasks.resume(task.id, watch), show, route)

    def _ask(self, said: Said, watch: Watch, show: OnDraft) -> Asked:
        brief = said.brief

        def routed(asked: Asked) -> Asked:
            is_its_own = asked.answer.agent == brief.agent
            return replace(asked, answer=asked.answer.but(route=brief.route if is_its_own else None))

        scope, drafted = brief.scope, lambda draft: show(routed(draft))
        return routed(
            self.asking.ask(
                said.message,
                scope,
                watch,
                drafted,
                said.history,
                said.general,
                brief.agent,
                True,
                said.homes(),
            )
        )

    def _last_task(self, brief: Brief, words: str) -> Task | None:
        """What is said of health is no reply to an agent that may not read it. A bare name is not that."""
        if not (last := self.tasks.find(brief.follows) if brief.follows else None):
            return None
        sounds_so = brief.route and brief.route.kind in ON_HEALTH and len(words.split()) > NAME_WORDS
        is_on_health = HEALTH in brief.scope.domains or (sounds_so and brief.route_is_sure)
        return (
            None
            if is_on_health and not self.doors.governance.profiles.get(last.agent).covers(HEALTH)
            else last
        )

    def _may_be_elsewhere(self, asker: Brief, usual: Brief) -> bool:
        """A question on an agent's subject may be answered in a domain that only the usual agent reads."""
        covers = self.doors.governance.profiles.get(asker.agent).covers
        is_chosen = asker.agent == usual.agent or (asker.route and asker.route.is_named)
        return not (
            is_chosen
            or usual.scope.domains
            or all(covers(d.name) for d in self.doors.library.domains(usual.scope))
        )

    def _intent(self, door: Door, said: Said, last: Task | None) -> Intent:
        message, brief, tools = said.message, said.brief, self.doors.records.tools
        if last and last.assignment and is_a_move(message, last.assignment):
            return Intent.REPLY
        if len(message) > MAX_QUESTION_CHARS:
            return Intent.QUESTION
        is_special = bool(brief.route and brief.route.tool and brief.route_is_sure)
        setting = Setting(bool(brief.workspace), said.general, bool(last and last.question), is_special)
        intent = triage(door, tools.parsed, message, setting)
        return Intent.TASK if intent is Intent.QUESTION and wanted(door, tools, message) else intent

    def _referral(self, said: Said, route: Route, watch: Watch) -> Answer | None:
        """For what no agent does in a chat: where it is done, or that it is not."""
        if not said.brief.route_is_sure or said.brief.mode.is_owners_work:
            return None
        if route.kind == NEW_AGENT:
            return referrals.to_a_new_agent(
                self.foundry, "" if said.is_private else said.message, said.brief.agent
            )
        if not route.agent:
            return referrals.to_nobody(route, said.message, self.dispatch.limit(said.message, watch))
        return referrals.to_learn(route, said.message)

    def _undone(self, task: Task | None, watch: Watch) -> Answer:
        if not task:
            return Answer(
                status=Status.RECORDED, text="The last message here started no task. Activity has them all."
            )
        link = Link(kind="task", id=task.id, label="The task")
        return Answer(status=Status.RECORDED, text=str(self.tasks.undo(task.id, watch)), links=(link,))

    def _working(
        self, task: Task, work: Callable[[], object], show: OnDraft, route: Route | None = None
    ) -> Asked:
        show(asked := _plain(Answer(status=Status.TASK, task=task.id, agent=task.agent, route=route)))
        work()
        return asked

    def _from_records(self, door: Door, intent: Intent, message: str) -> Answer:
        if intent is Intent.ABILITIES:
            lines = self.introspection.abilities(door.agent)
        elif intent is Intent.HISTORY:
            days, domains = (
                days_meant(message, local_now().date()),
                self.doors.records.vault.chosen(door.domains),
            )
            lines = self.introspection.history(door.agent, *days, domains)
        else:
            lines = self._remembered(door)
        text, links = (
            "\n".join(line.text for line in lines),
            tuple(link for line in lines for link in line.links),
        )
        return Answer(status=Status.RECORDED, text=text, links=links, agent=door.agent)

    def _remembered(self, door: Door) -> list[Line]:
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
