import threading
from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.app.improving.evolving import Wish
from psos.app.improving.machine import Machine
from psos.app.improving.rota import IDLE_SECONDS, Conditions, Past, Subject, hindrance, next_subject
from psos.app.improving.subjects import subjects
from psos.core.release.remit import remit_of
from psos.progress import Watch
from tests.practice import Hesitant, propose, with_skill

DAY = 24 * 3600
ANSWER, PLAN, MARK = (Subject(skill, "personal") for skill in ("answer", "plan", "mark"))
SLOW = Subject("mutate", "personal", is_slow=True)


class Endless(Hesitant):
    """Gathers cases until it is stopped."""

    def __init__(self):
        super().__init__()
        self.began = threading.Event()

    def cases(self, door, chance, known):
        self.began.set()
        while True:
            door.watch.check()
            threading.Event().wait(0.005)
        yield


class Night:
    """The clock and the machine."""

    def __init__(self, host, skill):
        self.now, self.mains, self.skill = (
            datetime.now().astimezone().replace(hour=1).timestamp() + DAY,
            True,
            skill,
        )
        self.attend(host)

    def attend(self, host):
        self.practice = host.practice
        host.practice.clock, host.practice.machine = lambda: self.now, self

    def on_mains(self):
        return self.mains

    def load(self):
        return 0.0

    def after(self, seconds):
        self.now += seconds
        return self.practice.tick()

    def begin(self):
        self.skill.began.clear()
        assert self.after(IDLE_SECONDS) == "" and self.skill.began.wait(30)

    def has_yielded(self):
        self.practice.wait()
        return not self.practice.is_practising


@pytest.fixture
def night(host, add, monkeypatch):
    only = {"answer": remit_of("answer")}
    monkeypatch.setattr("psos.core.release.remit.remits", lambda: only)
    add("lease.txt", "The monthly rent is 940 euros.")
    return Night(host, with_skill(monkeypatch, Endless()))


def test_each_condition_alone_holds_practice_up():
    free = Conditions(idle_seconds=IDLE_SECONDS, seconds_left=1)
    against = {"idle_seconds": 10, "seconds_left": 0, "load": 0.5, "on_mains": False}
    against |= dict.fromkeys(("is_working", "is_stopped", "in_exam"), True)
    assert not hindrance(free)
    assert all(hindrance(replace(free, **{name: value})) for name, value in against.items())


def test_unfinished_comes_first_then_upgrades_then_corrections_then_answering():
    order = [
        replace(SLOW, unfinished="run"),
        replace(PLAN, awaits_upgrade=True),
        replace(MARK, corrected=5),
        ANSWER,
    ]
    for at, first in enumerate(order):
        assert next_subject(order[at:][::-1], [], midnight=10) == first


@given(st.permutations([ANSWER, PLAN, MARK, SLOW]), st.integers(1, 4))
def test_all_get_turns_answering_most_and_the_slow_loop_one_in_seven(offered, runs_a_day):
    past = []
    for day in range(1, 29):
        for hour in range(runs_a_day):
            if chosen := next_subject(offered, past, day * DAY):
                past.append(Past(chosen.skill, chosen.domain, day * DAY + hour))
    skills = [run.skill for run in past]
    assert len(set(skills)) == 4 and skills.count("answer") == max(map(skills.count, skills))
    assert [run.began // DAY for run in past if run.skill == "mutate"] == [7, 14, 21, 28]
    assert next_subject([replace(SLOW, unfinished="run"), ANSWER], past, 29 * DAY) == ANSWER
    assert len({(run.skill, run.began // DAY) for run in past}) == len(past)


def test_it_yields_to_the_owner_the_battery_and_other_work_and_resumes_after_a_restart(host, night, reopen):
    night.begin()
    host.practice.notice_owner()
    assert night.has_yielded() and night.after(1) == "You are here."
    night.begin()
    night.mains = False
    assert "battery" in night.after(1) and night.has_yielded()
    night.mains = True
    night.begin()
    with host.working(Watch()):
        assert [night.after(1), night.after(1)] == ["", "Other work is going on."] and night.has_yielded()
    night.begin()
    night.attend(host := reopen())
    night.begin()
    assert len(host.evolving.runs.all()) == 1 and not host.practice.problem


def test_the_budget_outlasts_a_restart_and_is_new_each_day(host, night, reopen):
    host.preferences.set("practice_minutes", 1)
    night.begin()
    assert night.after(3600) == ""  # asleep
    assert [bool(night.after(5)) for _ in range(11)] == [False] * 10 + [True] and night.has_yielded()
    night.attend(reopen())
    assert "no time left" in night.after(IDLE_SECONDS)
    night.now += DAY
    night.begin()


def test_the_owners_own_run_displaces_it_and_a_waiting_proposal_rests_its_skill(
    host, night, add, monkeypatch
):
    for name in ("second", "third"):  # one for each partition
        add(f"{name}.txt", name)
    night.begin()
    with_skill(monkeypatch)
    propose(host)
    assert not host.practice.is_practising
    host.evolving.runs.remove(host.evolving.runs.all()[0].id)
    assert not list(subjects(host.doors, host.evolving, host.ledger))


def test_only_open_domains_with_documents_and_consent_are_practised(host, night, add, amend):
    for name in ("empty", "private", "closed"):
        host.vault.add_domain(name, name == "closed")
    for name in ("private", "closed"):
        add(f"{name}.txt", name, name)
    amend(consent={"private": ["answers"]})
    host.evolving.open(Wish(domain="closed"), Watch())
    assert list(subjects(host.doors, host.evolving, host.ledger)) == [ANSWER]


def test_a_run_that_fails_is_not_tried_again_that_day(host, night):
    night.skill.cases = lambda *_: 1 / 0
    night.after(IDLE_SECONDS)
    assert night.has_yielded() and "ZeroDivisionError" in host.practice.problem
    night.after(1)
    assert not host.practice.is_practising


def test_the_machine_counts_as_busy_until_its_load_is_known():
    assert Machine().load() == 1 and Machine().on_mains() in (True, False)
