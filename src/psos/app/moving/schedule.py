"""Backups that make themselves. What is due follows from those that were made, so sleep loses none."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import Field, ValidationError

from psos.app.moving.backups import Backups, Known, Made
from psos.core.governance.audit import OWNER, Audit
from psos.core.schedule.scheduler import Run, Scheduler, local_now
from psos.errors import Cancelled, PsosError, explain
from psos.progress import Watch
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.vault import Vault

MARKER = ".psos-backups"  # tells the owner's folder from the empty one that an unplugged drive leaves
RETRY_AFTER = timedelta(hours=1)
GRACE = timedelta(days=2)  # for a drive to be plugged in, before the owner is told
JOB = "backup"


class Plan(Record):
    folder: Path
    every_days: int = Field(default=1, ge=1, le=365, title="Days between backups")
    keep: int = Field(default=7, ge=1, le=1000, title="Backups to keep")
    since: datetime

    def __str__(self) -> str:
        often = "every day" if self.every_days == 1 else f"every {self.every_days} days"
        kept = "The last one is" if self.keep == 1 else f"The last {self.keep} are"
        return f"Backed up {often} to {self.folder}. {kept} kept."


class _State(Record):
    plan: Plan | None = None
    invited: bool = False  # the owner has answered the invitation, one way or the other
    failure: Run | None = None


class BackupSchedule:
    def __init__(
        self,
        backups: Backups,
        vault: Vault,
        audit: Audit,
        scheduler: Scheduler,
        working: Callable[[Watch], AbstractContextManager[object]],
    ) -> None:
        self.on_changed: Callable[[], None] = lambda: None
        self._backups, self._home, self._audit = backups, vault.keys.home, audit
        self._entries, self._upkeep = Entries(vault.system, "backup schedule", _State), scheduler.runs
        self._working = working
        scheduler.beside.append(self.keep_up)

    @property
    def plan(self) -> Plan | None:
        return self._state.plan

    @property
    def should_invite(self) -> bool:
        return not self._state.invited

    def set(self, folder: Path, every_days: int | None = None, keep: int | None = None) -> Plan:
        """What is not given stays as it was."""
        given = {"folder": folder, "every_days": every_days, "keep": keep, "since": local_now()}
        earlier = self.plan.model_dump() if self.plan else {}
        try:
            plan = Plan.model_validate(earlier | {name: v for name, v in given.items() if v is not None})
        except ValidationError as error:
            fault = error.errors()[0]
            raise PsosError(f"{Plan.model_fields[str(fault['loc'][0])].title}: {fault['msg']}.") from None
        if folder.is_relative_to(self._home):
            raise PsosError("Backups inside the vault's own folder would be lost with it. Choose another.")
        if not folder.parent.is_dir():
            raise PsosError(f"There is no folder {folder.parent}. Is its drive plugged in?")
        folder.mkdir(exist_ok=True)
        (folder / MARKER).touch()
        self._audit.record(OWNER, "schedule backups")
        self._save(_State(plan=plan, invited=True))
        return plan

    def turn_off(self) -> None:
        self._audit.record(OWNER, "end scheduled backups")
        self._save(_State(invited=True))

    def is_due(self, now: datetime) -> bool:
        if not (plan := self.plan):
            return False
        if not (last := next(iter(self._made(plan)), None)) or not self._backups.opens_today(last):
            return True
        # One that lies ahead was made before the clock was put back.
        return not last.made <= now < last.made + timedelta(days=plan.every_days)

    def run(self, watch: Watch) -> Made:
        """Make one now. Only a complete backup pushes out a complete one."""
        if not (plan := self.plan):
            raise PsosError(
                "No folder is chosen for backups. Choose one with `psos backups schedule FOLDER`."
            )
        if not _is_there(plan):
            raise PsosError(_absent(plan))
        try:
            made = self._backups.make(plan.folder, watch, scheduled=True)
            rivals = [known for known in self._made(plan) if made.backup.complete or not known.complete]
            for known in rivals[plan.keep :]:
                self._backups.remove(known)
        except Cancelled:
            raise
        except Exception as error:
            self._note(f"The last backup failed. {explain(error)}")
            raise
        self._note(made.warning)
        return made

    def keep_up(self) -> None:
        """At each poll. It waits for an absent drive, and after a failure for an hour."""
        now, state = local_now(), self._state
        resting = state.failure and state.failure.at <= now < state.failure.at + RETRY_AFTER
        if (
            state.plan
            and not resting
            and not self._backups.is_busy
            and self.is_due(now)
            and _is_there(state.plan)
        ):
            with self._working(watch := Watch()), suppress(PsosError, OSError):  # `run` has noted it
                self.run(watch)
            self.on_changed()
        if self._tell():
            self.on_changed()

    def problem(self) -> str:
        """What the owner should hear: a backup that failed, is incomplete or is overdue."""
        now, state = local_now(), self._state
        if not (plan := state.plan):
            return ""
        last = max((known.made for known in self._made(plan)[:1]), default=plan.since)
        if now > last + timedelta(days=plan.every_days) + GRACE and not _is_there(plan):
            return f"The backup is overdue: there has been none for {(now - last).days} days. {_absent(plan)}"
        return state.failure.problem if state.failure else ""

    @property
    def _state(self) -> _State:
        return self._entries.get("owner") or _State()

    def _made(self, plan: Plan) -> list[Known]:
        return [
            known for known in self._backups.all() if known.scheduled and known.path.parent == plan.folder
        ]

    def _note(self, problem: str) -> None:
        self._save(self._state.but(failure=Run(at=local_now(), problem=problem) if problem else None))

    def _save(self, state: _State) -> None:
        self._entries.put("owner", state)
        self._tell()

    def _tell(self) -> bool:
        """Today shows the problems that upkeep has found. Returns whether ours is new."""
        told, problem = self._upkeep.get(JOB), self.problem()
        if changed := problem != (told.problem if told else ""):
            self._upkeep.put(JOB, Run(at=local_now(), problem=problem))
        return changed


def _is_there(plan: Plan) -> bool:
    return os.path.exists(plan.folder / MARKER)  # noqa: PTH110  (a failing drive must not raise)


def _absent(plan: Plan) -> str:
    return f"The folder {plan.folder} is not there. Plug in its drive, or choose the folder again."
