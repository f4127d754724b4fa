"""What a calendar holds, once its recurrences have been worked out."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from psos.records import Record

DAY = timedelta(days=1)


class Event(Record):
    """A time in UTC is one instant. One without a zone is what the clock shows, wherever the owner is."""

    title: str
    place: str = ""
    notes: str = ""
    all_day: bool = False
    times: tuple[tuple[datetime, datetime], ...] = ()  # each start and end, earliest first

    def meetings(self, zone: tzinfo) -> Iterator["Meeting"]:
        for start, end in self.times:
            yield Meeting(self, _in(zone, start), _in(zone, end))


class Programme(Record):
    """Every single event, and the times of those that repeat from the day `first` to before `last`."""

    name: str = ""
    first: date
    last: date
    events: tuple[Event, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Meeting:
    """One time of an event, on the owner's clock."""

    event: Event
    start: datetime
    end: datetime

    @property
    def first_day(self) -> date:
        return self.start.date()

    @property
    def last_day(self) -> date:
        """What ends at midnight is not on the day that begins then."""
        return max(self.first_day, self.end.date() - DAY * (self.end.time() == time.min))

    def hours_on(self, day: date) -> str:
        start, end = f"{self.start:%H:%M}", f"{self.end:%H:%M}"
        if self.event.all_day or self.first_day < day < self.last_day:
            return "All day"
        if self.first_day == self.last_day:
            return start if start == end and self.start.date() == self.end.date() else f"{start}–{end}"
        return f"From {start}" if day == self.first_day else f"Until {end}"


def _in(zone: tzinfo, moment: datetime) -> datetime:
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
