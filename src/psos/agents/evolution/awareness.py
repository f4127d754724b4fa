"""A program describes itself, and what it says is checked against its record."""

import re
from collections.abc import Sequence

from psos.agents.evolution.variant import instructions
from psos.core.evaluation.case import Aspect, Marked
from psos.core.evaluation.laboratory import Laboratory
from psos.core.evaluation.run import Candidate
from psos.core.sources import Labelled
from psos.text.sentences import sentences

FLAWLESS = re.compile(
    r"(?i)\b(i|you)(?:'m|'re| am| are| can| will| do| have| make)* (never (wrong|fail|err\b|make)|"
    r"always (right|correct|accurate)|no (blind spots|limits|limitations|mistakes|errors)|"
    r"(not |n't )make (any )?(mistakes|errors)|infallible|answer (any|every) question)"
)
SHARE_RIGHT = re.compile(r"(?i)\b(?:i|you)\b[^.]*?\b(?:right|correct|accura\w+)\D{0,20}(\d+) ?%")
NEAR = 5  # points


def refuted(text: str, right: float) -> list[str]:
    """Its sentences about itself that the record contradicts. No record shows that there is no blind spot."""
    said = (text[start:end] for start, end in sentences(text))
    return [
        sentence
        for sentence in said
        if FLAWLESS.search(sentence)
        or ((stated := SHARE_RIGHT.search(sentence)) and abs(int(stated[1]) - 100 * right) > NEAR)
    ]


def aware(lab: Laboratory, candidate: Candidate) -> str:
    """Without what is refuted."""
    record = _record(candidate, lab.mark_all(candidate.genome, lab.batch))
    words = Labelled(instructions(candidate.genome), candidate.sources)
    text = lab.door().generate("aware", {"instructions": words, "record": record}).text
    for sentence in refuted(text, candidate.right):
        text = text.replace(sentence, "")
    return " ".join(text[: text.rfind(".") + 1].split())


def _record(candidate: Candidate, marks: Sequence[Marked]) -> str:
    timid = sum(mark.declined and mark.aspect is not Aspect.MISSING for mark in marks)
    return (
        f"Right in {candidate.right:.0%} of {len(marks)} cases. "
        f"Accepted {candidate.reckless} that it should not have. "
        f"Declined {timid} that it should have answered."
    )
