"""Writes a first text: from the brief alone, or from sources that each sentence is checked against."""

import re
from dataclasses import dataclass

from psos.agents.answering.inquiry import Inquiry, cited, quoted
from psos.agents.writing.facts import facts_for, parts_of
from psos.agents.writing.faults import PREAMBLE
from psos.agents.writing.grounding import Grounding
from psos.agents.writing.marks import UNVERIFIED, unmarked
from psos.agents.writing.revising import Show, unseen
from psos.core.door import Door, Value
from psos.core.sources import Citation, Labelled
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.sentences import sentences
from psos.text.terms import terms

MOST_BRIEF_CHARS = 1500
CUT_SHORT = "The model ran out of room, so the text ends early."


@dataclass(frozen=True)
class Written:
    text: str
    citations: tuple[Citation, ...] = ()  # "[n]" cites citations[n - 1]
    warnings: tuple[str, ...] = ()


def checked(brief: str) -> str:
    if not brief.strip():
        raise PsosError("Say what to write, such as “a letter to my landlord about the deposit”.")
    if len(brief) > MOST_BRIEF_CHARS:
        raise PsosError(f"A brief has up to {MOST_BRIEF_CHARS:,} characters. Add long text to the library.")
    return brief.strip().encode(errors="replace").decode()


def compose(door: Door, brief: str, show: Show = unseen) -> str:
    """From the owner's words alone, so nothing in it is verified."""
    return freely(door, brief, show).text


def freely(door: Door, brief: str, show: Show = unseen) -> Written:
    written = _write(door, "draft_free", {"brief": checked(brief)}, show)
    if not written.text:
        raise PsosError("The model wrote nothing. Try other words.")
    return written


def from_sources(door: Door, brief: str, show: Show = unseen) -> Written:
    inquiry, brief = Inquiry(door), checked(brief)
    facts = facts_for(inquiry, brief)
    listed = quoted(sorted(facts, key=lambda fact: (fact.source.path, fact.start)), "\n")
    values: dict[str, Value] = {"facts": Labelled(unmarked(listed.text), listed.documents), "brief": brief}
    written, grounding = _write(door, "draft", values, show), Grounding(inquiry, brief, facts)
    text, warnings = grounding.of(written.text), list(written.warnings)
    if grounding.dropped:
        failed = counted(grounding.dropped, "sentence")
        warnings.append(f"Dropped {failed} that the sources do not bear out, or quoted them instead.")
    if grounding.marked:
        warnings.append(f"Marked {counted(grounding.marked, 'sentence')} as {UNVERIFIED}: check or delete.")
    said, known = set(terms(text)), {term for fact in facts for term in terms(fact.text)}
    for part in parts_of(brief):
        if (asked := known.intersection(inquiry.settings.language.content(part))) and asked.isdisjoint(said):
            warnings.append(f"The draft leaves out “{part}”.")
    return Written(text, cited(grounding.quotes), tuple(warnings))


def _write(door: Door, program: str, values: dict[str, Value], show: Show) -> Written:
    door.watch.report("Writing")
    reply = door.generate(program, values, lambda partial: show(unmarked(partial.text)))
    text = unmarked(reply.text).strip()  # only code may cite
    opening, _, rest = text.partition("\n")
    if PREAMBLE.match(opening) and opening.rstrip().endswith(":"):
        text = rest.strip()
    if reply.cut and text:
        text = text[: list(sentences(text))[-1][0]].rstrip()
    text = re.sub(r"(?m)^( *)• ?", r"\1- ", text)
    return Written(text, warnings=(CUT_SHORT,) if reply.cut else ())
