"""The examiner: no help, one attempt, and the owner's confidence before they learn the result."""

from psos.core.tasks.assignment import Assignment, Call, Move
from psos.errors import PsosError

RULES = "You have one attempt, and no help."


def opening(assignment: Assignment) -> Assignment:
    return assignment.but(brief=f"{assignment.brief} {RULES}")


def require_fair(assignment: Assignment, move: Move) -> None:
    if move.call in (Call.HINT, Call.SHOW):
        raise PsosError("An examiner gives no help. Hand your work in, or give up.")
    if assignment.awaits == "verdict" and move.call is Call.CHECK:
        raise PsosError("You have had your attempt. Say whether it was right.")
