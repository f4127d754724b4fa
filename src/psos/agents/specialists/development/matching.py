"""Which habits, and which days, the owner's words mean."""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import Self

from psos.agents.answering.settings import Language, Terms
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
    language: Language
    filler: Terms
    past: dict[str, str]
    denial: re.Pattern[str]
    untick: re.Pattern[str]
    ahead: re.Pattern[str]
    alike: float
    lead: float

    @classmethod
    def of(cls, release: Release) -> Self:
        own = release.settings["development"]
        assert isinstance(own, dict)
        return cls.model_validate(own | {"language": release.settings["language"]})

    def stems(self, text: str) -> list[str]:
        present = " ".join(self.past.get(word, word) for word in words(text) if not word.isdigit())
        return [stem for stem in self.language.content(present) if stem not in self.filler]


def named_in(said: str, habits: Sequence[Habit], wording: Wording) -> list[Habit]:
    """Those whose own words are in it. "Call mum" is not meant by "I called the bank"."""
    stems, found = set(wording.stems(said) or terms(said)), {}
    for habit in habits:
        own = wording.stems(habit.name) or terms(habit.name)
        shared = stems.intersection(own)
        if shared and (len(shared) > 1 or shared == set(own) or stems == {own[0]}):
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
