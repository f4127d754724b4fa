"""Takes back all that a task did, newest first. What the owner has changed since is left alone."""

from dataclasses import dataclass, field
from functools import partial

from psos.core.effects import repository
from psos.core.effects.changes import Change, Kind
from psos.core.effects.journal import Journal
from psos.core.effects.workspace import Workspace
from psos.core.tasks.acts import Act, Changes, Letter, Note, Stage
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


def undo(task: Task, records: Records, watch: Watch) -> Undone:
    """Safe to repeat: after a crash, or once the owner has moved a file out of the way."""
    records.approvals.withdraw(task.id)
    report = Undone()
    for act in reversed(records.acts.all(Stage.BEGUN, Stage.MADE, parent=task.id)):
        match effect := act.effect:
            case Letter():
                report.irreversible.append(f"the message to {', '.join(effect.to)}")
            case Note():
                if effect.item:
                    records.agenda.items.remove(effect.item.id)
                if effect.memory:
                    records.memories.retract(effect.memory.id)
                report.removed += [f"“{note.text}”" for note in (effect.item, effect.memory) if note]
                records.acts.save(act.but(state=Stage.UNDONE))
            case Changes():
                left = _undo_changes(Workspace(task.contract.workspace), act, effect, records, watch, report)
                records.acts.save(act.but(state=act.state if left else Stage.UNDONE))
    for names in (report.restored, report.removed, report.kept):
        names[:] = dict.fromkeys(names)
    return report


def _undo_changes(
    workspace: Workspace, act: Act, effect: Changes, records: Records, watch: Watch, report: Undone
) -> bool:
    """Whether anything was left."""
    journal, changes = Journal(workspace, partial(records.acts.attachment, act.id)), list(effect.changes)
    if act.repository:
        if repository.state(workspace) != act.repository:
            report.kept.append("the Git history")
            return True
        changes = [repository.refreshed(workspace, change) for change in changes]
        # From here the repository is in between, and a second try must not take that for the owner's work.
        records.acts.save(act.but(repository=""))
    undone, left = journal.undo(changes, watch)
    for change in undone:
        if change.kind is not Kind.REMOVE_FOLDER:
            (report.removed if change.is_new and not act.repository else report.restored).append(
                _named(change)
            )
    report.kept += map(_named, left)
    return bool(left)


def _named(change: Change) -> str:
    return "the Git history" if repository.is_inside(change.path) else change.path
