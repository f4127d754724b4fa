"""How abilities and goals are put to the owner, in the window and in the terminal alike."""

from collections.abc import Iterator
from datetime import date, datetime

from psos.core.growth.dependence import PERIOD_DAYS, Dependence
from psos.core.growth.fading import FADED_BELOW, Retention
from psos.core.growth.goals import Goal
from psos.core.growth.node import Node
from psos.core.growth.results import Source
from psos.core.growth.shares import Share
from psos.core.growth.standing import Estimate
from psos.text.counting import counted

UNTESTED = "Not tested yet"
SOURCES = {
    Source.EXAM: "in exams",
    Source.MARKED: "marked answers",
    Source.SELF_GRADED: "that you graded yourself",
    Source.IMPORTED: "imported",
}


def today() -> date:
    return datetime.now().astimezone().date()


def day(when: date | float) -> str:
    then = when if isinstance(when, date) else datetime.fromtimestamp(when).astimezone().date()
    return f"{then.day} {then:%b}" + (f" {then.year}" if then.year != today().year else "")


def likely(share: Share) -> str:
    return f"{share.value:.0%}, likely {share.low * 100:.0f}–{share.high:.0%}"


def level(estimate: Estimate | None) -> str:
    return likely(estimate.share) if estimate else UNTESTED


def evidence(estimate: Estimate | None) -> str:
    parts = estimate.evidence if estimate else ()
    counts = "; ".join(f"{one.right:,} of {one.of:,} {SOURCES[one.source]}" for one in parts)
    return f"Right: {counts}." if counts else ""


def brief(node: Node) -> str:
    if not node.standing.tested:
        return UNTESTED
    sides = (("alone", node.standing.alone), ("with help", node.standing.helped))
    return ", ".join(f"{one.share.value:.0%} {side}" if one else f"not tested {side}" for side, one in sides)


def marks(node: Node) -> list[str]:
    return [
        word for word, holds in (("critical", node.ability.critical), ("fading", node.is_fading)) if holds
    ]


def shortfall(node: Node) -> str:
    target, alone = f"{node.ability.target:.0%}", node.standing.alone
    if not alone or node.shortfall is None:
        return f"Not tested alone yet. Your target is {target}."
    if points := round(node.shortfall * 100):
        return f"{alone.share.value:.0%} alone, {counted(points, 'point')} short of {target}."
    doubt = ", though that is not yet certain" if alone.share.low < node.ability.target else ""
    return f"{alone.share.value:.0%} alone, which meets {target}{doubt}."


def forgetting(kept: Retention) -> str:
    cards = counted(kept.cards, "card")
    faded = f", and under {FADED_BELOW:.0%} for {kept.faded:,} of them" if kept.faded else ""
    return f"For the {cards} that you last got right, recall today is estimated at {kept.chance:.0%}{faded}."


def modes(found: Dependence) -> str:
    return ", ".join(f"{count:,} in {mode} mode" for mode, count in found.modes.items() if count)


def gap(found: Dependence) -> str:
    if not found.gap:
        return ""
    earlier = found.earlier_gap
    before = f" In the {PERIOD_DAYS} days before, it was {earlier.size * 100:.0f}." if earlier else ""
    size = counted(round(found.gap.size * 100), "point")
    return f"{found.gap.helped} with help and {found.gap.alone} alone: a gap of {size}.{before}"


def facts(node: Node) -> Iterator[tuple[str, str]]:
    """All but the two levels, each with its heading."""
    tested, examined = node.standing.tested, node.standing.examined
    exam = f"Last exam on {day(examined)}." if examined else "No exam yet."
    used = any(node.dependence.modes.values())
    listed = (
        (
            "Target",
            shortfall(node) if node.standing.alone else f"{node.ability.target:.0%} right, without help",
        ),
        ("Fading" if node.is_fading else "Memory", forgetting(node.retention) if node.retention else ""),
        ("Last tested", f"{day(tested)}. {exam}" if tested else ""),
        (
            f"Last {PERIOD_DAYS} days",
            f"Tasks and sittings: {modes(node.dependence)}. {gap(node.dependence)}" if used else "",
        ),
        ("Builds on", "; ".join(node.builds_on)),
        ("Goals", "; ".join(goal.text for goal in node.goals)),
        ("Measured by", "; ".join(node.feeds) or "Nothing yet. Link a course or a kind of task to it."),
        ("Agents", "; ".join(node.agents)),
    )
    return ((heading, words.strip()) for heading, words in listed if words)


def deadline(goal: Goal) -> str:
    if goal.state == "done" or not goal.by:
        return "Done" if goal.state == "done" else ""
    if (left := (goal.by - today()).days) == 0:
        return "Due today"
    return f"By {day(goal.by)}, " + (
        f"in {counted(left, 'day')}" if left > 0 else f"{counted(-left, 'day')} ago"
    )
