"""The causal self-model: how an agent's parts depend on each other. It predicts, and never permits."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache

from psos import resources
from psos.core.release.remit import Remit
from psos.records import Record

GUARDS_OF = "guards of "


class Graph(Record):
    uses: dict[str, tuple[str, ...]]  # a node is "type:name"

    @staticmethod
    @cache
    def shipped() -> "Graph":
        return Graph.model_validate(resources.load("graph"))

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.uses, sort_keys=True).encode()).hexdigest()[:16]

    def reached(self, nodes: Iterable[str]) -> set[str]:
        """Those nodes, and all that depends on them."""
        found = set(nodes)
        while more := {node for node, used in self.uses.items() if not found.isdisjoint(used)} - found:
            found |= more
        return found

    def touched(self, remit: Remit, parts: Iterable[str], kind: str) -> list[str]:
        """The names of the nodes of one type that a change to these parts of a genome can affect."""
        reached = self.reached(node_of(remit, part) for part in parts)
        return sorted(node.partition(":")[2] for node in reached if node.startswith(f"{kind}:"))

    def tests(self, remit: Remit, parts: Iterable[str]) -> frozenset[str]:
        """The guards of the other skills that such a change can reach."""
        return frozenset(
            GUARDS_OF + skill for skill in self.touched(remit, parts, "skill") if skill != remit.name
        )

    def effect(self, remit: Remit, part: str) -> str:
        return ", ".join(self.touched(remit, [part], "step"))


def node_of(remit: Remit, part: str) -> str:
    return f"setting:{part.partition('.')[0]}" if part in remit.parameters else f"program:{remit.program}"
