"""The backups that this vault has made: making, checking and replacing them."""

import hashlib
import shutil
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from typing import Self

from psos.core.governance.audit import OWNER, Audit
from psos.core.identity.profile import Profiles
from psos.core.identity.signing import Signer
from psos.errors import PsosError
from psos.progress import Watch
from psos.records import Record
from psos.text.counting import counted
from psos.vault.backup import making, restoring
from psos.vault.backup.archive import BLOCK_BYTES, Contents, Reading
from psos.vault.entries import Entries
from psos.vault.store import Store
from psos.vault.vault import Vault
from psos.vault.ways import Locks

SUFFIX = ".psosbackup"
STILL_HELD = (
    "Any old backup still holds this domain, for anyone with the passphrase or recovery key of its time. "
    "Shredding reaches no backup, copy or export."
)


class Known(Record):
    id: str
    number: int  # they are ordered by this, as the clock may be wrong
    path: Path
    made: datetime
    size: int
    sha256: str
    domains: tuple[str, ...]  # by id, so that the name of a shredded one is not kept
    opened_by: str  # differs once the passphrase or the recovery key does
    complete: bool
    scheduled: bool

    @property
    def described(self) -> str:
        facts = f"{self.made.astimezone():%d %b %Y, %H:%M} · {self.megabytes}"
        return facts if self.complete else f"{facts} · incomplete"

    @property
    def megabytes(self) -> str:
        return f"{self.size / 1e6:,.1f} MB"

    @classmethod
    def of(cls, reading: Reading, path: Path, number: int, scheduled: bool = False) -> Self:
        return cls(
            id=reading.id,
            number=number,
            path=path,
            made=reading.contents.made,
            size=reading.size,
            sha256=reading.sha256,
            domains=tuple(reading.contents.domains),
            opened_by=_fingerprint(reading.contents.heritage.locks),
            complete=not reading.contents.damaged,
            scheduled=scheduled,
        )


class _Partial(Record):
    path: Path


@dataclass(frozen=True)
class Made:
    backup: Known
    domains: list[str]
    damaged: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"Backed up to {self.backup.path} ({self.backup.megabytes}), and verified. "
            "It opens with your present passphrase or recovery key."
        )

    @property
    def warning(self) -> str:
        return incomplete(self.damaged) if self.damaged else ""


@dataclass(frozen=True)
class Replacement:
    made: list[Known]
    removed: list[Known]
    out_of_reach: list[Known]

    def __str__(self) -> str:
        lines = [f"Made and verified {known.path}." for known in self.made]
        lines += [f"{counted(len(self.removed), 'old backup')} replaced."] * bool(self.removed)
        lines += [
            f"Still there, and out of reach: {known.path}. Plug in its drive." for known in self.out_of_reach
        ]
        return "\n".join(lines) or "No backup that this vault knows of holds a shredded domain."


def verified(contents: Contents) -> str:
    made, domains = contents.made.astimezone(), ", ".join(contents.domains.values())
    return f"It opens, and is whole. It was made on {made:%d %b %Y, %H:%M}, and holds: {domains}."


def incomplete(damaged: Collection[str]) -> str:
    return (
        f"The backup is incomplete: it lacks what is damaged in this vault ({', '.join(damaged)}). "
        "Keep your earlier backups."
    )


def register(system: Store) -> Entries[Known]:
    return Entries(system, "backup", Known)


def dated_name(now: datetime) -> str:
    return f"psos-{now:%Y-%m-%d-%H%M%S}{SUFFIX}"


class Backups:
    def __init__(self, vault: Vault, audit: Audit, profiles: Profiles) -> None:
        self._vault, self._audit, self._profiles = vault, audit, profiles
        self._known = register(vault.system)
        self._partials = Entries(vault.system, "partial backup", _Partial)
        self._one_at_a_time, self._at_work = threading.RLock(), list[Watch]()
        shutil.rmtree(vault.keys.home / making.SCRATCH, ignore_errors=True)  # of work that was cut short
        restoring.clear_up(vault.keys.home)
        if self._partials.names():
            with suppress(PsosError):  # a full disk must not keep the vault shut
                self._tidy()

    @property
    def needs_passphrase(self) -> bool:
        """Once, in a vault from before there were backups."""
        return self._vault.keys.locks.passphrase is None

    @property
    def is_busy(self) -> bool:
        return bool(self._at_work)

    def all(self) -> list[Known]:
        """Newest first."""
        return sorted(self._known.all().values(), key=lambda known: -known.number)

    def is_there(self, known: Known) -> bool:
        return making.own_id(self._vault.keys, known.path) == known.id

    def opens_today(self, known: Known) -> bool:
        """With the present passphrase, and with the present recovery key."""
        return known.opened_by == _fingerprint(self._vault.keys.locks)

    def stale(self) -> list[Known]:
        """Those that hold a domain which has since been shredded."""
        live = {one for (one,) in self._vault.system.rows("SELECT id FROM domain WHERE NOT shredding")}
        return [known for known in self.all() if not live.issuperset(known.domains)]

    def make(self, target: Path, watch: Watch, scheduled: bool = False) -> Made:
        """Given a folder, it names the file by the time. An incomplete backup never replaces another."""
        with self._alone(watch):
            target = self._unused(target) if target.is_dir() else target
            replacing = self._require_free(target)
            self._tidy()
            self._partials.put(str(target), _Partial(path=making.partial_of(target)))
            self._audit.record(OWNER, "back up")
            number = max((known.number for known in self.all()), default=0) + 1
            try:
                with making.backing_up(self._vault, target, self._lasting_keys, watch) as reading:
                    if replacing and (damaged := reading.contents.damaged):
                        raise PsosError(
                            f"This vault has damage in: {', '.join(damaged)}. So {target} was not replaced. "
                            "To back up the rest, name a new file."
                        )
                    # Before it is in place, so that a crash cannot leave a backup that we do not know of.
                    self._known.put(reading.id, known := Known.of(reading, target, number, scheduled))
            finally:
                with suppress(PsosError):
                    self._tidy()
            return Made(known, list(reading.contents.domains.values()), reading.contents.damaged)

    def problem_of(self, known: Known, watch: Watch) -> str:
        """Reads it all, to see that it is still the file which was verified when it was made."""
        digest = hashlib.sha256()
        try:
            with known.path.open("rb") as file:
                while block := file.read(BLOCK_BYTES):
                    watch.report(f"Checking {known.path.name}", min(file.tell(), known.size), known.size)
                    digest.update(block)
        except OSError as error:
            return f"It cannot be read: {error.strerror}."
        return "" if digest.hexdigest() == known.sha256 else "It is damaged, or has been altered."

    def remove(self, known: Known) -> None:
        """Whatever else has taken its name is left alone."""
        if self.is_there(known):
            self._audit.record(OWNER, "remove backup")
            known.path.unlink()
            self._known.remove(known.id)

    def replace_stale(self, watch: Watch) -> Replacement:
        """Each folder gets a new backup, which is verified before that folder's old ones go."""
        with self._alone(watch):
            self._tidy()
            made, reachable = [], [known for known in self.stale() if self.is_there(known)]
            for folder in dict.fromkeys(known.path.parent for known in reachable):
                newest, *older = (known for known in reachable if known.path.parent == folder)
                new = self.make(folder if newest.scheduled else newest.path, watch, newest.scheduled)
                if new.damaged:
                    raise PsosError(f"{new.warning} None was removed from {folder}.")
                made.append(new.backup)
                for known in (newest, *older):
                    self.remove(known)
            return Replacement(made, reachable, self.stale())

    @contextmanager
    def _alone(self, watch: Watch) -> Iterator[None]:
        with watch.holding(self._one_at_a_time, "Waiting for another backup"):
            self._at_work.append(watch)
            try:
                yield
            finally:
                self._at_work.pop()

    def _lasting_keys(self) -> list[str]:
        owner, evaluator = Signer(self._vault.keys), Signer(self._vault.keys, "evaluator")
        agents = (owner.of_agent(profile.identity) for profile in self._profiles.all())
        return ["audit", *(signer.purpose for signer in (owner, evaluator, *agents))]

    def _unused(self, folder: Path) -> Path:
        first = folder / dated_name(datetime.now().astimezone())
        names = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
        return next(path for path in chain([first], names) if not path.exists())

    def _require_free(self, target: Path) -> bool:
        """Whether it would replace an earlier backup of this vault. Nothing else is ever replaced."""
        if target.is_relative_to(self._vault.keys.home):
            raise PsosError(
                "A backup inside the vault's own folder would be lost with it. Choose another place."
            )
        if not target.parent.is_dir():
            raise PsosError(f"There is no folder {target.parent}. Is its drive plugged in?")
        if not target.exists() or (target.is_file() and not target.stat().st_size):
            return False
        if not making.own_id(self._vault.keys, target):
            raise PsosError(
                f"{target} is already there, and is no backup of this vault. Choose another name."
            )
        return True

    def _tidy(self) -> None:
        """Remove what a crash has left, and forget backups that are gone from a drive which is there."""
        for name, partial in self._partials.all().items():
            with suppress(OSError):
                if _is_mounted(partial.path.parent):
                    partial.path.unlink(missing_ok=True)
                    self._partials.remove(name)
        for known in self.all():
            with suppress(OSError):
                if known.path.exists():
                    gone = making.own_id(self._vault.keys, known.path) not in (None, known.id)
                else:
                    gone = _is_mounted(known.path.parent)
                if gone:
                    self._known.remove(known.id)


def _fingerprint(locks: Locks) -> str:
    return hashlib.sha256(locks.model_dump_json().encode()).hexdigest()[:16]


def _is_mounted(folder: Path) -> bool:
    """An unplugged drive leaves no folder, or an empty one."""
    return folder.is_dir() and any(folder.iterdir())
