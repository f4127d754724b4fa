"""How good an agent is with a tool: a Beta estimate from checked outcomes, and from nothing else."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

from psos.core.memory.memory import Episode
from psos.core.tasks.manifest import Manifest

HALF_LIFE_SECONDS = 180 * 24 * 3600  # the machine and the owner's files change too
AFTER_A_CHANGE = 0.25  # what an outcome is still worth under another model, or another version of the tool


@dataclass(frozen=True)
class Competence:
    successes: float = 0.0
    failures: float = 0.0
    tasks: tuple[str, ...] = ()  # the evidence
    stale: int = 0  # outcomes from before a change of model or tool
    fresh: int = 0

    @property
    def chance(self) -> float:
        return (1 + self.successes) / (2 + self.successes + self.failures)

    @property
    def spread(self) -> float:
        return math.sqrt(self.chance * (1 - self.chance) / (3 + self.successes + self.failures))


def competence(
    episodes: Sequence[Episode], tool: Manifest, model: str, now: float | None = None
) -> Competence:
    """A task that the owner undid counts for nothing: that may be a fault, or a change of mind."""
    undone = {episode.parent for episode in episodes if episode.state == "undone"}
    weights, tasks, stale = {True: 0.0, False: 0.0}, [], 0
    for episode in episodes:
        for use in episode.uses if episode.parent not in undone else ():
            if use.tool == tool.name:
                changes = (episode.model != model) + (use.version != tool.version)
                age = max(0.0, (now or time.time()) - episode.made)
                strength = use.strength if use.worked else 1.0
                weights[use.worked] += strength * AFTER_A_CHANGE**changes * 0.5 ** (age / HALF_LIFE_SECONDS)
                tasks.append(episode.parent or "")
                stale += changes > 0
    return Competence(weights[True], weights[False], tuple(dict.fromkeys(tasks)), stale, len(tasks) - stale)
