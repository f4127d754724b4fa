from datetime import date
from zoneinfo import ZoneInfo

import pytest

from psos.core.calendars import ics
from psos.vault.library.content import Unreadable
from tests.calendars import calendar, event

BERLIN = ZoneInfo("Europe/Berlin")
CUSTOM_ZONE = """BEGIN:VTIMEZONE
TZID:Customized Time Zone
BEGIN:STANDARD
DTSTART:16010101T020000
TZOFFSETFROM:-0400
TZOFFSETTO:-0500
RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:-0500
TZOFFSETTO:-0400
RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE"""
LUNCH = event("Lunch", "DTSTART:20300304T120000")


def read(data):
    return ics.programme_of(
        data.encode() if isinstance(data, str) else data, date(2030, 3, 1), date(2030, 5, 1)
    )


def meetings(*parts):
    found = [meeting for one in read(calendar(*parts)).events for meeting in one.meetings(BERLIN)]
    return sorted(found, key=lambda meeting: meeting.start)


def starts(*parts):
    return [f"{meeting.start:%m-%d %H:%M} {meeting.event.title}" for meeting in meetings(*parts)]


def test_a_series_leaves_out_exceptions_and_cancellations_and_follows_a_move():
    at = "TZID=Europe/Berlin:203003{:02}T090000".format
    assert starts(
        event("Standup", f"DTSTART;{at(4)}", "RRULE:FREQ=WEEKLY;COUNT=5", f"EXDATE;{at(11)}"),
        event("Standup", f"DTSTART;{at(18)}", f"RECURRENCE-ID;{at(18)}", "STATUS:CANCELLED"),
        event("Late standup", f"DTSTART;{at(27)}", f"RECURRENCE-ID;{at(25)}", uid="Standup"),
        event("Party", f"DTSTART;{at(5)}", "STATUS:CANCELLED"),
    ) == ["03-04 09:00 Standup", "03-27 09:00 Late standup", "04-01 09:00 Standup"]


@pytest.mark.parametrize("zone", ["America/New_York", "Eastern Standard Time", '"Customized Time Zone"'])
def test_a_series_keeps_its_own_clock_while_two_zones_change_theirs_on_different_days(zone):
    call = event("Call", f"DTSTART;TZID={zone}:20300304T090000", "RRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=3")
    assert starts(CUSTOM_ZONE, call) == ["03-04 15:00 Call", "03-18 14:00 Call", "04-01 15:00 Call"]


def test_a_daily_series_of_many_years_in_a_zone_of_its_own_is_within_the_limits():
    start, rule = (
        "DTSTART;TZID=Customized Time Zone:20220103T090000",
        "RRULE:FREQ=DAILY;UNTIL=20300303T140000Z",
    )
    assert starts(CUSTOM_ZONE, event("Call", start, rule))[-1] == "03-03 15:00 Call"


def test_a_floating_time_is_on_the_owners_clock_wherever_that_is():
    (lunch,) = read(calendar(LUNCH)).events
    assert [next(lunch.meetings(zone)).start.hour for zone in (BERLIN, ZoneInfo("Asia/Tokyo"))] == [12, 12]


@pytest.mark.parametrize(
    ("lines", "hours"),
    [
        (["DTSTART;VALUE=DATE:20300304"], ["All day"]),
        (["DTSTART;VALUE=DATE:20300304", "DTEND;VALUE=DATE:20300306"], ["All day", "All day"]),
        (["DTSTART:20300304T220000", "DURATION:PT2H"], ["22:00–00:00"]),
        (["DTSTART:20300304T220000", "DTEND:20300306T060000"], ["From 22:00", "All day", "Until 06:00"]),
        (["DTSTART:20300303T230000Z"], ["00:00"]),
        (
            ["DTSTART;TZID=Asia/Tokyo:20300304T000000", "DURATION:P1D", "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"],
            ["All day"],
        ),
    ],
)
def test_an_event_is_on_each_day_that_it_touches(lines, hours):
    (trip,) = meetings(event("Trip", *lines))
    assert trip.first_day == date(2030, 3, 4)
    assert [trip.hours_on(date(2030, 3, day)) for day in range(4, trip.last_day.day + 1)] == hours


def test_events_that_share_an_id_are_all_kept_unless_one_revises_another():
    first, second = event("One", "DTSTART:20300304T090000", uid="x"), "DTSTART:20300305T090000"
    assert len(starts(first, event("Two", second, uid="x"))) == 2
    assert starts(first, event("Two", second, "SEQUENCE:1", uid="x")) == ["03-05 09:00 Two"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: ("\n" + text.replace("\r\n", " \n")).encode(),
        lambda text: text.encode().replace("é".encode(), b"\xc3\r\n \xa9"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(save):
    text = calendar(event("Café Müller\\, 12 €", "DTSTART:20300304T120000", uid="x"))
    assert [one.title for one in read(save(text)).events] == ["Café Müller, 12 €"]


@pytest.mark.parametrize(
    "lines",
    [
        ["DTSTART:20000101T000000", "RRULE:FREQ=SECONDLY"],
        ["DTSTART:20300101T000000", "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"],
        ["DTSTART:20300101T000000", "RRULE:FREQ=DAILY;INTERVAL=0"],
        ["DTSTART:20300101T000000", "RRULE:FREQ=OFTEN"],
        ["DTSTART:soon"],
        [],
    ],
)
def test_a_hostile_or_broken_event_is_named_and_the_others_are_kept(lines, monkeypatch):
    monkeypatch.setattr(ics, "MAX_STEPS", 20_000)
    programme = read(calendar(event("Bad", *lines), LUNCH))
    assert [one.title for one in programme.events] == ["Lunch"]
    assert "Left out 1 event (“Bad”)" in programme.warnings[0]


def test_an_event_without_end_is_cut_to_the_years_that_every_zone_has():
    (ages,) = meetings(event("Ages", "DTSTART:18000101T000000Z", "DTEND:25001231T235959Z"))
    assert (ages.first_day.year, ages.last_day.year) == (1900, 2200)


def test_an_unknown_zone_is_named():
    assert (
        "“Mars/Base”" in read(calendar(event("Launch", "DTSTART;TZID=Mars/Base:20300304T120000"))).warnings[0]
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a calendar"),
        ("<html>Sign in</html>", "not a calendar"),
        (calendar(LUNCH)[:-20], "cut short"),
        (calendar("END:X", "END:X"), "damaged"),
        (calendar(*[LUNCH] * 11), "limit of 10 events"),
        (
            calendar(*(event(n, "DTSTART:20000101T000000", "RRULE:FREQ=SECONDLY") for n in "abcd")),
            "too often",
        ),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause, monkeypatch):
    monkeypatch.setattr(ics, "MAX_EVENTS", 10)
    monkeypatch.setattr(ics, "MAX_STEPS", 5_000)
    with pytest.raises(Unreadable, match=cause):
        read(text)
