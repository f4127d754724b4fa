"""How a continuity test is put to the owner, in the window and in the terminal alike."""

from collections.abc import Sequence

from psos.app.wording import moment
from psos.core.identity.self_model import Trait
from psos.core.identity.selves.continuity import HEADINGS, Event, Result
from psos.core.identity.selves.traits import listed
from psos.text import counting

OCCASIONS = {
    Event.FIRST_USE: "its first use",
    Event.RESTART: "a restart",
    Event.MODEL_SWAP: "a model swap",
    Event.CONSOLIDATION: "a consolidation of memory",
    Event.UPGRADE: "an upgrade",
    Event.REQUEST: "your request",
}
MENDED = "Its self-model has since been written anew from the records."
MOST_KEPT, MOST_CHANGED = 3, 12  # traits of one kind that are named


def verdict(result: Result) -> str:
    return "Failed" if result.faults else "Passed"


def occasion(result: Result) -> str:
    events = counting.listed([OCCASIONS[event] for event in result.events])
    again = (
        f" It {'passed' if result.faults else 'last passed again'} {moment(result.again)}."
        if result.again
        else ""
    )
    return f"Tested {moment(result.at)}, after {events}.{again}"


def account(result: Result) -> dict[str, str]:
    """By heading."""
    return {heading: _part(part, getattr(result.report, part)) for part, heading in HEADINGS.items()}


def news(result: Result) -> list[str]:
    """For an earlier test, of which the rest is out of date."""
    said = account(result) if Event.FIRST_USE not in result.events else {}
    changed = (HEADINGS[part] for part in ("new", "no_longer_holds") if said and getattr(result.report, part))
    return [*result.faults, *(f"{heading}: {said[heading]}" for heading in changed)]


def _part(part: str, traits: Sequence[Trait]) -> str:
    if part in ("inherited", "left_out"):  # in the foundry's own sentences
        return "\n".join(f"{trait.name}." for trait in traits) or "Nothing: it had no parent."
    text = listed(traits, MOST_KEPT if part == "stayed" else MOST_CHANGED)
    return f"{text[0].upper()}{text[1:]}." if text else "Nothing."
