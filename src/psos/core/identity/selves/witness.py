"""Reads an agent's traits from the primary records, by code that the self-model shares none of."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version

from psos.core.governance.guard import Governance
from psos.core.identity.profile import Profile
from psos.core.identity.self_model import Kind, Trait
from psos.core.identity.worklog import work_of
from psos.core.inference.jobs import Role
from psos.core.inference.models import Models
from psos.core.memory.memory import Episode, Memory, Standing
from psos.core.release.kernel import digest
from psos.core.release.lineage import Lineage
from psos.core.release.receipts import Outcome
from psos.core.release.remit import skills_of
from psos.core.release.version import Track
from psos.core.tasks.records import Records
from psos.vault.dossiers import Dossiers

DISTRIBUTION = "personal-singularity"


@dataclass(frozen=True)
class Witness:
    governance: Governance
    records: Records
    lineage: Lineage
    models: Models

    def traits(self, name: str) -> frozenset[Trait]:
        agent = self.governance.profiles.get(name)
        return frozenset((*self._signed(agent), *self.installed(agent), *self._earned(agent)))

    def installed(self, agent: Profile) -> Iterator[Trait]:
        """What a model swap or an upgrade changes."""
        for model in self.models.active().values():
            yield Trait(kind=Kind.MODEL, name=model.role, value=model.name, mark=model.fingerprint)
        yield Trait(kind=Kind.PROGRAM, value=version(DISTRIBUTION), mark=self.lineage.releases.base.id)
        for tool in self.records.tools.values():
            if tool.name in agent.scope.tools:
                yield Trait(kind=Kind.TOOL, name=tool.name, value=str(tool.version), mark=tool.pin)
        yield from self._approved(agent)

    def _signed(self, agent: Profile) -> Iterator[Trait]:
        governance, origin = self.governance, agent.origin
        yield Trait(kind=Kind.IDENTITY, mark=agent.public_key)
        yield Trait(kind=Kind.GOALS, mark=digest(agent.goals.model_dump_json().encode()))
        yield Trait(kind=Kind.LIFE, value=agent.life)
        yield Trait(kind=Kind.LEVEL, value=str(governance.auto_index.of(agent.name).level))
        yield Trait(kind=Kind.CONTACT, value=governance.contacts.of(agent.name).state)
        accounts = governance.credentials.accounts().values()
        for kind, names in (
            (Kind.PERMISSION, agent.scope.permissions),
            (Kind.DOMAIN, agent.scope.domains),
            (Kind.ACCOUNT, [account.name for account in accounts if agent.name in account.agents]),
            (Kind.INHERITED, origin.inherited if origin else ()),
            (Kind.LEFT_OUT, origin.left_out if origin else ()),
        ):
            yield from (Trait(kind=kind, name=name) for name in names)

    def _approved(self, agent: Profile) -> list[Trait]:
        """By the receipts. The agent goes by the release that it is served."""
        holder = self.lineage.holder(agent.name)
        made = (d for d, outcome in self.lineage.receipts.outcomes() if outcome is Outcome.COMMITTED)
        last = {d.track: d.version for d in made if Track.named(d.track).is_of(holder)}
        usual = {domain.name for domain in self.records.vault.chosen(()) if agent.covers(domain.name)}
        kept = [v for v in map(self.lineage.versions.find, last.values()) if v and v.domain in usual]
        newest = {
            v.track.skill: v.id
            for v in sorted(kept, key=lambda v: v.made)
            for remit in skills_of(holder)
            if (v.track.skill, v.track.model) == (remit.name, self._chat())
            and not v.artefact.genome.trespasses(self.lineage.releases.base, remit)
        }
        return [Trait(kind=Kind.VERSION, name=skill, value=its) for skill, its in newest.items()]

    def _earned(self, agent: Profile) -> Iterator[Trait]:
        vault, tools, chat = self.records.vault, self.records.tools, self._chat()
        episodes = work_of(agent.name, Episode, vault.domains())
        undone = {episode.parent for episode in episodes if episode.state == "undone"}
        for use in (use for e in episodes if e.model == chat and e.parent not in undone for use in e.uses):
            if use.tool in agent.scope.tools and use.tool in tools and use.version == tools[use.tool].version:
                yield Trait(kind=Kind.RECORD, name=use.tool)
        for memory in Dossiers(vault, Memory).all(Standing.PROPOSED, Standing.BELIEVED):
            if memory.habit and memory.keeper == agent.name:
                yield Trait(kind=Kind.HABIT, name=memory.id, value=memory.state)

    def _chat(self) -> str:
        chat = self.models.active().get(Role.CHAT)
        return chat.fingerprint if chat else ""
