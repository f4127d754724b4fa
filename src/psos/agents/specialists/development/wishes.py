"""Reads a habit, and how often it is wanted, from the owner's words."""

import re

from psos.errors import PsosError
from psos.text.times import words as numerals

_PART = r"(?:day|morning|afternoon|evening|night)"
_PER = r"(?:(?:an?|per|each|every|in a)\s+|/\s*)"
_WEEK = rf"(?:{_PER}(?:week|wk)|weekly)"
_DAYS = rf"{numerals.LONG_WEEKDAY}s?"
TIMES = {"once": 1, "twice": 2, "thrice": 3}
COUNTED = re.compile(
    rf"(?i)\b(?:at least |about |around )?(?:(once|twice|thrice)|({numerals.COUNT})\s*"
    rf"(?:x|times?|{_PART}s?|sessions?))\s*(?:{_WEEK}|({_PER}day|daily))\b"
)
NAMED_DAYS = re.compile(rf"(?i)\b(?:on |every |each )?{_DAYS}(?:(?:,| and|, and| &) {_DAYS})*\b")
# The first that fits counts.
RHYTHMS = (
    (re.compile(rf"(?i)\bevery (?:other|second) {_PART}\b"), 3),
    (re.compile(r"(?i)\b(?:on |every |each )?(?:week|work(?:ing )?)days?\b"), 5),
    (
        re.compile(
            rf"(?i)\b(?:(?:every|each|a|per) (?:single )?{_PART}|daily|nightly|everyday)\b(?! (?:walk|run))"
        ),
        7,
    ),
    (re.compile(r"(?i)\b(?:(?:every|each|on|at) (?:the )?weekends?|(?:every|each) week|weekly)\b"), 1),
)
# "two bike rides a week"
THINGS_A_WEEK = re.compile(
    rf"(?i)\b({numerals.COUNT}) (?!min|hour|k\b|km|mile|page|word)(?=(?:\w+ ){{1,2}}{_WEEK}\b)"
)
RARER = re.compile(rf"(?i)\b(?:{_PER}(?:other week|month|year|fortnight)|monthly|yearly|every \w+ weeks)\b")
BARE_COUNT = re.compile(rf"(?i)\W*(?:(once|twice|thrice)|({numerals.COUNT})(?:\s*(?:x|times?|days?))?)\W*")
LEAD_IN = re.compile(
    r"""(?ix)^(?:\W*(?:please|from\snow\son|(?:can|could)\syou|help\sme|let['’]?s
    |i(?:['’](?:d|m|ve|ll)|\sam|\swould|\shave|\swill)?(?:\sreally)?
      (?:\s(?:want|wanna|like|love|plan|intend|aim|hope|need|should|must|resolve|commit|going|trying
        |decided))?
    |my\s(?:aim|goal|plan|new\s\w+)\sis|to|start|begin|keep\strack\sof(?:\show\soften\si)?|track(?:ing)?
    |stick\s(?:to|with)|be\s(?:more\s)?consistent\swith|get\s(?:back\s)?into
    |(?:build|create|add|make|set\sup|set|put|change|lower|raise)(?=.*\b(?:habits?|routine|target|regular)\b)
    |(?:(?:a|an|the|my)\s)?(?:new\s)?(?:habit|routine|target)(?:\s(?:of|for|called))?|my)\b)+"""
)
TAIL = re.compile(
    r"(?i)(?:\b(?:(?:(?:to|on) my|a|an|as a) )?(?:habits?(?: tracker)?|regular thing)\b.*"
    r"|\b(?:regularly|instead|please"
    r"|is the goal|i['’]m aiming for|from now on|more often|to|for|at)\b|[\W_])+$"
)


def frequency(words: str) -> tuple[int | None, str]:
    """In days a week, and the words without it."""
    if RARER.search(words):
        raise PsosError("I count habits by the week. For something rarer, ask for a reminder.")
    if found := COUNTED.search(words):
        return 7 if found[3] else _number(found), _without(found)
    if found := NAMED_DAYS.search(words):
        return len({day.lower() for day in re.findall(rf"(?i){numerals.LONG_WEEKDAY}", found[0])}), _without(
            found
        )
    if found := THINGS_A_WEEK.search(words):
        return numerals.count(found[1]), re.sub(rf"(?i)\b{_WEEK}\b", "", _without(found))
    for rhythm, days in RHYTHMS:
        if found := rhythm.search(words):
            return days, _without(found)
    if found := BARE_COUNT.fullmatch(words):
        return _number(found), ""
    return None, words


def activity(words: str) -> str:
    """From words without their frequency. It may be empty."""
    name = TAIL.sub("", LEAD_IN.sub("", " ".join(words.split())[:300]).lstrip(" :,.-\"“'‘"))
    return name[:1].upper() + name[1:]


def _number(found: re.Match[str]) -> int:
    return TIMES[found[1].lower()] if found[1] else numerals.count(found[2])


def _without(found: re.Match[str]) -> str:
    return f"{found.string[: found.start()]} {found.string[found.end() :]}"
