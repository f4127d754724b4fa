import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given
from hypothesis import strategies as st

from psos.errors import PsosError
from psos.text.times import When, find_when

BERLIN, TOKYO = ZoneInfo("Europe/Berlin"), ZoneInfo("Asia/Tokyo")
NOW = datetime(2026, 10, 14, 10, 20, tzinfo=BERLIN)  # a Wednesday


def wall(text):
    return datetime.fromisoformat(text)


def occurrences(when, number, after=None):
    found = []
    while len(found) < number and (after := when.due(after, BERLIN)):
        found.append(f"{after.astimezone(BERLIN):%Y-%m-%d %H:%M}")
    return found


@pytest.mark.parametrize(
    ("words", "at"),
    [
        ("tomorrow at 9", "2026-10-15 09:00"),
        ("Tomorrow 9", "2026-10-15 09:00"),
        ("at 5pm", "2026-10-14 17:00"),
        ("at 9 a.m.", "2026-10-15 09:00"),
        ("at 4", "2026-10-14 16:00"),
        ("at 8", "2026-10-14 20:00"),
        ("at 04:30", "2026-10-15 04:30"),
        ("at 5.30", "2026-10-14 17:30"),
        ("at six thirty", "2026-10-14 18:30"),
        ("at quarter to 5", "2026-10-14 16:45"),
        ("at half past seven tomorrow evening", "2026-10-15 19:30"),
        ("at 6 in the morning", "2026-10-15 06:00"),
        ("today", "2026-10-14 11:00"),
        ("tonight", "2026-10-14 20:00"),
        ("tonight at 1", "2026-10-15 01:00"),
        ("on Friday at midnight", "2026-10-17 00:00"),
        ("on Friday morning", "2026-10-16 09:00"),
        ("on Wednesday at 9", "2026-10-21 09:00"),
        ("on Wednesday at 3", "2026-10-14 15:00"),
        ("next Tuesday 14:30", "2026-10-20 14:30"),
        ("Friday next week", "2026-10-23 09:00"),
        ("a week from Friday", "2026-10-23 09:00"),
        ("sat 10am", "2026-10-17 10:00"),
        ("by Friday", "2026-10-16 09:00"),
        ("by fri", "2026-10-16 09:00"),
        ("by 5pm on Friday", "2026-10-16 17:00"),
        ("this weekend", "2026-10-17 09:00"),
        ("next week", "2026-10-19 09:00"),
        ("in 3 days", "2026-10-17 09:00"),
        ("in two weeks at 3pm", "2026-10-28 15:00"),
        ("in a year and a half", "2028-04-14 09:00"),
        ("on 3 March", "2027-03-03 09:00"),
        ("March 3rd at noon", "2027-03-03 12:00"),
        ("on Wednesday, 3 March 2027", "2027-03-03 09:00"),
        ("on 29 February", "2028-02-29 09:00"),
        ("on the 5th", "2026-11-05 09:00"),
        ("on the 20th of next month", "2026-11-20 09:00"),
        ("on 25/12", "2026-12-25 09:00"),
        ("on 3.4.2027", "2027-04-03 09:00"),
        ("2027-01-05 09:00", "2027-01-05 09:00"),
        ("2027-01-05T18:00", "2027-01-05 18:00"),
        ("end of the month", "2026-10-31 09:00"),
        ("by the end of February", "2027-02-28 09:00"),
        ("the day after tomorrow", "2026-10-16 09:00"),
    ],
)
def test_a_day_or_an_hour_is_the_next_such_wall_time(words, at):
    for sentence in (f"call Bo {words}", f"{words}, call Bo"):
        assert find_when(sentence, NOW) == (When(at=wall(at)), "call Bo")


@pytest.mark.parametrize(
    ("words", "minutes"),
    [
        *(
            ("in 20 minutes", 20),
            ("in half an hour", 30),
            ("in an hour and a half", 90),
            ("in 1.5 hours", 90),
        ),
        *(("in 2h 15m", 135), ("forty-five minutes from now", 45), ("in 12 days and 1 hour", 17340)),
    ],
)
def test_a_wait_is_elapsed_time_in_utc(words, minutes):
    when, rest = find_when(f"stretch {words}", NOW)
    assert (when.at - NOW, when.at.tzinfo, rest) == (timedelta(minutes=minutes), UTC, "stretch")


@pytest.mark.parametrize(
    ("words", "described", "first_two"),
    [
        ("daily", "every day at 09:00", "10-15 10-16"),
        ("every evening", "every day at 18:00", "10-14 10-15"),
        ("every night at midnight", "every day at 00:00", "10-15 10-16"),
        ("every weekday at 8", "every weekday at 08:00", "10-15 10-16"),
        ("every Mon-Fri at 8", "every weekday at 08:00", "10-15 10-16"),
        ("on Mondays at 8:30", "every Monday at 08:30", "10-19 10-26"),
        ("every Monday and Thursday", "every Monday and Thursday at 09:00", "10-15 10-19"),
        ("every Sunday evening", "every Sunday at 18:00", "10-18 10-25"),
        ("every other week", "every other week on Thursday at 09:00, from tomorrow", "10-15 10-29"),
        ("every other Monday", "every other week on Monday at 09:00, from Monday 19 October", "10-19 11-02"),
        ("on the first of each month", "on the 1st of every month at 09:00", "11-01 12-01"),
        ("monthly on the 15th", "on the 15th of every month at 09:00", "10-15 11-15"),
        ("at the end of every month", "on the last day of every month at 09:00", "10-31 11-30"),
        ("the last Friday of every month", "on the last Friday of every month at 09:00", "10-30 11-27"),
        ("every year on 29 February", "every year on 29 February at 09:00", "02-28 02-29"),
        ("every 2 hours", "every 2 hours", "10-14 10-14"),
        ("daily starting Monday", "every day at 09:00, from Monday 19 October", "10-19 10-20"),
        ("every day at 8 for 1 day", "every day at 08:00, until Thursday 15 October", "10-15"),
        ("every Friday until 20 October", "every Friday at 09:00, until Tuesday 20 October", "10-16"),
    ],
)
def test_a_repeat_is_understood_and_said_back(words, described, first_two):
    when, rest = find_when(f"water the plants {words}", NOW)
    assert (when.described(NOW), rest) == (described, "water the plants")
    assert " ".join(each[5:10] for each in occurrences(when, 2)) == first_two


@pytest.mark.parametrize(
    ("sentence", "described", "rest"),
    [
        ("tomorrow remind me to call Bo at 4", "tomorrow at 16:00", "remind me to call Bo"),
        ("Remind me, tomorrow, to buy 2 lamps.", "tomorrow at 09:00", "Remind me to buy 2 lamps."),
        ("call May at 3 pm", "today at 15:00", "call May"),
        ("total the March expenses every Friday", "every Friday at 09:00", "total the March expenses"),
        ("send report-2024-03-01.pdf tonight", "today at 20:00", "send report-2024-03-01.pdf"),
        ('watch "Friday at 5" tomorrow', "tomorrow at 09:00", 'watch "Friday at 5"'),
        ("at 5 book a table for Friday at 8", "today at 17:00", "book a table for Friday at 8"),
        ("set a reminder for Friday at 8 to pay", "on Friday 16 October at 08:00", "set a reminder to pay"),
        ("write the daily report by 5pm", "today at 17:00", "write the daily report"),
        ("look at 4 flats tomorrow", "tomorrow at 09:00", "look at 4 flats"),
        ("meet at 10 Downing Street tomorrow", "tomorrow at 09:00", "meet at 10 Downing Street"),
        ("buy 1/2 kg of rice tomorrow", "tomorrow at 09:00", "buy 1/2 kg of rice"),
        ("sit in the sun tomorrow", "tomorrow at 09:00", "sit in the sun"),
        ("turn the heating on tomorrow", "tomorrow at 09:00", "turn the heating on"),
        ("every evening list what is due tomorrow", "every day at 18:00", "list what is due tomorrow"),
        ("at noon read yesterday's notes", "today at 12:00", "read yesterday's notes"),
        (
            "every 3 months on the 5th pay",
            "on the 5th of every 3 months at 09:00, from Thursday 5 November",
            "pay",
        ),
        ("wake me at 6", "tomorrow at 06:00", "wake me"),
        ("dinner with Bo tomorrow at 8", "tomorrow at 20:00", "dinner with Bo"),
    ],
)
def test_only_the_words_of_the_time_leave_the_sentence(sentence, described, rest):
    when, left = find_when(sentence, NOW)
    assert (when.described(NOW), left) == (described, rest)


@pytest.mark.parametrize(
    "sentence",
    [
        "buy 2 lamps",
        "call May",
        "open 2024-03-01.pdf",
        "say 'see you tomorrow'",
        "the Friday report",
        "24/7",
        "",
    ],
)
def test_a_sentence_without_a_time_has_none(sentence):
    assert find_when(sentence, NOW) is None


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        *(("03/04", "month first"), ("on 3/4/2027", "month first"), ("on 31 April", "exists")),
        *(("at 25:00", "exists"), ("2027-02-29", "exists"), ("on Monday 3 March", "weekday")),
        *(("today at 9am", "past"), ("on 3 March 2020", "past"), ("yesterday at 5", "past")),
        *(("on Monday or on Tuesday", "two times"), ("tomorrow in 2 hours", "both")),
        *(("every day at 9 and 5", "not clear"), ("every day except Sunday", "not clear")),
        *(("twice a day", "not clear"), ("at 5pm EST", "not clear"), ("tomorrow after lunch", "not clear")),
        *(("2 days before 3 March", "not clear"), ("the Friday after next at 5", "not clear")),
        *(("on the last Friday of the month at 5", "not clear"), ("in March at 9", "not clear")),
        *(("tomorrow 3-4pm", "not clear"), ("on the 1st and 15th of each month", "not clear")),
        *(("10 minutes before the talk at 3", "not clear"), ("about John 3:16 tomorrow", "not clear")),
        *(("every few days", "not clear"), ("in 99999 years", "too far"), ("every 0 days", "exists")),
    ],
)
def test_a_time_that_is_not_certain_is_refused(words, cause):
    with pytest.raises(PsosError, match=cause):
        find_when(f"call Bo {words}", NOW)


def test_wall_time_follows_the_owner_and_an_instant_does_not():
    at_nine, soon = find_when("tomorrow at 9", NOW)[0], find_when("in 20 minutes", NOW)[0]
    assert at_nine.due(None, TOKYO) == datetime(2026, 10, 15, 9, tzinfo=TOKYO)
    assert soon.due(None, TOKYO) == soon.due(None, BERLIN)
    assert soon.due(soon.at, BERLIN) is None
    assert [When.model_validate_json(each.model_dump_json()) for each in (at_nine, soon)] == [at_nine, soon]


def test_a_skipped_hour_fires_after_the_gap_and_a_repeated_one_once():
    nightly = When(at=wall("2026-03-28 02:30"), repeat="FREQ=DAILY")
    assert occurrences(nightly, 3) == ["2026-03-28 02:30", "2026-03-29 03:00", "2026-03-30 02:30"]
    autumn = datetime(2026, 10, 25, tzinfo=BERLIN)
    assert occurrences(nightly, 2, autumn) == ["2026-10-25 02:30", "2026-10-26 02:30"]
    second_pass = datetime(2026, 10, 25, 2, 10, tzinfo=BERLIN, fold=1)
    assert occurrences(nightly, 1, second_pass) == ["2026-10-26 02:30"]


def test_the_31st_falls_on_the_last_day_of_a_short_month():
    when, _ = find_when("on the 31st of each month", NOW)
    assert [each[5:10] for each in occurrences(when, 6)] == [
        "10-31",
        "11-30",
        "12-31",
        "01-31",
        "02-28",
        "03-31",
    ]


def test_the_next_occurrence_is_found_quickly_after_years():
    when, _ = find_when("every minute", NOW)
    later, started = NOW.astimezone(UTC) + timedelta(days=3650), time.process_time()
    assert when.due(later, BERLIN) == later + timedelta(minutes=1)
    assert time.process_time() - started < 0.2


@given(
    st.sampled_from(["every 3 days", "every other Monday and Friday", "every 5 weeks", "every weekday at 7"]),
    st.integers(0, 20_000),
)
def test_skipping_ahead_agrees_with_walking_through_every_occurrence(words, hours):
    when, _ = find_when(words, NOW)
    after = NOW.astimezone(UTC) + timedelta(hours=hours)
    walked = rrulestr(when.repeat, dtstart=when.at).after(after.astimezone(BERLIN).replace(tzinfo=None))
    assert when.due(after, BERLIN) == walked.replace(tzinfo=BERLIN)


PHRASES = (
    "today|tonight|tomorrow|on Friday|at 4|at 0:30|at midnight|morning|every day|monthly|every year|"
    "on the 31st|in 3 days|every 2 hours|until Monday|starting 3 March|for 2 weeks|end of the month|"
    "call Bo|12|,"
)


@given(st.lists(st.sampled_from(PHRASES.split("|")), max_size=4), st.integers(0, 9000))
def test_whatever_is_understood_lies_ahead(phrases, hours):
    now = (NOW.astimezone(UTC) + timedelta(hours=hours)).astimezone(BERLIN)
    with suppress(PsosError):
        if found := find_when(" ".join(phrases), now):
            assert found[0].due(None, BERLIN) > now
            assert found[0].described(now)
