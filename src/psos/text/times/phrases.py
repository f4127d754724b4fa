"""What a phrase can say about a time. `days`, `hours` and `repeats` hold the phrases themselves."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Literal

from psos.errors import PsosError

Slot = Literal["day", "start", "end", "length", "clock", "part", "span", "rule"]


@dataclass(frozen=True)
class Day:
    """The date, and which of its features were named, as a repeat keeps those."""

    date: date
    weekday: int | None = None
    monthday: int = 0  # -1 is the last
    month: int = 0
    otherwise: timedelta = timedelta()  # how much later it comes again, if today's hour has passed


@dataclass(frozen=True)
class Clock:
    hour: int  # 24 is the midnight that ends the day
    minute: int = 0  # negative in "ten to five"
    certain: bool = True  # False if it could be morning or afternoon


@dataclass(frozen=True)
class Part:
    """A part of the day. Hours from 24 on are the small hours of the next."""

    usual: int
    hours: range


@dataclass(frozen=True)
class Rule:
    frequency: str
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    place: int = 0  # which of a month's `weekdays`; -1 is the last
    monthday: int = 0
    month: int = 0


Meaning = Day | Clock | Part | Rule | timedelta

# Letters, or marks that join them, make it part of a file name, an address, a price or a possessive.
_FREE_END = r"(?![\w@/%°€$£]|['’.:_-]\w|,\d)"
_DEADLINE = r"(?:(?<!is )(?<!are )due )?(?:(?<!stop )(?<!come )(?<!drop )by |before )?"
_LEADS = {
    "day": _DEADLINE,
    "start": r"(?:(?:starting|beginning)(?: from)?|from|as of) ",
    "end": r"(?:until|till|through|ending) ",
    "clock": _DEADLINE,
}


@dataclass(frozen=True)
class Phrase:
    slot: Slot
    words: str
    read: Callable[[re.Match[str], date], Meaning]
    needs_company: bool = False  # a time only next to another, as "sat" or "3/4" is

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(f"{_LEADS.get(self.slot, '')}(?:{self.words}){_FREE_END}", re.IGNORECASE)


def impossible(found: re.Match[str]) -> PsosError:
    return PsosError(f'"{found[0]}" is not a date or time that exists.')
