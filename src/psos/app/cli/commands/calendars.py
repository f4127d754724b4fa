"""Commands for the morning brief, and the calendars whose events it gives."""

from datetime import date
from itertools import groupby
from pathlib import Path

from psos.app.cli.command import DONE, FAILED, Call, Command, option, real_path
from psos.app.host import Host
from psos.core.calendars.calendars import Calendar
from psos.core.calendars.events import Meeting
from psos.core.schedule.scheduler import local_now
from psos.errors import Cancelled, PsosError
from psos.text.counting import counted


def _as_json(calendar: Calendar) -> dict[str, object]:
    shown = calendar.model_dump(include={"id", "name", "path", "domain", "events", "warnings"})
    return shown | {"away": calendar.is_away, "problem": calendar.problem or None}


def _as_text(calendar: Calendar) -> str:
    facts = f"{counted(calendar.events, 'event')}, in {calendar.domain}"
    return "\n    ".join((f"{calendar.id}  {calendar.name}  ({facts})", calendar.path, *calendar.notes))


def _meeting_as_json(meeting: Meeting, calendar: Calendar) -> dict[str, object]:
    event = meeting.event
    return event.model_dump(exclude={"times"}) | {
        "start": meeting.first_day if event.all_day else meeting.start,
        "end": meeting.last_day if event.all_day else meeting.end,
        "calendar": calendar.name,
    }


def _meeting_as_text(meeting: Meeting, day: date) -> str:
    notes = [meeting.event.place] * bool(meeting.event.place)
    notes += [f"until {meeting.last_day}"] * (meeting.last_day > day)
    return f"  {meeting.hours_on(day):<12} {meeting.event.title}" + f" ({'; '.join(notes)})" * bool(notes)


def brief(host: Host, call: Call) -> None:
    host.calendars.refresh((now := local_now()).date(), call.watch)
    morning = host.briefing.of(host.today.look(), now, call.watch)
    lines = [f"{morning.greeting}. It is {now:%A}, {now.day} {now:%B}.", ""]
    for line in morning.lines:
        lines.append(line.text)
        if line.topic == "events":
            lines += (_meeting_as_text(meeting, morning.day) for meeting, _ in morning.meetings)
    lines += [] if morning.lines else ["Nothing is due, and nothing waits for you."]
    events = [_meeting_as_json(*pair) for pair in morning.meetings]
    call.result({"date": morning.day, "lines": morning.lines, "events": events}, "\n".join(lines))


def add(host: Host, call: Call) -> int:
    args, status = call.args, DONE
    for file in args.files:
        try:
            calendar = host.calendars.add(Path(file), local_now().date(), call.watch, args.domain, args.name)
        except Cancelled:
            raise
        except PsosError as error:
            call.failure(error)
            status = FAILED
        else:
            call.result(_as_json(calendar), _as_text(calendar))
    return status


def list_calendars(host: Host, call: Call) -> None:
    host.calendars.refresh(local_now().date(), call.watch)
    calendars = host.calendars.all()
    nothing = "There are no calendars. Add one with `psos calendar add FILE.ics`."
    call.result(list(map(_as_json, calendars)), "\n".join(map(_as_text, calendars)) or nothing)


def events(host: Host, call: Call) -> None:
    host.calendars.refresh((now := local_now()).date(), call.watch)
    assert now.tzinfo
    first = call.args.first or now.date()
    meetings, lines = host.calendars.meetings(first, call.args.days, now.tzinfo, call.watch), []
    for calendar in host.calendars.all():
        for note in calendar.notes:
            call.console.err(f"{calendar.name}: {note}")
    for day, on_it in groupby(meetings, lambda pair: max(first, pair[0].first_day)):
        lines += [f"{day:%A} {day}", *(_meeting_as_text(meeting, day) for meeting, _ in on_it)]
    call.result([_meeting_as_json(*pair) for pair in meetings], "\n".join(lines) or "No events.")


def remove(host: Host, call: Call) -> None:
    host.calendars.remove(calendar := host.calendars.get(call.args.calendar))
    call.result({"removed": calendar.id}, f"Removed {calendar.name}. Its file is untouched.")


def _calendar(typed: str) -> str:
    return real_path(typed) if Path(typed).expanduser().is_file() else typed


COMMANDS = (
    Command("brief", "sum up the day: events, what is due, what waits and what is new", on_host=brief),
    Command(
        "calendar add",
        "add an ICS file, and follow its changes",
        (
            option("files", nargs="+", type=real_path, metavar="FILE"),
            option("--domain", default="", help="default: personal"),
            option("--name", default="", help="default: the calendar's own"),
        ),
        add,
    ),
    Command("calendar list", "list the calendars", on_host=list_calendars),
    Command(
        "calendar events",
        "list the coming events",
        (
            option(
                "--from", dest="first", type=date.fromisoformat, metavar="YYYY-MM-DD", help="default: today"
            ),
            option("--days", type=int, default=7, metavar="N", help="default: 7"),
        ),
        events,
    ),
    Command(
        "calendar remove",
        "remove a calendar from the vault",
        (option("calendar", type=_calendar, help="its name, id or file"),),
        remove,
    ),
)
