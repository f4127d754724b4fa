"""An act as the owner is shown it: the exact diff, command, address or message."""

import difflib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from psos.core.effects import repository
from psos.core.effects.changes import Change, Kind, Version
from psos.core.servers.server import visible
from psos.core.tasks.acts import Act, Call, Changes, Fetch, Leave, Letter, Note, Run
from psos.core.tasks.records import Records
from psos.progress import Watch
from psos.text.counting import counted
from psos.text.plain import Undecodable, decoded
from psos.vault.library.content import Unreadable

MOST_DIFFED_BYTES = 2_000_000
MOST_DIFFED_FILES = 100
MOST_LINES = 2000  # for one file


@dataclass(frozen=True)
class Preview:
    heading: str
    lines: tuple[str, ...]


def heading(act: Act) -> str:
    match effect := act.effect:
        case Changes():
            return _counted(effect.changes)
        case Leave():
            return effect.heading
        case Run():
            return "Run Python code in the sandbox" if effect.code else "Run a command in the sandbox"
        case Fetch():
            return "Fetch a web page"
        case Call():
            return f"Call {act.tool} {f'at {effect.host}' if effect.is_remote else 'in the sandbox'}"
        case Letter():
            return f"Send a message to {', '.join(effect.to)}"
        case Note(habits=habits) if habits:
            return str(habits[0]) if len(habits) == 1 else "Change the ticks on your habits"
        case Note():
            return "Remember this" if effect.memory else "Add this to your agenda"


def preview(act: Act, records: Records, watch: Watch) -> Preview:
    return Preview(heading(act), tuple(_lines(act, records, watch)))


def _lines(act: Act, records: Records, watch: Watch) -> Iterator[str]:
    match effect := act.effect:
        case Changes():
            own = [change for change in effect.changes if not repository.is_inside(change.path)]
            for at, change in enumerate(own):
                watch.check()
                yield str(change)
                if change.kind is Kind.WRITE and at < MOST_DIFFED_FILES:
                    yield from _diff(act, change, records, watch)
            if len(own) < len(effect.changes):
                yield from _history(effect)
        case Leave():
            yield from effect.lines
        case Run():
            yield from (effect.code or effect.command).splitlines()
            if effect.times > 1:
                yield f"Up to {effect.times} times, each on a copy with one trial fix."
        case Fetch():
            yield effect.url
        case Call():
            yield from (f"Server: {effect.where}", f"Tool: {effect.tool}")
            yield from visible(json.dumps(effect.arguments, indent=2, ensure_ascii=False)).split("\n")
        case Letter():
            yield from (f"To: {', '.join(effect.to)}", f"Subject: {effect.subject}")
            yield from (f"Attached: {name}" for name, _ in effect.attachments)
            yield from ("", *effect.body.splitlines())
        case Note():
            yield from (note.text for note in (effect.item, effect.memory) if note)
            yield from map(str, effect.habits)
            if effect.item and effect.item.when:
                yield effect.item.when.described(datetime.now().astimezone())


def _counted(changes: tuple[Change, ...]) -> str:
    if any(repository.is_inside(change.path) for change in changes):
        return "Add to the Git history"
    files = [change for change in changes if change.kind not in (Kind.MAKE_FOLDER, Kind.REMOVE_FOLDER)]
    if len(files or changes) == 1:
        return str((files or changes)[0])
    verbs = Counter(str(change).split()[0].lower() for change in files or changes)
    return ", ".join(
        f"{verb} {counted(n, 'file' if files else 'folder')}" for verb, n in verbs.items()
    ).capitalize()


def _history(effect: Changes) -> Iterator[str]:
    yield from effect.described.splitlines()
    yield from (str(change) for change in effect.changes if change.after and "/objects/" not in change.path)


def _diff(act: Act, change: Change, records: Records, watch: Watch) -> Iterator[str]:
    def text_of(version: Version | None) -> list[str] | None:
        if not version:
            return []
        if version.size > MOST_DIFFED_BYTES:
            return None
        data = records.acts.attachment(act.id, version.digest)
        try:
            return decoded(change.path, data).text.splitlines()
        except Undecodable:
            try:
                return records.read(change.path, data, watch).text.splitlines()
            except Unreadable:
                return None

    before, after = text_of(change.before), text_of(change.after)
    if before is None or after is None:
        yield f"  {change.after.size if change.after else 0:,} bytes, too large or not text, so not shown"
        return
    lines = list(difflib.unified_diff(before, after, lineterm="", n=2))[2 if before else 3 :]
    yield from lines[:MOST_LINES]
    if len(lines) > MOST_LINES:
        yield f"  … and {len(lines) - MOST_LINES:,} more lines"
