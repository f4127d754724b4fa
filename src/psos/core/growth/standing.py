"""Where the owner stands on one ability, alone and with help. The two are never merged."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from psos.core.growth.results import DAY, Result, Source
from psos.core.growth.shares import Share, weighed
from psos.core.tasks.task import Mode

HALF_LIFE = 90 * DAY
# What one answer counts for, and the most that all of its source can, both in exam answers.
WEIGHTS = {
    Source.EXAM: (1.0, 200),
    Source.MARKED: (0.6, 40),
    Source.SELF_GRADED: (0.25, 10),
    Source.IMPORTED: (0.15, 5),
}


@dataclass(frozen=True)
class Evidence:
    source: Source
    right: int
    of: int


@dataclass(frozen=True)
class Estimate:
    share: Share
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class Standing:
    alone: Estimate | None
    helped: Estimate | None
    tested: float | None
    examined: float | None


def standing(results: Sequence[Result], now: float) -> Standing:
    """Of results in order of time."""
    return Standing(
        _estimate((result for result in results if result.tests_alone), "alone", now),
        _estimate((result for result in results if result.tests_helped), "right", now),
        results[-1].at if results else None,
        next((r.at for r in reversed(results) if r.mode is Mode.EXAMINER and not r.placement), None),
    )


def _estimate(results: Iterable[Result], outcome: str, now: float) -> Estimate | None:
    """A question counts once, by its latest answer, since drilling five cards shows no more than five things.

    Only another exam replaces the answer that was given in one.
    """
    succeeded, by_source = attrgetter(outcome), defaultdict(list)
    for result in {(result.item, result.source is Source.EXAM): result for result in results}.values():
        by_source[result.source].append(result)
    evidence, gained, weight = [], 0.0, 0.0
    for source, (worth, most) in WEIGHTS.items():
        if answers := by_source[source]:
            weights = [worth * 0.5 ** (max(0, now - answer.at) / HALF_LIFE) for answer in answers]
            right = [one for one, answer in zip(weights, answers, strict=True) if succeeded(answer)]
            scale = most / max(most, sum(weights))
            gained, weight = gained + scale * sum(right), weight + scale * sum(weights)
            evidence.append(Evidence(source, len(right), len(answers)))
    if not weight:
        return None
    counts = sum(one.right for one in evidence), sum(one.of for one in evidence)
    return Estimate(weighed(*counts, min(1.0, gained / weight), weight), tuple(evidence))
