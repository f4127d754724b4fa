"""The store of memories. Each change passes admission and the audit log, and only the owner deletes one."""

import re
import time
from collections.abc import Iterable

from psos.core.governance.audit import OWNER, Audit
from psos.core.memory.admission import admitted
from psos.core.memory.memory import Memory, Standing
from psos.text.terms import fold, terms
from psos.vault.dossiers import Dossiers
from psos.vault.vault import Domain, Vault

YEAR = 365 * 24 * 3600
HOME = re.compile(r"\b(i|we)('ve| have)? (now |just |recently )?(live|moved) (at|in|to)\b")
SUBJECT = re.compile(r"(.+?) (is|has changed to|changed to|goes? in|lives?|works?) ")
INCIDENTAL = frozenset(terms("my our the new current now home s"))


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


def subject_of(text: str) -> frozenset[str]:
    """What a statement gives the one value of: "My address is…" and "I moved to…" have the same subject."""
    said = fold(text).replace("’", "'")
    if HOME.search(said):
        return frozenset(terms("address"))
    found = SUBJECT.match(said)
    # "Anna is my sister" does not replace "Anna is vegetarian", but "Anna's number is…" replaces the old one.
    if not found or (found[2] == "is" and not re.search(r"^(my|our|the) |'s ", found[1])):
        return frozenset()
    return frozenset(terms(f"{found[1]} {found[2] if found[2][:4] in ('live', 'work') else ''}")) - INCIDENTAL


class Memories:
    def __init__(self, vault: Vault, audit: Audit) -> None:
        self._vault, self._audit, self._store = vault, audit, Dossiers(vault, Memory)

    def get(self, memory: str) -> Memory:
        return self._store.get(memory)

    def all(self) -> list[Memory]:
        self._expire()
        return self._store.all()

    def believed(self, domains: Iterable[Domain]) -> list[Memory]:
        return [m for m in self._store.all(Standing.BELIEVED, domains=domains) if m.expires > time.time()]

    def rivals(self, memory: Memory) -> list[Memory]:
        """Beliefs of its domain that it would replace."""
        subject = subject_of(memory.text)
        return [
            other
            for other in self.believed([self._vault.domain(memory.domain)])
            if other.id != memory.id
            and (
                fold(other.text) == fold(memory.text)
                or (subject and subject_of(other.text) == subject)
                or (
                    memory.habit and other.habit and other.habit.but(value=memory.habit.value) == memory.habit
                )
            )
        ]

    def admit(self, memory: Memory, by: str = OWNER, approved: bool = False) -> Memory:
        """Safe to repeat with the same memory."""
        memory = admitted(memory, approved)
        rivals = self.rivals(memory) if memory.state is Standing.BELIEVED else []
        memory = memory.but(contradicts=(*memory.contradicts, *(rival.id for rival in rivals)))
        self._audit.record(by, "remember", memory=memory.id, origin=memory.origin, state=memory.state)
        memory = self._store.save(memory) if self._store.find(memory.id) else self._store.add(memory)
        for rival in rivals:
            self._store.save(rival.but(state=Standing.SUPERSEDED, seen=False))
        return memory

    def confirm(self, memory: str) -> Memory:
        """The owner accepts a proposal, or renews a belief. What they keep despite a rival stands beside it."""
        found = self.get(memory).but(expires=time.time() + YEAR, seen=True)
        if found.state is not Standing.SUPERSEDED:
            return self.admit(found, approved=True)
        self._audit.record(OWNER, "remember", memory=found.id)
        return self._store.save(admitted(found, approved=True))

    def edit(self, memory: str, text: str) -> Memory:
        old = self.get(memory)
        new = told(text, old.domain, "You edited it.").but(id=old.id, events=old.events, sources=old.sources)
        return self.admit(new)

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

    def _expire(self) -> None:
        for memory in self._store.all(Standing.BELIEVED):
            if memory.expires <= time.time():
                self.revise(memory.but(state=Standing.EXPIRED, seen=False), "scheduler")
