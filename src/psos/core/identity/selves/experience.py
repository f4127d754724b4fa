"""The parts of a self-model that an agent's own tasks bear out."""

from collections import Counter
from collections.abc import Iterator

from psos.core.identity.self_model import AUDIT, LINKED, Line, task_links
from psos.core.identity.selves.footing import Footing
from psos.core.links import Link
from psos.core.tasks.task import Gate, State
from psos.text.counting import counted


def competence(footing: Footing) -> Iterator[Line]:
    tried = {name: skill for name, skill in footing.skills.items() if skill.tasks}
    for name, skill in tried.items():
        text = f"{name}: {skill.chance:.0%} ± {skill.spread:.0%}, from {counted(len(skill.tasks), 'task')}."
        yield Line(text=text, links=task_links(skill.tasks))
    if not tried:
        yield Line(text="Unknown: no task has been checked yet.", links=(AUDIT,))


def uncertainty(footing: Footing) -> Iterator[Line]:
    tasks = footing.tasks
    gates = Counter(step.gate for task in tasks for step in task.steps if step.gate)
    declined = [task.id for task in tasks if any(step.gate is Gate.ABSTAIN for step in task.steps)]
    asked, abstained = gates[Gate.ASK], gates[Gate.ABSTAIN]
    taken = counted(gates.total() - asked - abstained, "step")
    text = f"I took on {taken}, asked about {asked} and declined {abstained}."
    yield Line(text=text, links=task_links(declined) or (AUDIT,))
    statuses = {task.id: {claim.status for claim in task.claims} for task in tasks}
    for status in ("assumed", "conflicting"):
        if found := [task for task in statuses if status in statuses[task]]:
            text = f"Something was {status} in {counted(len(found), 'task')}."
            yield Line(text=text, links=task_links(found))
    yield from conflicts(footing)


def conflicts(footing: Footing) -> Iterator[Line]:
    for name, skill in footing.skills.items():
        if skill.successes and skill.failures:
            text = f"My record with {name} is mixed: it has both worked and failed."
            yield Line(text=text, links=task_links(skill.tasks))
    if disputed := [t.id for t in footing.tasks if t.state is State.DONE and t.id in footing.corrected]:
        text = f"You marked {counted(len(disputed), 'task')} as wrong that had passed my checks."
        yield Line(text=text, links=task_links(disputed))


def task_state(footing: Footing) -> Iterator[Line]:
    for task in (unfinished := [task for task in footing.tasks if task.is_open]):
        yield Line(text=f"A task is {task.state}, at step {task.at + 1}.", links=task_links([task.id]))
    if scheduled := footing.scheduled:
        links = tuple(Link(kind="item", id=item, label="schedule") for item in scheduled[:LINKED])
        yield Line(text=f"Scheduled: {counted(len(scheduled), 'task')}.", links=links)
    if not unfinished:
        yield Line(text="No task is open.", links=(AUDIT,))


def history(footing: Footing) -> Iterator[Line]:
    last = {episode.parent or "": episode.state for episode in footing.episodes}
    for state, count in Counter(last.values()).items():
        tasks = [task for task in last if last[task] == state]
        yield Line(text=f"{state.capitalize()}: {counted(count, 'task')}.", links=task_links(tasks))
    if not last:
        yield Line(text="I have not ended a task yet.", links=(AUDIT,))
