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


def kind_of(inquiry: Inquiry, question: str) -> Kind:
    folded, cues = fold(question).replace("’", "'").lstrip("¿¡"), inquiry.settings.routing
    plain = next((Kind(name) for name, cue in cues.items() if cue.plain.search(folded)), Kind.FACT)
    hinted = [name for name, cue in cues.items() if cue.hint and cue.hint.search(folded)]
    if plain not in (Kind.FACT, Kind.TABLE) or not hinted:
        return plain
    chosen = Kind(inquiry.door.choose("route", {"question": question}, (Kind.FACT, *hinted)).best)
    return plain if chosen is Kind.FACT else chosen
