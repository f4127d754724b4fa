"""Finds the time in a sentence, and takes its words out."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from psos.errors import PsosError
from psos.text.times import hours, leftovers
from psos.text.times.phrases import Day
from psos.text.times.pieces import Piece, time_pieces
from psos.text.times.resolving import Said, resolve
from psos.text.times.when import When

_LONGEST = 2000
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”|„[^“]*“|`[^`]*`|(?<!\w)['‘].*?['’](?!\w)")
_ISO_JOINT = re.compile(r"(?<![^ ])(\d{4}-\d\d-\d\d)T(?=\d\d:\d\d)")
_EARLY = re.compile(r"\b(?:wake|get up|alarm|breakfast)\b", re.IGNORECASE)
_LATE = re.compile(r"\b(?:dinner|supper|bed)\b", re.IGNORECASE)
_GAP = "\0"
_HIDDEN = "_"


def find_when(text: str, now: datetime) -> tuple[When, str] | None:
    """The next time that `text` names, and the text without those words. `now` is aware, in the local zone.

    Raises `PsosError` for a time that is ambiguous, impossible, past or only partly understood.
    """
    text = re.sub(r"[^\S\n]+", " ", text.replace(_GAP, "")).strip()
    text = _ISO_JOINT.sub(r"\1 ", text)
    if len(text) > _LONGEST:
        raise PsosError(f"The text is too long to look for a time in: the limit is {_LONGEST:,} characters.")
    # Of the same length as the text, so that places in one are places in the other.
    visible = _QUOTED.sub(lambda quoted: _HIDDEN * len(quoted[0]), text.replace("\n", " "))
    pieces = time_pieces(visible)
    rest = _without(visible, pieces)
    leftovers.check(pieces, rest)
    if not pieces:
        return None
    try:
        when = resolve(_said(pieces, rest, now.date()), now)
    except (OverflowError, ValueError):
        raise PsosError("That time is too far away.") from None
    return when, _tidied(_without(text, pieces))


def _said(pieces: Sequence[Piece], rest: str, today: date) -> Said:
    meanings: dict[str, Any] = {}
    words: dict[str, str] = {}
    for piece in pieces:
        implied = [(piece.slot, piece.phrase.read(piece.found, today))]
        if piece.phrase is hours.TODAYS_PART:
            implied.append(("day", Day(today)))
        elif piece.slot == "rule" and (part := hours.part_in(piece.found[0])):
            implied.append(("part", part))
        for slot, meaning in implied:
            if meanings.setdefault(slot, meaning) != meaning:
                raise PsosError(
                    f'The sentence names two times, "{words[slot]}" and "{piece.found[0]}". '
                    "Give one, and put the other in quotes if it is part of the task."
                )
            words[slot] = piece.found[0]
    said = Said(**meanings)
    if said.clock and not said.clock.certain and not said.part:
        if 4 <= said.clock.hour < 12 and _EARLY.search(rest) and not _LATE.search(rest):
            return replace(said, clock=replace(said.clock, certain=True))
        if 7 <= said.clock.hour < 12 and _LATE.search(rest) and not _EARLY.search(rest):
            return replace(said, part=hours.EVENING)
    return said


def _without(text: str, pieces: Sequence[Piece]) -> str:
    for piece in reversed(pieces):
        text = text[: piece.found.start()] + _GAP + text[piece.found.end() :]
    return text


def _tidied(text: str) -> str:
    """Closes each gap, with the commas and small words that only served the time."""
    text = re.sub(rf"(?i)(?<!\w)for {_GAP}", _GAP, text)
    text = re.sub(rf"{_GAP}(?:[, ]*{_GAP})*(?: onwards?\b)?", _GAP, text)
    text = re.sub(rf"\({_GAP}\)", _GAP, text)
    text = re.sub(rf"^{_GAP}[\s,:;.–—-]*(?!\S)|[\s,:;–—-]*{_GAP}(?=[.!?]*$)", "", text)
    text = re.sub(rf", {_GAP},| ?{_GAP}", "", text)
    return text.strip() if any(character.isalnum() for character in text) else ""
