"""Takes back all that a task did, newest first. What the owner has changed since is left alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from psos.core.development.habits import Habits
from psos.core.effects import repository
from psos.core.effects.changes import Change
from psos.core.effects.journal import Journal
from psos.core.effects.workspace import Workspace
from psos.core.tasks.acts import Act, Call, Changes, Letter, Note, Stage
from psos.core.tasks.records import Records
from psos.core.tasks.task import Task
from psos.progress import Watch


@dataclass
class Undone:
    restored: list[str] = field(default_factory=list)  # as they were, or where they were
    removed: list[str] = field(default_factory=list)  # what the task had added
    kept: list[str] = field(default_factory=list)  # changed since, so not touched
    irreversible: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        parts = (
            ("Restored", self.restored),
            ("Removed", self.removed),
            ("Left alone, as it has changed since", self.kept),
            ("Cannot be undone", self.irreversible),
        )
        lines = [f"{heading}: {_some(names)}" for heading, names in parts if names]
        return "\n".join(lines) or "There was nothing to undo."


def _some(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8:,} more" if len(names) > 8 else "")


def undo(tasks: Sequence[Task], records: Records, watch: Watch) -> Undone:
    """A task with its parts. Safe to repeat: after a crash, or once a file is moved out of the way."""
    for task in tasks:
        records.approvals.withdraw(task.id)
    made = (
        (act, task) for task in tasks for act in records.acts.all(Stage.BEGUN, Stage.MADE, parent=task.id)
    )
    report = Undone()
    for act, task in sorted(made, key=lambda pair: pair[0].made)[::-1]:
        match effect := act.effect:
            case Letter():
                report.irreversible.append(f"the message to {', '.join(effect.to)}")
            case Call(is_remote=True):
                report.irreversible.append(f"the call to {act.tool}")
            case Note(habits=habits) if habits:
                kept = [habit for habit in habits if not Habits(records.vault).take_back(habit)]
                for habit in habits:
                    fate = report.restored if habit.day or habit.was else report.removed
                    (report.kept if habit in kept else fate).append(f"the habit “{habit.name}”")
                records.acts.save(act.but(state=act.state if kept else Stage.UNDONE))
            case Note():
                if effect.item:
                    records.agenda.items.remove(effect.item.id)
                if effect.memory:
                    records.memories.retract(effect.memory.id)
                report.removed += [f"“{note.text}”" for note in (effect.item, effect.memory) if note]
                records.acts.save(act.but(state=Stage.UNDONE))
            case Changes():
                changes = act.left or effect.changes
                left = _take_back(Workspace(task.contract.workspace), act, changes, records, watch)
                _tell(report, changes, set(left))
                if len(left) < len(changes):
                    records.acts.save(act.but(left=left, state=act.state if left else Stage.UNDONE))
    for names in (report.restored, report.removed, report.kept):
        names[:] = dict.fromkeys(names)
    return report


def _take_back(
    workspace: Workspace, act: Act, changes: tuple[Change, ...], records: Records, watch: Watch
) -> tuple[Change, ...]:
    """Returns what is left. A Git history goes whole or not at all, however far an earlier try has come."""
    copy_of = records.acts.attachments(act.id)
    journal = Journal(workspace, copy_of, watch)
    if not act.repository or act.left:
        return tuple(journal.undo(changes))
    current = [repository.refreshed(workspace, change, copy_of) for change in changes]
    files = (change for change in current if change.before or change.after)
    if repository.surroundings(workspace, changes) != act.repository or not all(
        journal.is_made(change) or journal.is_due(change) for change in files
    ):
        return changes
    return tuple(journal.undo(current))


def _tell(report: Undone, changes: tuple[Change, ...], left: Collection[Change]) -> None:
    for change in reversed(changes):
        if change in left:
            report.kept.append(_named(change))
        else:
            is_added = change.is_new and not repository.is_inside(change.path)
            (report.removed if is_added else report.restored).append(_named(change))


def _named(change: Change) -> str:
    return "the Git history" if repository.is_inside(change.path) else change.path
