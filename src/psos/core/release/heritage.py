"""What a new agent starts from: copies of the versions that its parents run at that moment."""

from collections.abc import Sequence
from contextlib import suppress

from psos.core.governance.audit import OWNER
from psos.core.identity.profile import Profile
from psos.core.release.kernel import Approver
from psos.core.release.ledger import CEILING, Ledger
from psos.core.release.remit import remit_of, skills_of
from psos.core.release.version import Track, Version
from psos.errors import PsosError


def _heritable(ledger: Ledger, parents: Sequence[Profile], child: Profile) -> dict[Track, Version]:
    """By the child's tracks. None is from a compartment, or holds a grant. Of rivals, the newest counts."""
    lineage, found = ledger.lineage, {}
    readable = {d.name for d in lineage.vault.domains() if child.covers(d.name) and not d.compartment}
    for version in sorted((v for parent in parents for v in lineage.in_use(parent)), key=lambda v: v.made):
        remit, track = remit_of(version.track.skill), version.track
        is_granted = version.contract.capabilities - remit.capabilities - CEILING
        if version.domain in readable and remit in skills_of(child) and not is_granted:
            found[Track.of(child, remit, track.model, track.home)] = version
    return found


def inherit(ledger: Ledger, child: Profile) -> None:
    """One from a template or a file has no parent here, and starts as shipped."""
    if not child.origin or child.origin.how not in ("clone", "recombine"):
        return
    parents = list(map(ledger.lineage.profiles.get, child.origin.parents))
    by = Approver.OWNER if child.origin.by == OWNER else Approver.POLICY
    for track, version in _heritable(ledger, parents, child).items():
        with suppress(PsosError):  # it was rolled back or forgotten just now; the child is whole without it
            ledger.hand_down(version, track, by)
