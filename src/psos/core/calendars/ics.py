"""Reads an ICS file. It runs in a process of its own, since icalendar keeps one file's zones for the next."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from typing import Any

import icalendar
import recurring_ical_events
from icalendar.timezone import tzp

from psos.core.calendars.events import DAY, Event, Programme
from psos.text.counting import counted
from psos.vault.library.content import Content, Unreadable
from psos.vault.library.readers.characters import decode, one_line

MAX_EVENTS = 50_000
MAX_TIMES = 5_000  # of one event, in the days that are worked out
MAX_TIMES_IN_ALL = 300_000
MAX_STEPS = 2_000_000  # function calls for one event's times
MAX_RUNAWAYS = 3  # events that pass `MAX_TIMES` or `MAX_STEPS`
MOST_TITLE_CHARS, MOST_NOTE_CHARS, MOST_NAMED = 300, 2000, 3
EARLIEST, LATEST = date(1900, 1, 1), date(2200, 1, 1)
NOT_A_CALENDAR = "It is not a calendar file. Export the calendar in the iCalendar (.ics) format."
FOLD = re.compile(rb"\r?\n[ \t]")
ZONE_NAME = re.compile(r"^TZID:(.+)$", re.MULTILINE)
# Outlook starts a zone's rules in 1601, and every time is placed by counting the years since.
OUTLOOK_EPOCH = re.compile(r"^DTSTART:1601(?=\d{4}T\d{6}$)", re.MULTILINE)

Component = Any  # icalendar's properties have no one type


class _Runaway(Exception):
    pass


def read(first: date, last: date, name: str, data: bytes) -> Content:
    """As a reader of the library's, whose text is the `Programme` in JSON."""
    return Content(text=programme_of(data, first, last).model_dump_json())


def programme_of(data: bytes, first: date, last: date) -> Programme:
    calendars, times = _parse(data), defaultdict[Event, set[tuple[datetime, datetime]]](set)
    broken, runaway, zones, count = list[str](), list[str](), set[str](), 0
    for calendar in calendars:
        for series in _series(calendar):
            try:
                found = list(_times(calendar, series, first, last))
            except _Runaway:
                runaway.append(_title(series[0]))
            except Exception:  # the libraries have no one error for a bad value
                broken.append(_title(series[0]))
            else:
                count += len(found)
                zones.update(*map(_unknown_zones, series))
                for event, span in found:
                    times[event].add(span)
            if len(runaway) > MAX_RUNAWAYS or count > MAX_TIMES_IN_ALL:
                raise Unreadable(
                    f"Its events repeat too often. The limit for a year is about {MAX_TIMES:,} times "
                    f"for one event, and {MAX_TIMES_IN_ALL:,} for all."
                )
    warnings = (
        _left_out(broken, "a date or a rule cannot be read"),
        _left_out(runaway, "a rule repeats too often, or takes too long to work out"),
        f"Times in an unknown zone ({_some(sorted(zones))}) are shown as they are written." * bool(zones),
    )
    return Programme(
        name=_text(calendars[0], "X-WR-CALNAME") or _text(calendars[0], "NAME"),
        first=first,
        last=last,
        events=tuple(
            event.but(times=tuple(sorted(spans, key=lambda span: span[0].replace(tzinfo=None))))
            for event, spans in times.items()
        ),
        warnings=tuple(filter(None, warnings)),
    )


def _parse(data: bytes) -> list[Component]:
    # Some programs fold a line in the middle of a character. That is never so in UTF-16, which has zeros.
    text = decode(data if b"\0" in data[:64] else FOLD.sub(b"", data)).strip()
    text = "\n".join(line.rstrip() for line in re.sub(r"\n[ \t]", "", text).split("\n"))
    capitals = text.upper()
    if not capitals.startswith("BEGIN:VCALENDAR"):
        raise Unreadable(NOT_A_CALENDAR)
    if capitals.count("\nEND:VCALENDAR") < 1 + capitals.count("\nBEGIN:VCALENDAR"):
        raise Unreadable("It is cut short. Export or download it again.")
    if capitals.count("\nBEGIN:VEVENT") > MAX_EVENTS:
        raise Unreadable(f"It has more than the limit of {MAX_EVENTS:,} events. Export fewer years.")
    try:
        for name in ZONE_NAME.findall(text):
            tzp.timezone(name)  # a Windows name then means the real zone, with all its history
        calendars = icalendar.Calendar.from_ical(
            OUTLOOK_EPOCH.sub("DTSTART:1969", text).encode(), multiple=True
        )
    except Exception:  # as above
        raise Unreadable("It is damaged, and cannot be read as a calendar. Export it again.") from None
    return [calendar for calendar in calendars if calendar.name == "VCALENDAR"]


def _series(calendar: Component) -> Iterator[list[Component]]:
    """Each event with its exceptions. Some programs give unrelated events one UID, or none."""
    related = defaultdict[object, list[Component]](list)
    for event in calendar.walk("VEVENT") if _text(calendar, "METHOD").upper() != "CANCEL" else ():
        related[_text(event, "UID") or id(event)].append(event)
    for events in related.values():
        exceptions = [event for event in events if "RECURRENCE-ID" in event]
        if not (originals := [event for event in events if "RECURRENCE-ID" not in event]):
            yield exceptions
        newest = max(map(_revision, originals), default=0)
        yield from ([one, *exceptions] for one in originals if _revision(one) == newest and _stands(one))


def _times(
    calendar: Component, series: list[Component], first: date, last: date
) -> Iterator[tuple[Event, tuple[datetime, datetime]]]:
    alone = icalendar.Calendar()
    alone.subcomponents = series
    if zone := _text(calendar, "X-WR-TIMEZONE"):
        alone["X-WR-TIMEZONE"] = zone
    if any("RRULE" in event for event in series):
        with _at_most(MAX_STEPS):
            query, began = recurring_ical_events.of(alone), _plain(series[0]["DTSTART"].dt).date()
            # A day more at each end, as the event's zone may not be the owner's.
            found = query.between(first - 2 * DAY, last + 2 * DAY) or query.at(began)
    else:
        found = recurring_ical_events.of(alone).between(EARLIEST, LATEST)
    if len(found) > MAX_TIMES:
        raise _Runaway
    for one in filter(_stands, found):
        start, end = one["DTSTART"].dt, one["DTEND"].dt
        if _text(one, "X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE":  # given as two midnights in a zone
            start, end = (date(day.year, day.month, day.day) for day in (start, end))
        event = Event(
            title=_title(one),
            place=_text(one, "LOCATION"),
            notes=_text(one, "DESCRIPTION", MOST_NOTE_CHARS),
            all_day=not isinstance(start, datetime),
        )
        yield event, (_bounded(start), _bounded(end))


@contextmanager
def _at_most(steps: int) -> Iterator[None]:
    """A rule such as “each 30 February” is searched to the year 9999, with no result to stop it at."""

    def count(*_: object) -> None:
        nonlocal steps
        if (steps := steps - 1) < 0:
            raise _Runaway

    former = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(former)


def _plain(moment: date) -> datetime:
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time.min)
    return moment.astimezone(UTC) if moment.tzinfo else moment


def _bounded(moment: date) -> datetime:
    """So that no change of zone can take it off the calendar."""
    plain = _plain(moment)
    earliest, latest = (datetime.combine(day, time.min, plain.tzinfo) for day in (EARLIEST, LATEST))
    return max(earliest, min(plain, latest))


def _unknown_zones(event: Component) -> set[str]:
    start = event.get("DTSTART")
    zone = start.params.get("TZID") if start and isinstance(start.dt, datetime) else None
    return {one_line(str(zone))[:80]} if zone and not start.dt.tzinfo else set()


def _stands(event: Component) -> bool:
    return _text(event, "STATUS").upper() != "CANCELLED"


def _revision(event: Component) -> int:
    return number if isinstance(number := event.get("SEQUENCE"), int) else 0


def _title(event: Component) -> str:
    return _text(event, "SUMMARY") or "Untitled event"


def _text(component: Component, name: str, most: int = MOST_TITLE_CHARS) -> str:
    value = component.get(name, "")
    return one_line(str(value[0] if isinstance(value, list) else value)[:most])


def _left_out(titles: list[str], reason: str) -> str:
    return f"Left out {counted(len(titles), 'event')} ({_some(titles)}): {reason}." * bool(titles)


def _some(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:MOST_NAMED]) + ", …" * (len(names) > MOST_NAMED)
