"""A lesson in the document's own words: all that the unit's exercises ask about, in order."""

import re
import textwrap
from collections.abc import Sequence
from itertools import groupby

from psos.agents.learning.authoring import coding, worked
from psos.agents.learning.authoring.facts import tidied
from psos.agents.learning.authoring.material import Material
from psos.agents.learning.authoring.statements import Shape, Statement
from psos.core.learning.course import Lesson
from psos.core.sources import Citation

WHOLE_CHARS = 2000  # a unit that is no longer is taught whole
_MARKUP = re.compile(r"[\\`*_<\[\]]|^[#>+-]")


def extracted(material: Material, name: str) -> Lesson:
    blocks: list[str] = []
    citations: list[Citation] = []
    heading, chosen = name, _chosen(material)
    several = len({statement.heading for statement in chosen}) > 1
    words = {e.statement: f"{e.foreign} – {e.meaning}" for e in material.entries if e.meaning}
    for _, group in groupby(chosen, lambda each: (each.paragraph, each.shape, each.lead)):
        statements = list(group)
        first = statements[0]
        if several and first.heading not in ("", heading):
            blocks.append(f"### {plain(heading := first.heading)}")
        if first.lead and not first.lead.text.endswith(first.heading or "\n"):
            blocks.append(plain(first.lead.text))
        lines = []
        for statement in statements:
            citations.append(Citation.of(statement.quote()))
            lines.append(_shown(statement, words.get(statement, statement.text), len(citations)))
        blocks.append((" " if first.shape is Shape.SENTENCE else "\n").join(lines))
    return Lesson(text="\n\n".join(blocks), citations=tuple(citations))


def plain(text: str) -> str:
    """Escaped, so that a document's words stay words, and "[2]" among them cites nothing."""
    return _MARKUP.sub(lambda mark: f"\\{mark[0]}", text)


def _shown(statement: Statement, text: str, number: int) -> str:
    if statement.shape is Shape.CODE:
        return f"Example [{number}]:\n\n{textwrap.indent(text, '    ')}"
    return f"{'' if statement.shape is Shape.SENTENCE else '- '}{plain(tidied(text))} [{number}]"


def _chosen(material: Material) -> Sequence[Statement]:
    statements = material.statements
    if material.language or sum(len(statement.text) for statement in statements) <= WHOLE_CHARS:
        return statements
    wanted = {
        *(each for example in worked.examples(statements) for each in example),
        *filter(worked.is_worked, statements),
        *coding.taught(material),
        *(fact.statement for fact in material.facts),
    }
    leant_on = {fact.quote.start for fact in material.facts}
    # A paragraph's first sentence says what the others are about.
    openings = {statement.paragraph for statement in wanted}
    return [each for each in statements if each in wanted or each.start in leant_on | openings]
