"""Which version of each skill runs. One that is gone, altered or out of its remit gives way to the root."""

from collections.abc import Iterator, Sequence

from psos.core.governance.audit import Audit
from psos.core.identity.profile import DEFAULT_AGENT, HEALTH, Profile, Profiles
from psos.core.identity.signing import SignedEntries, Signer
from psos.core.release.activation import Activation
from psos.core.release.genome import Genome
from psos.core.release.kernel import Kind
from psos.core.release.pins import Pins
from psos.core.release.receipts import Decision, Outcome, Receipts
from psos.core.release.release import Release, Releases
from psos.core.release.remit import Remit, remits, skills_of
from psos.core.release.version import SHIPPED, Track, Version
from psos.errors import PsosError
from psos.vault.dossiers import Dossiers
from psos.vault.vault import Domain, Vault

ADOPTED = "adopted"


class Lineage:
    def __init__(self, vault: Vault, releases: Releases, audit: Audit, profiles: Profiles) -> None:
        signer = Signer(vault.keys)
        self.profiles, self.pins = profiles, Pins(vault.system, signer, audit, profiles)
        self.vault, self.releases, self.versions = vault, releases, Dossiers(vault, Version)
        self.receipts = Receipts(vault.system, signer, audit)
        others = (Receipts(vault.system, signer, audit, kind) for kind in (Kind.MEMORY, Kind.AUTHORITY))
        self.books = (self.receipts, *others)
        self.activation = Activation(vault.system, signer, self.receipts, self._observe)
        self._roots = SignedEntries(vault.system, signer, "root version", Genome)

    def root(self, remit: Remit) -> Genome:
        """The shipped version that the owner has accepted. An upgrade's waits for them, if this can run."""
        for adopted in (*self._upgrades(remit), self._roots.get(remit.name)):
            if adopted and not adopted.trespasses(self.releases.base, remit):
                return adopted
        installed = Genome.of(self.releases.base, remit)
        self._roots.put(remit.name, installed)
        return installed

    def active(self, track: Track | str) -> Version | None:
        pointer = self.activation.pointer(str(track))
        version = None if pointer.version == SHIPPED else self.versions.find(pointer.version)
        if not version or version.artefact.digest != pointer.digest:
            return None
        remit = remits().get(version.track.skill)
        return (
            version if remit and not version.artefact.genome.trespasses(self.releases.base, remit) else None
        )

    def running(self, track: Track) -> tuple[str, Genome]:
        """With its name."""
        if version := self.active(track):
            return version.id, version.artefact.genome
        return SHIPPED, self.root(remits()[track.skill])

    def release(self, agent: str, model: str, domains: Sequence[Domain]) -> Release:
        """For a request that may read these domains. Of a skill's versions in them, the newest serves."""
        holder, names = self.holder(agent), {domain.name for domain in domains}
        release = self.releases.active(holder.name, model)
        # A version that followed its documents into a compartment serves only there.
        newest = {v.track.skill: v for v in self.in_use(holder, model) if v.domain in names}
        for remit in skills_of(holder):
            if version := newest.get(remit.name):
                release = version.artefact.genome.applied(release, remit, version.id)
            elif (root := self.root(remit)) != Genome.of(self.releases.base, remit):
                release = root.applied(release, remit, f"{ADOPTED}-{root.key}")
        return release

    def holder(self, agent: str) -> Profile:
        """Whose tracks an agent runs: its own or, if it is a course's, those of the agent that it copies."""
        profile = self.profiles.get(agent)
        return self.profiles.get(profile.template) if profile.is_for_a_course else profile

    def agent_of(self, track: Track) -> Profile:
        if agent := next(filter(track.is_of, self.profiles.all()), None):
            return agent
        raise PsosError("The agent that this belongs to is gone, or its profile was altered.")

    def in_use(self, agent: Profile, model: str = "") -> list[Version]:
        """Oldest first. Without a model, those for any."""
        tracks = (t for t in map(Track.named, self.activation.tracks()) if model in ("", t.model))
        versions = (self.active(t) for t in tracks if t.is_of(agent) or agent.name == HEALTH)
        own = (v for v in versions if v and (v.track.is_of(agent) or self._is_left_to_health(v)))
        return sorted(own, key=lambda version: version.made)

    def line(self, track: str) -> list[Decision]:
        """The approval of the version that the track is on, then that of its parent, and so on."""
        approved, version, found = self._approved(), self.activation.pointer(track).version, []
        while decision := approved.pop(version, None):
            found.append(decision)
            version = decision.parent
        return found

    def way_back(self, track: str) -> tuple[str, str]:
        """With its digest: the parent or, if that has been forgotten or altered, the root."""
        for decision in self.line(track)[1:2]:
            if (parent := self.versions.find(decision.version)) and parent.artefact.digest == decision.digest:
                return parent.id, decision.digest
        return SHIPPED, ""

    def _approved(self) -> dict[str, Decision]:
        made = (d for d, outcome in self.receipts.outcomes() if outcome is Outcome.COMMITTED)
        return {decision.version: decision for decision in made if decision.verdict == "activate"}

    def _upgrades(self, remit: Remit) -> Iterator[Genome]:
        """Newest first. They hold nothing of the owner's, and so serve in every domain."""
        made = [d for d, outcome in self.receipts.outcomes() if outcome is Outcome.COMMITTED]
        undone = {decision.parent for decision in made if decision.verdict == "roll back"}
        for decision in reversed(self._approved().values()):
            is_shipped = decision.change is Kind.SHIPPED and not self.pins.origin(decision.digest)
            if is_shipped and decision.version not in undone:
                version = self.versions.find(decision.version)
                if version and (version.track.skill, version.artefact.digest) == (
                    remit.name,
                    decision.digest,
                ):
                    yield version.artefact.genome

    def _is_left_to_health(self, version: Version) -> bool:
        """It is the daily agent's, and lies where only the health agent may read."""
        daily = self.profiles.get(DEFAULT_AGENT)
        return version.domain == HEALTH and version.track.is_of(daily) and not daily.covers(HEALTH)

    def _observe(self, track: str) -> str:
        version = self.active(track)
        if not version and self.vault.damaged and self.activation.pointer(track).version != SHIPPED:
            raise PsosError("A domain cannot be opened.")
        return version.artefact.digest if version else ""
