"""The ways into a sitting, by the names on their buttons."""

from dataclasses import dataclass

from psos.app.learning.timetable import Ready
from psos.core.learning.card import Occasion

OCCASIONS = {Occasion.PLACEMENT: "Placement test", Occasion.PRACTICE: "Practice", Occasion.EXAM: "Exam"}


@dataclass(frozen=True)
class Step:
    name: str
    occasion: Occasion
    more: bool = False  # beyond today's new cards
    resumes: bool = False


PLACEMENT = Step("Placement test", Occasion.PLACEMENT)
STUDY = Step("Study", Occasion.PRACTICE)
STUDY_MORE = Step("Study more", Occasion.PRACTICE, more=True)
EXAM = Step("Exam", Occasion.EXAM)
CONTINUE_EXAM = Step("Continue exam", Occasion.EXAM, resumes=True)


def next_step(ready: Ready) -> Step:
    if sitting := ready.unfinished:
        is_exam = sitting.occasion is Occasion.EXAM
        return CONTINUE_EXAM if is_exam else Step("Continue", sitting.occasion, resumes=True)
    if ready.wants_placement:
        return PLACEMENT
    if ready.due or ready.new or ready.preparing:
        return STUDY
    return EXAM if ready.wants_exam else STUDY_MORE
