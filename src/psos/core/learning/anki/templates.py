"""Fills a card's templates with its note's fields. No script in them is run."""

import re
from dataclasses import dataclass, field

from psos.core.learning.anki.cloze import Clozed, clozed
from psos.core.learning.anki.collection import Note, NoteType, Template
from psos.core.learning.anki.markup import MOST_CHARS, marked_up, shown

_TAG = re.compile(r"\{\{+([^{}]*)\}\}+")
_EMPTY = re.compile(r"(?:\s|\u200b|</?(?:br|div) ?/?>)*+", re.IGNORECASE)
_READING = re.compile(r" ?([^ >\[\]]{1,60})\[(?!sound:)([^\]]{1,60})\]")
_READINGS = {"furigana": r"\1(\2)", "kanji": r"\1", "kana": r"\2"}


@dataclass
class Side:
    markup: str = ""
    typed: str = ""  # the field that is to be typed in
    clozes: dict[str, Clozed] = field(default_factory=dict)  # by field


class Filling:
    def __init__(self, kind: NoteType, note: Note, ordinal: int, deck: str) -> None:
        self._number = ordinal + 1
        self._template = _template(kind, ordinal)
        about = {"Tags": note.tags.strip(), "Type": kind.name, "Card": self._template.name}
        about |= {"Deck": deck, "Subdeck": deck.rpartition("::")[2], f"c{self._number}": "1"}
        self._fields = {name: marked_up(text) for name, text in about.items()}
        self._fields |= {
            one.name: text[:MOST_CHARS] for one, text in zip(kind.flds, note.fields, strict=False)
        }

    def front(self) -> Side:
        return self._filled(self._template.qfmt, is_front=True)

    def back(self, reveal: bool) -> Side:
        """Without the front. Unless it is to `reveal` them, it also lacks what was typed or clozed."""
        return self._filled(self._template.afmt, is_front=False, reveal=reveal)

    def _filled(self, template: str, is_front: bool, reveal: bool = False) -> Side:
        side, conditions = Side(), list[bool]()
        for place, piece in enumerate(_TAG.split(template)):
            sign, name = (piece.strip()[:1], piece.strip()[1:].strip()) if place % 2 else ("", "")
            if sign in ("#", "^"):
                is_empty = bool(_EMPTY.fullmatch(self._fields.get(name, "")))
                conditions.append(all(conditions[-1:]) and is_empty == (sign == "^"))
            elif sign == "/":
                del conditions[-1:]
            elif all(conditions[-1:]) and len(side.markup) < MOST_CHARS:
                side.markup += self._value(piece, side, is_front, reveal) if place % 2 else piece
        return side

    def _value(self, tag: str, side: Side, is_front: bool, reveal: bool) -> str:
        *filters, name = (part.strip() for part in tag.split(":"))
        value = self._fields.get(name, "")
        if "type" in filters:
            side.typed = "" if "cloze" in filters else value
            return side.typed if reveal else ""
        for one in reversed(filters):
            if one == "cloze":
                side.clozes[name] = found = clozed(value, self._number)
                value = "" if not found.gaps else found.asked if is_front else found.revealed * reveal
            elif one == "text":
                value = marked_up(shown(value).text)
            elif one in _READINGS:
                value = _READING.sub(_READINGS[one], value.replace("&nbsp;", " "))
            elif one.startswith(("tts", "cloze-only")) or (one == "hint" and is_front):
                value = ""
        return value


def _template(kind: NoteType, ordinal: int) -> Template:
    if kind.is_cloze:
        return kind.tmpls[0]
    return kind.tmpls[ordinal] if 0 <= ordinal < len(kind.tmpls) else Template(name="", qfmt="")
