"""Anki notes for what was written or edited here."""

import re
from collections.abc import Callable, Mapping, Sequence

from psos.core.learning.anki.collection import Note, NoteField, NoteType, Template
from psos.core.learning.anki.faces import face_of
from psos.core.learning.anki.markup import marked_up, picture, shown
from psos.core.learning.anki.originals import OUR_GUID
from psos.core.learning.card import Card
from psos.core.learning.exercise import BLANK, Exercise, Form

_MEDIA = re.compile(r"<img\s[^<>]*>|\[sound:[^\]\[]*\]", re.IGNORECASE)


def _note_type(number: int, name: str, fields: Sequence[str], front: str, back: str) -> NoteType:
    template = Template.model_validate({"name": "Card 1", "ord": 0, "qfmt": front, "afmt": back, "did": None})
    return NoteType.model_validate(
        {
            "id": number,
            "name": f"{name} (Personal Singularity)",
            "type": int(name == "Cloze"),
            "flds": [NoteField(name=field, ord=place) for place, field in enumerate(fields)],
            "tmpls": [template],
            "req": [[0, "any", [0]]],
            "latexPre": "",
            "latexPost": "",
            "css": ".card { font-family: sans-serif; font-size: 20px; }\n.cloze { font-weight: bold; }\n",
        }
    )


# Their ids never change, so that Anki knows them again.
BASIC = _note_type(
    1_700_000_000_001, "Basic", ("Front", "Back"), "{{Front}}", "{{FrontSide}}<hr id=answer>{{Back}}"
)
CLOZE = _note_type(
    1_700_000_000_002, "Cloze", ("Text", "Back Extra"), "{{cloze:Text}}", "{{cloze:Text}}<br>{{Back Extra}}"
)


def composed(card: Card, name_of: Callable[[str], str], now: int) -> Note:
    """`name_of` gives the file name for a picture's digest."""
    exercise = card.exercise
    front = [exercise.question, "\n".join(f"• {choice}" for choice in exercise.choices)]
    back = [exercise.solution, f"“{exercise.citation.quote}”" if exercise.citation else ""]
    sides = [_paragraphs(front), _paragraphs([exercise.answer, *back])]
    if cloze := _with_deletion(exercise):
        sides = [cloze, _paragraphs(back)]
    fields = tuple(
        side + "".join(f"<br>{picture(name_of(digest))}" for digest in images)
        for side, images in zip(sides, (card.question_images, card.answer_images), strict=True)
    )
    kind = CLOZE if cloze else BASIC
    return Note(id=int(card.made * 1000), guid=OUR_GUID + card.id, type=kind.id, mod=now, fields=fields)


def _paragraphs(texts: Sequence[str]) -> str:
    return marked_up("\n\n".join(filter(None, texts)))


def _with_deletion(exercise: Exercise) -> str:
    if exercise.form != Form.CLOZE or BLANK not in exercise.question:
        return ""
    return marked_up(exercise.question).replace(BLANK, f"{{{{c1::{marked_up(exercise.answer)}}}}}")


def rewritten(
    kind: NoteType, note: Note, edits: Mapping[int, Exercise], deck: str, is_alone: bool
) -> Note | None:
    """The note with the owner's edits, by ordinal, in its own fields. None if they do not fit there."""
    fields = list(note.fields)
    for ordinal, new in edits.items():
        old = face_of(kind, note, ordinal, deck).exercise
        if kind.is_cloze and old.question != new.question and is_alone and _with_deletion(new):
            cloze = _with_deletion(new).replace("{{c1::", f"{{{{c{ordinal + 1}::")
            fields = [
                _replacing(field, cloze) if f"{{{{c{ordinal + 1}::" in field else field for field in fields
            ]
        for was, now in zip(_wording(old), _wording(new), strict=True):
            fields = [_reworded(field, was, now) for field in fields] if was and was != now else fields
    changed = note.but(fields=tuple(fields))
    fits = all(
        _wording(face_of(kind, changed, ordinal, deck).exercise) == _wording(new)
        for ordinal, new in edits.items()
    )
    return changed if fits else None


def _wording(exercise: Exercise) -> tuple[str, str, str]:
    return exercise.question, exercise.answer, exercise.solution


def _reworded(field: str, was: str, now: str) -> str:
    if shown(field).text == was:
        return _replacing(field, marked_up(now))
    deletion = re.compile(rf"(?<=\d::){re.escape(marked_up(was))}(?=::|\}}\}})")
    return deletion.sub(lambda _: marked_up(now), field) if len(deletion.findall(field)) == 1 else field


def _replacing(field: str, markup: str) -> str:
    """Its pictures and sounds stay."""
    return re.sub(r"\s*\(sound: [^()]*\)", "", markup) + "".join(_MEDIA.findall(field))
