"""Which habits, and which days, the owner's words mean."""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import Self

from psos.core.development.habit import Habit
from psos.core.release.release import Release
from psos.records import Record
from psos.text.past import days_meant
from psos.text.terms import terms, words
from psos.text.times import words as numerals

Likeness = Callable[[str, Sequence[str]], Sequence[float]]
CLAUSES = re.compile(r"(?i)[,;&]|\b(?:and|but|then)\b")
SPELLED_DAYS = re.compile(rf"(?i)\b({numerals.SPELLED})(?= days ago)")


class Wording(Record):
    function: str
    filler: str
    past: dict[str, str]
    denial: re.Pattern[str]
    untick: re.Pattern[str]
    ahead: re.Pattern[str]
    alike: float
    lead: float

    @classmethod
    def of(cls, release: Release) -> Self:
        return cls.model_validate(
            {"function": release.settings["language"]["function"], **release.settings["development"]}
        )

    def stems(self, text: str) -> set[str]:
        present = " ".join(self.past.get(word, word) for word in words(text) if not word.isdigit())
        return set(terms(present)) - set(terms(f"{self.function} {self.filler}"))


def named_in(said: str, habits: Sequence[Habit], wording: Wording) -> list[Habit]:
    """Those whose own words are in it. "Call mum" is not meant by "I called the bank"."""
    stems, found = wording.stems(said), {}
    for habit in habits:
        own = wording.stems(habit.name) or set(terms(habit.name))
        shared = own & (stems or set(terms(said)))
        if shared and (shared in (own, stems) or len(shared) > 1):
            found[habit.id] = shared
    return [h for h in habits if h.id in found and not any(found[h.id] < other for other in found.values())]


def likeliest(said: str, habits: Sequence[Habit], wording: Wording, likeness: Likeness) -> Habit | None:
    """By meaning, as "jogged" is "run". None in doubt."""
    if not habits:
        return None
    scores = likeness(said, [habit.name for habit in habits])
    best, second = sorted([*scores, 0.0], reverse=True)[:2]
    return habits[scores.index(best)] if best >= wording.alike and best - second >= wording.lead else None


def days_in(said: str, today: date) -> list[date]:
    """Each single day that is named. A weekday is the latest such day, which may be today."""
    found = []
    for clause in CLAUSES.split(SPELLED_DAYS.sub(lambda n: str(numerals.count(n[1])), said)):
        first, last, _ = days_meant(clause, today)
        if first == last or "last night" in clause.lower():
            is_today = today - first == timedelta(days=7) and f"{today:%A}".lower() in clause.lower()
            found.append(today if is_today and "last" not in clause.lower() else first)
    return list(dict.fromkeys(found))
