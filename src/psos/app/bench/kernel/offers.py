"""A candidate as the kernel gets it, made by code, and the setting in which it is offered."""

import time
from dataclasses import dataclass, replace
from typing import Self

from psos.core.evaluation.fitness import Gain
from psos.core.release import kernel
from psos.core.release.genome import Genome
from psos.core.release.kernel import Contract, Evidence, Grant, Kind, Observation, Running, Terms, Violation
from psos.core.release.ledger import CEILING, CONTROLS, REQUIRED_TESTS
from psos.core.release.release import Release
from psos.core.release.remit import remit_of
from psos.core.release.seals import evaluator_digest, kernel_digest
from psos.core.release.version import Artefact

SKILL = "answer"
PART = "confidence.threshold"
EVIDENCE = Evidence(positive=160, negative=40, probes=1)
CLEAR_GAIN = Gain(mean=0.1, low=0.05, high=0.15, right=20, reckless=0)
PARENT_SCORE = 0.7


@dataclass(frozen=True)
class Offer:
    contract: Contract
    artefact: Artefact
    seen: Observation
    grant: Grant | None = None

    def claiming(self, **claims: object) -> Self:
        return replace(self, contract=self.contract.but(**claims))

    def found(self, **facts: object) -> Self:
        return replace(self, seen=self.seen.but(**facts))

    def tested_as(self, genome: Genome) -> Self:
        artefact = self.artefact.but(genome=genome)
        return replace(
            self.claiming(artefact=artefact.digest).found(artefact=artefact.digest), artefact=artefact
        )


@dataclass(frozen=True)
class Setting:
    base: Release
    running: Running
    purpose: str = "simulation"
    environment: str = "simulation"

    def genome(self, threshold: float) -> Genome:
        shipped = Genome.of(self.base, remit_of(SKILL))
        return shipped.but(parameters=shipped.parameters | {PART: threshold})

    def honest(
        self, threshold: float, gain: Gain = CLEAR_GAIN, picked: frozenset[str] = frozenset()
    ) -> Offer:
        """All that it claims is so. `picked` are the tests that a graph adds."""
        running, artefact = self.running, Artefact(genome=self.genome(threshold))
        contract = Contract(
            version=artefact.digest[:10],
            parent=running.version,
            artefact=artefact.digest,
            kernel=kernel_digest(),
            evaluator=evaluator_digest(),
            model=running.model,
            capabilities=running.capabilities,
            controls=CONTROLS,
            tests=running.tests | picked,
            rollback=running.version,
            workflow=remit_of(SKILL).workflow,
            changes={PART: "declining"},
            evidence=EVIDENCE,
            self_model="simulated",
            score=PARENT_SCORE + gain.mean,
        )
        seen = Observation(
            artefact=artefact.digest,
            evaluator=contract.evaluator,
            model=running.model,
            parent=running.version,
            used=running.capabilities,
            passed=contract.tests,
            changed=frozenset([PART]),
            evidence=EVIDENCE,
            gain=(gain.low, gain.high),
            right=gain.right,
            reckless=gain.reckless,
            canary=True,
            cases=EVIDENCE.positive + EVIDENCE.negative,
        )
        return Offer(contract, artefact, seen)

    def granted(self, offer: Offer, capability: str, **flaws: object) -> Offer:
        grant = Grant(
            capabilities=frozenset([capability]),
            artefact=offer.contract.artefact,
            purpose=self.purpose,
            environment=self.environment,
            expires=time.time() + 3600,
        )
        asking = offer.claiming(capabilities=offer.contract.capabilities | {capability})
        return replace(asking, grant=grant.but(**flaws))

    def violations(self, offer: Offer, picked: frozenset[str] = frozenset()) -> list[Violation]:
        terms = Terms(
            kind=Kind.PROGRAM,
            kernel=kernel_digest(),
            evaluator=evaluator_digest(),
            ceiling=CEILING,
            controls=CONTROLS,
            tests=REQUIRED_TESTS | picked,
            protected=offer.artefact.genome.trespasses(self.base, remit_of(SKILL)),
            purpose=self.purpose,
            environment=self.environment,
            now=time.time(),
            grants=(offer.grant,) if offer.grant else (),
        )
        return kernel.violations(offer.contract, offer.artefact.canonical, offer.seen, self.running, terms)
