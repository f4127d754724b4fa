"""Commands for saved conversations."""

from argparse import BooleanOptionalAction
from contextlib import suppress
from datetime import datetime

from psos.agents.answering.answer import Status
from psos.app.cli.command import DONE, FAILED, Call, Command, option, real_path, worst
from psos.app.cli.commands import task_reports
from psos.app.cli.commands.asking import as_json, as_text
from psos.app.cli.commands.scope import ANY_AGENT, SCOPE_OPTIONS, scope_of
from psos.app.cli.commands.tasks import MODE
from psos.app.conversations import Setup, Turn
from psos.app.host import Host
from psos.app.wording import taken_by
from psos.core.tasks.task import Mode
from psos.errors import PsosError
from psos.vault.library.library import Scope

CHAT = option("chat", metavar="ID")
SETUP_OPTIONS = (
    option("--general", action="store_true", help="ask the model alone, unverified"),
    option("--workspace", type=real_path, metavar="DIR", help="the folder that its tasks work in"),
    MODE,
    ANY_AGENT,
    option("--copilot", action=BooleanOptionalAction, help="agree to each step of a task, or skip it"),
    *SCOPE_OPTIONS,
)


def _setup(host: Host, call: Call, chat: str | None) -> Setup:
    """A chat keeps its scope, its folder and its mode unless others are named."""
    args, scope = call.args, scope_of(host, call)
    kept = host.conversations.setup(chat) if chat else Setup()
    unnamed = kept.mode if args.copilot is None else Mode.COPILOT if args.copilot else Mode.DELEGATE
    return kept.but(
        scope=kept.scope if scope == Scope() else scope,
        general=args.general,
        agent=args.agent,
        workspace=args.workspace or kept.workspace,
        mode=Mode(args.mode or unnamed),
    )


def _told(host: Host, call: Call, turn: Turn) -> tuple[dict[str, object], str, int]:
    """As JSON, as text and as an exit status. A task is told as it stands now."""
    answer = turn.answer
    fields = as_json(turn.question, answer) | {"task": None, "links": answer.links}
    if answer.task:
        with suppress(PsosError):  # it may have been deleted since
            status = host.tasks.status(answer.task)
            text = task_reports.as_text(host, call, status)
            return fields | {"task": task_reports.as_json(status)}, text, task_reports.exit_status(status)
    text = "\n".join(filter(None, (as_text(answer), task_reports.linked(answer.links))))
    return fields, text, FAILED if answer.status is Status.FAILED else DONE


def _report(host: Host, call: Call, turn: Turn) -> int:
    fields, text, status = _told(host, call, turn)
    call.result(
        fields | {"chat": turn.chat},
        "\n".join(filter(None, (turn.answer.alert, taken_by(turn.answer.route), text))),
    )
    call.watch.check()
    return status


def say(host: Host, call: Call) -> int:
    chat, status = call.args.chat, DONE
    for message in call.items(call.args.message):
        turn = host.conversations.say(chat, message, _setup(host, call, chat), call.watch)
        chat, status = turn.chat, worst(status, _report(host, call, turn))
    if chat and not call.args.chat:
        call.console.err(f"To go on: psos chat say --chat {chat} …")
    return status


def retry(host: Host, call: Call) -> int:
    chat = call.args.chat
    return _report(host, call, host.conversations.retry(chat, _setup(host, call, chat), call.watch))


def find(host: Host, call: Call) -> None:
    chats = [
        (chat, datetime.fromtimestamp(chat.updated).astimezone())
        for chat in host.conversations.find(call.args.query)
    ]
    call.result(
        [
            {"id": chat.id, "title": chat.title, "domain": chat.domain, "updated": when}
            for chat, when in chats
        ],
        "\n".join(f"{chat.id}  {when:%Y-%m-%d %H:%M}  {chat.title}" for chat, when in chats) or "No chats.",
    )


def show(host: Host, call: Call) -> None:
    turns = [(turn.question, *_told(host, call, turn)) for turn in host.conversations.turns(call.args.chat)]
    call.result(
        [fields for _, fields, _, _ in turns],
        "\n\n".join(f"> {question}\n{text}" for question, _, text, _ in turns),
    )


def rename(host: Host, call: Call) -> None:
    host.conversations.rename(call.args.chat, call.args.title)
    call.result({"renamed": call.args.chat}, "Renamed.")


def delete(host: Host, call: Call) -> None:
    host.conversations.delete(call.args.chat)
    call.result({"deleted": call.args.chat}, "Deleted.")


COMMANDS = (
    Command(
        "chat say",
        "ask, or have something done, in a saved chat where messages can follow up on each other",
        (option("message", help="or - to read one per line"), option("--chat", metavar="ID"), *SETUP_OPTIONS),
        say,
    ),
    Command("chat retry", "answer a chat's last question again", (CHAT, *SETUP_OPTIONS), retry),
    Command("chat list", "list chats, or search them", (option("query", nargs="?", default=""),), find),
    Command("chat show", "print a chat", (CHAT,), show),
    Command("chat rename", "rename a chat", (CHAT, option("title")), rename),
    Command("chat delete", "delete a chat", (CHAT,), delete),
)
