"""Commands for health support."""

from collections.abc import Iterable
from datetime import date

from psos.agents.specialists.health import timeline, visit
from psos.agents.specialists.health.days import Day
from psos.agents.specialists.health.instructions import Instruction
from psos.app.cli.command import Call, Command, option
from psos.app.cli.commands.tasks import work_on
from psos.app.host import Host
from psos.core.health.notes import reminder_text
from psos.core.identity.profile import HEALTH
from psos.core.schedule.agenda import Item
from psos.core.schedule.scheduler import local_now
from psos.core.sources import Excerpt
from psos.core.tasks.task import Task
from psos.errors import PsosError

AGENT, WORDS = option("--agent", default=HEALTH), option("words", nargs="+")
NO_RECORDS = "There are no health records yet. Add some with `psos add PATH --domain health`."


def _cited(quote: Excerpt) -> dict[str, object]:
    return {"source": quote.source.path, "page": quote.page, "quote": quote.text}


def _quoted(quotes: Iterable[Excerpt]) -> str:
    return "".join(f"\n    “{' '.join(quote.text.split())}” ({quote.source.name})" for quote in quotes)


def _dates(day: Day | None) -> list[str]:
    """All that it can mean, each only as exact as it was written."""
    days: tuple[date, ...] = (day.on, *day.otherwise) if day else ()
    return [one.isoformat()[: {"day": 10, "month": 7, "year": 4}[day.exact_to]] for one in days if day]


def _entry(entry: timeline.Entry) -> dict[str, object]:
    dates, result = _dates(entry.day), entry.result
    measured = result and {name: getattr(result, name) for name in ("test", "value", "unit", "range", "flag")}
    return {
        "date": dates[0] if len(dates) == 1 else None,
        "could_be": dates if len(dates) > 1 else [],
        "doubt": entry.day.doubt if entry.day else "",
        "text": entry.said,
        "result": measured,
    } | _cited(entry.quote)


def show_timeline(host: Host, call: Call) -> None:
    chart = host.health.chart(call.watch)
    entries, picked = timeline.about(chart.entries, " ".join(call.args.words))
    for note in filter(None, (picked, *chart.unread)):
        call.console.err(note)
    lines = (
        f"{e.when}: {e.said}{f' {e.day.doubt}'.rstrip() if e.day else ''}"
        + (f" ({e.quote.source.name})" if e.is_verbatim else _quoted([e.quote]))
        for e in entries
    )
    empty = "Nothing is dated in those years." if chart.records else NO_RECORDS
    call.result(list(map(_entry, entries)), "\n".join(lines) or empty)


def term(host: Host, call: Call) -> None:
    found = host.health.explain(" ".join(call.args.words), call.watch, call.args.agent)
    call.result(
        {name: getattr(found, name) for name in ("term", "origin", "text", "caution")}
        | {"citations": list(map(_cited, found.quotes))},
        f"{found.text}\n{found.caution}".strip() + _quoted(found.quotes),
    )


def list_questions(host: Host, call: Call) -> None:
    asked = host.health.chart(call.watch).questions
    lines = []
    for kind, own in visit.grouped(asked).items():
        lines.append(f"{visit.HEADINGS[kind]}:")
        lines += (f"- {q.text}{f' [{q.item}]' * bool(q.item)}{_quoted(q.quotes)}" for q in own)
    call.result(
        [
            {"kind": q.kind, "text": q.text, "id": q.item or None, "citations": list(map(_cited, q.quotes))}
            for q in asked
        ],
        "\n".join((*(lines or ["I found nothing to ask."]), visit.INCOMPLETE)),
    )


def list_reminders(host: Host, call: Call) -> None:
    chart, now = host.health.chart(call.watch), local_now()

    def when(item: Item) -> str:
        return item.when.described(now) if item.when else ""

    def offered(one: Instruction) -> dict[str, object]:
        return {"id": one.key, "kind": one.kind, "due": _dates(one.due), "ends": _dates(one.ends)}

    lines = [f"{item.id}  {when(item)}: {item.text}" for item in chart.reminders] or ["No reminder is set."]
    if chart.instructions:
        lines.append("In your records. To set one: psos health remind --instruction ID --when TIME")
        lines += (f"{one.key}  {reminder_text(one.quote)}" for one in chart.instructions)
    value = {
        "reminders": [{"id": item.id, "text": item.text, "when": when(item)} for item in chart.reminders],
        "instructions": [offered(one) | _cited(one.quote) for one in chart.instructions],
    }
    call.result(value, "\n".join(lines))


def _carry_out(host: Host, call: Call, task: Task) -> int:
    return work_on(host, call, task.id, lambda: host.tasks.resume(task.id, call.watch))


def worry(host: Host, call: Call) -> int:
    return _carry_out(host, call, host.health.open_worry(" ".join(call.args.words), call.args.agent))


def remind(host: Host, call: Call) -> int:
    args = call.args
    if not (args.words or args.instruction):
        raise PsosError("Say what your clinician told you, or give an --instruction from your records.")
    task = host.health.open_reminder(" ".join(args.words), args.agent, args.instruction, args.when)
    return _carry_out(host, call, task)


def remove(host: Host, call: Call) -> None:
    item = host.health.remove(call.args.item)
    call.result({"removed": item.id}, f"Removed: {item.text}")


def check(host: Host, call: Call) -> None:
    for text in call.items(" ".join(call.args.words)):
        urgent, declined = host.health.screen(text, call.watch, call.args.agent)
        neither = "It gets no pointer and no refusal. That does not mean that all is well."
        call.result(
            {"text": text, "urgent": urgent or None, "declined": declined or None},
            f"{urgent}\n{declined}".strip() or neither,
        )


COMMANDS = (
    Command(
        "health timeline",
        "list dated events and results, each with its quote",
        (option("words", nargs="*", help="a subject, or a year"),),
        show_timeline,
    ),
    Command("health term", "explain a term from your records, or the glossary", (WORDS, AGENT), term),
    Command("health visit", "list questions for your next visit", on_host=list_questions),
    Command("health worry", "put a question of your own on that list", (WORDS, AGENT), worry),
    Command("health reminders", "list reminders, and the instructions on record", on_host=list_reminders),
    Command(
        "health remind",
        "set a reminder that a clinician gave, which you then approve",
        (
            option("words", nargs="*", help="who told you what"),
            option("--instruction", default="", metavar="ID", help="from `psos health reminders`"),
            option("--when", default="", metavar="TIME", help="such as “every day at 8am and 8pm”"),
            AGENT,
        ),
        remind,
    ),
    Command("health remove", "delete a worry or a reminder", (option("item", metavar="ID"),), remove),
    Command(
        "health check",
        "show whether a message gets the pointer to urgent care, or a refusal",
        (WORDS, AGENT),
        check,
    ),
)
