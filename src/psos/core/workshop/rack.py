"""Keeps every version of the written tools, with what its tests showed. It puts none into use."""

import secrets
import threading
from contextlib import suppress
from enum import StrEnum

from psos.core.governance.audit import Audit
from psos.core.identity.signing import Forged, Signed, Signer
from psos.core.release.kernel import Approver, Contract, Kind, Observation, Violation
from psos.core.release.receipts import Decision, Outcome, Receipts
from psos.core.tasks.toolbox import Toolbox
from psos.core.workshop import admission
from psos.core.workshop.calling import function_in
from psos.core.workshop.design import Design, Order, as_name, designed
from psos.core.workshop.testing import Report, examine
from psos.errors import PsosError
from psos.progress import Watch
from psos.records import Record
from psos.vault.dossiers import Dossier, Dossiers
from psos.vault.vault import Domain, Vault

PREFIX = "written-"
MOST_VERSIONS = 200


class Altered(PsosError):
    def __init__(self) -> None:
        super().__init__(
            "This tool is no longer what you approved, so it is not run. Roll it back or remove it."
        )


class Standing(StrEnum):
    PROPOSED = "proposed"
    ACTIVE = "active"
    FAILED = "failed"  # the kernel refused it
    REJECTED = "rejected"
    SUPERSEDED = "superseded"
    ROLLED_BACK = "rolled back"


class Certificate(Record):
    report: Report
    seen: Observation


class Version(Dossier):
    kind = "tool version"
    design: Design
    contract: Contract
    certificate: Signed
    task: str = ""  # in which an agent wrote it

    @property
    def title(self) -> str:
        return self.design.name


class Rack:
    def __init__(self, vault: Vault, toolbox: Toolbox, audit: Audit) -> None:
        self.versions, self.lock = Dossiers(vault, Version), threading.RLock()
        self.receipts = Receipts(vault.system, Signer(vault.keys), audit, Kind.TOOL)
        self._vault, self._toolbox, self._examiner = vault, toolbox, Signer(vault.keys, "evaluator")

    def of(self, tool: str) -> list[Version]:
        return [version for version in self.versions.all() if version.design.tool == tool]

    def pin(self, tool: str) -> str:
        """The digest of the version in use, or ""."""
        return manifest.pin if (manifest := self._toolbox.get(tool)) else ""

    def running(self, tool: str) -> Version | None:
        if not (pin := self.pin(tool)):
            return None
        if not (version := next((v for v in self.of(tool) if v.design.digest == pin), None)):
            raise Altered
        return version

    def draft(self, order: Order, agent: str, home: Domain) -> tuple[Design, Domain]:
        """All but its code. A new version stays in the domain of the earlier ones."""
        if len(self.versions.all()) >= MOST_VERSIONS:
            raise PsosError(f"The workshop keeps up to {MOST_VERSIONS} versions. Remove a tool first.")
        if not order.revises:
            if home.compartment:
                raise PsosError(
                    "A tool cannot be kept in a compartment, as every list of tools describes it."
                )
            return designed(order, PREFIX + secrets.token_hex(4), agent), home
        if not (earlier := self.of(order.revises)) or earlier[-1].design.agent != agent:
            raise PsosError(f"The {agent} agent has written no such tool.")
        running = self.running(order.revises)
        design = designed(order, order.revises, agent, (running or earlier[-1]).design, running is not None)
        return design.but(number=earlier[-1].design.number + 1), self._vault.domain(earlier[-1].domain)

    def submit(self, design: Design, home: Domain, watch: Watch, task: str = "") -> Version:
        """Tests it, and asks the kernel. It is stored either way."""
        design, parent = _named(design), self._in_use(design.tool)
        report = examine(design, watch)
        certificate = Certificate(report=report, seen=admission.observed(design, report, parent))
        version = Version(
            domain=home.name,
            task=task,
            design=design,
            contract=admission.claimed(design, parent),
            certificate=self._examiner.sign(f"tests of {design.tool}", certificate),
        )
        with self.lock:
            if found := self.violations(version):
                self.reject(version, Approver.POLICY, found)
            return self.versions.add(version)

    def certificate(self, version: Version) -> Certificate:
        return self._examiner.open(f"tests of {version.design.tool}", version.certificate, Certificate)

    def violations(self, version: Version) -> list[Violation]:
        try:
            seen = self.certificate(version).seen
        except Forged:
            return [Violation(check="evidence", why="The examiner did not sign its results.")]
        return admission.violations(version.contract, version.design, seen, self._in_use(version.design.tool))

    def reject(self, version: Version, by: Approver, found: list[Violation]) -> None:
        contract = version.contract
        with self.lock:
            self.receipts.add(
                Decision(
                    verdict="reject",
                    change=Kind.TOOL,
                    track=Kind.TOOL,
                    parent=contract.parent,
                    version=version.design.tool,
                    digest=contract.artefact,
                    approver=by,
                    evaluator=contract.evaluator,
                    violations=tuple(found),
                )
            )

    def standing(self, version: Version) -> Standing:
        """It follows from the toolbox and the receipts, so a crash cannot leave two records at odds."""
        if (digest := version.contract.artefact) == self.pin(version.design.tool):
            return Standing.ACTIVE
        made = [d for d, outcome in self.receipts.outcomes() if outcome is Outcome.COMMITTED]
        if ended := [decision for decision in made if decision.parent == digest]:
            return Standing.ROLLED_BACK if ended[-1].verdict == "roll back" else Standing.SUPERSEDED
        for receipt in self.receipts.all():
            if isinstance(receipt, Decision) and (receipt.verdict, receipt.digest) == ("reject", digest):
                return Standing.REJECTED if receipt.approver is Approver.OWNER else Standing.FAILED
        return Standing.PROPOSED

    def _in_use(self, tool: str) -> Design | None:
        return version.design if (version := self.running(tool)) else None


def _named(design: Design) -> Design:
    with suppress(PsosError):  # its tests will say what is wrong
        design = design.but(
            name=design.name or as_name(function_in(design.code, len(design.takes_text)).name)
        )
    return design.but(name=design.name or "unnamed")
