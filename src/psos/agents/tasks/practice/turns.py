"""Sets the owner a step, and deals with each of their moves until it is finished."""

from psos.agents.learning.coach import suggestion
from psos.agents.tasks.practice import coach, examiner, tutor
from psos.agents.tasks.practice.assessment import Assessment
from psos.agents.tasks.practice.case import Case
from psos.agents.tasks.practice.checking import assess
from psos.agents.tasks.practice.observing import additions, observed
from psos.agents.tasks.practice.setting import set_step, solution, steps_for
from psos.core.tasks.assignment import Assignment, Call, Move, Way
from psos.core.tasks.practice_door import PracticeDoor
from psos.core.tasks.task import Mode
from psos.errors import Cancelled, Halted, PsosError


def advance(door: PracticeDoor) -> None:
    docket = door.docket
    if docket.task.unplanned:
        door.watch.report("Getting ready")
        docket.plan(steps_for(door, docket.task.unplanned))
    elif docket.task.at == len(docket.task.steps):
        docket.finish()
    elif not (assignment := docket.step.assignment):
        _wait(door, _opened(*set_step(door)))
    elif not assignment.move:
        _wait(door, assignment)
    else:
        try:
            _respond(Case(door, door.key()), assignment.but(remark=""), assignment.move)
        except (Cancelled, Halted):
            raise
        except PsosError as error:  # a check that cannot be made must not end the owner's task
            awaits = "work" if assignment.awaits == "confidence" else assignment.awaits
            _wait(door, assignment.but(remark=str(error), awaits=awaits))


def _mode(case: Case) -> Mode:
    return case.door.docket.task.contract.mode


def _opened(case: Case, assignment: Assignment) -> Assignment:
    if (mode := _mode(case)) is Mode.EXAMINER:
        return examiner.opening(assignment)
    return tutor.opening(case, assignment) if mode is Mode.TUTOR else coach.opening(case, assignment)


def _respond(case: Case, assignment: Assignment, move: Move) -> None:
    match move.call:
        case Call.CHECK:
            _check(case, assignment, move)
        case Call.HINT:
            _wait(case.door, tutor.hinted(case, assignment))
        case Call.SHOW:
            _try_again(case, assignment.but(solution=solution(case.key)))
        case Call.GIVE_UP:
            _finish(case, assignment.but(right=False))
        case Call.RIGHT:
            _finish(case, assignment.but(right=True, self_marked=True))
        case Call.WRONG if _mode(case) is Mode.EXAMINER:
            _finish(case, assignment.but(right=False, self_marked=True))
        case Call.WRONG:
            _try_again(case, assignment.but(misses=assignment.misses + 1))


def _check(case: Case, assignment: Assignment, move: Move) -> None:
    answer = move.answer or (assignment.answer if assignment.awaits == "confidence" else "")
    assignment = assignment.but(answer=answer, confidence=move.confidence, opinion="")
    if _mode(case) is Mode.EXAMINER and move.confidence is None:
        return _wait(case.door, assignment.but(awaits="confidence"))
    case.door.watch.report("Looking at your work")
    if assignment.way is Way.JUDGED:
        return _wait(case.door, _looked_over(case, assignment).but(awaits="verdict"))
    found = assess(case, answer)
    assignment = assignment.but(feedback=found.said, awaits="work")
    if found.right is None:
        return _wait(case.door, assignment.but(solution=solution(case.key), awaits="verdict"))
    if found.right or _mode(case) is Mode.EXAMINER:
        feedback = (*found.said, *found.differences)
        return _finish(case, assignment.but(right=found.right, feedback=feedback), found)
    missed = assignment.but(misses=assignment.misses + 1, feedback=("That is not right yet.", *found.said))
    helped = tutor.hinted if _mode(case) is Mode.TUTOR else coach.after_a_miss
    return _wait(case.door, helped(case, missed, found))


def _looked_over(case: Case, assignment: Assignment) -> Assignment:
    added = additions(case, assignment.answer)
    feedback = tuple(observed(case, added, assignment.plan))
    if not feedback and case.door.files.given:
        feedback = (f"No file in “{case.door.files.name}” has changed.",)
    work = max((addition.text for addition in added), key=len, default="")
    opinion = suggestion(case.door, case.job.step.words, work) if _mode(case) is Mode.COACH else ""
    return assignment.but(feedback=feedback, opinion=opinion)


def _try_again(case: Case, assignment: Assignment) -> None:
    """Work in the folder is still to be done after it is shown. Typing an answer out again is no work."""
    assignment = assignment.but(shown=bool(assignment.solution), awaits="work")
    if assignment.shown and assignment.way is Way.ANSWER:
        _finish(case, assignment.but(right=False))
    else:
        _wait(case.door, assignment)


def _finish(case: Case, assignment: Assignment, found: Assessment | None = None) -> None:
    """A later step goes on from the right result, and from the files as the owner named them."""
    outcome = case.key.outcome
    if outcome and found and found.paths and case.key.tool != "copy":
        outcome = outcome.but(paths=found.paths)
    feedback = () if assignment.self_marked and assignment.awaits == "work" else assignment.feedback
    case.door.settle(case.key, assignment.but(solution=solution(case.key), feedback=feedback), outcome)


def _wait(door: PracticeDoor, assignment: Assignment) -> None:
    door.docket.assign(assignment, _asking(door.docket.task.contract.mode, assignment))


def _asking(mode: Mode, assignment: Assignment) -> str:
    if assignment.awaits == "confidence":
        return "How sure are you, from 0 to 100%?"
    if assignment.awaits == "work":
        return assignment.brief
    if assignment.way is not Way.JUDGED:
        return "I cannot tell whether yours is right. Is it?"
    return (
        "By your own judgement, is it right?"
        if mode is Mode.EXAMINER
        else "Is it done, by your own judgement?"
    )
