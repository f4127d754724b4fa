import shutil
import threading
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from psos.core.schedule.agenda import Item
from psos.core.schedule.scheduler import local_now
from psos.progress import Watch
from psos.text.times import When
from tests.core.tasks.rigs import CREATE, tamper

BERLIN, NEW_YORK, TOKYO = map(ZoneInfo, ("Europe/Berlin", "America/New_York", "Asia/Tokyo"))
DAILY = "FREQ=DAILY"


def at(text, zone=BERLIN):
    return datetime.fromisoformat(text).replace(tzinfo=zone)


@pytest.fixture
def plan(host):
    def plan(first, repeat="", what="reminder", **more):
        when = When(at=datetime.fromisoformat(first), repeat=repeat)
        return host.today.agenda.items.add(Item(what=what, text=CREATE, when=when, **more))

    return plan


@pytest.fixture
def rings(host):
    return lambda *moments: [len(host.today.agenda.fire(now, tasks=True)) for now in moments]


@pytest.mark.parametrize(("repeat", "next_day"), [("", 0), (DAILY, 1)])
def test_a_reminder_that_was_slept_through_rings_once_on_waking(plan, rings, repeat, next_day):
    plan("2026-05-01 09:00", repeat)
    moments = map(at, ("2026-05-01 08:59", "2026-05-09 14:00", "2026-05-09 14:01", "2026-05-10 09:00"))
    assert rings(*moments) == [0, 1, 0, next_day]


@pytest.mark.parametrize(("day", "rung"), [("2026-03-29", "03:00"), ("2026-10-25", "02:30")])
def test_a_time_that_daylight_saving_skips_or_repeats_rings_once(plan, rings, day, rung):
    plan(f"{day} 02:30", DAILY)
    midnight = at(day).astimezone(UTC)
    moments = [(midnight + timedelta(minutes=30 * step)).astimezone(BERLIN) for step in range(12)]
    assert [f"{now:%H:%M}" for now in moments if rings(now) == [1]] == [rung]


def test_a_reminder_follows_the_owners_zone_and_does_not_ring_twice_in_a_day(plan, rings):
    plan("2026-05-01 09:00", DAILY)
    west = at("2026-05-01 09:00"), at("2026-05-01 09:00", NEW_YORK), at("2026-05-02 08:59", NEW_YORK)
    assert rings(*west, at("2026-05-02 09:00", NEW_YORK)) == [1, 0, 0, 1]
    assert rings(at("2026-05-03 08:59", TOKYO), at("2026-05-03 09:00", TOKYO)) == [0, 1]


def test_a_clock_put_back_neither_repeats_a_reminder_nor_silences_it(plan, rings):
    plan("2026-05-01 09:00", DAILY)
    assert rings(*map(at, ("2026-05-01 09:00", "2026-05-01 08:00", "2026-05-01 09:00"))) == [1, 0, 0]
    assert rings(*map(at, ("2036-05-01 12:00", "2026-05-01 12:00", "2026-05-02 09:00"))) == [1, 0, 1]


def test_a_reminder_from_a_task_rings_until_it_is_ticked_off_also_after_a_restart(host, do, reopen):
    do("Remind me to call Bo in 2 hours")
    host.today.catch_up(local_now() + timedelta(hours=3))
    today = reopen().today
    (item,) = today.look().ringing
    assert (item.text, today.agenda.tick_off(item.id).state, today.look().ringing) == ("call Bo", "done", [])


def test_a_recurring_task_waits_while_agents_are_stopped_and_then_runs_once(host, plan, folder):
    plan("2026-05-01 09:00", DAILY, "task", workspace=str(folder))
    host.stop.halt()
    assert host.today.catch_up(at("2026-05-03 10:00")) == []
    host.stop.resume()
    (task,) = host.today.catch_up(at("2026-05-03 10:01"))
    assert host.today.catch_up(at("2026-05-03 10:02")) == []
    assert host.tasks.resume(task.id, Watch()).state == "done"
    shutil.rmtree(folder)
    assert (host.today.catch_up(at("2026-05-04 09:00")), len(host.today.look().ringing)) == ([], 1)


def test_the_clockwork_carries_out_what_is_due(host, plan, folder):
    plan("2020-01-01 09:00", what="task", workspace=str(folder))
    done = threading.Event()
    host.tasks.runner.on_change = lambda task: task.state == "done" and done.set()
    host.today.keep_time()
    assert done.wait(10)
    assert (folder / "b.txt").exists()


def test_upkeep_checks_the_audit_log_daily_and_after_the_clock_is_put_back(host):
    host.today.catch_up(at("2026-05-02 09:00"))
    tamper(host, "DELETE FROM audit")
    host.today.catch_up(at("2026-05-02 20:00"))
    assert host.today.look().problems == []
    host.today.catch_up(at("2026-05-01 09:00"))
    assert len(host.today.look().problems) == 1
