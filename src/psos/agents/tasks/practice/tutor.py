"""The tutor: a guiding question, then hints that each say more than the last, and never the answer."""

from collections.abc import Iterator
from contextlib import suppress

from psos.agents.learning.coach import draft_plan
from psos.agents.tasks.practice.assessment import Assessment, NothingYet
from psos.agents.tasks.practice.case import Case
from psos.agents.tasks.practice.checking import assess
from psos.agents.tasks.practice.pointers import what_differs, where_to_look
from psos.core.tasks.assignment import Assignment

OPEN_QUESTION = "How will you know that it is done well, and what is the first small step towards that?"
MOST_HINTS = 12


def opening(case: Case, assignment: Assignment) -> Assignment:
    return assignment.but(question=case.method.question if case.method else OPEN_QUESTION)


def hinted(case: Case, assignment: Assignment, assessment: Assessment | None = None) -> Assignment:
    """On request or, with its `assessment`, after a miss."""
    fresh = (hint for hint in _ladder(case, assignment, assessment) if hint and hint not in assignment.hints)
    if len(assignment.hints) < MOST_HINTS and (hint := next(fresh, "")):
        return assignment.but(hints=(*assignment.hints, hint))
    if assessment:
        return assignment
    way_out = " Try it, or have me show you." if assignment.has_solution else ""
    return assignment.but(remark=f"I have no further hint for now.{way_out}")


def _ladder(case: Case, assignment: Assignment, assessment: Assessment | None) -> Iterator[str]:
    """Each rung is worked out only once it is reached."""
    if not case.method:
        ideas = draft_plan(case.door, case.job.step.words, case.key.files)
        yield from (f"The model suggests, unverified: {idea}" for idea in ideas)
        return
    yield " ".join(case.safe(case.method.method))
    yield from where_to_look(case)
    with suppress(NothingYet):
        found = assessment or assess(case, assignment.answer)
        if found.right is False:
            yield "\n".join(what_differs(case, found, assignment.answer))
