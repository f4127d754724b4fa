"""When to practise unasked, and what. No clock, store or sensor is read here."""

from collections.abc import Sequence
from dataclasses import dataclass

IDLE_SECONDS = 5 * 60
QUIET_LOAD = 0.25  # of all processors, taken by other programs
SLOW_EVERY = 7  # days
MINUTES, SLOW_MINUTES = 30, 8 * 60  # that a run is allowed
DAY_SECONDS = 24 * 3600
FAVOURITE = "answer"


@dataclass(frozen=True)
class Conditions:
    idle_seconds: float
    seconds_left: float  # of today's budget
    load: float = 0.0
    on_mains: bool = True
    is_working: bool = False
    is_stopped: bool = False
    in_exam: bool = False


@dataclass(frozen=True)
class Subject:
    """One agent's skill in one domain."""

    skill: str
    domain: str
    is_slow: bool = False  # it is judged by its descendants
    unfinished: str = ""  # a run
    awaits_upgrade: bool = False
    corrected: float = 0.0  # when, last
    agent: str = ""  # unless it is the skill's built-in one

    @property
    def key(self) -> tuple[str, str, str]:
        return self.skill, self.domain, self.agent


@dataclass(frozen=True)
class Past:
    skill: str
    domain: str
    began: float
    agent: str = ""


def hindrance(now: Conditions) -> str:
    """Why practice must wait, or "" if nothing is in its way."""
    reasons = (
        (now.seconds_left <= 0, "There is no time left for practice today."),
        (now.is_stopped, "Agents are stopped."),
        (now.in_exam, "An exam is on."),
        (not now.on_mains, "The computer is on battery."),
        (now.idle_seconds < IDLE_SECONDS, "You are here."),
        (now.is_working, "Other work is going on."),
        (now.load > QUIET_LOAD, "The computer is busy."),
    )
    return next((why for holds, why in reasons if holds), "")


def next_subject(subjects: Sequence[Subject], past: Sequence[Past], midnight: float) -> Subject | None:
    """`past` is oldest first. A subject gets one new run a day, so that one with no cases cannot spin."""
    is_slow_day = round(midnight / DAY_SECONDS) % SLOW_EVERY == 0
    subjects = [subject for subject in subjects if is_slow_day or not subject.is_slow]
    if unfinished := next((subject for subject in subjects if subject.unfinished), None):
        return unfinished
    last = past[-1] if past else None
    began = {(run.skill, run.domain, run.agent): run.began for run in past}

    def place(subject: Subject) -> tuple[bool, bool, bool, bool, float]:
        before = began.get(subject.key, 0.0)
        just_ran = last is not None and before == last.began  # an upgrade that fails must not take every day
        favourites_turn = last is None or last.skill != FAVOURITE
        return (
            not subject.awaits_upgrade or just_ran,
            subject.corrected <= before,
            not subject.is_slow,
            (subject.skill == FAVOURITE) != favourites_turn,
            before,
        )

    rested = (subject for subject in subjects if began.get(subject.key, 0.0) < midnight)
    return min(rested, key=place, default=None)
