"""How the owner's own turn at a task is printed."""

from collections.abc import Iterator

from psos.app.practice_wording import marked, offers, sections
from psos.core.tasks.assignment import Call, Way
from psos.core.tasks.marks import disputable
from psos.core.tasks.task import Mode, Task

COMMANDS = {
    Call.HINT: "hint {}",
    Call.SHOW: "reveal {}",
    Call.GIVE_UP: "give-up {}",
    Call.RIGHT: "judge {} right",
    Call.WRONG: "judge {} wrong",
}


def lines(task: Task) -> Iterator[str]:
    """Of the step in hand and the one just finished, or of all once the task has ended."""
    for at, step in enumerate(task.steps):
        if not (assignment := step.assignment):
            continue
        is_news = at == task.at - 1 and task.assignment and not task.assignment.is_begun
        if at == task.at or is_news or not task.is_open:
            number = f"Step {at + 1} of {len(task.steps)}: " if len(task.steps) > 1 else ""
            yield f"{number}“{step.words}” {marked(assignment)}".rstrip()
            for section in sections(assignment):
                # Indented, so that no line of a file or of the model can pass for one of the program's.
                yield f"  {section.title}"
                yield from (f"    {part}" for line in section.lines for part in line.split("\n"))
            yield ""


def ways(task: Task) -> Iterator[str]:
    yield from (f"psos task overrule {task.id} --step {at + 1}" for at in disputable(task))
    if not (assignment := task.assignment):
        return
    if assignment.awaits == "confidence":
        yield f"psos task reply {task.id} PERCENT"
        return
    typed = " 'your answer'" if assignment.way is Way.ANSWER else ""
    sure = " --confidence PERCENT" if task.contract.mode is Mode.EXAMINER else ""
    for call in offers(task.contract.mode, assignment):
        command = f"check {task.id}{typed}{sure}" if call is Call.CHECK else COMMANDS[call].format(task.id)
        yield f"psos task {command}"
