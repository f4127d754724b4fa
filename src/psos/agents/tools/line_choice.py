"""Which lines of a file a step keeps: by their place, or by the words that they hold."""

import re

from psos.agents.tools.finding import COUNT, as_typed, count_in
from psos.agents.tools.job import Job
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.plain import Plain

REMOVING = re.compile(
    r"(?i)\b(remove|delete|drop|strip|rid|off|erase|exclude|omit|(take|cut|leave|filter) (\S+ )?out)\b"
)
# "lines that don't mention…", "all but…". With a word for removing, the two cancel out.
NEGATED = re.compile(
    r"(?i)\b(without|except|but(?! keep)|other than|unless|lack\w*|not|no(?! longer| more))\b"
    r"|n't\b(?! (need|want))"
)
# "the last line", "the first three lines", "line 4", "lines 2 to 5"
BY_PLACE = re.compile(
    rf"(?i)\b(?P<end>first|top|last|final) (?:(?P<count>{COUNT}) lines|line)\b"
    r"|\blines? (?P<start>\d+)(?:(?: ?[-–] ?| to | through )(?P<stop>\d+))?\b"
)
# What is left over from "the first and last line", "lines 2 and 5" or "the second line".
OTHER_PLACES = re.compile(r"(?i)\b(first|second|third|last|(and|,) \d+|\d+(st|nd|rd|th))\b")
STARTING = re.compile(r"(?i)\b(start|begin)\w* with\b")
ENDING = re.compile(r"(?i)\bend\w* (with|in)\b")
WORDS = re.compile(r"(?i)\b(word|phrase|sentence)s?\b")
LINES = re.compile(r"(?i)\blines?\b")
# "Remove “draft” from every line" is about a word.
OUT_OF_LINES = re.compile(r"(?i)\b(from|in|on|(start|end) of) (each|every|all( the)?) lines?\b")
BULLETS = " \t-*•"


def chosen(job: Job, file: Plain) -> list[str]:
    if place := BY_PLACE.search(job.request.text):
        order, hits = job.request.text, _by_place(job, file, place)
    else:
        order = job.without("text").text
        hits = _by_words(job, file, order)
    dropping = bool(REMOVING.search(order)) != bool(NEGATED.search(order))
    return [line for line, hit in zip(file.lines, hits, strict=True) if hit != dropping]


def holding(lines: list[str], words: str) -> list[bool]:
    pattern = as_typed(words, lines)
    return [bool(pattern.search(line)) for line in lines]


def _by_place(job: Job, file: Plain, place: re.Match[str]) -> list[bool]:
    rest, size = job.request.text.replace(place[0], "", 1), len(file.lines)
    if BY_PLACE.search(rest) or OTHER_PLACES.search(rest) or job.request.values("text"):
        raise PsosError("I can pick one run of lines at a time: by its place, or by its words.")
    if place["start"]:
        first, last = int(place["start"]), int(place["stop"] or place["start"])
        if not 1 <= first <= last <= size:
            raise PsosError(f"{file.name} has {counted(size, 'line')}, and no {place[0].lower()}.")
    elif place["end"].lower() in ("first", "top"):
        first, last = 1, count_in(place["count"])
    else:
        first, last = size - count_in(place["count"]) + 1, size
    return [first <= number <= last for number in range(1, size + 1)]


def _by_words(job: Job, file: Plain, order: str) -> list[bool]:
    words, lines = job.needed("text"), file.lines
    if REMOVING.search(order) and (OUT_OF_LINES.search(order) or not LINES.search(order)):
        return _lines_of_their_own(file, words, order)
    pattern = as_typed(words, lines)
    if STARTING.search(order):
        hits = [bool(pattern.match(line.lstrip())) for line in lines]
    elif ENDING.search(order):
        hits = [bool(re.search(rf"{pattern.pattern}\s*$", line, pattern.flags)) for line in lines]
    else:
        hits = holding(lines, words)
    if not any(hits):
        raise PsosError(f"No line of {file.name} holds “{words}” in that way.")
    return hits


def _lines_of_their_own(file: Plain, words: str, order: str) -> list[bool]:
    """Taking milk off a list must leave "oat milk", and must not take a paragraph along."""
    if WORDS.search(order) or OUT_OF_LINES.search(order):
        raise PsosError("I can remove whole lines, or replace words with others.")
    hits = [line.strip(BULLETS).casefold() == words.strip(BULLETS).casefold() for line in file.lines]
    if not any(hits):
        raise PsosError(
            f"“{words}” is no line of its own in {file.name}. Say “the lines containing” it, if so."
        )
    return hits
