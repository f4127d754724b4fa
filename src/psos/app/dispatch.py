"""Settles which one agent answers for a request, from the router's advice and the owner's choice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from psos.agents.answering.follow_up import Exchange, leans_on_context
from psos.agents.answering.settings import Settings
from psos.agents.specialists.health import limits
from psos.agents.specialists.health.on_record import Records, names_a_term
from psos.agents.specialists.health.personal import HABITS, is_a_plain_errand, is_private
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.parser import Parser
from psos.agents.tasks.sharing import SURE, parts_of
from psos.app.doors import Doors
from psos.app.routing import Router
from psos.app.tasks import Brief
from psos.core.governance.policy import Denied
from psos.core.identity.profile import HEALTH, Life
from psos.core.routing.route import Route
from psos.core.tasks.task import State, Task
from psos.progress import Watch
from psos.vault.library.library import Scope
from psos.vault.vault import DEFAULT_DOMAIN

ON_HEALTH = ("health", "clinical advice")  # kinds of task


@dataclass(frozen=True)
class Dispatch:
    doors: Doors
    router: Router

    def warm_up(self, watch: Watch) -> None:
        """Fits or loads the classifiers and the parser, or the first message would wait for them."""
        self.router.warm_up(watch)
        self.alert("I feel fine today", watch)
        door = self.doors.open(Scope(), watch)
        Parser(door, Lexicon.of(door.release), self.doors.records.tools.parsed)

    def alert(self, message: str, watch: Watch) -> str:
        """The pointer to urgent care. It reads no domain, so it holds whichever agent gets the message."""
        return limits.urgent(self.router.door(Scope(), watch), message)

    def limit(self, message: str, watch: Watch) -> str:
        """Why no agent gives the clinical advice that a message asks for, if it does."""
        return limits.declined(self.router.door(Scope(), watch), message)

    def assign(
        self, request: str, brief: Brief, watch: Watch, history: Sequence[Exchange] = ()
    ) -> tuple[str, Brief]:
        """The request's words, and the brief with its agent and route.

        `brief.agent` is "" or the owner's choice. Where no agent covers the request, the brief gets
        one that can say so.
        """
        profiles, has_folder = self.doors.governance.profiles, bool(brief.workspace)
        chosen = profiles.get(brief.agent) if brief.agent else None
        others = [name for name in profiles.names() if chosen and name != chosen.name]
        route = self.router.route(request, watch, brief.scope, has_folder, others)
        if chosen:
            why = "You chose this agent."
            route = route.but(agent=chosen.name, title=chosen.title, why=why, is_named=True, others=())
        elif kept := self._for_health(request, brief, route, watch):
            route = kept
        elif self._only_sounds_like_health(request, brief, route):
            usual, why = profiles.get(self.doors.reader(brief.scope)), "This is an everyday reminder."
            route = route.but(agent=usual.name, title=usual.title, tool="", kind="agenda", why=why)
        elif (earlier := history[-1].agent if history else "") and self._goes_on(
            request, route, earlier, brief.scope
        ):
            why = "This follows on from its last answer."
            route = route.but(
                agent=earlier, title=profiles.get(earlier).title, tool="", kind="questions", why=why
            )
        elif route.tool and brief.mode.is_owners_work:
            route = Route()
        agent = profiles.get(route.agent or self.doors.reader(brief.scope))
        domain = brief.domain if agent.covers(brief.domain) else DEFAULT_DOMAIN
        return self.router.words_of(request), replace(brief, agent=agent.name, domain=domain, route=route)

    def assign_task(self, request: str, brief: Brief, watch: Watch) -> tuple[str, Brief]:
        """For what the owner says is a task. An agent that they name is not second-guessed."""
        if brief.agent:
            return request, brief
        words, assigned = self.assign(request, brief, watch)
        if not (route := assigned.route) or not route.agent or not self._takes_tasks(route.agent):
            return words, replace(brief, agent=self.doors.reader(brief.scope))
        return words, assigned

    def taker(self, words: str, task: Task, watch: Watch) -> tuple[str, str]:
        """For a handoff. The task's scope is left out, so that the broker is the one to refuse, on record."""
        route = self.router.route(words, watch, Scope(), bool(task.contract.workspace), (task.agent,))
        return (route.agent, route.kind) if route.agent else ("", route.why)

    def can_be_asked(self, route: Route) -> bool:
        """Whether its agent is the one to put a question to."""
        kinds = self.doors.governance.profiles.get(route.agent).scope.task_kinds if route.agent else ()
        return route.is_named or "questions" in kinds

    def learn_from(self, task: Task) -> None:
        if task.route and task.route.agent and task.state in (State.DONE, State.FAILED):
            self.router.settle(task.route, task.agent, task.state is State.DONE)

    def _for_health(self, request: str, brief: Brief, route: Route, watch: Watch) -> Route | None:
        """A task holds all the words of its request, so one that may hold health's goes to health's agent."""
        tool, is_on_health = "", route.kind in ON_HEALTH
        if self._is_on_record(request, brief, route, watch):
            route, why = route.but(kind=HEALTH, sure=1.0), "Your health records answer this."
        elif route.is_named or (is_on_health and route.agent):
            return None
        elif is_private(request) and self._is_to_be_kept(request, route):
            why = "This names a medicine or a condition, so it is kept in health."
            tool = HABITS.get(route.tool, "")
            route = route.but(kind=HEALTH if tool else "agenda", sure=1.0)
        elif is_on_health:
            return None
        elif brief.domain == HEALTH and route.kind == "agenda":
            why = "This chat is kept in health, and so is what you ask me to keep."
        else:
            routes = (self.router.route(part, watch, brief.scope) for part, _ in parts_of(request))
            if not any(one.kind in ON_HEALTH and one.sure >= SURE for one in routes):
                return None
            why = "Part of this is about your health, which reaches no other agent."
        agent = self.doors.governance.profiles.get(
            self.doors.reader(Scope(domains=(HEALTH,)), route.agent or HEALTH)
        )
        return (
            route.but(agent=agent.name, title=agent.title, tool=tool, why=why)
            if agent.covers(HEALTH)
            else None
        )

    def _is_on_record(self, request: str, brief: Brief, route: Route, watch: Watch) -> bool:
        """A question about a result can sound like a call for advice, or for the meaning of a word."""
        if route.is_named or route.tool not in ("", "health_term"):
            return False
        if route.kind not in ON_HEALTH and not names_a_term(self.doors.releases.base, request):
            return False
        try:
            door = self.doors.open(brief.scope, watch, self.doors.reader(Scope(domains=(HEALTH,)), HEALTH))
            return bool(Records.behind(door).answer(request))
        except Denied:
            return False

    def _only_sounds_like_health(self, request: str, brief: Brief, route: Route) -> bool:
        is_open = route.tool == "health_reminder" and not route.is_named and brief.domain != HEALTH
        return is_open and is_a_plain_errand(request)

    def _is_to_be_kept(self, request: str, route: Route) -> bool:
        cues = (self.doors.records.tools[name].cues for name in ("remind", "todo", "remember"))
        return route.kind == "agenda" or route.tool in HABITS or any(c.search(request.lower()) for c in cues)

    def _goes_on(self, request: str, route: Route, earlier: str, scope: Scope) -> bool:
        agent = self.doors.governance.profiles.get(earlier)
        is_open = not route.is_named and route.agent != earlier and route.kind == "questions"
        language = Settings.model_validate(self.doors.releases.base.settings).language
        may_read = not scope.domains or any(agent.covers(d.name) for d in self.doors.library.domains(scope))
        return is_open and may_read and agent.life is Life.ACTIVE and leans_on_context(language, request)

    def _takes_tasks(self, agent: str) -> bool:
        return bool(self.doors.governance.profiles.get(agent).scope.tools)
