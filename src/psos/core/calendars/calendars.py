"""The calendars that the owner has added. The vault keeps a copy of each, which follows its file."""

import threading
from collections.abc import Iterable
from contextlib import closing
from datetime import date, tzinfo
from functools import partial
from pathlib import Path

from psos.core.calendars.events import DAY, Meeting, Programme
from psos.core.governance.audit import OWNER, Audit
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.terms import fold
from psos.vault.dossiers import Dossier, Dossiers, digest_of
from psos.vault.library.content import Unreadable
from psos.vault.library.readers.limits import MIB
from psos.vault.library.readers.process import ReaderProcess
from psos.vault.vault import DEFAULT_DOMAIN, Domain, Vault

SUFFIXES = (".ics", ".ical")
MAX_BYTES = 50 * MIB
MAX_MEMORY_BYTES = 2048 * MIB
MAX_DAYS = 366  # that are listed at once
BEHIND, AHEAD = 31 * DAY, 400 * DAY  # the days around today for which recurrences are worked out
AWAY = "away"  # the stamp of a file that is not there


class Calendar(Dossier):
    kind = "calendar"
    name: str
    path: str
    stamp: str = ""  # of the file, when it was last looked at
    edition: str = ""  # of the copy
    read_on: date = date.min
    events: int = 0
    warnings: tuple[str, ...] = ()  # about the copy
    problem: str = ""  # why the file, which is there, could not be read again

    @property
    def title(self) -> str:
        return self.name

    @property
    def is_away(self) -> bool:
        return self.stamp == AWAY

    @property
    def notes(self) -> list[str]:
        problem = "Its file is away, so the last copy is shown." if self.is_away else self.problem
        return [*[problem] * bool(problem), *self.warnings]


class Copy(Dossier):
    """Its parent is the calendar. It is apart, so that a look at the file reads none of it."""

    kind = "calendar copy"
    original: bytes
    programme: Programme


def is_calendar(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def seconds_to_read(size: int) -> float:
    return 30 + 6 * size / MIB


def work_out(data: bytes, around: date, watch: Watch) -> Programme:
    from psos.core.calendars import ics

    reader = partial(ics.read, around - BEHIND, around + AHEAD)
    with closing(ReaderProcess(reader, seconds_to_read, MAX_MEMORY_BYTES)) as process:
        return Programme.model_validate_json(process.read("", data, watch).text)


class Calendars:
    def __init__(self, vault: Vault, audit: Audit) -> None:
        self._vault, self._audit = vault, audit
        self._kept, self._copies = Dossiers(vault, Calendar), Dossiers(vault, Copy)
        self._programmes: dict[str, Programme] = {}  # by edition
        self._changing = threading.Lock()

    def all(self, domains: Iterable[Domain] | None = None) -> list[Calendar]:
        return self._kept.all(domains=domains)

    def get(self, name: str) -> Calendar:
        """By its id, its name or its file."""
        path = str(Path(name).expanduser())
        found = [c for c in self.all() if path == c.path or fold(name.strip()) in (c.id, fold(c.name))]
        if len(found) > 1:
            raise PsosError(f"Several calendars are named “{name}”. Give the id from `psos calendar list`.")
        if not found:
            raise PsosError(f"There is no calendar “{name}”.")
        return found[0]

    def add(self, path: Path, today: date, watch: Watch, domain: str = "", name: str = "") -> Calendar:
        """A file that has been added before is read again, and moves only if a domain is named."""
        path = path.expanduser().absolute()
        try:
            stamp, data = _stamp(path), _contents(path)
            programme = work_out(data, today, watch)
        except Unreadable as refusal:
            raise PsosError(f"{path.name} was not added. {refusal}") from None
        with self._changing:
            former = next((calendar for calendar in self.all() if calendar.path == str(path)), None)
            home = self._vault.domain(domain or (former.domain if former else DEFAULT_DOMAIN))
            name = " ".join(name.split()) or (former.name if former else programme.name or path.stem)
            self._audit.record(OWNER, "add calendar", domains=home.id)
            if former and former.domain == home.name:
                return self._keep(former.but(name=name, stamp=stamp, problem=""), data, programme, today)
            new = self._kept.add(Calendar(name=name, path=str(path), domain=home.name))
            new = self._keep(new.but(stamp=stamp), data, programme, today)
            if former:
                self._kept.remove(former.id)
            return new

    def remove(self, calendar: Calendar) -> None:
        """The file stays."""
        with self._changing:
            self._audit.record(OWNER, "remove calendar")
            self._kept.remove(calendar.id)
        self.release()

    def release(self) -> None:
        """Drops what is held in memory, as after a domain is shredded."""
        self._programmes = {}

    def original(self, calendar: Calendar) -> bytes:
        """The file, as it was when it was last read."""
        return copy.original if (copy := self._copy(calendar)) else b""

    def refresh(self, today: date, watch: Watch) -> bool:
        """Reads each file that has changed, and says whether anything has."""
        with self._changing:
            before = self.all()
            return [self._refreshed(calendar, today, watch) for calendar in before] != before

    def programme(self, calendar: Calendar) -> Programme | None:
        if not (found := self._programmes.get(calendar.edition)) and (copy := self._copy(calendar)):
            found = self._programmes[calendar.edition] = copy.programme
        return found

    def meetings(self, first: date, days: int, zone: tzinfo, watch: Watch) -> list[tuple[Meeting, Calendar]]:
        """All that touch these days, in order. One that is in two calendars comes once."""
        if not 0 < days <= MAX_DAYS or not 1901 <= first.year <= 2197:
            raise PsosError(f"Events are listed for 1 to {MAX_DAYS} days, in the years 1901 to 2197.")
        last, found = first + days * DAY, dict[object, tuple[Meeting, Calendar]]()
        for calendar in self.all():
            programme = self.programme(calendar)
            if programme and not programme.first <= first < last <= programme.last:
                programme = work_out(self.original(calendar), first, watch)
            for event in programme.events if programme else ():
                for meeting in event.meetings(zone):
                    if meeting.first_day < last and meeting.last_day >= first:
                        key = (event.title, event.place, meeting.start.timestamp(), meeting.end.timestamp())
                        found.setdefault(key, (meeting, calendar))
        return sorted(found.values(), key=lambda pair: _order(pair[0]))

    def _refreshed(self, calendar: Calendar, today: date, watch: Watch) -> Calendar:
        stamp = _stamp(path := Path(calendar.path))
        try:
            if stamp != calendar.stamp:
                calendar = calendar.but(stamp=stamp, problem="")
                data = _contents(path)
            elif abs(today - calendar.read_on) >= BEHIND and (data := self.original(calendar)):
                calendar = calendar.but(read_on=today)
            else:
                return calendar
            return self._keep(calendar, data, work_out(data, today, watch), today)
        except Unreadable as refusal:
            problem = f"Its file could not be read, so the last copy is shown. {refusal}"
            return self._kept.save(calendar.but(problem="" if calendar.is_away else problem))

    def _keep(self, calendar: Calendar, data: bytes, programme: Programme, today: date) -> Calendar:
        """The copy comes first. After a crash in between, the old stamp has the file read again."""
        copy = Copy(id=f"{calendar.id}-copy", parent=calendar.id, original=data, programme=programme)
        (self._copies.save if self._copy(calendar) else self._copies.add)(copy)
        self._programmes.pop(calendar.edition, None)
        facts = {"events": len(programme.events), "warnings": programme.warnings}
        return self._kept.save(calendar.but(edition=f"{digest_of(data)} {today}", read_on=today, **facts))

    def _copy(self, calendar: Calendar) -> Copy | None:
        return self._copies.find(f"{calendar.id}-copy")


def _order(meeting: Meeting) -> tuple[date, bool, float, str]:
    return meeting.first_day, not meeting.event.all_day, meeting.start.timestamp(), meeting.event.title


def _stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return AWAY
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _contents(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise Unreadable("It is not a file." if path.exists() else "There is no such file.")
        if path.stat().st_size > MAX_BYTES:
            raise Unreadable(f"It is larger than the limit of {MAX_BYTES // MIB} MiB. Export fewer years.")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"{error.strerror}.") from None
