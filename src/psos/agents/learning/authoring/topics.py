"""A course from a topic alone. The model writes it, so nothing in it is cited."""

import re
from datetime import date

from psos.agents.learning.authoring import material
from psos.agents.learning.authoring.lessons import plain
from psos.agents.learning.authoring.material import Material
from psos.agents.learning.authoring.settings import Settings
from psos.agents.learning.authoring.statements import BULLET, STOP
from psos.agents.learning.authoring.wish import Wish
from psos.core.door import Door
from psos.core.learning.course import Lesson, Outline
from psos.core.sources import Excerpt, Source
from psos.errors import PsosError
from psos.text.sentences import sentences
from psos.text.titles import titled

MOST_UNITS, MOST_ASKED_CHARS = 6, 300
_UNITS = 'root ::= line line line line line? line?\nline ::= "- " [A-Z] [^\\n:]{2,50} "\\n"'
_LESSON = 'root ::= said said said said said said?\nsaid ::= " " [A-Z] ([^.\\n] | "." [0-9])+ "."'
_WORDS = 'root ::= line{8}\nline ::= "- " [^\\n=(]{2,30} " = " [^\\n=(]{1,30} "\\n"'


def outlined(door: Door, wish: Wish) -> list[Outline]:
    reply = door.generate("author_outline", {"topic": _topic(wish)}, grammar=_UNITS)
    lines = (titled(BULLET.sub("", line.strip(), count=1)).rstrip(".") for line in reply.text.split("\n"))
    names = list({name.casefold(): name for name in lines if name}.values())[:MOST_UNITS]
    if len(names) < 2:
        raise PsosError(
            f"The model could not outline “{wish.name}”. Name the topic another way, or add a document."
        )
    doing = f"Recall and spell the {wish.language} of" if wish.language else "Explain"
    return [
        Outline(name=name, outcome=f"{doing} “{name}”.", needs=(0,) if at else ())
        for at, name in enumerate(names)
    ]


def lesson(door: Door, wish: Wish, unit: Outline) -> Lesson:
    if wish.language:
        reply = door.generate("author_words", {"language": wish.language, "unit": unit.name}, grammar=_WORDS)
        pairs = dict.fromkeys(re.findall(r"^[- ]*([^=\n]+?) = (.+)$", reply.text, re.MULTILINE))
        return Lesson(text="\n".join(f"- {plain(word)} – {plain(meaning)}" for word, meaning in pairs))
    text = door.generate("author_lesson", {"topic": wish.name, "unit": unit.name}, grammar=_LESSON).text
    said = dict.fromkeys(text[start:end] for start, end in sentences(text))
    return Lesson(text=" ".join(plain(sentence) for sentence in said if STOP.search(sentence)))


def material_of(door: Door, wish: Wish, unit: Outline, taught: Lesson | None) -> Material:
    """The lesson stands in for a document. The model writes it again, if it is not given."""
    text = re.sub(r"\\(.)", r"\1", (taught or lesson(door, wish, unit)).text)
    passage = Excerpt(Source("", "", "", wish.name, date.min), 0, text, unit.name)
    return material.of_passages([passage], [range(len(text))], wish, Settings.of(door))


def _topic(wish: Wish) -> str:
    topic = f"{wish.language} words for everyday situations: {wish.name}" if wish.language else wish.name
    return f"{topic}. Aim: {wish.aim}"[:MOST_ASKED_CHARS] if wish.aim else topic
