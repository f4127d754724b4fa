"""Commands for saved conversations."""

from datetime import datetime

from psos.agents.answering.answer import Status
from psos.app.cli.command import DONE, FAILED, Call, Command, option
from psos.app.cli.commands.asking import as_json, as_text
from psos.app.cli.commands.scope import SCOPE_OPTIONS, scope_of
from psos.app.conversations import Setup, Turn
from psos.app.host import Host
from psos.vault.library.library import Scope

CHAT = option("chat", metavar="ID")
SETUP_OPTIONS = (
    option("--general", action="store_true", help="ask the model alone, unverified"),
    *SCOPE_OPTIONS,
)


def _setup(host: Host, call: Call, chat: str | None) -> Setup:
    """A chat keeps its scope unless another is named."""
    scope = scope_of(host, call)
    if chat and scope == Scope():
        scope = host.conversations.setup(chat).scope
    return Setup(scope=scope, general=call.args.general)


def _report(call: Call, turn: Turn) -> int:
    call.result(as_json(turn.question, turn.answer) | {"chat": turn.chat}, as_text(turn.answer))
    call.watch.check()
    return FAILED if turn.answer.status is Status.FAILED else DONE


def say(host: Host, call: Call) -> int:
    chat, status = call.args.chat, DONE
    for message in call.items(call.args.message):
        turn = host.conversations.say(chat, message, _setup(host, call, chat), call.watch)
        chat, status = turn.chat, max(status, _report(call, turn))
    if chat and not call.args.chat:
        call.console.err(f"To go on: psos chat say --chat {chat} …")
    return status


def retry(host: Host, call: Call) -> int:
    return _report(
        call, host.conversations.retry(call.args.chat, _setup(host, call, call.args.chat), call.watch)
    )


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
    turns = host.conversations.turns(call.args.chat)
    call.result(
        [as_json(turn.question, turn.answer) for turn in turns],
        "\n\n".join(f"> {turn.question}\n{as_text(turn.answer)}" for turn in turns),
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
        "ask in a saved chat, where questions can follow up on each other",
        (option("message", help="or - to read one per line"), option("--chat", metavar="ID"), *SETUP_OPTIONS),
        say,
    ),
    Command("chat retry", "answer a chat's last question again", (CHAT, *SETUP_OPTIONS), retry),
    Command("chat list", "list chats, or search them", (option("query", nargs="?", default=""),), find),
    Command("chat show", "print a chat", (CHAT,), show),
    Command("chat rename", "rename a chat", (CHAT, option("title")), rename),
    Command("chat delete", "delete a chat", (CHAT,), delete),
)
