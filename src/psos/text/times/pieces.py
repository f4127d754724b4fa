"""Tells the words that say when from those that only look like it, as in "the Friday report"."""

import re
from dataclasses import dataclass

from psos.errors import PsosError
from psos.text.times import days, hours, repeats
from psos.text.times.phrases import Phrase, Slot
from psos.text.times.words import NO_NOUN

_PHRASES = (*days.PHRASES, *hours.PHRASES, *repeats.PHRASES)
_WORD_START = re.compile(r"(?<![^ (,;])[\w@]")
_BETWEEN = re.compile(r",? ?")
# After these words, a time describes the thing to be done.
_DESCRIBES = re.compile(
    r"(?:\b(?:the|an?|my|our|your|his|their|about|of|since|last|black|good|called|named|dated|for)"
    r"|\w['’]s) $",
    re.IGNORECASE,
)
_SET_FOR = re.compile(r"\b(?:reminder|alarm|schedule|to-?do|task|set)\b.* for $|^for $", re.IGNORECASE)
_ASKED_FOR = re.compile(r"\b(?:reminder|alarm|to-?do|task) for $", re.IGNORECASE)
_NOT_AN_HOUR = re.compile(
    r" (?:[a-z]+[^\Ws]s|(?i:percent|per cent|euro|eur|usd|gbp|people|kg|km|mph|more|other)"
    r"|[A-Z][a-z]+|[%€$£°])(?!\w)"
)
_VERSE = re.compile(r"[1-9]:\d[^05]")  # "John 3:16"
_LOOKS = re.compile(r"\b(?:look|looking|glance|priced|valued) $", re.IGNORECASE)
_ASKS = re.compile(r"(?:^|\b(?:me|us) )$", re.IGNORECASE)
_NO_NOUN = re.compile(NO_NOUN, re.IGNORECASE)


@dataclass(frozen=True)
class Piece:
    phrase: Phrase
    found: re.Match[str]

    @property
    def slot(self) -> Slot:
        return self.phrase.slot

    @property
    def before(self) -> str:
        return self.found.string[: self.found.start()]

    @property
    def after(self) -> str:
        return self.found.string[self.found.end() :]

    def follows(self, other: "Piece") -> bool:
        return bool(_BETWEEN.fullmatch(self.found.string, other.found.end(), self.found.start()))


def time_pieces(text: str) -> list[Piece]:
    """The phrases that say when, in order."""
    pieces = _candidates(text)
    pieces = [
        piece for place, piece in enumerate(pieces) if _is_time(piece, pieces[:place], pieces[place + 1 :])
    ]
    runs = _runs(pieces)
    chosen = [run for run in runs if _ASKED_FOR.search(run[0].before) or not _describes(run)]
    chosen = chosen or [run for run in runs if _SET_FOR.search(run[0].before)]
    if any(piece.slot == "day" or piece.slot == "rule" for run in chosen[1:] for piece in run):
        chosen = [run for run in chosen if [piece.phrase for piece in run] != [repeats.OPENING]]
    if any(piece.slot == "rule" for run in chosen for piece in run):
        # In "every evening list what is due tomorrow", the day is part of the task.
        chosen = [
            run for run in chosen if len(run) > 1 or not run[0].before or run[0].phrase not in days.NEAR
        ]
        return [piece for run in chosen for piece in run]
    return [piece for run in chosen for piece in run if piece.slot != "length"]


def _candidates(text: str) -> list[Piece]:
    """The longest phrase at each place, from left to right."""
    pieces: list[Piece] = []
    for word in _WORD_START.finditer(text):
        if pieces and word.start() < pieces[-1].found.end():
            continue
        here = [Piece(each, found) for each in _PHRASES if (found := each.pattern.match(text, word.start()))]
        if here:
            pieces.append(max(here, key=lambda piece: (piece.found.end(), not piece.phrase.needs_company)))
    return pieces


def _is_time(piece: Piece, earlier: list[Piece], later: list[Piece]) -> bool:
    previous = earlier[-1] if earlier and piece.follows(earlier[-1]) else None
    led_on = bool(later) and later[0].follows(piece)
    after_day = previous is not None and previous.slot in ("day", "rule", "start")
    if piece.phrase is hours.BARE_PART:
        return after_day
    if piece.phrase is hours.HOUR_AFTER_DAY:
        return after_day or (previous is not None and previous.slot == "part")
    if piece.phrase.needs_company:
        return (previous is not None or led_on) and not _DESCRIBES.search(piece.before)
    if _VERSE.fullmatch(piece.found[0]) and re.search(r" [A-Z]\w+ $", piece.before) and not previous:
        raise _unclear(piece)
    if piece.phrase is not hours.BARE_HOUR:
        return True
    if _LOOKS.search(piece.before):
        return False
    if led_on or _NO_NOUN.match(piece.after) or _ASKS.search(piece.before):
        return True
    if previous and not re.match(r" [A-Z]\w+ (?:[A-Z]|street|road)| ?[%€$£°]", piece.after):
        return True
    if _NOT_AN_HOUR.match(piece.after):
        return False
    raise _unclear(piece)


def _unclear(piece: Piece) -> PsosError:
    return PsosError(
        f'It is not clear whether "{piece.found[0]}" is a time. Add am or pm, or put it in quotes.'
    )


def _runs(pieces: list[Piece]) -> list[list[Piece]]:
    """Neighbours that make up one time, as "Friday" and "at 8" do."""
    runs: list[list[Piece]] = []
    for piece in pieces:
        if runs and piece.follows(runs[-1][-1]) and all(other.slot != piece.slot for other in runs[-1]):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return runs


def _describes(run: list[Piece]) -> bool:
    first = run[0]
    opening = first.found[0].lower().split()[0]
    if opening == "from" and all(piece.slot != "rule" for piece in run):
        return not re.match(r" on(?:wards?)?\b", run[-1].after)
    if opening in ("at", "on", "in", "by", "every", "each"):
        return False  # "vitamin A at 8", "what I dream of every night"
    return bool(_DESCRIBES.search(first.before))
