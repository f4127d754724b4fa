"""Refuses a sentence whose other words would change the time, if they were understood."""

import re
from collections.abc import Sequence

from psos.errors import PsosError
from psos.text.times.hours import PART
from psos.text.times.pieces import Piece
from psos.text.times.words import COUNT, LONG_WEEKDAY, MONTH, NO_NOUN, NTH, UNIT, WEEKDAY


def _pattern(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE)


_BEFORE = _pattern(
    rf"\b(?:after|between|not|except|until|till|half|past|from|early|late|mid|{NTH}) $",
    rf"\b(?:{COUNT}|an?|the) {UNIT}s? $",
    rf"\b(?:\d\d?|{NTH}) ?(?:and|or|to|[-–]) ?$",
)
_AFTER = _pattern(
    rf",? (?:after (?:next|that)|(?:next|last|this) (?:year|month)|(?:in|of) (?:{MONTH}|\d{{4}})|\d{{4}}|week"
    rf"|ago|before|earlier|later|or so|(?:and|or|to) (?:the )?(?:{NTH}|{WEEKDAY}|{PART})){NO_NOUN}",
)
_AFTER_CLOCK = _pattern(
    r" ?(?:,|and|or|to|till|until|[-–]) ?(?:at )?\d\d?(?![\d%])(?! [a-z]+s\b)",
    r" (?-i:UTC|GMT|BST|IST|JST|[CEMP][SD]?T|[CEW]ES?T|AE[SD]T)\b| ?[-+]\d\d:?\d\d",
    r" (?:utc|gmt|cet|[cep][sd]t|eastern|pacific|(?-i:[A-Z]\w+ ){1,2}time)\b",
)
_AFTER_WAIT = _pattern(rf" (?:and )?\d+{NO_NOUN}")
_ANYWHERE = _pattern(
    rf"\b(?:every|each) (?:(?:few|other|couple of|last|{NTH}|[\d.]+|{COUNT}|or|to) ){{0,3}}"
    rf"(?:{UNIT}|{LONG_WEEKDAY}|weekday|weekend|{MONTH}|{NTH}{NO_NOUN})s?\b(?!['’])",
    rf"\b(?:twice|{COUNT} times) (?:(?:an?|per) {UNIT}|daily|weekly|monthly)\b",
    rf"\bbi-?(?:week|month)ly{NO_NOUN}",
    rf"\b(?:{NTH}|last) (?:{LONG_WEEKDAY}|(?:working |business |week)day) "
    rf"(?:of|in) (?:the|this|next|{MONTH})\b",
)
_SHIFT = _pattern(rf"\b(?:{COUNT}|an?) (?:{UNIT}|min)s? (?:before|after|ahead|early|beforehand|in advance)\b")
_MONTHDAY = _pattern(rf"\bon the {NTH}\b(?! (?:floor|page|line|row|shelf|try))")
_WITH_REPEAT = _pattern(
    r"\b(?:except|excluding|unless|but not|apart from|other than|until|till|starting|beginning|twice)\b",
    rf"\b{COUNT} times\b|\bbetween \d|\b(?:in|during) (?:{MONTH}|the (?:summer|winter)){NO_NOUN}",
)
_WITHOUT_DAY = _pattern(
    rf"\bthe (?:{LONG_WEEKDAY}|{UNIT}|weekend) (?:after|before)\b",
    rf"\b(?:in|next) (?:{MONTH}|\d{{4}}|year|spring|summer|autumn|winter){NO_NOUN}",
    rf"\bin (?:a few|several|{COUNT}(?: working| business)?) {UNIT}s\b|\bon \d[\d./-]*{NO_NOUN}",
    r"\bon (?:christmas|easter|new year|halloween|thanksgiving|\w+(?:['’]s)? birthday)\b",
)
_WITHOUT_HOUR = _pattern(
    r"\b(?:after|before|around) (?:breakfast|lunch|dinner|work|school|bed)\b",
    r"\bat (?:bedtime|dawn|dusk|sunset)\b",
    rf"\b(?:at|by|after|around|between) (?:half )?(?:\d\d?|\d\d?[0-5]\d)(?:ish)?{NO_NOUN}",
    r"\b\d\d?(?::\d\d)?(?:[ap]m)?(?:[-–]\d\d?(?::\d\d|(?::\d\d)? ?[ap]m)|-?ish)\b|\b\d\d?:\d\d:\d\d\b",
    r"\bfrom \d\d?(?::\d\d| ?[ap]m| (?:to|till|until) \d)",
)
_PAST = _pattern(
    r"(?<!about )(?<!from )(?<!since )(?<!of )(?<!for )"
    rf"\b(?:yesterday|last {LONG_WEEKDAY}|(?:an?|{COUNT}) {UNIT}s? ago)\b(?!['’])"
)


def check(pieces: Sequence[Piece], rest: str) -> None:
    """`rest` is the sentence without the pieces."""
    slots = {piece.slot for piece in pieces}
    has_day = bool(slots & {"day", "start", "end", "rule", "span"})
    doubts = [_ANYWHERE.search(rest)]
    for piece in pieces:
        if not any(piece.follows(other) for other in pieces):
            shifted = piece.found[0].lower().startswith("before")
            if shifted or not re.match(r"(?i)(?:at|on|in|by|every|each)\b", piece.found[0]):
                doubts.append(_BEFORE.search(piece.before))
        if not any(other.follows(piece) for other in pieces):
            doubts.append(_AFTER.match(piece.after))
            doubts.append(_AFTER_CLOCK.match(piece.after) if piece.slot == "clock" else None)
            doubts.append(_AFTER_WAIT.match(piece.after) if piece.slot == "span" else None)
    if pieces:
        doubts += [_SHIFT.search(rest), None if "day" in slots else _MONTHDAY.search(rest)]
    if "rule" in slots:
        doubts.append(_WITH_REPEAT.search(rest))
    if pieces and not has_day:
        doubts.append(_WITHOUT_DAY.search(rest))
    if pieces and not slots & {"clock", "span"}:
        doubts.append(_WITHOUT_HOUR.search(rest))
    if doubt := next(filter(None, doubts), None):
        raise PsosError(
            f'It is not clear what "{doubt[0].strip(" ,")}" means for the time. Name one day and hour, '
            'such as "on Friday at 9", or put the words in quotes if they are part of the task.'
        )
    if not has_day and (past := _PAST.search(rest)):
        raise PsosError(f'"{past[0]}" is in the past.')
