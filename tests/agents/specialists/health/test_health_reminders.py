from datetime import UTC, date, datetime

import pytest

from psos.agents.specialists.health import papers
from psos.agents.specialists.health.instructions import instructions
from psos.agents.specialists.health.reminders import shortfall, when_to_ring
from psos.agents.tools.job import Unclear
from psos.core.sources import Excerpt, Source
from psos.errors import PsosError

NOW = datetime(2025, 1, 10, 6, tzinfo=UTC)
TWICE, WEEKLY = "Metformin 500 mg twice daily.", "Methotrexate 10 mg once a week."


def ring(text, said):
    whole = Excerpt(Source("d", "health", "a.txt", "a", date(2025, 1, 1)), 0, f"1 January 2025\n\n{text}")
    return when_to_ring(instructions([papers.read(whole)])[0], said, NOW)


@pytest.mark.parametrize(
    ("text", "said", "rings"),
    [
        (TWICE, "at 8am and 8pm", "every day at 08:00 and 20:00"),
        (WEEKLY, "on Mondays at 9", "every Monday at 09:00"),
        ("Atorvastatin 20 mg at night", "at 9", "every day at 21:00"),
        ("Take iron 200 mg daily at 8am for 3 weeks.", "", "every day at 08:00, until Wednesday 22 January"),
        ("Amoxicillin 500 mg every 8 hours.", "at 7am", "every 8 hours"),
        ("Repeat the test in 6 months.", "", "on Tuesday 1 July at 09:00"),
        ("Your next appointment is on 5 March 2025 at 10:30.", "", "on Tuesday 4 March at 09:00"),
    ],
)
def test_the_rhythm_is_the_clinicians_and_the_hour_the_owners(text, said, rings):
    assert ring(text, said).described(NOW) == rings


@pytest.mark.parametrize(
    ("text", "said"),
    [(TWICE, "whenever is best"), (WEEKLY, "at 9"), ("Your next appointment is on 03/04/2025.", "")],
)
def test_it_asks_rather_than_choose_an_hour_a_day_or_a_reading_of_a_date(text, said):
    with pytest.raises(Unclear):
        ring(text, said)


@pytest.mark.parametrize(
    ("text", "said", "why"),
    [
        (TWICE, "every 2 hours", "more often"),
        (WEEKLY, "every morning at 9", "more often"),
        ("Amoxicillin 500 mg tds for 7 days.", "at 8am", "ends on 8 January"),
        ("Repeat the test in 6 months.", "every day at 8", "once"),
    ],
)
def test_no_reminder_goes_beyond_the_instruction(text, said, why):
    with pytest.raises(PsosError, match=why):
        ring(text, said)


def test_ringing_less_often_than_instructed_is_pointed_out():
    assert shortfall(ring(TWICE, "at 8am"), TWICE, NOW)
    assert not shortfall(ring(TWICE, "at 8am and 6pm"), TWICE, NOW)


def test_a_reported_course_keeps_its_end_and_as_needed_gets_no_schedule():
    when = when_to_ring(None, "8am", NOW, "My GP said one a day for 5 days, daily")
    assert when.described(NOW).endswith("until Tuesday 14 January")
    with pytest.raises(PsosError, match="when it is needed"):
        when_to_ring(None, "every hour", NOW, "My GP said to take it as needed")
