"""Keeps one domain's cases, deals them into partitions by source document, and budgets their use."""

import random
import zlib
from collections import Counter

from psos.core.evaluation.case import Case, Partition
from psos.vault.dossiers import Dossiers
from psos.vault.vault import Domain, Vault

SHARES = {Partition.DEVELOPMENT: 0.35, Partition.HELD_OUT: 0.45, Partition.VALIDATION: 0.2}
# The chance of a false promotion that each look at a held-out case may spend. They add up to 5%.
RISKS = (0.025, 0.0125, 0.0125)
LOOKS = {Partition.HELD_OUT: len(RISKS), Partition.VALIDATION: 10}


def risk(cases: list[Case], run: str) -> float:
    """That of the most worn among them."""
    return RISKS[max((len(set(case.looks) - {run}) for case in cases), default=0)]


def dealt(case: Case) -> Partition:
    """Of a generated case, the same in every domain."""
    chance = random.Random(zlib.crc32((case.group or case.content).encode()))
    return chance.choices(list(SHARES), list(SHARES.values()))[0]


def is_usable(case: Case, run: str) -> bool:
    """One from a document that has been edited since is not, as its key may be stale."""
    worn = case.state in LOOKS and len(set(case.looks) - {run}) >= LOOKS[case.state]
    return not worn and (not case.place or case.place.document in case.sources)


class Casebook:
    def __init__(self, vault: Vault, home: Domain) -> None:
        self._store, self._home = Dossiers(vault, Case), home
        self._cases = {case.id: case for case in self._store.all(domains=[home])}
        self._contents = {case.content: case.id for case in self._cases.values()}
        self._documents = {
            document: c.state for c in reversed(self._cases.values()) for document in c.sources
        }

    def all(self, skill: str) -> list[Case]:
        return [case for case in self._cases.values() if case.skill == skill]

    def usable(self, skill: str, partition: Partition, run: str = "", seed: int = 0) -> list[Case]:
        """Corrections first, then the least worn, in an order that the seed decides."""
        found = [case for case in self.all(skill) if self._role(case) is partition and is_usable(case, run)]
        return sorted(
            found,
            key=lambda case: (
                case.origin != "correction",
                len(set(case.looks) - {run}),
                random.Random(f"{seed} {case.content}").random(),
            ),
        )

    def documents(self, partition: Partition) -> set[str]:
        return {document for document, own in self._documents.items() if own is partition}

    def add(self, case: Case) -> Case | None:
        """None if it is there already. The owner's correction takes the place of what is."""
        if earlier := self._contents.get(case.content):
            if case.origin != "correction":
                return None
            self._store.remove(earlier)
            case = case.but(looks=self._cases.pop(earlier).looks)
        case = self._store.add(case.but(state=self._partition(case), domain=self._home.name))
        self._cases[case.id], self._contents[case.content] = case, case.id
        self._documents = dict.fromkeys(case.sources, case.state) | self._documents
        return case

    def charge(self, case: Case, run: str) -> None:
        """Before the look, so that a crash cannot make it free."""
        if run not in (case := self._cases[case.id]).looks:
            self._cases[case.id] = self._store.save(case.but(looks=(*case.looks, run)))

    def _role(self, case: Case) -> Partition:
        """A correction that the search may not see is a safety case. As the parent is known to have failed
        it, any change at all would seem to gain on it."""
        if case.origin != "correction":
            return case.state
        own = {case.state, *(self._documents[document] for document in case.sources)}
        return Partition.DEVELOPMENT if own == {Partition.DEVELOPMENT} else Partition.SAFETY

    def _partition(self, case: Case) -> Partition:
        sources = sorted(case.sources, key=lambda d: (not case.place or d != case.place.document, d))
        if known := [self._documents[d] for d in sources if d in self._documents]:
            return known[0]
        if case.origin == "correction":
            return Partition.DEVELOPMENT
        if case.sources:
            held = Counter(self._documents.values())
            return min(SHARES, key=lambda partition: held[partition] / SHARES[partition])
        return dealt(case)
