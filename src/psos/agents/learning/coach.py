"""What the model adds to coaching: a plan, and one suggestion. Nothing checks either, and both say so."""

import re
from collections.abc import Mapping

from psos.core.door import Door, Value
from psos.core.sources import Labelled
from psos.core.tasks.key import Seen
from psos.errors import Cancelled, Halted, PsosError
from psos.text.sentences import sentences
from psos.text.terms import words

PLAN = r"root ::= item{4}" + "\n" + r'item ::= "- " [A-Z] [^\n]{8,160} "\n"'
ITEM = re.compile(r"(?m)^- (.+)\n")  # one that was cut short has no line end
MOST_FILES, MOST_LISTING_CHARS, MOST_WORK_CHARS = 12, 240, 1200
FEWEST_WORDS = 5  # of work that is worth a remark


def draft_plan(door: Door, request: str, files: Mapping[str, Seen]) -> tuple[str, ...]:
    """From the request and the names of the files, of which it is told the likeliest."""
    asked = set(words(request))
    ranked = sorted(files, key=lambda path: (asked.isdisjoint(words(path)), -files[path].modified))
    listing = ", ".join(ranked[:MOST_FILES])[:MOST_LISTING_CHARS] or "none"
    text = _said(door, "coach_plan", {"request": request, "files": Labelled(listing, frozenset())}, PLAN)
    whole = f"{text.strip()}\n" if text.rstrip().endswith(".") else text.lstrip()
    return tuple(dict.fromkeys(item.strip() for item in ITEM.findall(whole)))


def suggestion(door: Door, request: str, work: str) -> str:
    """Whole sentences only, and at most two."""
    if len(work.split()) < FEWEST_WORDS:
        return ""
    values: dict[str, Value] = {"request": request, "work": Labelled(work[:MOST_WORK_CHARS], frozenset())}
    text = _said(door, "coach_feedback", values)
    whole = [said for start, end in sentences(text) if (said := text[start:end].strip()).endswith((".", "?"))]
    return " ".join([said for said in whole if said not in work][:2])


def _said(door: Door, program: str, values: dict[str, Value], grammar: str = "") -> str:
    """The owner's work goes on without the model, should it fail or its budget be spent."""
    try:
        return door.generate(program, values, grammar=grammar).text
    except (Cancelled, Halted):
        raise
    except PsosError:
        return ""
