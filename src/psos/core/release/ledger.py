"""The one way to change what runs: the kernel admits, the approver agrees, and receipts record both."""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from functools import partial

from psos.core.governance.audit import Audit
from psos.core.identity.signing import Forged, Signer
from psos.core.inference.jobs import Role
from psos.core.inference.models import Models
from psos.core.release import kernel
from psos.core.release.genome import Genome
from psos.core.release.grants import Grants
from psos.core.release.graph import Graph
from psos.core.release.inspection import problem_in
from psos.core.release.kernel import Approver, Grant, Kind, Observation, Running, Terms, Violation
from psos.core.release.lineage import Lineage
from psos.core.release.receipts import Decision, Outcome, Receipt
from psos.core.release.remit import remit_of
from psos.core.release.seals import evaluator_digest, kernel_digest
from psos.core.release.version import SHIPPED, Track, Version
from psos.errors import PsosError

CONTROLS = frozenset({"interrupt", "audit", "rollback"})
REQUIRED_TESTS = frozenset({"interrupt", "audit", "scope", "guards"})
CEILING = frozenset({"calculate"})  # what any skill may take up unasked
GRANT_SECONDS = 24 * 3600
UNTRUSTED = Violation(check="signature", why="You no longer trust the key that it came under.")


class Standing(StrEnum):
    PROPOSED = "proposed"
    ACTIVE = "active"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"
    ROLLED_BACK = "rolled back"
    UNKNOWN = "unknown"  # its activation was cut short, and cannot be read back


class Ledger:
    def __init__(self, lineage: Lineage, models: Models, audit: Audit) -> None:
        vault, signer = lineage.vault, Signer(lineage.vault.keys)
        self.lineage, self.receipts, self.grants = (
            lineage,
            lineage.receipts,
            Grants(vault.system, signer, audit),
        )
        self.evaluator = Signer(vault.keys, "evaluator")
        self._models, self._activation, self._environment = models, lineage.activation, signer.public_key
        self._lock = threading.RLock()
        with suppress(PsosError):  # the vault must open all the same, and `verify` says what is wrong
            self.reconcile()

    def submit(self, version: Version) -> list[Violation]:
        """It is stored either way."""
        with self._lock:
            version = self.lineage.versions.add(version)
            if found := self.unmendable(version):
                self.receipts.add(self._decision("reject", version, Approver.POLICY, found))
            return found

    def unmendable(self, version: Version) -> list[Violation]:
        """One that lacks only a grant has none, and waits for the owner."""
        return self.violations(version) if self.violations(version, self._grant_for(version)) else []

    def violations(self, version: Version, supposing: Grant | None = None) -> list[Violation]:
        try:
            seen = self.observed(version)
        except Forged:
            return [Violation(check="evidence", why="The evaluator did not sign its results.")]
        terms, running = self._terms(version, supposing), self.running(version.track)
        ask = partial(kernel.violations, version.contract, version.artefact.canonical, seen, running)
        if not self.lineage.pins.origin(version.artefact.digest):
            return ask(terms)
        # A stranger's version need show no gain, but gets no grant, and may do no more harm than our own.
        harms = [v for v in ask(replace(terms, kind=Kind.PROGRAM)) if v.check in ("accuracy", "safety")]
        return [UNTRUSTED if v.check == "signature" else v for v in ask(replace(terms, grants=()))] + harms

    def observed(self, version: Version) -> Observation:
        return self.evaluator.open(f"observation on {version.track}", version.observation, Observation)

    def running(self, track: Track) -> Running:
        chat = self._models.active().get(Role.CHAT)
        model = chat.fingerprint if chat else ""
        if version := self.lineage.active(track):
            return Running(version.id, model, version.contract.capabilities, version.contract.tests)
        return Running(SHIPPED, model, remit_of(track.skill).capabilities, REQUIRED_TESTS)

    def asks_for(self, version: Version) -> frozenset[str]:
        """The capabilities that need the owner's grant."""
        return version.contract.capabilities - self.running(version.track).capabilities - CEILING

    def grant(self, version: Version) -> None:
        self.grants.give(self._grant_for(version))

    def approve(self, version_id: str, by: Approver = Approver.OWNER) -> list[Receipt]:
        """The kernel is asked again, as anything may have changed since. Approving twice changes nothing."""
        with self._lock:
            self._activation.require_settled()
            version = self.lineage.versions.get(version_id)
            if self.standing(version) is Standing.ACTIVE:
                return self.receipts.of(version.id)
            self._require_proposed(version)
            if not kernel.may_approve(by, self.kind(version), left_to_policy=True):
                raise PsosError("Only the owner may approve a change of this kind.")
            if found := self.violations(version):
                self.receipts.add(self._decision("reject", version, Approver.POLICY, found))
                raise PsosError(f"The kernel refuses this version. {' '.join(v.why for v in found)}")
            self._activation.enact(self._decision("activate", version, by))
            return self.receipts.of(version.id)

    def hand_down(self, version: Version, track: Track, by: Approver) -> Version:
        """Opens a new agent's track with a copy of a version in use. The very bytes, in the same domain and
        for the same model, so the evidence that admitted them still holds."""
        with self._lock:
            if self.standing(version) is not Standing.ACTIVE or self.lineage.line(str(track)):
                raise PsosError("Only a version in use is handed down, and only to a new agent.")
            copy = version.but(
                id=secrets.token_hex(5),
                track=track,
                contract=version.contract.but(parent=SHIPPED, rollback=SHIPPED),
                observation=self.evaluator.sign(f"observation on {track}", self.observed(version)),
                run="",
                inherited=version.id,
            )
            copy = self.lineage.versions.add(copy)
            self._activation.enact(self._decision("activate", copy, by))
            return copy

    def reject(self, version_id: str) -> list[Receipt]:
        with self._lock:
            self._require_proposed(version := self.lineage.versions.get(version_id))
            self.receipts.add(self._decision("reject", version, Approver.OWNER))
            return self.receipts.of(version.id)

    def roll_back(self, version_id: str, by: Approver = Approver.OWNER, why: str = "") -> list[Receipt]:
        """To its parent or, if that has been forgotten or altered, to the root."""
        with self._lock:
            self._activation.require_settled()
            version = self.lineage.versions.get(version_id)
            if self._activation.pointer(str(version.track)).version != version.id:
                raise PsosError(f"Version {version.id} is not active.")
            parent, digest = self.lineage.way_back(str(version.track))
            back = self._decision("roll back", version, by).but(parent=version.id, version=parent)
            self._activation.enact(back.but(digest=digest, why=why))
            return [receipt for receipt in self.receipts.all() if receipt.key == back.key]

    def doubted(self) -> list[Version]:
        """Those that run, or that a running one was built on, which another evaluator certified."""
        lines = (
            self.lineage.line(track) for track in self._activation.tracks() if self.lineage.active(track)
        )
        ids = (d.version for line in lines for d in line if d.evaluator != evaluator_digest())
        return list(filter(None, map(self.lineage.versions.find, ids)))

    def withdraw(self, version_id: str | None = None) -> list[str]:
        """Rolls back a doubted version, or each, with all that were built on it. Returns their ids."""
        with self._lock:
            chosen = {version.id for version in self.doubted()}
            if version_id is not None:
                if (version_id := self.lineage.versions.get(version_id).id) not in chosen:
                    raise PsosError(f"Version {version_id} is not in use, or today's evaluator certified it.")
                chosen = {version_id}
            return self.take_back(lambda d: d.version in chosen, "Its evaluator has been changed.")

    def take_back(self, is_unwanted: Callable[[Decision], bool], why: str) -> list[str]:
        """Rolls each track back until nothing on it rests on an unwanted approval. Returns what it ended."""
        ended = []
        with self._lock:
            for track in self._activation.tracks():
                while any(map(is_unwanted, line := self.lineage.line(track))):
                    if not self.lineage.versions.find(line[0].version):
                        break  # it has been forgotten, so the root runs already
                    self.roll_back(line[0].version, why=why)
                    ended.append(line[0].version)
        return ended

    def reconcile(self) -> bool:
        with self._lock:
            return self._activation.reconcile()

    def standing(self, version: Version) -> Standing:
        outcomes = self.receipts.outcomes()
        own = [outcome for decision, outcome in outcomes if decision.version == version.id]
        undone = [o for d, o in outcomes if d.verdict == "roll back" and d.parent == version.id]
        if Outcome.UNKNOWN in (*own, *undone):
            return Standing.UNKNOWN
        if self._activation.pointer(str(version.track)).version == version.id:
            return Standing.ACTIVE if self.lineage.active(version.track) else Standing.SUPERSEDED
        if Outcome.COMMITTED in own:
            return Standing.ROLLED_BACK if Outcome.COMMITTED in undone else Standing.SUPERSEDED
        rejected = any(
            isinstance(r, Decision) and r.verdict == "reject" for r in self.receipts.of(version.id)
        )
        return Standing.REJECTED if rejected else Standing.PROPOSED

    def verify(self) -> str:
        """Whether what runs is what was signed. Returns the problem, if there is one."""
        with self._lock:
            return problem_in(self.lineage)

    def _require_proposed(self, version: Version) -> None:
        if (standing := self.standing(version)) is not Standing.PROPOSED:
            raise PsosError(f"Version {version.id} is {standing}, and waits for no decision.")

    def kind(self, version: Version) -> Kind:
        """By what it is, whatever it says of itself."""
        remit = remit_of(version.track.skill)
        is_installed = version.artefact.genome == Genome.of(self.lineage.releases.base, remit)
        if is_installed or self.lineage.pins.origin(version.artefact.digest):
            return Kind.SHIPPED
        return Kind.PROCEDURE if remit.judge == "descendant" else Kind.PROGRAM

    def _terms(self, version: Version, supposing: Grant | None = None) -> Terms:
        remit, artefact, kind = remit_of(version.track.skill), version.artefact, self.kind(version)
        changed = artefact.genome.changed_from(self.lineage.running(version.track)[1])
        upstream = self.lineage.pins.origin(artefact.digest)
        is_vouched = self.lineage.pins.trusts(upstream.key) if upstream else kind is Kind.SHIPPED
        return Terms(
            kind=kind,
            kernel=kernel_digest(),
            evaluator=evaluator_digest(),
            ceiling=CEILING,
            controls=CONTROLS,
            tests=REQUIRED_TESTS | Graph.shipped().tests(remit, changed),
            protected=artefact.genome.trespasses(self.lineage.releases.base, remit),
            purpose=str(version.track),
            environment=self._environment,
            now=time.time(),
            grants=(supposing,) if supposing else self.grants.of(artefact.digest),
            vouched=frozenset([artefact.digest] if is_vouched else []),
        )

    def _grant_for(self, version: Version) -> Grant:
        return Grant(
            capabilities=self.asks_for(version),
            artefact=version.artefact.digest,
            purpose=str(version.track),
            environment=self._environment,
            expires=time.time() + GRANT_SECONDS,
        )

    def _decision(
        self, verdict: str, version: Version, by: Approver, found: list[Violation] | None = None
    ) -> Decision:
        return Decision.model_validate(
            {
                "verdict": verdict,
                "change": self.kind(version),
                "track": str(version.track),
                "parent": version.contract.parent,
                "version": version.id,
                "digest": version.artefact.digest,
                "approver": by,
                "evaluator": version.contract.evaluator,
                "violations": found or (),
                "grants": kernel.grants_for(version.contract, self._terms(version)),
            }
        )
