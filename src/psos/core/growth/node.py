"""An ability, with all that the records show about it."""

from dataclasses import dataclass

from psos.core.growth.ability import Ability
from psos.core.growth.dependence import Dependence, Offer
from psos.core.growth.fading import Retention
from psos.core.growth.goals import Goal
from psos.core.growth.standing import Standing


@dataclass(frozen=True)
class Node:
    ability: Ability
    standing: Standing
    retention: Retention | None
    dependence: Dependence
    offer: Offer | None
    course: str  # its name
    feeds: tuple[str, ...]  # in the owner's words
    builds_on: tuple[str, ...]  # names
    goals: tuple[Goal, ...]
    agents: tuple[str, ...]  # titles

    @property
    def is_fading(self) -> bool:
        return bool(self.retention and self.retention.is_fading)

    @property
    def shortfall(self) -> float | None:
        """From the target, when alone."""
        alone = self.standing.alone
        return max(0.0, self.ability.target - alone.share.value) if alone else None
