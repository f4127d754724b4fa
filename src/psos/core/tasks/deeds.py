"""Puts a task's effects in the terms of the rules, and refuses those that its plan does not hold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pydantic import JsonValue

from psos.core.effects import git, repository, web
from psos.core.effects.changes import Change, Kind
from psos.core.effects.workspace import Entry
from psos.core.governance.budgets import MEGABYTE, Amounts
from psos.core.governance.guard import Guard
from psos.core.governance.policy import Deed
from psos.core.identity.profile import Action
from psos.core.tasks.acts import Act, Call, Changes, Effect, Fetch, HealthNote, Leave, Letter, Note, Run
from psos.core.tasks.docket import Docket
from psos.core.tasks.files import Files, workspace_of
from psos.text.addresses import addresses, urls

FOLDERS = (Kind.MAKE_FOLDER, Kind.REMOVE_FOLDER)


@dataclass(frozen=True)
class Deeds:
    docket: Docket
    files: Files
    guard: Guard

    def of(self, act: Act) -> Deed:
        deed, tool = self._deed(act.effect), self.docket.tool
        if isinstance(act.effect, Leave):
            return deed
        if self.docket.task.contract.mode.is_owners_work:
            return self._to_check(act.effect, deed)
        runs_as_other = isinstance(act.effect, Run) and deed.action not in (Action.TEST, Action.INSTALL)
        if not tool or tool.name != act.tool or deed.action not in tool.actions or runs_as_other:
            raise self.guard.refusal(deed.action, f"The plan holds no step that may {deed.action} now.")
        for change in act.effect.changes if isinstance(act.effect, Changes) else ():
            if change.kind not in (Kind.WRITE, Kind.MAKE_FOLDER, *tool.may_also):
                raise self.guard.refusal(deed.action, f"The {tool.name} tool may not {change.kind} anything.")
        return replace(deed, tool=tool.name)

    def _to_check(self, effect: Effect, deed: Deed) -> Deed:
        """While the owner does the work, tests may run on a copy, and nothing else may happen."""
        if not isinstance(effect, Run) or deed.action is not Action.TEST:
            raise self.guard.refusal(deed.action, "In this mode you do the work, and I change nothing.")
        return replace(deed, tool="test")

    def _deed(self, effect: Effect) -> Deed:
        said = self.docket.task.said
        match effect:
            case Changes(changes=changes):
                reached = [(change, paths) for change in changes for paths in self._reach(change)]
                return Deed(
                    Action.WRITE,
                    paths=tuple(self.files.whole(p, Action.WRITE) for _, paths in reached for p in paths),
                    files=sum(c.kind not in FOLDERS and not repository.is_inside(c.path) for c, _ in reached),
                    only_new=all(change.is_new for change in changes),
                    unvouched=effect.guessed,
                )
            case Fetch(url=url):
                unvouched = "" if url in urls(said) else url
                return Deed(Action.NETWORK, undoable=False, host=web.host_of(url), unvouched=unvouched)
            case Letter(to=to):
                unvouched = next((address for address in to if address not in addresses(said)), "")
                return Deed(Action.MESSAGE, undoable=False, recipients=to, unvouched=unvouched)
            case Call(is_remote=is_remote):
                strange = (text for text in _texts(effect.arguments) if not self.docket.owner_said(text))
                action, unvouched = Action.NETWORK if is_remote else Action.TEST, next(strange, "")[:60]
                return Deed(action, undoable=not is_remote, host=effect.host, unvouched=unvouched)
            case Note(habits=habits) if habits:
                unsaid = (h.name for h in habits if not (h.day or h.was or self.docket.owner_said(h.name)))
                return Deed(Action.WRITE, only_new=True, unvouched=next(unsaid, ""))
            case HealthNote():
                return Deed(Action.WRITE, only_new=True)
            case Note(item=item, memory=memory):
                if not self.docket.owner_said(text := item.text if item else memory.text if memory else ""):
                    raise self.guard.refusal(Action.WRITE, f"“{text[:60]}” is not from your own words.")
                return Deed(Action.WRITE, only_new=True, remembers=memory is not None)
            case Run() | Leave():
                return Deed(effect.action)

    def _reach(self, change: Change) -> list[tuple[str, ...]]:
        """Moving a folder moves all that is in it, and the rules have a say on both ends of each move."""
        if any(map(repository.is_inside, change.paths)):
            self._require_history(change)
        workspace = workspace_of(self.docket.task)
        if change.kind is not Kind.MOVE or not workspace.locate(change.path).is_dir():
            return [change.paths]

        def keep_all(entry: Entry) -> bool:
            self.guard.watch.check()
            return False

        inside = workspace.entries(keep_all, change.path)
        return [change.paths, *((e.path, change.to + e.path[len(change.path) :]) for e in inside)]

    def _require_history(self, change: Change) -> None:
        """A hook or a setting would make the owner's own Git run a program, outside any sandbox."""
        if not (tool := self.docket.tool) or tool.name != "git":
            raise self.guard.refusal(Action.WRITE, "Only the git tool may change a repository's own files.")
        if change.kind not in FOLDERS and not all(git.may_come_back(p, change.is_new) for p in change.paths):
            raise self.guard.refusal(
                Action.WRITE, "Of a repository's own files, only its history may change."
            )


def _texts(value: JsonValue) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def cost_of(effect: Effect) -> Amounts:
    if isinstance(effect, Letter):
        return Amounts(network_mb=effect.size / MEGABYTE)
    changes = effect.changes if isinstance(effect, Changes) else ()
    return Amounts(storage_mb=sum(v.size for c in changes for v in (c.before, c.after) if v) / MEGABYTE)
