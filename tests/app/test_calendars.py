from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from psos.core.calendars import calendars
from psos.core.growth.goals import Goal
from psos.core.schedule.scheduler import local_now
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.dossiers import Dossiers
from tests.calendars import calendar, event, read_in_this_process

DAY, ZONE = date(2030, 3, 4), ZoneInfo("Europe/Berlin")
WEEKLY = calendar("X-WR-CALNAME:Home", event("Zumba", "DTSTART:20300304T180000", "RRULE:FREQ=WEEKLY"))


@pytest.fixture
def kept(host, write, monkeypatch):
    read_in_this_process(monkeypatch)
    return host.calendars.add(write("home.ics", WEEKLY), DAY, Watch(), "work")


def titles(host, day=DAY):
    host.calendars.refresh(DAY, Watch())
    return [meeting.event.title for meeting, _ in host.calendars.meetings(day, 1, ZONE, Watch())]


def test_the_copy_follows_its_file_and_outlasts_one_that_is_spoilt_or_away(host, kept, write, reopen):
    write("home.ics", WEEKLY.replace("Zumba", "Choir practice"))
    assert titles(host) == ["Choir practice"]
    file = write("home.ics", WEEKLY[:60])
    assert titles(host) == ["Choir practice"]
    assert "cut short" in host.calendars.get("home").problem
    file.unlink()
    host = reopen()
    assert titles(host) == ["Choir practice"]
    assert host.calendars.get("home").notes == ["Its file is away, so the last copy is shown."]
    write("home.ics", WEEKLY)
    assert titles(host) == ["Zumba"]
    assert not host.calendars.get("home").notes
    assert not host.calendars.refresh(DAY, Watch())


def test_a_series_goes_on_past_the_days_that_were_worked_out(host, kept, write):
    write("home.ics", "").unlink()
    later = DAY + timedelta(weeks=300)
    assert titles(host, later) == ["Zumba"]
    assert host.calendars.refresh(later, Watch())
    assert host.calendars.programme(host.calendars.get("home")).first < later


def test_a_calendar_is_encrypted_is_there_once_and_goes_with_its_domain(host, kept, write, places):
    assert not any(b"Zumba" in file.read_bytes() for file in places.home.rglob("*") if file.is_file())
    assert host.calendars.add(write("home.ics", WEEKLY), DAY, Watch()).id == kept.id
    host.calendars.add(write("home.ics", WEEKLY), DAY, Watch(), "finance")
    assert [one.domain for one in host.calendars.all()] == ["finance"]
    host.librarian.forget(host.librarian.custody.loss_of_domain("finance"))
    assert titles(host) == []


def test_a_file_past_the_limit_is_named_and_nothing_is_kept(host, write, monkeypatch):
    monkeypatch.setattr(calendars, "MAX_BYTES", 10)
    with pytest.raises(PsosError, match=r"big\.ics was not added\. It is larger than the limit"):
        host.calendars.add(write("big.ics", WEEKLY), DAY, Watch())
    assert host.calendars.all() == []


def test_the_brief_tells_only_what_the_records_hold(host, kept, write, add, do):
    def lines(now):
        return [line.text for line in host.briefing.of(host.today.look(), now, Watch()).lines]

    assert lines(datetime(2030, 3, 3, 7, tzinfo=ZONE)) == ["Tomorrow: “Zumba” at 18:00."]
    assert lines(datetime(2030, 3, 4, 7, tzinfo=ZONE)) == ["1 event today. Next: “Zumba” at 18:00."]
    assert lines(datetime(2030, 3, 4, 20, tzinfo=ZONE)) == ["1 event today."]
    host.calendars.remove(kept)
    now = local_now()
    assert lines(now) == []
    add("lease.txt", "The rent is due.")
    add("labs.txt", "Ferritin is low.", "health")
    host.today.add("todo", "buy milk")
    Dossiers(host.vault, Goal).add(Goal(text="Read Dante", by=now.date() + timedelta(days=3)))
    do("Rename a.txt to b.txt")
    assert lines(now) == [
        "1 to-do: “buy milk”.",
        "Waiting for you: 1 approval.",
        "Your goal “Read Dante” is due in 3 days.",
        "1 new document: “lease.txt”.",
    ]
    host.today.add("reminder", "call Bo in 5 days at 9")
    assert "Later today: “call Bo” at 09:00." in lines((now + timedelta(days=5)).replace(hour=7))
    assert "Due now: “call Bo”." in lines((now + timedelta(days=5)).replace(hour=10))


def test_the_commands_add_list_and_remove_a_calendar_through_the_readers_process(psos, made, write):
    today = local_now().date()
    daily = event("Walk", f"DTSTART;VALUE=DATE:{today - timedelta(days=9):%Y%m%d}", "RRULE:FREQ=DAILY")
    file = write("Días.ICS", calendar(daily))
    assert psos("calendar", "add", file, "--json").json["name"] == "Días"
    assert [(one["title"], one["all_day"]) for one in psos("brief", "--json").json["events"]] == [
        ("Walk", True)
    ]
    assert len(psos("calendar", "events", "--days", 3, "--json").json) == 3
    assert psos("calendar", "add", file.with_name("none.ics")).status == 1
    assert psos("calendar", "remove", "dias").status == 0
    assert psos("calendar", "list", "--json").json == []
    assert file.exists()
