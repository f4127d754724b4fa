"""What a course's reviews show: gain, retention, help and calibration. They are counts, not causes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from statistics import fmean
from typing import TypeVar

from psos.core.growth.fading import Trace, retention
from psos.core.growth.results import DAY, Result
from psos.core.growth.shares import Change, Share, change, share, weighed
from psos.core.tasks.task import Mode

K = TypeVar("K")
GAPS = (1, 2, 4, 8, 15, 31, 91)  # where each band of days starts
FORECAST_DAYS = range(0, 91, 15)
WEEKS = 12
CONFIDENCES = (0.4, 0.6, 0.8)  # where the bands meet


@dataclass(frozen=True)
class Examined:
    at: float
    placement: bool
    right: Share


@dataclass(frozen=True)
class Recalled:
    from_days: int
    to_days: int | None
    right: Share


@dataclass(frozen=True)
class Forecast:
    days: int
    chance: float


@dataclass(frozen=True)
class Week:
    monday: date
    alone: Share | None
    helped: Share | None
    hinted: Share | None  # of answers that could have had help
    shown: Share | None


@dataclass(frozen=True)
class Band:
    said: float  # the owner's mean confidence
    right: Share


@dataclass(frozen=True)
class CourseProgress:
    tests: tuple[Examined, ...]
    gain: Change | None  # from the placement test to the latest exam
    recalled: tuple[Recalled, ...]
    forecast: tuple[Forecast, ...]  # with no more study
    weeks: tuple[Week, ...]
    calibration: tuple[Band, ...]


def course_progress(results: Sequence[Result], traces: Sequence[Trace], now: float) -> CourseProgress:
    """Of results in order of time."""
    sittings = _grouped((r for r in results if r.mode is Mode.EXAMINER), lambda r: (r.sitting, r.placement))
    tests = [Examined(its[-1].at, its[0].placement, _alone(its)) for its in sittings.values()]
    placement = next((test for test in tests if test.placement), None)
    latest = next((test for test in reversed(tests) if not test.placement), None)
    ahead = ((days, retention(traces, now + days * DAY)) for days in FORECAST_DAYS)
    return CourseProgress(
        tuple(tests),
        change(placement.right, latest.right) if placement and latest and placement.at <= latest.at else None,
        _recalled(results),
        tuple(Forecast(days, kept.chance) for days, kept in ahead if kept),
        _weeks([result for result in results if result.mode]),
        _calibration(results),
    )


def _recalled(results: Iterable[Result]) -> tuple[Recalled, ...]:
    bands = _grouped(results, lambda result: bisect_right(GAPS, round(result.days or 0)))
    ends = (*(start - 1 for start in GAPS[1:]), None)
    return tuple(Recalled(GAPS[at - 1], ends[at - 1], _alone(bands[at])) for at in sorted(bands) if at)


def _weeks(results: Sequence[Result]) -> tuple[Week, ...]:
    """The last of those with an answer in them, and the empty ones between."""
    if not results:
        return ()
    weeks = _grouped((r for r in results if r.at > results[-1].at - WEEKS * 7 * DAY), _monday)
    first, last = min(weeks), max(weeks)
    found = []
    for monday in (first + timedelta(days) for days in range(0, (last - first).days + 1, 7)):
        helped = [result for result in weeks[monday] if result.tests_helped]
        found.append(
            Week(
                monday,
                share(result.alone for result in weeks[monday]),
                share(result.right for result in helped),
                share(result.hints > 0 for result in helped),
                share(result.shown for result in helped),
            )
        )
    return tuple(found[-WEEKS:])


def _calibration(results: Iterable[Result]) -> tuple[Band, ...]:
    stated = (result for result in results if result.confidence is not None)
    bands = _grouped(stated, lambda result: bisect_right(CONFIDENCES, result.confidence or 0))
    return tuple(Band(fmean(r.confidence or 0 for r in bands[at]), _alone(bands[at])) for at in sorted(bands))


def _alone(results: Sequence[Result]) -> Share:
    right = sum(result.alone for result in results)
    return weighed(right, len(results), right / len(results), len(results))


def _monday(result: Result) -> date:
    day = datetime.fromtimestamp(result.at).astimezone().date()
    return day - timedelta(day.weekday())


def _grouped(results: Iterable[Result], key: Callable[[Result], K]) -> defaultdict[K, list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return groups
