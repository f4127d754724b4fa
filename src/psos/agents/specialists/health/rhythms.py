"""How often an instruction says to do something."""

import re
from dataclasses import dataclass

_NAMES = "one two three four five six seven eight nine ten eleven twelve"
COUNTS = {name: n for n, name in enumerate(_NAMES.split(), 1)} | {"a": 1, "once": 1, "twice": 2}
_COUNT = rf"(?:[1-9]\d?|{'|'.join(COUNTS)})"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
A_WEEK = {"hour": 168, "day": 7, "week": 1, "month": 0.25, "year": 0.02}
LATIN = {"od": 1, "qd": 1, "nocte": 1, "mane": 1, "bd": 2, "bid": 2, "tds": 3, "tid": 3, "qds": 4, "qid": 4}
# The more exact wordings come first: "once a week at night" is not every night.
WORDINGS = tuple(
    re.compile(rf"(?i)\b(?:{wording})\b")
    for wording in (
        rf"(?P<days>(?:every|each|on(?= \w+days)) {_WEEKDAY}(?:(?:,| and) {_WEEKDAY})*)",
        r"(?:seven|7) days (?:a|per|each|every) week",
        rf"(?P<times>once|twice|{_COUNT}(?= ?times|x))(?: ?times|x)? (?:a |per |each |every )?"
        r"(?P<unit>day|dai|week|month|year)(?:ly)?",
        rf"(?:every|each) (?:(?P<apart>{_COUNT}|other) )?(?P<unit>hour|day|week|month|year)s?",
        r"(?P<unit>dai|week|month|year)ly",
        rf"(?P<latin>{'|'.join(LATIN)})",
        r"(?P<both>(?:every |in the )?morning and (?:evening|night))",
        r"(?:every|each|in the) (?:morning|evening|night)|at (?:night|bedtime)|nightly",
    )
)


@dataclass(frozen=True)
class Rhythm:
    written: str
    plain: str  # as a reminder's time is worded
    a_week: float  # how many times


def rhythm_of(text: str) -> Rhythm | None:
    if not (found := next(filter(None, (wording.search(text) for wording in WORDINGS)), None)):
        return None
    parts = {name: part.lower() for name, part in found.groupdict().items() if part}
    if days := re.findall(_WEEKDAY, parts.get("days", "")):
        return Rhythm(found[0], f"every {' and '.join(day.removesuffix('s') for day in days)}", len(days))
    unit, apart = parts.get("unit", "day").replace("dai", "day"), _counted(parts.get("apart", "1"))
    times = 2 if "both" in parts else LATIN.get(parts.get("latin", "")) or _counted(parts.get("times", "1"))
    plain = f"every {apart} {unit}s" if apart > 1 else f"every {unit}"
    return Rhythm(found[0], plain, times * A_WEEK[unit] / apart)


def _counted(word: str) -> int:
    return int(word) if word.isdigit() else COUNTS.get(word, 2)  # "every other day"
