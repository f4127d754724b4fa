"""What an upstream release would change in an agent's skills, and the owner's choice of version and time."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from psos.app.doors import Doors
from psos.app.improving.changes import Changes, changes
from psos.app.improving.evolving import Evolving, Wish
from psos.app.improving.news import Tiding
from psos.core.evaluation.run import Run
from psos.core.governance.audit import OWNER
from psos.core.identity.contact import State
from psos.core.identity.profile import Life, Profile
from psos.core.inference.jobs import Role
from psos.core.lineages.chain import Chain
from psos.core.lineages.forking import obstacle
from psos.core.lineages.holdings import Holdings
from psos.core.lineages.published import Claim
from psos.core.release.genome import Genome
from psos.core.release.kernel import LEAST_CASES
from psos.core.release.ledger import Ledger, Standing
from psos.core.release.pins import Upstream
from psos.core.release.remit import Remit, skills_of
from psos.core.release.version import Track, Version
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.counting import counted

LATER_DAYS, MOST_DAYS = 7, 3650
LOSES_WORDS = "It would take the place of the wording that this agent has learned here."
DAY_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Offer:
    upstream: Upstream
    remit: Remit
    genome: Genome
    changes: Changes
    claim: Claim | None
    obstacle: str
    tested: Version | None  # what became of it here

    @property
    def is_open(self) -> bool:
        return not (self.obstacle or self.tested)


def _changes(shipped: Genome, running: Genome, offered: Genome, remit: Remit) -> Changes:
    """Learned words may be closed by an exam, so their loss is told and they are not shown."""
    found = changes(plain := shipped.tuned_like(running), offered, remit)
    loses_words = running not in (plain, offered.tuned_like(running))
    return replace(found, settings=(*found.settings, *[LOSES_WORDS] * loses_words))


class Offers:
    def __init__(self, doors: Doors, ledger: Ledger, evolving: Evolving, holdings: Holdings) -> None:
        self._doors, self._ledger, self._evolving, self._holdings = doors, ledger, evolving, holdings
        self._lineage, self._profiles = ledger.lineage, doors.governance.profiles

    def upstream(self, agent: Profile) -> Chain:
        if held := self._holdings.held(self._holdings.ties(agent).upstream):
            return held.chain
        raise PsosError(f"The {agent.name} agent has no upstream. Import a lineage file for it first.")

    def of(self, agent: Profile, number: int | None = None, domain: str = "") -> list[Offer]:
        """Without a number, of the release that the owner stays on, or else of the newest."""
        chain, shipped = self.upstream(agent), self._lineage.releases.base
        usual = self._holdings.ties(agent).stays_on or len(chain.sealed)
        release = chain.release(usual if number is None else number)
        home = self._lineage.vault.domain(domain or self._evolving.usual_domain(agent.name))
        chat, found = self._doors.models.active().get(Role.CHAT), []
        for remit in (remit for remit in skills_of(agent) if remit.name in release.content.skills):
            skill = release.content.skills[remit.name]
            track, genome = Track.of(agent, remit, chat.fingerprint if chat else "", home.id), skill.genome
            if self._is_a_change(track, remit, genome):
                before, tested = self._lineage.running(track)[1], self._tested(track, genome)
                shown = _changes(self._lineage.root(remit), before, genome, remit)
                upstream, why = (
                    Upstream(key=chain.key, number=release.number),
                    obstacle(genome, shipped, remit),
                )
                found.append(Offer(upstream, remit, genome, shown, skill.claim, why, tested))
        return found

    def take(self, wish: Wish, number: int | None, watch: Watch) -> list[Run]:
        """Tests each open offer, or the one for `wish.skill`. What passes waits for the owner's approval."""
        agent = self._profiles.get(wish.agent)
        if not self._lineage.pins.trusts(key := self.upstream(agent).key):
            raise PsosError(f"You no longer trust the key of its upstream, {key}.")
        offers = [
            offer for offer in self.of(agent, number, wish.domain) if wish.skill in ("", offer.remit.name)
        ]
        if not (
            chosen := [offer for offer in offers if offer.is_open or (wish.skill and not offer.obstacle)]
        ):
            why = " ".join(offer.obstacle or "It has been tested here already." for offer in offers[:1])
            raise PsosError(
                f"That release has nothing to test. {why or 'It changes no skill of this agent.'}"
            )
        return [
            self._evolving.prove(replace(wish, skill=offer.remit.name), offer.genome, offer.upstream, watch)
            for offer in chosen
        ]

    def stay(self, agent: str, number: int) -> None:
        """Later releases are still kept, and not offered. 0 ends that."""
        chain = self.upstream(profile := self._profiles.get(agent))
        number = number and chain.release(number).number
        self._doors.governance.audit.record(OWNER, "stay on release", agent=profile.name, number=str(number))
        self._holdings.tie(profile, stays_on=number)

    def later(self, agent: str, days: float = LATER_DAYS) -> None:
        if not 0 <= days <= MOST_DAYS:
            raise PsosError(f"An offer can be put off for up to {MOST_DAYS:,} days.")
        self.upstream(profile := self._profiles.get(agent))
        self._holdings.tie(profile, put_off=time.time() + days * DAY_SECONDS)

    def tidings(self) -> Iterator[Tiding]:
        for agent in self._profiles.all():
            ties = self._holdings.ties(agent)
            is_wanted = ties.upstream and agent.life is Life.ACTIVE and ties.put_off <= time.time()
            is_shut = self._doors.governance.contacts.of(agent.name).state is State.ISOLATED
            if is_shut or not (is_wanted and self._lineage.pins.trusts(ties.upstream)):
                continue
            if offers := [offer for offer in self.of(agent) if offer.is_open]:
                number, skills = offers[0].upstream.number, counted(len(offers), "skill")
                text = f"Release {number} of its upstream would change {skills}. It has not been tested here."
                yield Tiding("offered", agent.name, f"{agent.name} agent", text)

    def _is_a_change(self, track: Track, remit: Remit, genome: Genome) -> bool:
        """The shipped version is one only where it would undo an earlier release."""
        lineage, active = self._lineage, self._lineage.active(track)
        is_shipped = genome in (lineage.root(remit), Genome.of(lineage.releases.base, remit))
        runs_a_release = bool(active and lineage.pins.origin(active.artefact.digest))
        return genome != lineage.running(track)[1] and (runs_a_release or not is_shipped)

    def _tested(self, track: Track, genome: Genome) -> Version | None:
        same = (v for v in self._lineage.versions.all() if (v.track, v.artefact.genome) == (track, genome))
        return max(filter(self._settles, same), key=lambda version: version.made, default=None)

    def _settles(self, version: Version) -> bool:
        """Not if its test ran out of time, or its proposal has gone stale."""
        if self._ledger.standing(version) is Standing.PROPOSED:
            return not self._ledger.unmendable(version)
        seen = self._ledger.observed(version)
        return seen.cases >= LEAST_CASES or not (seen.canary and seen.passed >= version.contract.tests)
