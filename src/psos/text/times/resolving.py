"""From what a sentence says of the day, the hour and the repeat to the next such time."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta

from psos.errors import PsosError
from psos.text.times import repeats, wording
from psos.text.times.hours import MORNING
from psos.text.times.phrases import Clock, Day, Part, Rule
from psos.text.times.when import When, instant

_EARLIEST_WAKING = 7
_DAY = timedelta(days=1)
_LAST_MINUTE = time(23, 59)


@dataclass(frozen=True)
class Said:
    day: Day | None = None
    start: Day | None = None
    end: Day | None = None
    length: timedelta | None = None
    clock: Clock | None = None
    part: Part | None = None
    span: timedelta | None = None
    rule: Rule | None = None


def resolve(said: Said, now: datetime) -> When:
    if said.rule:
        return _recurring(said, said.rule, now)
    if said.span is None:
        return When(at=_once(said, now))
    if said.clock or said.part or said.start or said.end or (said.day and said.day.date != now.date()):
        raise PsosError("The sentence names both a wait and a time. Give only one of them.")
    return When(at=(now.astimezone(UTC) + said.span).replace(microsecond=0))


def _is_ahead(at: datetime, now: datetime) -> bool:
    return instant(at, now.tzinfo or UTC) > now


def _past(at: datetime, now: datetime) -> PsosError:
    return PsosError(f"That time, {wording.once(at, now).removeprefix('on ')}, is in the past.")


def _hours(said: Said) -> list[timedelta]:
    """What the hour can mean, counted from midnight, the likeliest first."""
    clock, part = said.clock, said.part
    if clock is None:
        return [timedelta(hours=(part or MORNING).usual)]
    hour = clock.hour
    if part:
        meanings = (hour, hour + 24) if clock.certain else (hour, hour + 12, hour + 24)
        hours = [each for each in meanings if each in part.hours][:1]
        if not hours:
            raise PsosError("The hour does not fit the part of the day that the sentence names.")
    elif clock.certain or hour == 12:
        hours = [hour]
    else:
        hours = [hour + 12] if hour < _EARLIEST_WAKING else [hour, hour + 12]
    return [timedelta(hours=each, minutes=clock.minute) for each in hours]


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def _once(said: Said, now: datetime) -> datetime:
    named = [day for day in (said.day, said.start, said.end) if day]
    if len(named) > 1:
        raise PsosError("The sentence names two days, but not how often. Give one day, or add a repeat.")
    day = named[0] if named else Day(now.date(), otherwise=_DAY)
    hours = _hours(said)
    if day.weekday is not None and day.otherwise:
        hours = hours[:1]  # "Friday at 9" is the same hour on whichever day it is said
    times = [_midnight(day.date) + hour for hour in hours]
    if not named or day.date == now.date():
        # After midnight, "tonight at 2" is still this night.
        times = [at - _DAY for at in times if said.part and at.date() > day.date and not day.weekday] + times
    if day.otherwise:
        times.append(_midnight(day.date + day.otherwise) + hours[0])
    if at := next((at for at in times if _is_ahead(at, now)), None):
        return at
    if day.date == now.date() and not said.clock and (not said.part or now.hour in said.part.hours):
        next_hour = _midnight(day.date) + timedelta(hours=now.hour + 1)
        return (
            min(next_hour, datetime.combine(day.date, _LAST_MINUTE))
            if now.time() < _LAST_MINUTE
            else next_hour
        )
    raise _past(_midnight(day.date) + hours[0], now)


def _pinned(rule: Rule, day: Day | None, first: date) -> Rule:
    """The rule with its days spelled out: those named, or else those of its first date."""
    chosen = bool(rule.weekdays or rule.monthday)
    match rule.frequency:
        case _ if chosen and day is None:
            return rule
        case "DAILY" if day is None:
            return rule
        case "WEEKLY" if not chosen and not (day and day.monthday):
            return replace(rule, weekdays=(first.weekday(),))
        case "MONTHLY" if not chosen and not (day and day.weekday is not None):
            return replace(rule, monthday=(day and day.monthday) or first.day)
        case "YEARLY" if not chosen and (day is None or day.month):
            return replace(rule, monthday=first.day, month=first.month)
    raise PsosError(
        'The sentence names a repeat and a day that does not go with it. Write "starting" before it.'
    )


def _recurring(said: Said, rule: Rule, now: datetime) -> When:
    from dateutil.rrule import rrulestr

    if said.span is not None or (said.end and said.length is not None):
        raise PsosError("The sentence names a repeat and another time that does not go with it.")
    if rule.frequency in ("MINUTELY", "HOURLY"):
        return _ticking(said, rule, now)
    hour = _hours(said)[0]
    if not timedelta() <= hour < _DAY and (rule.frequency != "DAILY" or said.start):
        raise PsosError("That hour is on another day than the one named. Use 23:59, or name the other day.")
    if said.start and said.start.date < now.date():
        raise _past(_midnight(said.start.date) + hour, now)
    earliest = _midnight(said.start.date if said.start else now.date()) + hour % _DAY
    if not _is_ahead(earliest, now):
        earliest += _DAY
    rule = _pinned(rule, said.day, said.day.date if said.day else earliest.date())
    # The first occurrence is the nearest, and the interval counts from there.
    first = rrulestr(repeats.written(replace(rule, interval=1)), dtstart=earliest)[0]
    last = first.date() + said.length - _DAY if said.length is not None else said.end and said.end.date
    return _ending(first, rule, datetime.combine(last, _LAST_MINUTE) if last else None)


def _ticking(said: Said, rule: Rule, now: datetime) -> When:
    """Every so many minutes or hours: elapsed time, which daylight saving does not move."""
    if said.clock or said.part or said.start or (said.day and said.day.date != now.date()):
        raise PsosError("A repeat in minutes or hours starts now, and cannot be given a day or an hour.")
    start = now.astimezone(UTC).replace(microsecond=0)
    first = start + timedelta(minutes=rule.interval * (60 if rule.frequency == "HOURLY" else 1))
    if last := said.end or said.day:
        return _ending(first, rule, instant(datetime.combine(last.date, _LAST_MINUTE), now.tzinfo or UTC))
    return _ending(first, rule, None if said.length is None else start + said.length)


def _ending(first: datetime, rule: Rule, last: datetime | None) -> When:
    if last and last < first:
        raise PsosError("The repeat would end before it begins.")
    until = f";UNTIL={last:%Y%m%dT%H%M%S}{'Z' if last.tzinfo else ''}" if last else ""
    return When(at=first, repeat=repeats.written(rule) + until)
