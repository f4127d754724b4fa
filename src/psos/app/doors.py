"""Hands out doors: the one place where an agent, the owner's scope, a release and models come together."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from psos.app.preferences import Preferences
from psos.core.door import Door
from psos.core.governance.constitution import Purpose
from psos.core.governance.guard import Governance, Guard
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.inference.client import Engine
from psos.core.inference.jobs import Priority, Role
from psos.core.inference.models import Installed, Lineup, Models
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

    def open(
        self, scope: Scope, watch: Watch, agent: str = DEFAULT_AGENT, purpose: Purpose = Purpose.ANSWERS
    ) -> Door:
        lineup = self.lineup(watch)
        return self._door(agent, self.release(agent, purpose, scope, lineup), scope, lineup, purpose)

    def for_task(self, task: Task, watch: Watch, show: Callable[[Task], None]) -> TaskDoor:
        lineup = self.lineup(watch, Priority.TASK)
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

    def trial(self, models: Mapping[Role, Installed], watch: Watch) -> Door:
        """For testing models that are not active yet, on the base release."""
        lineup = Lineup(self.engine, models, self.preferences.current.gpu, watch)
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

    def _guard(self, agent: str, purpose: Purpose, scope: Scope, watch: Watch, **facts: str) -> Guard:
        self.served.add(agent)
        included = self.library.domains(scope) if scope.domains else []
        return Guard(self.governance, agent, purpose, included, watch, **facts)

    def _door(self, agent: str, release: Release, scope: Scope, lineup: Lineup, purpose: Purpose) -> Door:
        guard = self._guard(agent, purpose, scope, lineup.watch, release=release.id)
        return Door(release, guard, self.library, scope, lineup, self.records.memories)
