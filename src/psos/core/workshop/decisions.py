"""What only the owner does with a written tool. No door leads here."""

from collections.abc import Callable

from psos.core.governance.audit import OWNER, Audit
from psos.core.identity.profile import Profiles
from psos.core.release.kernel import Approver, Kind
from psos.core.release.register import Register
from psos.core.tasks.toolbox import Toolbox
from psos.core.workshop.admission import manifest_of
from psos.core.workshop.rack import PREFIX, Rack, Standing, Version
from psos.errors import PsosError
from psos.vault.vault import Vault


class Decisions:
    def __init__(self, rack: Rack, toolbox: Toolbox, profiles: Profiles, vault: Vault, audit: Audit) -> None:
        self._rack, self._toolbox, self._profiles = rack, toolbox, profiles
        self._vault, self._audit = vault, audit
        self._register = Register(Kind.TOOL, rack.receipts, rack.pin)

    def approve(self, version: Version) -> None:
        """The kernel is asked again, as anything may have changed since. Approving twice changes nothing."""
        with self._rack.lock:
            if self._rack.standing(version) is Standing.ACTIVE:
                return
            self._require_proposed(version)
            if found := self._rack.violations(version):
                self._rack.reject(version, Approver.POLICY, found)
                raise PsosError(f"The kernel refuses this tool. {' '.join(v.why for v in found)}")
            self._put_into_use(version, "activate")

    def reject(self, version: Version) -> None:
        with self._rack.lock:
            self._require_proposed(version)
            self._rack.reject(version, Approver.OWNER, [])

    def roll_back(self, tool: str) -> None:
        """To the version that it replaced or, if there is none or that has been altered, out of use."""
        with self._rack.lock:
            if not (pin := self._rack.pin(tool)):
                raise PsosError("That tool is not in use.")
            # By the receipts, which are signed, and not by what the version says of itself.
            approvals = (d for d, _ in self._rack.receipts.outcomes() if d.verdict == "activate")
            parent = {decision.digest: decision.parent for decision in approvals}.get(pin)
            if former := next((v for v in self._rack.of(tool) if v.design.digest == parent), None):
                self._put_into_use(former, "roll back")
            else:
                self._withdraw(tool, "")

    def remove(self, tool: str) -> None:
        """With the code and examples of every version."""
        with self._rack.lock:
            self._audit.record(OWNER, "remove tool", tool=tool)
            self._withdraw(tool, "It was removed.")
            for version in self._rack.of(tool):
                self._rack.versions.remove(version.id)

    def sweep(self) -> None:
        """Takes out of use those whose domain has been shredded. A damaged one may yet be mended."""
        with self._rack.lock:
            for tool in [name for name, manifest in self._toolbox.items() if manifest.source == "written"]:
                if not self._rack.of(tool) and not self._vault.damaged:
                    self._withdraw(tool, "Its domain was shredded.")

    def _put_into_use(self, version: Version, verdict: str) -> None:
        design, manifest = version.design, manifest_of(version.design)

        def make() -> None:
            # The manifest comes last, as a name in a profile gives nothing without it.
            self._revise(design.agent, lambda tools: tuple(dict.fromkeys((*tools, design.tool))))
            self._toolbox.put(manifest)

        self._register.change(
            design.tool,
            design.digest,
            Approver.OWNER,
            make,
            verdict=verdict,
            evaluator=version.contract.evaluator,
        )

    def _withdraw(self, tool: str, why: str) -> None:
        def make() -> None:
            self._toolbox.remove(tool)
            self._vault.system.purge()  # the manifest holds the owner's description
            for profile in self._profiles.all():  # a child may have inherited it
                self._revise(profile.name, lambda tools: tuple(name for name in tools if name != tool))

        if not tool.startswith(PREFIX):
            raise PsosError("That tool was not written here.")
        self._register.change(tool, "", Approver.OWNER, make, verdict="roll back", why=why)

    def _revise(self, agent: str, change: Callable[[tuple[str, ...]], tuple[str, ...]]) -> None:
        profile = self._profiles.get(agent)
        if (tools := change(profile.scope.tools)) != profile.scope.tools:
            self._profiles.revise(profile.but(scope=profile.scope.but(tools=tools)))

    def _require_proposed(self, version: Version) -> None:
        if (standing := self._rack.standing(version)) is not Standing.PROPOSED:
            state = "has failed its tests" if standing is Standing.FAILED else f"is {standing}"
            raise PsosError(f"That version {state}, and waits for no decision.")
