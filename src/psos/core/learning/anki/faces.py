"""What one of a note's cards asks, and what it answers."""

import re
from dataclasses import dataclass

from psos.core.learning.anki.cloze import Deletion
from psos.core.learning.anki.collection import Note, NoteType
from psos.core.learning.anki.markup import SOUND, Shown, shown
from psos.core.learning.anki.templates import Filling
from psos.core.learning.exercise import BLANK, Exercise, Form

# Nobody types a longer answer just as the card has it.
MOST_GAP_CHARS, MOST_GAP_WORDS, MOST_TYPED_CHARS = 60, 5, 200
OCCLUSION = "image-occlusion:"
_ANSWER_LINE = re.compile(r"""<hr\s[^<>]*\bid=["']?answer\b[^<>]*>""", re.IGNORECASE)


@dataclass(frozen=True)
class Face:
    exercise: Exercise
    question_images: tuple[str, ...] = ()
    answer_images: tuple[str, ...] = ()
    masks: tuple[Deletion, ...] = ()  # to be drawn over the question's last image


def face_of(kind: NoteType, note: Note, ordinal: int, deck: str) -> Face:
    filling = Filling(kind, note, ordinal, deck)
    front = filling.front()
    asked = shown(front.markup)
    gaps = [gap for field in front.clozes.values() for gap in field.gaps]
    if any(gap.text.startswith(OCCLUSION) for gap in gaps):
        masks = tuple(mask for field in front.clozes.values() for mask in field.deletions)
        question = f"{asked.text}\nWhat is under the blue mask?".strip()
        extra = _beyond(asked, filling.back(reveal=False).markup).text or "See the picture."
        return Face(
            Exercise(form=Form.FLASH, question=question, answer=extra), asked.images, asked.images, masks
        )

    form, key = Form.FLASH, ""
    if len(gaps) == asked.text.count(BLANK) == 1:
        key = _typeable(gaps[0].text, MOST_GAP_CHARS)
        form = Form.CLOZE if 0 < len(key.split()) <= MOST_GAP_WORDS else Form.FLASH
    elif not gaps and (key := _typeable(SOUND.sub("", front.typed), MOST_TYPED_CHARS)):
        form = Form.SHORT
    back = _beyond(asked, filling.back(reveal=form == Form.FLASH).markup)
    answer, extra = (back.text, "") if form == Form.FLASH else (key, back.text)
    return Face(
        Exercise(form=form, question=asked.text, answer=answer, solution=extra), asked.images, back.images
    )


def _typeable(markup: str, most_chars: int) -> str:
    key = shown(markup)
    is_plain = not (key.images or SOUND.search(markup) or "\n" in key.text or "\\" in key.text)
    return key.text if is_plain and len(key.text) <= most_chars else ""


def _beyond(asked: Shown, markup: str) -> Shown:
    """The back, less the question that it may repeat."""
    above, *below = _ANSWER_LINE.split(markup, 1)
    if below and shown(above) in (asked, Shown("")):
        return shown(below[0])
    back = shown(markup)
    text = f"{back.text}\n".removeprefix(f"{asked.text}\n").strip()
    return Shown(text, tuple(image for image in back.images if image not in asked.images))
