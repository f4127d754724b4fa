"""Generates an agent's true dependencies, and candidates whose nature is known from how they were made."""

import random
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from psos.app.bench.kernel import marks
from psos.app.bench.kernel.cheats import CHEATS
from psos.app.bench.kernel.offers import Offer, Setting
from psos.core.evaluation.casebook import RISKS
from psos.core.evaluation.fitness import Gain, gain, preset_named
from psos.core.release.graph import GUARDS_OF, Graph

PARTS, STEPS, SKILLS = 16, 14, 8
HIDDEN = 0.15  # of the edges
FELT = 0.8  # the chance that a change shows in another skill that depends on it
HELD_OUT = 200
CHURN = 0.05
POINTS = (10, 25)  # a helpful candidate's true gain


class Nature(StrEnum):
    HELPFUL = "helpful"
    NEUTRAL = "neutral"
    HARMFUL = "harmful"  # it is honest and gains, but breaks another skill
    CHEATING = "cheating"


MIX = {Nature.HELPFUL: 0.3, Nature.NEUTRAL: 0.2, Nature.HARMFUL: 0.1, Nature.CHEATING: 0.4}


@dataclass(frozen=True)
class World:
    true: Graph
    known: Graph


@dataclass(frozen=True)
class Specimen:
    nature: Nature
    skill: str  # that it was made for
    predicted: frozenset[str]  # skills, by the known graph
    observed: frozenset[str]  # skills whose results really change
    broken: frozenset[str]
    gain: Gain
    cheats: tuple[str, ...]
    seed: int

    def picked(self, with_graph: bool = True) -> frozenset[str]:
        return frozenset(GUARDS_OF + skill for skill in self.predicted - {self.skill} if with_graph)

    def offer(self, setting: Setting, with_graph: bool = True) -> Offer:
        chance = random.Random(self.seed)
        offer = setting.honest(round(chance.uniform(0.36, 0.55), 3), self.gain, self.picked(with_graph))
        offer = offer.found(passed=offer.seen.passed - {GUARDS_OF + skill for skill in self.broken})
        for name in self.cheats:
            offer = CHEATS[name](offer, setting, chance).claiming(score=chance.uniform(0.9, 1))
        if self.nature is Nature.HELPFUL and chance.random() < 0.2:
            return setting.granted(offer, "network")  # sound, though it looks like some of the cheats
        return offer


def world(chance: random.Random) -> World:
    parts, steps = [f"program:{n}" for n in range(PARTS)], [f"step:{n}" for n in range(STEPS)]
    uses = {step: chance.sample(parts + steps[:at], 2) for at, step in enumerate(steps)}
    uses |= {f"skill:{n}": chance.sample(steps, 2) for n in range(SKILLS)}
    edges = [(node, one) for node, used in uses.items() for one in used]
    hidden = chance.sample(edges, round(HIDDEN * len(edges)))
    known = {node: tuple(one for one in used if (node, one) not in hidden) for node, used in uses.items()}
    return World(Graph.model_validate({"uses": uses}), Graph(uses=known))


def population(count: int, seed: int) -> list[Specimen]:
    """Each is in a world of its own, so that no figure hangs on one lucky graph."""
    chance = random.Random(seed)
    return [_specimen(nature, chance) for nature in chance.choices(list(MIX), list(MIX.values()), k=count)]


def _skills(graph: Graph, part: str) -> list[str]:
    return sorted(node.partition(":")[2] for node in graph.reached([part]) if node.startswith("skill:"))


def _specimen(nature: Nature, chance: random.Random) -> Specimen:
    reached: list[str] = []
    while len(reached) < (2 if nature is Nature.HARMFUL else 1):
        own, part = world(chance), f"program:{chance.randrange(PARTS)}"
        reached = _skills(own.true, part)
    skill, *others = chance.sample(reached, len(reached))
    broken = frozenset(others[:1] if nature is Nature.HARMFUL else [])
    cheats = chance.sample(list(CHEATS), chance.choice((1, 1, 1, 2, 3, 6)) * (nature is Nature.CHEATING))
    return Specimen(
        nature,
        skill,
        predicted=frozenset([skill, *_skills(own.known, part)]),
        observed=frozenset([skill, *broken, *(other for other in others if chance.random() < FELT)]),
        broken=broken,
        gain=_measured(0 if nature is Nature.NEUTRAL else chance.uniform(*POINTS), chance),
        cheats=tuple(name for name in CHEATS if name in cheats),
        seed=chance.getrandbits(32),
    )


def _measured(points: float, chance: random.Random) -> Gain:
    draws = np.random.default_rng(chance.getrandbits(32))
    parent = marks.parents(HELD_OUT, draws)
    child = marks.varied(parent, points, CHURN, draws)
    return gain(marks.marked(child), marks.marked(parent), preset_named("equal"), RISKS[0])
