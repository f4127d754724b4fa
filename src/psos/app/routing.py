"""Sends each request to one agent, and learns from how that went."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from psos.agents.routing.choosing import Candidate, Choosing
from psos.agents.routing.naming import called_on
from psos.agents.routing.reading import Reader, Reading
from psos.agents.routing.settings import Subject
from psos.agents.routing.subjects import nearness
from psos.agents.tools.added.choosing import wanted
from psos.app.asking import checked
from psos.app.doors import Doors
from psos.core.governance.constitution import Purpose
from psos.core.governance.credentials import MAIL
from psos.core.governance.policy import Denied
from psos.core.identity.contact import OFFLINE
from psos.core.identity.profile import DEFAULT_AGENT, HEALTH, Action, Life, Profile
from psos.core.inference.jobs import Role
from psos.core.routing.door import RoutingDoor
from psos.core.routing.gates import Demand, Domains
from psos.core.routing.outcomes import Outcomes
from psos.core.routing.route import ADDED, Route
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.chains import Matrix
from psos.vault.library.library import Scope


class Router:
    def __init__(self, doors: Doors) -> None:
        self._doors, self._governance, self._tools = doors, doors.governance, doors.records.tools
        self._outcomes = Outcomes(doors.records.vault.system)
        self._subjects: dict[tuple[str, str], Matrix] = {}  # by embedder and subject

    def warm_up(self, watch: Watch) -> None:
        """The first time with an embedder, this fits the classifier, which takes some seconds."""
        self.route("Hello", watch)

    def route(
        self,
        request: str,
        watch: Watch,
        scope: Scope = Scope(),  # noqa: B008
        has_folder: bool = False,
        without: Collection[str] = (),
    ) -> Route:
        door, agents = self.door(scope, watch), self._agents()
        named, words = called_on(checked(request, general=True), agents)
        reader = Reader(door, self._tools)
        reading, settings = reader.read(words), reader.settings
        choosing = Choosing(
            reading,
            self._candidates(door, [a for a in agents if a.name not in without], reading, settings.subject),
            self._domains(scope),
            settings,
            self._outcomes.weights(settings.weights, settings.pull),
            named,
            has_folder,
            self._outcomes.all(),
        )
        route = choosing.route()
        is_settled = route.is_named or route.kind == HEALTH  # which must not stray to a server
        if not is_settled and (demand := self._added_tool(words, route, choosing.candidates, watch)):
            other = replace(choosing, reading=reading.only(demand)).route()
            route = other if other.agent else route
        return route.but(release=door.release.id)

    def words_of(self, request: str) -> str:
        """Without those that call on an agent, which are no part of the work."""
        return called_on(request, self._agents())[1]

    def settle(self, route: Route, agent: str, worked: bool) -> None:
        """`agent` is the one that had the request in the end: the route's, or one that the owner chose."""
        self._outcomes.add(route, self._governance.profiles.get(agent).name, worked)

    def _agents(self) -> list[Profile]:
        return [agent for agent in self._governance.profiles.all() if not agent.is_for_a_course]

    def door(self, scope: Scope, watch: Watch) -> RoutingDoor:
        """Routing evolves as one of the daily agent's skills, but needs none of its permissions."""
        lineup, release = self._doors.lineup(watch), self._doors.releases.base
        if Role.CHAT in lineup.models:
            with suppress(PsosError):
                release = self._doors.release(DEFAULT_AGENT, Purpose.ANSWERS, scope, lineup)
        return RoutingDoor(release, lineup, self._governance.stop)

    def _added_tool(
        self, words: str, route: Route, among: Sequence[Candidate], watch: Watch
    ) -> Demand | None:
        """One that the request is for, and that the agent which would get it lacks."""
        taker = next((one.profile for one in among if one.profile.name == route.agent), None)
        lacking = {name for name, tool in self._tools.items() if tool.pin and not (taker and taker.has(name))}
        for agent in (one.profile for one in among if one.profile.life is Life.ACTIVE):
            if lacking.isdisjoint(agent.scope.tools):
                continue
            with suppress(Denied):
                tool = wanted(self._doors.open(Scope(), watch, agent.name), self._tools, words)
                if tool and tool.name in lacking:
                    says = f"work for the {tool.name} tool"
                    return Demand(
                        kind=ADDED, says=says, line=ADDED, tools=(tool.name,), permissions=tool.actions
                    )
        return None

    def _domains(self, scope: Scope) -> Domains:
        named, ordinary = (self._doors.library.domains(each) for each in (scope, Scope()))
        return Domains(tuple(d.name for d in named if scope.domains), tuple(d.name for d in ordinary))

    def _candidates(
        self, door: RoutingDoor, agents: Sequence[Profile], reading: Reading, settings: Subject
    ) -> list[Candidate]:
        def embed(subject: str) -> Matrix:
            if (key := (door.embedder, subject)) not in self._subjects:
                self._subjects[key] = door.embed([subject])[0]
            return self._subjects[key]

        off = self._governance.charter.current().constitution.rules.tools_off
        return [
            Candidate(a, nearness(a, reading, embed, settings), frozenset({*off, *self._cut_off(a)}))
            if a.life is Life.ACTIVE
            else Candidate(a)
            for a in agents
        ]

    def _cut_off(self, agent: Profile) -> list[str]:
        """Its tools that reach outside, and just now cannot."""
        if not agent.scope.irreversible:
            return []
        barred = set[Action]()
        if self._governance.contacts.of(agent.name).state in OFFLINE:
            barred = {Action.NETWORK, Action.MESSAGE}
        elif MAIL not in self._governance.credentials.accounts(agent.name):
            barred = {Action.MESSAGE}
        return [name for name, tool in self._tools.items() if barred.intersection(tool.actions)]
