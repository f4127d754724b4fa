"""Which task the owner means: by its id, its day, how it ended, and what it was about. In doubt, they say."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Self

from psos.agents.answering.settings import Language, Terms
from psos.core.process.logs import Listed
from psos.core.release.release import Release
from psos.records import Record
from psos.text.past import USUAL_DAYS, days_meant
from psos.text.terms import terms

Likeness = Callable[[str, Sequence[str]], Sequence[float]]


class Wording(Record):
    framing: Terms
    language: Language
    latest: re.Pattern[str]
    endings: dict[str, re.Pattern[str]]
    alike: float
    lead: float

    @classmethod
    def of(cls, release: Release) -> Self:
        own = release.settings["process"]
        assert isinstance(own, dict)
        return cls.model_validate(own | {"language": release.settings["language"]})


@dataclass(frozen=True)
class Found:
    """`tasks` are the likeliest first."""

    tasks: Sequence[Listed]
    is_sure: bool
    is_bare: bool = False  # the words say nothing of which, as in "explain that"


def find(words: str, tasks: Sequence[Listed], today: date, wording: Wording, likeness: Likeness) -> Found:
    """`tasks` are the newest first."""
    if not (pool := _on_days(words, tasks, today)):
        return Found(tasks, False)
    for states, said in wording.endings.items():
        if said.search(words):
            pool = [task for task in pool if task.state in states.split()] or pool
    subject = {_singular(term) for term in wording.language.content(words) if term not in wording.framing}
    is_latest = bool(wording.latest.search(words))
    scores = _shared(subject, pool)
    if best := max(scores):
        ranked = sorted((pair for pair in zip(scores, pool, strict=True) if pair[0]), key=lambda p: -p[0])
        rivals = {task.request for score, task in ranked if score >= best * (1 - wording.lead)}
        return Found([task for _, task in ranked], is_latest or len(rivals) == 1)
    if is_latest or not subject:
        is_whole = len(pool) == len(tasks)
        is_dated = _days(words, today) is not None
        return Found(pool, is_latest or not is_dated or len(pool) == 1, is_whole and not is_latest)
    close = likeness(words, [task.request for task in pool])
    ranked = sorted(zip(close, pool, strict=True), key=lambda pair: -pair[0])
    rivals = {task.request for score, task in ranked if score >= ranked[0][0] * (1 - wording.lead)}
    return Found([task for _, task in ranked], ranked[0][0] >= wording.alike and len(rivals) == 1)


def _days(words: str, today: date) -> tuple[date, date] | None:
    first, last, _ = days_meant(words, today)
    if (first, last) == days_meant("", today)[:2] and f"{USUAL_DAYS} days" not in words:
        return None
    return first, last


def _on_days(words: str, tasks: Sequence[Listed], today: date) -> Sequence[Listed]:
    """A month may also be what a task was about, as in "the March invoices"."""
    if not (days := _days(words, today)):
        return tasks
    return [
        task
        for task in tasks
        if days[0] <= datetime.fromtimestamp(task.made).astimezone().date() <= days[1]
        or _days(task.request, today) == days
    ]


def _singular(term: str) -> str:
    """The stemmer leaves "PDFs" as it is."""
    return term.removesuffix("s")


def _shared(subject: set[str], tasks: Sequence[Listed]) -> list[float]:
    """A rare word counts for more, and one in the request for more than one in the result."""
    asked = [subject.intersection(map(_singular, terms(task.request))) for task in tasks]
    met = [
        own | subject.intersection(map(_singular, terms(task.gist)))
        for own, task in zip(asked, tasks, strict=True)
    ]
    counts = Counter(term for found in met for term in found)
    return [
        sum(math.log(1 + len(tasks) / counts[term]) * (1 if term in own else 0.6) for term in found)
        for own, found in zip(asked, met, strict=True)
    ]
