"""A time that comes once or again and again."""

from datetime import UTC, datetime, timedelta, tzinfo

from psos.records import Record
from psos.text.times import wording

_PERIODS = {
    "MINUTELY": timedelta(minutes=1),
    "HOURLY": timedelta(hours=1),
    "DAILY": timedelta(days=1),
    "WEEKLY": timedelta(weeks=1),
}
# Some zones have skipped a whole day, so a wall time can fire this long after it was written.
_LONGEST_GAP = timedelta(days=1)


class When(Record):
    at: datetime  # the first occurrence: naive wall time, which follows the owner, or an aware instant
    repeat: str = ""  # an RFC 5545 RRULE without DTSTART

    def due(self, after: datetime | None, zone: tzinfo) -> datetime | None:
        """The first occurrence strictly after `after`, or the very first, in UTC."""
        first = instant(self.at, zone)
        if after is None or first > after:
            return first
        if not self.repeat:
            return None
        from dateutil.rrule import rrulestr

        since = after if self.at.tzinfo else after.astimezone(zone).replace(tzinfo=None) - _LONGEST_GAP
        occurrences = rrulestr(self.repeat, dtstart=self._start_near(since)).xafter(since)
        return next((due for each in occurrences if (due := instant(each, zone)) > after), None)

    def described(self, now: datetime) -> str:
        at = self.at.astimezone(now.tzinfo) if self.at.tzinfo else self.at
        return wording.recurring(self._parts, at, now) if self.repeat else wording.once(at, now)

    @property
    def _parts(self) -> dict[str, str]:
        return dict(part.split("=", 1) for part in self.repeat.upper().removeprefix("RRULE:").split(";"))

    def _start_near(self, since: datetime) -> datetime:
        """A later start with the same occurrences from `since` on, as dateutil walks through every one."""
        parts = self._parts
        if parts["FREQ"] not in _PERIODS or "COUNT" in parts:
            return self.at
        period = _PERIODS[parts["FREQ"]] * int(parts.get("INTERVAL", 1))
        return self.at + period * max((since - self.at) // period - 1, 0)


def instant(at: datetime, zone: tzinfo) -> datetime:
    """In UTC. A wall time that the clocks skip is the end of the gap; one that they repeat is its first."""
    if at.tzinfo:
        return at.astimezone(UTC)
    while True:
        moment = at.replace(tzinfo=zone, fold=0).astimezone(UTC)
        if moment.astimezone(zone).replace(tzinfo=None) == at:
            return moment
        at = at.replace(second=0, microsecond=0) + timedelta(minutes=1)
