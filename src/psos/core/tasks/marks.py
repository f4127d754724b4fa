"""How the owner did at a task, and their say in it: the agent's own answer may be the wrong one."""

from psos.core.tasks.task import Mode, State, Task
from psos.errors import PsosError


def tally(task: Task) -> str:
    right = sum(step.right for step in task.practice)
    if len(task.practice) > 1:
        return f"You got {right} of {len(task.practice)} steps right."
    return "You did it yourself." if right else "You did not get it this time."


def disputable(task: Task) -> list[int]:
    """The steps that were handed in, and that code marked as wrong."""
    if task.contract.mode is not Mode.EXAMINER:
        return []
    handed_in = ((at, step) for at, step in enumerate(task.practice) if step.confidence is not None)
    return [at for at, step in handed_in if not (step.right or step.self_marked)]


def overruled(task: Task, at: int) -> Task:
    if at not in disputable(task) or not (assignment := task.steps[at].assignment):
        raise PsosError("Only a step that an examiner marked as wrong can be overruled.")
    steps, practice = list(task.steps), list(task.practice)
    steps[at] = steps[at].but(assignment=assignment.but(right=True, self_marked=True))
    practice[at] = practice[at].but(right=True, alone=True, self_marked=True)
    task = task.but(steps=tuple(steps), practice=tuple(practice))
    return task.but(summary=tally(task)) if task.state is State.DONE else task
