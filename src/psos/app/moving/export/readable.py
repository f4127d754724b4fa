"""What the owner made, in the formats that other programs open."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta
from functools import reduce
from itertools import takewhile
from pathlib import PurePath

import icalendar

from psos.app.chatting.talk import Turn
from psos.app.moving.export.folder import Folder
from psos.app.wording import place
from psos.core.development.habit import Habit
from psos.core.documents.grids import write_grid
from psos.core.growth.goals import Goal
from psos.core.memory.memory import Memory
from psos.core.schedule.agenda import Item
from psos.core.tasks.task import Task
from psos.progress import Watch
from psos.vault.chats import Chat
from psos.vault.dossiers import Dossiers
from psos.vault.library.documents import Documents
from psos.vault.vault import Domain, Vault

DEEPEST_FOLDERS = 5


def moment(timestamp: float) -> datetime:
    return datetime.fromtimestamp(int(timestamp)).astimezone()


def write_documents(
    domain: Domain, folder: Folder, watch: Watch, attempting: Callable[[str], AbstractContextManager[None]]
) -> int:
    """In the folders that they had, below the one that they all share."""
    held, listed = Documents(domain), list[tuple[str, ...]]()
    documents = held.all()
    paths = [PurePath(document.paths[0] if document.paths else document.title) for document in documents]
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    for document, path in zip(documents, paths, strict=True):
        watch.report(f"Exporting the documents of {domain.name}", len(listed), len(documents))
        into = reduce(Folder.__truediv__, path.parent.parts[shared:][-DEEPEST_FOLDERS:], folder / "documents")
        origins, collections = "\n".join(document.paths), "\n".join(document.collections)
        with attempting(f"the document “{path.name}”"):
            file = into.write(path.name, held.original(document.id)).relative_to(folder.path).as_posix()
            listed.append((file, document.title, str(document.dated), collections, origins, document.id))
    _write_table(
        folder, "documents.csv", ("File", "Title", "Date", "Collections", "Added from", "Id"), listed
    )
    return len(listed)


def write_lists(vault: Vault, domain: Domain, folder: Folder) -> None:
    memories = Dossiers(vault, Memory).all(domains=[domain])
    _write_table(
        folder,
        "memories.csv",
        ("Memory", "Standing", "How it is known", "Since"),
        [(m.text, m.state, m.derivation, str(moment(m.made))) for m in memories],
    )
    tasks = Dossiers(vault, Task).all(domains=[domain])
    _write_table(
        folder,
        "tasks.csv",
        ("Request", "State", "Result", "Agent", "Folder", "Begun"),
        [
            (t.contract.request, t.state, t.summary, t.agent, t.contract.workspace, str(moment(t.made)))
            for t in tasks
        ],
    )
    goals = Dossiers(vault, Goal).all(domains=[domain])
    _write_table(
        folder,
        "goals.csv",
        ("Goal", "State", "Priority", "By"),
        [(g.text, g.state, str(g.priority or ""), str(g.by or "")) for g in goals],
    )
    habits = Dossiers(vault, Habit).all(domains=[domain])
    _write_table(
        folder,
        "habits.csv",
        ("Habit", "State", "Days a week", "Done on"),
        [(h.name, h.state, str(h.per_week), " ".join(map(str, sorted(h.days)))) for h in habits],
    )
    if items := Dossiers(vault, Item).all(domains=[domain]):
        folder.write("agenda.ics", as_calendar(items))


def _write_table(folder: Folder, name: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if rows:
        folder.write(name, write_grid(name, header, rows))


def as_markdown(chat: Chat, turns: Sequence[Turn]) -> str:
    """The branch that was in sight comes first."""
    parts = [f"# {' '.join(chat.title.split())}", *(_turn(turn) for turn in turns if not turn.aside)]
    if others := [_turn(turn) for turn in turns if turn.aside]:
        parts += ["# Other versions of these messages", *others]
    return "\n\n".join(parts) + "\n"


def _turn(turn: Turn) -> str:
    answer = turn.answer
    parts = [
        f"## You, {moment(turn.asked):%Y-%m-%d %H:%M}",
        turn.question,
        "## Assistant",
        answer.text,
        answer.note,
    ]
    parts += (f"> {' '.join(c.quote.split())}\n>\n> — {place(c.source, c.page)}" for c in answer.citations)
    return "\n\n".join(filter(None, parts))


def as_record(turn: Turn) -> dict[str, object]:
    return {
        "id": turn.id,
        "parent": turn.parent or None,
        "in_sight": not turn.aside,
        "asked": moment(turn.asked),
        "question": turn.question,
        "answer": turn.answer.text,
        "status": turn.answer.status,
        "citations": [c.model_dump(include={"source", "page", "quote"}) for c in turn.answer.citations],
    }


def as_calendar(items: Iterable[Item]) -> bytes:
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Personal Singularity//Agenda//EN")
    calendar.add("version", "2.0")
    for item in items:
        calendar.add_component(_entry(item))
    return bytes(calendar.to_ical())


def _entry(item: Item) -> icalendar.Component:
    """A time without a zone follows the owner, here as in iCalendar."""
    is_event = item.when is not None and item.what != "todo"
    entry = icalendar.Event() if is_event else icalendar.Todo()
    entry.add("uid", f"{item.id}@psos")
    entry.add("dtstamp", datetime.fromtimestamp(item.made, UTC))
    entry.add("summary", item.text)
    entry.add("categories", [item.what])
    if not is_event:
        entry.add("status", "COMPLETED" if item.state == "done" else "NEEDS-ACTION")
    if not item.when:
        return entry
    at = item.when.at.astimezone(UTC) if item.when.at.tzinfo else item.when.at
    entry.add("dtstart" if is_event or item.when.repeat else "due", at)
    if item.when.repeat and item.state != "done":
        entry.add("rrule", icalendar.vRecur.from_ical(item.when.repeat.upper().removeprefix("RRULE:")))
    if item.what == "reminder" and item.state != "done":
        entry.add_component(alarm := icalendar.Alarm())
        for name, value in (("action", "DISPLAY"), ("description", item.text), ("trigger", timedelta())):
            alarm.add(name, value)
    return entry
