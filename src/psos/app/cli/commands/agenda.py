"""Commands for the day: what is due, to-dos, reminders and scheduled tasks."""

import time
from collections.abc import Iterable
from typing import Literal

from psos.app.cli.command import DONE, FAILED, Call, Command, option, real_path
from psos.app.cli.commands import memories, release_reports, task_reports
from psos.app.cli.commands.courses import ready_as_json
from psos.app.host import Host
from psos.core.schedule.agenda import Item
from psos.core.schedule.scheduler import local_now
from psos.errors import PsosError
from psos.vault.vault import DEFAULT_DOMAIN

ITEM = option("item", metavar="ID")
ADDING = (
    option("text", nargs="+", help="what and when, in plain words; or - to read one per line"),
    option("--domain", default=DEFAULT_DOMAIN),
)
KINDS: dict[str, Literal["todo", "reminder", "task"]] = {
    "todo": "todo",
    "remind": "reminder",
    "schedule": "task",
}


def _as_json(item: Item) -> dict[str, object]:
    now = local_now()
    assert now.tzinfo
    due = item.next(now.tzinfo)
    return {
        "id": item.id,
        "kind": item.what,
        "text": item.text,
        "state": item.state,
        "when": item.when.described(now) if item.when else None,
        "next": due.astimezone(now.tzinfo) if due else None,
        "repeats": bool(item.when and item.when.repeat),
        "workspace": item.workspace or None,
        "domain": item.domain,
    }


def _as_text(item: Item) -> str:
    notes = (
        item.when.described(local_now()) if item.when else "",
        f"in {item.workspace}" if item.workspace else "",
        {"open": "", "done": "done", "ringing": "could not start" if item.what == "task" else "due"}[
            item.state
        ],
    )
    return f"{item.id}  {item.text}" + (f"  ({'; '.join(filter(None, notes))})" if any(notes) else "")


def _section(title: str, entries: Iterable[str]) -> str:
    lines = [line for entry in entries for line in entry.splitlines()]
    return "\n  ".join((title, *lines)) if lines else ""


def today(host: Host, call: Call) -> None:
    for task in host.today.catch_up():
        call.console.err(f"Scheduled: {task.title}")
        try:
            host.tasks.resume(task.id, call.watch, task_reports.Narrator(call.console))
        except PsosError as error:  # the task is paused, and the day shows it
            call.console.err(str(error))
    day, offers = host.today.look(), host.growth.offers()
    courses = [ready for ready in host.school.timetable.all(time.time()) if ready.has_work]
    sections = (
        "All agents are stopped until `psos resume`." if day.stopped else "",
        _section("Problems", day.problems),
        _section(
            "Waiting for you",
            (
                f"{task_reports.brief(status.task)}\n{'':<12}{status.task.summary}"
                for status in day.open_tasks
            ),
        ),
        _section("Improve", map(release_reports.tiding, day.news)),
        _section("Due", map(_as_text, day.ringing)),
        _section("Learning", [*(f"{r.course.name} · {r}" for r in courses), *(o.text for o in offers)]),
        _section("To do", map(_as_text, day.todos)),
        _section("Coming up", (_as_text(item) for _, item in day.upcoming)),
        _section("Memories to look at", map(memories.as_text, day.memories)),
        _section("Ended in the last day", map(task_reports.brief, day.ended)),
    )
    call.result(
        {
            "stopped": day.stopped,
            "problems": day.problems,
            "open_tasks": list(map(task_reports.as_json, day.open_tasks)),
            "improve": day.news,
            "due": list(map(_as_json, day.ringing)),
            "courses": list(map(ready_as_json, courses)),
            "offers": offers,
            "todos": list(map(_as_json, day.todos)),
            "upcoming": [_as_json(item) for _, item in day.upcoming],
            "memories": list(map(memories.as_json, day.memories)),
            "ended": [task_reports.as_json(host.tasks.status(task.id)) for task in day.ended],
        },
        "\n\n".join(filter(None, sections)) or "Nothing is due, and nothing waits for you.",
    )


def add(host: Host, call: Call) -> int:
    args, typed, status = call.args, " ".join(call.args.text), DONE
    what, workspace = KINDS[args.command.split()[0]], getattr(args, "workspace", None) or ""
    for text in call.items(typed):
        try:
            item = host.today.add(what, text, args.domain, workspace)
        except PsosError as error:
            if typed != "-":
                raise
            call.console.err(str(error))
            call.result({"text": text, "error": str(error)}, "")  # keeps results in step with lines
            status = FAILED
        else:
            call.result(_as_json(item), _as_text(item))
    return status


def list_items(host: Host, call: Call) -> None:
    tasks = call.args.command == "schedule list"
    items = [item for item in host.today.agenda.open() if (item.what == "task") == tasks]
    nothing = "Nothing is scheduled." if tasks else "Nothing to do."
    call.result(list(map(_as_json, items)), "\n".join(map(_as_text, items)) or nothing)


def tick_off(host: Host, call: Call) -> None:
    item = host.today.agenda.tick_off(call.args.item)
    call.result(_as_json(item), _as_text(item))


def remove(host: Host, call: Call) -> None:
    host.today.remove(call.args.item)
    call.result({"removed": call.args.item}, "Removed.")


COMMANDS = (
    Command("today", "run what has come due, and show the day", on_host=today),
    Command("remind", "set a reminder, such as “call the dentist tomorrow at 9”", ADDING, add),
    Command("todo add", "add a to-do", ADDING, add),
    Command("todo list", "list to-dos and reminders", on_host=list_items),
    Command("todo done", "tick a to-do or a reminder off", (ITEM,), tick_off),
    Command("todo remove", "delete a to-do or a reminder", (ITEM,), remove),
    Command(
        "schedule add",
        "schedule a task, such as “sort the PDFs by year every Friday at 17:00”",
        (*ADDING, option("--workspace", type=real_path, metavar="DIR", help="the folder to work in")),
        add,
    ),
    Command("schedule list", "list scheduled tasks", on_host=list_items),
    Command("schedule remove", "delete a scheduled task", (ITEM,), remove),
)
