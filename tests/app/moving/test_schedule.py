from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from psos.errors import PsosError
from psos.vault.backup import archive


@pytest.fixture
def clock():
    with time_machine.travel(datetime(2030, 5, 1, 9, tzinfo=UTC)) as clock:
        yield clock


@pytest.fixture
def later(host, clock, drive):
    """Lets time pass, polls, and gives the backups that are then in the folder."""
    host.backup_schedule.set(drive, keep=2)

    def later(**time):
        clock.shift(timedelta(**time))
        host.backup_schedule.keep_up()
        return sorted(drive.glob("psos-*"))

    return later


def test_one_is_made_each_day_and_after_sleep_and_only_the_last_are_kept(host, later, back_up):
    (first,) = later(seconds=1)
    assert later(hours=23) == [first]
    by_hand = back_up()
    _, second = later(hours=2)
    assert later(days=30)[0] == second
    assert len(later(seconds=10)) == 2
    host.security.change_passphrase("a newer passphrase")
    assert archive.header_of(later(seconds=10)[-1]).opened_by("a newer passphrase")
    assert by_hand.exists()
    assert host.today.look().problems == []


def test_with_the_clock_put_back_the_newest_backup_is_the_one_kept(host, later):
    later(seconds=1)
    _, second = later(days=1, seconds=1)
    newest, kept = later(days=-400)
    assert (kept, newest) == (second, host.backups.all()[0].path)


def test_an_unplugged_drive_is_waited_for_and_named_once_overdue(host, later, drive, tmp_path):
    later(seconds=1)
    drive.rename(tmp_path / "in a drawer")
    drive.mkdir()  # where it was mounted
    assert later(days=2) == [] == host.today.look().problems
    assert later(days=2) == []
    assert "overdue" in host.today.look().problems[0]
    drive.rmdir()
    (tmp_path / "in a drawer").rename(drive)
    assert len(later(seconds=10)) == 2
    assert host.today.look().problems == []


def test_a_failure_is_shown_and_tried_again_after_an_hour(host, later, monkeypatch):
    with monkeypatch.context() as failing:
        failing.setattr(archive._Encrypting, "finish", lambda self: None)
        assert later(seconds=1) == []
    assert "The last backup failed" in host.today.look().problems[0]
    assert later(minutes=50) == []
    assert len(later(minutes=11)) == 1
    assert host.today.look().problems == []


def test_incomplete_backups_never_push_out_a_complete_one(host, add, later, damage):
    add("b.txt", "contract " * 3000, "work")
    (good,) = later(seconds=1)
    damage("work")
    for _ in range(3):
        kept = later(days=1, seconds=1)
    assert len(kept) == 3 and good in kept
    assert "incomplete" in host.today.look().problems[0]


def test_a_bad_plan_is_refused(host, drive):
    for folder, days, cause in (
        (drive, 0, "Days between backups"),
        (drive / "absent" / "backups", 1, "no folder"),
        (host.places.home / "backups", 1, "own folder"),
    ):
        with pytest.raises(PsosError, match=cause):
            host.backup_schedule.set(folder, days)
    assert host.backup_schedule.should_invite


def test_the_commands_set_run_and_end_the_schedule(made, psos, drive):
    assert psos("backups", "schedule", drive / "new", "--keep", "3", "--json").json["every_days"] == 1
    assert psos("backups", "run", "--json").json["scheduled"]
    assert psos("backups", "run", "--json").json == {"path": None}
    assert psos("backups", "schedule", "--every", "7", "--json").json["keep"] == 3
    assert psos("backups", "schedule", "--off", "--json").json["folder"] is None
