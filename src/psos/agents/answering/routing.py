"""Tells what kind of question was asked."""

from enum import StrEnum

from psos.agents.answering.inquiry import Inquiry
from psos.text.terms import fold


class Kind(StrEnum):
    FACT = "fact"
    SEVERAL = "several"
    SUMMARY = "summary"
    EXPLANATION = "explanation"
    TABLE = "table"


def kinds_of(inquiry: Inquiry, question: str) -> list[Kind]:
    """The ways to try, in turn, until one does not decline."""
    folded, cues = fold(question).replace("’", "'").lstrip("¿¡"), inquiry.settings.routing
    plain = next((Kind(name) for name, cue in cues.items() if cue.plain.search(folded)), Kind.FACT)
    hinted = next((Kind(name) for name, cue in cues.items() if cue.hint and cue.hint.search(folded)), None)
    if plain not in (Kind.FACT, Kind.TABLE) or not hinted:
        return [plain]
    chosen = inquiry.door.choose("route", {"question": question}, (Kind.FACT, hinted)).best
    return [plain, hinted] if chosen == Kind.FACT else [hinted, plain]
