"""The store of memories. Each change passes admission and the audit log, and only the owner deletes one."""

import threading
import time
from collections.abc import Callable, Iterable

from psos.core.governance.audit import OWNER, Audit
from psos.core.identity.signing import Signer
from psos.core.memory.admission import admitted
from psos.core.memory.memory import Memory, Standing
from psos.core.memory.subjects import replaces
from psos.core.release.kernel import Approver, Kind
from psos.core.release.receipts import Receipts
from psos.core.release.register import Register
from psos.text.terms import fold
from psos.vault.dossiers import Dossiers, compartment_of
from psos.vault.vault import Domain, Vault

YEAR = 365 * 24 * 3600


def told(text: str, domain: str, how: str, task: str = "") -> Memory:
    """What the owner said, in their own words."""
    return Memory(
        text=" ".join(text.split()),
        domain=domain,
        origin="owner",
        derivation=how,
        events=(task,) if task else (),
        expires=time.time() + YEAR,
    )


class Memories:
    def __init__(self, vault: Vault, audit: Audit) -> None:
        self._vault, self._audit, self._store = vault, audit, Dossiers(vault, Memory)
        self._lock = threading.Lock()  # or two rivals that come at once could both be believed
        self.receipts = Receipts(vault.system, Signer(vault.keys), audit, Kind.MEMORY)
        self._register = Register(Kind.MEMORY, self.receipts, self._in_force)

    def get(self, memory: str) -> Memory:
        return self._store.get(memory)

    def all(self) -> list[Memory]:
        self._expire()
        return self._store.all()

    def believed(self, domains: Iterable[Domain]) -> list[Memory]:
        return [m for m in self._store.all(Standing.BELIEVED, domains=domains) if m.expires > time.time()]

    def rivals(self, memory: Memory) -> list[Memory]:
        """Beliefs of its domain and its agent that it would replace."""
        return [
            other
            for other in self.believed([self._vault.domain(memory.domain)])
            if other.id != memory.id
            and other.keeper == memory.keeper
            and (
                fold(other.text) == fold(memory.text)
                or replaces(memory.text, other.text)
                or (
                    memory.habit and other.habit and other.habit.but(value=memory.habit.value) == memory.habit
                )
            )
        ]

    def admit(self, memory: Memory, by: str = OWNER, approved: bool = False) -> Memory:
        """Safe to repeat with the same memory."""
        memory = admitted(memory, approved)
        with self._lock:
            rivals = self.rivals(memory) if memory.state is Standing.BELIEVED else []
            stored = self._store.find(memory.id)
            earlier = stored.contradicts if stored and stored.text == memory.text else ()
            against = (*memory.contradicts, *earlier, *(rival.id for rival in rivals))
            memory = memory.but(contradicts=tuple(dict.fromkeys(against)))
            self._audit.record(by, "remember", memory=memory.id, origin=memory.origin, state=memory.state)
            if stored:
                memory = memory.but(domain=stored.domain)
            memory = self._keep(memory, self._store.save if stored else self._store.add, approved)
            for rival in rivals:
                self.revise(rival.but(state=Standing.SUPERSEDED, seen=False), by)
        return memory

    def confirm(self, memory: str) -> Memory:
        """The owner accepts a proposal or renews a belief. One that was replaced stands beside its rival."""
        found = self.get(memory).but(expires=time.time() + YEAR, seen=True)
        if found.state is not Standing.SUPERSEDED:
            return self.admit(found, approved=True)
        self._audit.record(OWNER, "remember", memory=found.id)
        return self._keep(admitted(found, approved=True), self._store.save, approved=True)

    def edit(self, memory: str, text: str) -> Memory:
        old = self.get(memory)
        new = told(text, old.domain, "You edited it.").but(id=old.id, events=old.events, sources=old.sources)
        return self.admit(new.but(agent=old.agent))

    def revise(self, memory: Memory, by: str) -> Memory:
        """A change of standing or confidence that believes nothing new."""
        self._audit.record(by, "revise memory", memory=memory.id, state=memory.state)
        return self._store.save(memory)

    def forget(self, memory: str) -> None:
        self._audit.record(OWNER, "forget memory", memory=self.get(memory).id)
        self._store.remove(memory)

    def retract(self, memory: str) -> None:
        """For an undo: what it replaced is believed again."""
        if found := self._store.find(memory):
            for rival in filter(None, map(self._store.find, found.contradicts)):
                if rival.state is Standing.SUPERSEDED and found.state is Standing.BELIEVED:
                    self.revise(rival.but(state=Standing.BELIEVED, seen=True), OWNER)
            self.forget(memory)

    def _keep(self, memory: Memory, store: Callable[[Memory], Memory], approved: bool) -> Memory:
        """A belief is a lasting change, with receipts. A proposal is not."""
        if memory.state is not Standing.BELIEVED:
            return store(memory)
        by, said = Approver.OWNER if approved else Approver.POLICY, memory.origin == "owner"
        return self._register.change(memory.id, self._digest(memory), by, lambda: store(memory), said)

    def _in_force(self, memory: str) -> str:
        found = self._store.find(memory)
        return self._digest(found) if found and found.state is Standing.BELIEVED else ""

    def _digest(self, memory: Memory) -> str:
        """Keyed by the domain that keeps it, so a receipt says nothing once that is shredded."""
        home = self._vault.domain(memory.domain)
        if not home.compartment:
            home = compartment_of(self._vault, memory.sources, memory.kind) or home
        return home.digest(memory.model_dump_json(include={"id", "text", "origin", "habit", "expires"}))

    def _expire(self) -> None:
        """One that expired by a clock that ran ahead is believed again, unless another has replaced it."""
        for memory in self._store.all(Standing.BELIEVED, Standing.EXPIRED):
            is_due = memory.expires <= time.time()
            if is_due and memory.state is Standing.BELIEVED:
                self.revise(memory.but(state=Standing.EXPIRED, seen=False), "scheduler")
            elif not is_due and memory.state is Standing.EXPIRED and not self.rivals(memory):
                self.revise(memory.but(state=Standing.BELIEVED, seen=True), "scheduler")
