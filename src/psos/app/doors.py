"""Hands out doors: the one place where an agent, the owner's scope, a release and models come together."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from psos.app.preferences import Preferences
from psos.core.door import Door
from psos.core.governance.constitution import Purpose
from psos.core.governance.guard import Governance, Guard
from psos.core.identity.profile import DEFAULT_AGENT, HEALTH, Life, agent_name
from psos.core.inference.ahead import Ahead
from psos.core.inference.client import Engine
from psos.core.inference.jobs import Priority, Role
from psos.core.inference.models import Installed, Lineup, Models
from psos.core.inference.remote.server import Offer
from psos.core.learning.closure import Closure
from psos.core.learning.courses import LEARNING_AGENT
from psos.core.learning.door import StudyDoor
from psos.core.release.lineage import Lineage
from psos.core.release.release import Release, Releases
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.practice_door import PracticeDoor
from psos.core.tasks.records import Records
from psos.core.tasks.task import Task
from psos.progress import Watch
from psos.vault.library.library import Library, Scope


@dataclass(frozen=True)
class Doors:
    governance: Governance
    lineage: Lineage
    records: Records
    library: Library
    engine: Engine
    models: Models
    preferences: Preferences
    served: set[str] = field(default_factory=set)  # the agents that have had a door

    @property
    def releases(self) -> Releases:
        return self.lineage.releases

    def require_no_exam_on(self, message: str, watch: Watch) -> None:
        Closure(self.records.vault).require_another_subject(message, self.lineup(watch).embedder_if_any)

    def lineup(self, watch: Watch, priority: Priority = Priority.OWNER) -> Lineup:
        return Lineup(self.engine, self.models.active(), self.preferences.current.gpu, watch, priority)

    def reader(self, scope: Scope, usual: str = DEFAULT_AGENT) -> str:
        """An agent that may read all of a scope. If there is none, the usual one, which is told why not."""
        named, agents = self.library.domains(scope) if scope.domains else [], self.governance.profiles.all()
        able = (
            agent.name
            for agent in sorted(
                agents, key=lambda agent: (agent.name != usual, agent.name != HEALTH or not named)
            )
            if agent.life is Life.ACTIVE
            and (agent.name == usual or "questions" in agent.scope.task_kinds)
            and all(agent.covers(domain.name) for domain in named)
        )
        return next(able, usual)

    def readers(self, scope: Scope, first: str = "") -> list[tuple[str, Scope]]:
        """Who reads which part of a scope, where health and other domains are asked at once."""
        first, names = first or self.reader(scope), [d.name for d in self.library.domains(scope)]
        own = self.share_of(first, scope)
        if HEALTH not in names or own == scope:
            return [(first, own)]
        rest = scope.but(domains=tuple(name for name in names if name not in own.domains))
        return [(first, own), (self.reader(rest), rest)]

    def share_of(self, agent: str, scope: Scope) -> Scope:
        """What an agent gets of a scope. One that lives in a compartment gets that, if none is named."""
        covers, domains = self.governance.profiles.get(agent).covers, self.library.domains(scope)
        own = tuple(domain.name for domain in domains if covers(domain.name))
        if not scope.domains and not own:
            return scope.but(domains=tuple(d.name for d in self.records.vault.domains() if covers(d.name)))
        is_split = own and len(own) < len(domains) and any(domain.name == HEALTH for domain in domains)
        return scope.but(domains=own) if is_split else scope

    def open(
        self,
        scope: Scope,
        watch: Watch,
        agent: str = "",
        purpose: Purpose = Purpose.ANSWERS,
        homes: Sequence[str] = (),
    ) -> Door:
        """Without an `agent`, for one that may read the scope. With one, for its share of it.

        `homes` are the domains that the request's own words belong to. Without them it stays local.
        """
        scope = self.share_of(agent, scope) if agent else scope
        agent, lineup = agent_name(agent) or self.reader(scope), self.lineup(watch)
        lineup = self._offering(lineup, homes) if homes else lineup
        return self._door(agent, self.release(agent, purpose, scope, lineup), scope, lineup, purpose)

    def for_task(self, task: Task, watch: Watch, show: Callable[[Task], None]) -> TaskDoor:
        lineup = self._offering(self.lineup(watch, Priority.TASK), self._homes_of(task), task.sources)
        release = self.release(task.agent, Purpose.TASKS, scope := task.contract.scope, lineup)
        if self.records.vault.domain(task.domain).compartment:  # it may have followed its chat there
            scope = scope.but(domains=(*scope.domains, task.domain))
        guard = self._guard(task.agent, Purpose.TASKS, scope, watch, release=release.id, task=task.id)
        door = PracticeDoor if task.contract.mode.is_owners_work else TaskDoor
        return door(release, guard, self.library, lineup, self.records, task, show)

    def for_study(
        self, scope: Scope, watch: Watch, agent: str = LEARNING_AGENT, priority: Priority = Priority.OWNER
    ) -> StudyDoor:
        lineup = self.lineup(watch, priority)
        release = self.release(agent, Purpose.LEARNING, scope, lineup)
        guard = self._guard(agent, Purpose.LEARNING, scope, watch, release=release.id)
        return StudyDoor(release, guard, self.library, scope, lineup, self.records.memories)

    def trial(self, models: Mapping[Role, Installed], watch: Watch, offer: Offer | None = None) -> Door:
        """For testing models that are not active yet, on the base release."""
        lineup = Lineup(self.engine, models, self.preferences.current.gpu, watch, offer=offer)
        return self._door(DEFAULT_AGENT, self.releases.base, Scope(), lineup, Purpose.ANSWERS)

    def release(self, agent: str, purpose: Purpose, scope: Scope, lineup: Lineup) -> Release:
        """With what it has learned in the domains that it may use for this request."""
        profile = self.governance.profiles.get(agent)
        consent = self.governance.charter.current().constitution.purposes
        domains = [
            domain
            for domain in self.library.domains(scope)
            if profile.covers(domain.name)
            and {purpose, Purpose.PRACTICE} <= set(consent(domain.name, domain.compartment))
        ]
        return self.lineage.release(agent, lineup.model(Role.CHAT).fingerprint, domains)

    def _offering(self, lineup: Lineup, homes: Iterable[str], sources: Iterable[str] = ()) -> Lineup:
        if not (server := self.models.server()) or not server.is_on or isinstance(lineup.watch, Ahead):
            return lineup  # words that have not been sent never leave
        offer = Offer(server, frozenset(homes), documents=frozenset(sources))
        return replace(lineup, offer=replace(offer, stands=lambda: self.models.server() == server))

    def _homes_of(self, task: Task) -> Iterator[str]:
        """Its own, and that of each file in its folder which the library holds."""
        yield task.domain
        if folder := task.contract.workspace:
            every = [domain.name for domain in self.records.vault.domains()]
            yield from (document.domain for document in self.library.added_from(folder, every))

    def _guard(self, agent: str, purpose: Purpose, scope: Scope, watch: Watch, **facts: str) -> Guard:
        if isinstance(watch, Ahead):
            facts["ahead"] = "yes"
        else:
            self.served.add(agent)
        included = self.library.domains(scope) if scope.domains else []
        return Guard(self.governance, agent, purpose, included, watch, **facts)

    def _door(self, agent: str, release: Release, scope: Scope, lineup: Lineup, purpose: Purpose) -> Door:
        guard = self._guard(agent, purpose, scope, lineup.watch, release=release.id)
        return Door(release, guard, self.library, scope, lineup, self.records.memories)
