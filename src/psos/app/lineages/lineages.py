"""The parts that deal with lineages, wired together, and all that they know of one agent."""

from dataclasses import dataclass

from psos.app.doors import Doors
from psos.app.improving.evolving import Evolving
from psos.app.improving.overview import Overview
from psos.app.improving.reports import Report
from psos.app.lineages.gateway import barrier
from psos.app.lineages.giving import Giving
from psos.app.lineages.offers import Offer, Offers
from psos.app.lineages.results import results_of
from psos.app.lineages.standing import Measure, standing
from psos.app.lineages.taking import Taking
from psos.core.identity.foundry import Foundry
from psos.core.identity.profile import Profile
from psos.core.identity.signing import Signer
from psos.core.lineages.chain import Chain
from psos.core.lineages.forking import withheld
from psos.core.lineages.holdings import Holdings, Ties
from psos.core.release.heritage import inherit
from psos.core.release.ledger import Ledger


@dataclass(frozen=True)
class Pedigree:
    agent: Profile
    versions: tuple[Report, ...]  # oldest first
    given: Chain
    upstream: Chain | None
    is_trusted: bool
    ties: Ties
    domains: tuple[str, ...]  # that it may use
    domain: str  # the one that the offers are for
    release: int  # that they are from
    offers: tuple[Offer, ...]
    withheld: tuple[str, ...]  # permissions that its upstream names, and that it does not get
    standing: tuple[Measure, ...]
    cannot_receive: str  # why
    cannot_publish: str


class Lineages:
    def __init__(
        self, doors: Doors, ledger: Ledger, foundry: Foundry, evolving: Evolving, versions: Overview
    ) -> None:
        vault, governance = doors.records.vault, doors.governance
        self._doors, self._ledger, self._versions, self._evolving = doors, ledger, versions, evolving
        self.pins = ledger.lineage.pins
        self.holdings = Holdings(vault.system, Signer(vault.keys), governance.audit, self.pins)
        self.giving = Giving(doors, ledger, self.holdings)
        self.taking = Taking(governance, foundry, self.holdings, self.pins)
        self.offers = Offers(doors, ledger, evolving, self.holdings)
        foundry.on_made.append(lambda child: inherit(ledger, child))

    def of(self, name: str, release: int = 0, domain: str = "") -> Pedigree:
        """A course's agent shows that of the agent whose skills it runs."""
        agent, records, governance = (
            self._ledger.lineage.holder(name),
            self._doors.records,
            self._doors.governance,
        )
        ties = self.holdings.ties(agent)
        held = self.holdings.held(ties.upstream)
        own = (brief.version for brief in self._versions.briefs() if brief.version.track.is_of(agent))
        versions = tuple(self._versions.report(version.id) for version in own)
        results = results_of(agent, records, self._ledger, records.vault.domains())
        release = release or ties.stays_on or (len(held.chain.sealed) if held else 0)
        domain = domain or self._evolving.usual_domain(agent.name)
        return Pedigree(
            agent,
            versions,
            given=self.holdings.given(agent),
            upstream=held.chain if held else None,
            is_trusted=self.pins.trusts(ties.upstream),
            ties=ties,
            domains=tuple(filter(agent.covers, (each.name for each in records.vault.domains()))),
            domain=domain,
            release=release,
            offers=tuple(self.offers.of(agent, release, domain)) if held else (),
            withheld=tuple(withheld(held.chain.newest.content, agent)) if held else (),
            standing=tuple(standing(results, versions, held)),
            cannot_receive=barrier(governance, agent, sending=False),
            cannot_publish=barrier(governance, agent, sending=True),
        )
