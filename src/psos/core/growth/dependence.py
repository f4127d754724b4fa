"""Whether the owner is coming to depend on agents for an ability, and what to offer them if so."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from psos.core.growth.ability import Ability
from psos.core.growth.results import DAY, Result, Source
from psos.core.growth.shares import Share, share
from psos.core.tasks.task import Mode, Task

PERIOD_DAYS = 30
PERIOD = PERIOD_DAYS * DAY
OFTEN = 3  # times handed over in a period
FEWEST_ANSWERS = 8  # of each kind in each period, before a gap is said to grow
WIDE, GROWTH = 0.2, 0.15
SNOOZE = 7 * DAY
Reason = Literal["delegated", "gap", "unexamined"]


@dataclass(frozen=True)
class Gap:
    helped: Share
    alone: Share

    @property
    def size(self) -> float:
        return self.helped.value - self.alone.value


@dataclass(frozen=True)
class Dependence:
    modes: dict[Mode, int]  # tasks and sittings, in the last period
    handed_over: int  # in that period, since the owner last did it alone
    gap: Gap | None
    earlier_gap: Gap | None  # in the period before

    @property
    def is_growing(self) -> bool:
        if not (self.gap and self.earlier_gap):
            return False
        fewest = min(min(gap.helped.of, gap.alone.of) for gap in (self.gap, self.earlier_gap))
        return fewest >= FEWEST_ANSWERS and self.gap.size >= max(WIDE, self.earlier_gap.size + GROWTH)


@dataclass(frozen=True)
class Offer:
    id: str  # the ability's, since each has one offer at most
    text: str
    course: str = ""
    unit: str = ""
    # Of the latest such task that was handed over.
    request: str = ""
    workspace: str = ""
    domain: str = ""
    reason: Reason = "delegated"


def dependence(results: Sequence[Result], handed_over: Sequence[Task], now: float) -> Dependence:
    """Imported history tells of neither help nor this product's modes, so it is left out."""
    own = [result for result in results if result.mode and result.at > now - 2 * PERIOD]
    recent = [result for result in own if result.at > now - PERIOD]
    tasks = [task for task in handed_over if task.made > now - PERIOD]
    modes = Counter(mode for mode, _ in {(result.mode, result.sitting) for result in recent})
    modes.update(task.contract.mode for task in tasks)
    last_alone = max((result.at for result in recent if result.alone), default=0.0)
    return Dependence(
        {mode: modes[mode] for mode in Mode},
        sum(task.made > last_alone for task in tasks),
        _gap(recent),
        _gap([result for result in own if result.at <= now - PERIOD]),
    )


def offer(
    ability: Ability, results: Sequence[Result], handed_over: Sequence[Task], now: float
) -> Offer | None:
    """It looks back two periods at most. Tasks are in order of time."""
    if not ability.critical or now < ability.snoozed_until:
        return None
    if not (concern := _concern(ability, dependence(results, handed_over, now), results, now)):
        return None
    reason, text = concern
    latest = next((task for task in reversed(handed_over) if task.made > now - 2 * PERIOD), None)
    task = (latest.contract.request, latest.contract.workspace, latest.domain) if latest else ("", "", "")
    return Offer(ability.id, text, ability.course, ability.unit, *task, reason)


def _gap(results: Sequence[Result]) -> Gap | None:
    helped = share(result.right for result in results if result.tests_helped)
    alone = share(r.alone for r in results if r.tests_alone and r.source is not Source.SELF_GRADED)
    return Gap(helped, alone) if helped and alone else None


def _concern(
    ability: Ability, found: Dependence, results: Sequence[Result], now: float
) -> tuple[Reason, str] | None:
    marked = f"You marked “{ability.name}” as critical"
    if found.handed_over >= OFTEN:
        return "delegated", (
            f"{marked}. An agent has done it for you {found.handed_over} times in {PERIOD_DAYS} days, "
            "and you have not done it alone since."
        )
    if found.is_growing and found.gap and found.earlier_gap:
        return "gap", (
            f"{marked}. In the last {PERIOD_DAYS} days you got {found.gap.helped} right with help and "
            f"{found.gap.alone} alone. Before that it was {found.earlier_gap.helped.value:.0%} and "
            f"{found.earlier_gap.alone.value:.0%}."
        )
    examined = (result.at for result in results if result.mode is Mode.EXAMINER)
    if max((ability.critical_since, *examined)) <= now - PERIOD:
        unfed = "" if ability.course or ability.tools else " Link a course or a kind of task to it in Learn."
        return "unexamined", f"{marked}, and it has not been examined in the last {PERIOD_DAYS} days.{unfed}"
    return None
