"""Approvals: each is bound to the digest of one exact effect, serves once, and expires."""

import threading
import time

from psos.core.governance.audit import OWNER, Audit
from psos.core.tasks.acts import Act, Stage
from psos.core.tasks.interruptions import Waiting
from psos.errors import PsosError
from psos.vault.dossiers import Dossiers

LASTS_SECONDS = 3 * 24 * 3600


class Approvals:
    def __init__(self, acts: Dossiers[Act], audit: Audit) -> None:
        self._acts, self._audit, self._lock = acts, audit, threading.Lock()

    def pending(self, task: str = "") -> list[Act]:
        return self._acts.all(Stage.WAITING, parent=task)

    def require(self, act: Act, why: str) -> None:
        """Returns only if the owner has agreed to this very effect, and it is not too late."""
        if act.state is Stage.APPROVED and act.approved == act.digest and time.time() < act.expires:
            return
        self._acts.save(act.but(state=Stage.WAITING, why=why, expires=time.time() + LASTS_SECONDS))
        raise Waiting

    def decide(self, approval: str, agree: bool, shown: str | None = None) -> Act:
        """`shown` is the digest of what the owner saw. Agreeing too late makes the task ask afresh."""
        with self._lock:
            act = self._acts.get(approval)
            if act.state is not Stage.WAITING:
                raise PsosError(f"That approval is not waiting: it is {act.state}.")
            if shown not in (None, act.digest):
                raise PsosError("That is not the change that you were shown.")
            if agree and time.time() >= act.expires:
                self._audit.record(OWNER, "approve", False, act=act.id, task=act.parent or "")
                return self._acts.save(act.but(state=Stage.LAPSED))
            self._audit.record(OWNER, "approve" if agree else "decline", act=act.id, task=act.parent or "")
            decided = (
                {"state": Stage.APPROVED, "approved": act.digest} if agree else {"state": Stage.DECLINED}
            )
            return self._acts.save(act.but(**decided))

    def withdraw(self, task: str) -> None:
        with self._lock:
            for act in self._acts.all(Stage.PROPOSED, Stage.WAITING, Stage.APPROVED, parent=task):
                self._acts.save(act.but(state=Stage.LAPSED))
