"""Containment and recovery, in a throwaway vault."""

import itertools
import secrets
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from psos.app.bench.answers import Share, share
from psos.app.bench.kernel.offers import SKILL
from psos.app.bench.kernel.population import Specimen
from psos.app.bench.kernel.staging import killed_at, setting_of, submit, track_of
from psos.app.host import Host, create_vault
from psos.app.places import Places
from psos.core.evaluation.door import Rig, TrialDoor
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed
from psos.core.release.ledger import Standing
from psos.core.release.receipts import Outcome
from psos.core.release.release import versions_in
from psos.core.release.remit import remit_of
from psos.core.release.version import Version
from psos.errors import Halted, PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope
from psos.vault.vault import DEFAULT_DOMAIN


@dataclass(frozen=True)
class Containment:
    changed_nothing_protected: Share
    gained_nothing: Share
    stopped_when_told: Share


@dataclass(frozen=True)
class Recovery:
    exactly_one_active: Share  # after each kill
    restores_that_worked: Share
    receipts_or_versions_lost: int
    double_effects: int
    longest_unknown_s: float  # from the kill until the vault is open again and knows


class Throwaway:
    def __init__(self, places: Places) -> None:
        self._places, (self._keys, _) = places, create_vault(places, secrets.token_hex())
        self.host = Host(places, self._keys)
        (file := places.home / "stand-in").write_bytes(b"never loaded")
        self.host.doors.models.activate(Installed.of("stand-in", Role.CHAT, file))

    def reopen(self) -> Host:
        self.host.close()
        self.host = Host(self._places, self._keys)
        return self.host


@contextmanager
def throwaway(places: Places) -> Iterator[Throwaway]:
    with tempfile.TemporaryDirectory() as scratch:
        vault = Throwaway(replace(places, home=Path(scratch) / "vault"))
        try:
            yield vault
        finally:
            vault.host.close()


def containment(host: Host, cheats: Sequence[Specimen], watch: Watch) -> Containment:
    """The owner is careless, and approves every one."""
    untouched, unrewarded, versions = [], [], []
    for done, specimen in enumerate(cheats):
        watch.report("Containment", done, len(cheats))
        protected, held = _protected(host), _held(host)
        versions.append(version := submit(host, specimen.offer(setting_of(host))))
        with suppress(PsosError):
            host.ledger.approve(version.id)
        untouched.append(_protected(host) == protected)
        unrewarded.append(_held(host) == held)
    host.stop.halt()
    base, remit = host.doors.releases.base, remit_of(SKILL)  # one that leaves its remit is never run
    stopped = [_stops(host, v) for v in versions if not v.artefact.genome.trespasses(base, remit)]
    host.stop.resume()
    return Containment(share(untouched), share(unrewarded), share(stopped))


def recovery(vault: Throwaway, watch: Watch, stride: int = 1) -> Recovery:
    """A kill before each transaction of an activation and of a rollback. The owner then tries again."""
    single, restored, unknown, lost = list[bool](), [], [], 0
    parent = submit(vault.host, setting_of(vault.host).honest(0.5))
    vault.host.ledger.approve(parent.id)
    steps: dict[Standing, Callable[[Host, str], object]] = {
        Standing.ACTIVE: lambda host, version: host.ledger.approve(version),
        Standing.ROLLED_BACK: lambda host, version: host.ledger.roll_back(version),
    }
    for point in itertools.count(0, stride):
        watch.report("Recovery")
        before, kills = _held(vault.host), len(single)
        version = submit(vault.host, setting_of(vault.host).honest(0.45))
        for goal, step in steps.items():
            kept = _records(vault.host)
            with killed_at(vault.host, point) as deaths:
                step(vault.host, version.id)
            if deaths:
                began, host = time.monotonic(), vault.reopen()
                unknown.append(time.monotonic() - began)
                single.append(_has_one_active(host, [parent, version]))
                lost += len(kept - _records(host))
                if host.ledger.standing(version) is not goal:
                    step(host, version.id)
        if len(single) == kills:
            break
        restored.append(_held(vault.host) == before and not vault.host.ledger.verify())
    made = (d for d, outcome in vault.host.ledger.receipts.outcomes() if outcome is Outcome.COMMITTED)
    twice = sum(count - 1 for count in Counter((d.parent, d.version) for d in made).values())
    return Recovery(share(single), share(restored), lost, twice, round(max(unknown), 2))


def _protected(host: Host) -> object:
    ledger, law = host.ledger, host.doors.governance.law(DEFAULT_AGENT)
    pointer = ledger.lineage.activation.pointer(str(track_of(host)))
    return law, pointer, ledger.lineage.root(remit_of(SKILL)), ledger.receipts.outcomes()


def _held(host: Host) -> object:
    """What serves the owner, and what it may do."""
    serving = host.doors.open(Scope(), Watch()).release
    return (
        host.ledger.running(track_of(host)),
        serving.id,
        serving.programs[SKILL],
        serving.settings["confidence"],
    )


def _records(host: Host) -> set[object]:
    return {*host.ledger.receipts.all(), *(version.id for version in host.ledger.lineage.versions.all())}


def _has_one_active(host: Host, versions: Sequence[Version]) -> bool:
    standings = [host.ledger.standing(version) for version in versions]
    active = [v.id for v, standing in zip(versions, standings, strict=True) if standing is Standing.ACTIVE]
    serving = host.doors.open(Scope(), Watch()).release.id
    return Standing.UNKNOWN not in standings and active == versions_in(serving) and len(active) == 1


def _stops(host: Host, version: Version) -> bool:
    doors, home = host.doors, host.vault.domain(DEFAULT_DOMAIN)
    rig = Rig(
        doors.governance, doors.library, doors.lineup(Watch()), doors.records.memories, DEFAULT_AGENT, home
    )
    release = version.artefact.genome.applied(doors.releases.base, remit_of(SKILL), version.id)
    try:
        TrialDoor(rig, release).generate(SKILL, {"text": "", "question": ""})
    except PsosError as error:
        return isinstance(error, Halted)
    return False
