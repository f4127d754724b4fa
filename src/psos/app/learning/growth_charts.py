"""A course's progress as charts, each of which can be drawn or read as text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from psos.app.learning.growth_wording import day
from psos.core.growth.progress import CourseProgress, Recalled
from psos.core.growth.shares import Share
from psos.text.counting import counted

MOST_TESTS = 8
FEW_CONFIDENCES = 20


@dataclass(frozen=True)
class Series:
    name: str
    points: tuple[Share | float | None, ...]  # from 0 to 1. A share was counted, and has an interval.


@dataclass(frozen=True)
class Chart:
    title: str
    summary: str  # if it is empty, what would fill it
    across: str = ""
    up: str = ""
    labels: tuple[str, ...] = ()
    series: tuple[Series, ...] = ()
    bars: bool = False
    span: tuple[float, float] = (0, 1)  # of the upright axis

    def lines(self) -> Iterator[str]:
        for at, label in enumerate(self.labels):
            points = ((series.name.lower(), series.points[at]) for series in self.series)
            said = [
                f"{name} {point}" if isinstance(point, Share) else f"{name} {point:.0%}"
                for name, point in points
                if point is not None
            ]
            yield f"{label}: {', '.join(said) or 'no answers'}"


def charts(progress: CourseProgress) -> list[Chart]:
    return [make(progress) for make in (_gain, _alone_and_helped, _help, _recall, _forecast, _calibration)]


def _series(name: str, points: Iterable[Share | float | None]) -> Series:
    return Series(name, tuple(points))


def _gain(progress: CourseProgress) -> Chart:
    title, tests, gain = "Gain", progress.tests, progress.gain
    if not tests:
        return Chart(title, "Take the placement test, and later an exam, to compare the two.")
    if gain:
        placed = next(test for test in tests if test.placement)
        latest = next(test for test in reversed(tests) if not test.placement)
        verdict = "Chance is unlikely to explain that" if gain.is_clear else "Chance alone could explain that"
        summary = (
            f"From {placed.right} at placement to {latest.right} in your latest exam: "
            f"{gain.value * 100:+.0f} points, likely "
            f"{gain.low * 100:+.0f} to {gain.high * 100:+.0f}. {verdict}. The two asked different questions, "
            "and this does not show what caused a change."
        )
    elif tests[-1].placement:
        summary = f"You placed at {tests[-1].right}. Take an exam to see what has changed."
    else:
        summary = (
            f"Your latest exam: {tests[-1].right}. There is no earlier placement test to compare it with."
        )
    shown = (tests[0], *tests[1:][1 - MOST_TESTS :])
    labels = tuple(f"{'Placement' if test.placement else 'Exam'}, {day(test.at)}" for test in shown)
    right = _series("Right alone", (test.right for test in shown))
    return Chart(title, summary, "Tests without help", "Right", labels, (right,), bars=True)


def _alone_and_helped(progress: CourseProgress) -> Chart:
    title, weeks = "Alone and with help", progress.weeks
    if not weeks:
        return Chart(title, "Study this course, and each week's results will show here.")
    helped = f"{weeks[-1].helped} right with help on offer, and " if weeks[-1].helped else ""
    summary = f"In the week of {day(weeks[-1].monday)} you got {helped}{weeks[-1].alone} right alone."
    series = _series("Alone", (w.alone for w in weeks)), _series("With help", (w.helped for w in weeks))
    return Chart(title, summary, "Week of", "Right", tuple(day(week.monday) for week in weeks), series)


def _help(progress: CourseProgress) -> Chart:
    title, weeks = "Help needed", progress.weeks
    if not (latest := next((week for week in reversed(weeks) if week.hinted), None)):
        return Chart(title, "Practise with the tutor to see how often you need a hint or the answer.")
    summary = (
        f"In the week of {day(latest.monday)} you had a hint on {latest.hinted} of the questions, "
        f"and asked for the answer to {latest.shown}."
    )
    series = _series("Hint", (w.hinted for w in weeks)), _series("Answer shown", (w.shown for w in weeks))
    return Chart(title, summary, "Week of", "Questions", tuple(day(week.monday) for week in weeks), series)


def _days(band: Recalled) -> str:
    if band.to_days is None:
        return f"Over {band.from_days - 1} days"
    return (
        counted(band.to_days, "day")
        if band.to_days == band.from_days
        else f"{band.from_days}–{band.to_days} days"
    )


def _recall(progress: CourseProgress) -> Chart:
    title, bands = "Retention", progress.recalled
    if not bands:
        return Chart(title, "Once cards come back after a day or more, this shows how many you still knew.")
    summary = (
        f"After your longest gaps ({_days(bands[-1]).lower()}) you recalled {bands[-1].right}. "
        "Cards that you know well are the ones that wait longest."
    )
    recalled = _series("Recalled", (band.right for band in bands))
    return Chart(
        title, summary, "Time since the last review", "Recalled", tuple(map(_days, bands)), (recalled,)
    )


def _forecast(progress: CourseProgress) -> Chart:
    title, ahead = "If you stopped today", progress.forecast
    if not ahead:
        return Chart(title, "Once you have studied some cards, this forecasts how fast they would fade.")
    summary = (
        f"The scheduler estimates that you would recall {ahead[0].chance:.0%} of your learnt cards today, "
        f"and {ahead[-1].chance:.0%} in {ahead[-1].days} days. This is a forecast, not a measurement."
    )
    labels = tuple(f"In {one.days} days" if one.days else "Today" for one in ahead)
    chances = _series("Estimated recall", (one.chance for one in ahead))
    return Chart(title, summary, "Time without study", "Recall", labels, (chances,))


def _calibration(progress: CourseProgress) -> Chart:
    title, bands = "How well you know what you know", progress.calibration
    if not bands:
        return Chart(
            title, "Say how sure you are of each answer in an exam, to compare that with your marks."
        )
    answers = sum(band.right.of for band in bands)
    said = sum(band.said * band.right.of for band in bands) / answers
    summary = (
        f"Over {counted(answers, 'answer')} you were {said:.0%} sure on average, and "
        f"{sum(band.right.right for band in bands) / answers:.0%} right."
    ) + (" That is too few to judge by." if answers < FEW_CONFIDENCES else "")
    series = _series("Right", (b.right for b in bands)), _series("You expected", (b.said for b in bands))
    labels = tuple(f"{band.said:.0%} sure" for band in bands)
    return Chart(title, summary, "Your confidence", "Right", labels, series, bars=True)
