"""Commands for saved conversations."""

from argparse import BooleanOptionalAction
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from psos.agents.answering.answer import Status
from psos.app.chatting.attachments import Attachments
from psos.app.chatting.private import PrivateChat
from psos.app.chatting.talk import Setup, Talk, Turn
from psos.app.cli.command import DONE, FAILED, Call, Command, moment, option, real_path, worst
from psos.app.cli.commands import task_reports
from psos.app.cli.commands.asking import as_json, as_text
from psos.app.cli.commands.scope import ANY_AGENT, SCOPE_OPTIONS, scope_of
from psos.app.cli.commands.tasks import MODE
from psos.app.host import Host
from psos.app.wording import shortened, taken_by
from psos.core.tasks.task import Mode
from psos.errors import PsosError
from psos.vault.branches import up_from
from psos.vault.library.library import Scope

CHAT = option("chat", metavar="ID")
TURN = option("--turn", type=int, metavar="N", help="the chat's Nth message; otherwise its last")
SETUP_OPTIONS = (
    option(
        "--attach",
        action="append",
        default=[],
        type=real_path,
        metavar="FILE",
        help="answer from this file, from now on; repeat it for more",
    ),
    option("--general", action="store_true", help="ask the model alone, unverified"),
    option("--workspace", type=real_path, metavar="DIR", help="the folder that its tasks work in"),
    MODE,
    ANY_AGENT,
    option("--copilot", action=BooleanOptionalAction, help="agree to each step of a task, or skip it"),
    *SCOPE_OPTIONS,
)


def _setup(host: Host, call: Call, chat: str | None, files: Attachments | PrivateChat) -> Setup:
    """A chat keeps its scope, its folder and its mode unless others are named."""
    args, scope = call.args, scope_of(host, call)
    kept = host.conversations.setup(chat) if chat else Setup()
    unnamed = kept.mode if args.copilot is None else Mode.COPILOT if args.copilot else Mode.DELEGATE
    setup = kept.but(
        scope=kept.scope if scope == Scope() else scope,
        general=args.general,
        agent=args.agent,
        workspace=args.workspace or kept.workspace,
        mode=Mode(args.mode or unnamed),
    )
    if not args.attach:
        return setup
    if args.general:
        raise PsosError("A general chat reads no documents. Give either --general or --attach.")
    attached = files.attach(chat, [Path(file) for file in args.attach], setup, call.watch)
    for problem in (*attached.failed, *attached.notes):
        call.console.err(f"{problem.path}: {problem.reason}")
    if attached.failed:
        raise PsosError("Not every file could be attached, so nothing was sent.")
    return attached.setup


def _told(host: Host, call: Call, turn: Turn) -> tuple[dict[str, object], str, int]:
    """As JSON, as text and as an exit status. A task is told as it stands now."""
    answer = turn.answer
    fields = as_json(turn.question, answer) | {"task": None, "links": answer.links}
    fields |= {"turn": turn.id, "asked": moment(turn.asked), "versions": turn.versions}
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
        fields | {"chat": None if turn.is_private else turn.chat},
        "\n".join(filter(None, (turn.answer.alert, taken_by(turn.answer.route), text))),
    )
    call.watch.check()
    return status


def _converse(host: Host, call: Call, talk: Talk, setup: Setup) -> tuple[str | None, int]:
    chat, status = call.args.chat, DONE
    for message in call.items(call.args.message):
        turn = talk.say(chat, message, setup, call.watch)
        chat, status = turn.chat, worst(status, _report(host, call, turn))
    return chat, status


def say(host: Host, call: Call) -> int:
    if call.args.private:
        return _say_privately(host, call)
    setup = _setup(host, call, call.args.chat, host.attachments)
    chat, status = _converse(host, call, host.conversations, setup)
    if chat and not call.args.chat:
        call.console.err(f"To go on: psos chat say --chat {chat} …")
    return status


def _say_privately(host: Host, call: Call) -> int:
    if call.args.chat or call.args.workspace:
        raise PsosError(
            "A private chat is new and starts no task, so it takes neither --chat nor --workspace."
        )
    with closing(host.private_chat()) as private:
        call.console.err("Private chat: nothing is stored, and it ends with this command.")
        return _converse(host, call, private, _setup(host, call, None, private))[1]


def edit(host: Host, call: Call) -> int:
    chat, talk = call.args.chat, host.conversations
    number, count = call.args.turn, len(turns := talk.turns(chat))
    if not turns or (number is not None and not 1 <= number <= count):
        raise PsosError(f"This chat's messages are numbered from 1 to {count}.")
    setup, edited = _setup(host, call, chat, host.attachments), turns[(number or 0) - 1]
    if edited.answer.status is Status.UNVERIFIED and not call.args.attach and scope_of(host, call) == Scope():
        setup = setup.but(general=True)  # as the original was
    return _report(host, call, talk.say(chat, call.args.message, setup, call.watch, instead_of=edited.id))


def branches(host: Host, call: Call) -> None:
    """Each is named by its last turn, and shown by the message at which it parts from those before it."""
    turns = {turn.id: turn for turn in host.conversations.every_turn(call.args.chat)}
    parents = {turn.id: turn.parent for turn in turns.values()}
    found, lines, seen, followed = [], [], set[str](), set(parents.values())
    for last in (turn for turn in turns.values() if turn.id not in followed):
        path = up_from(parents, last.id)[::-1]
        number, first = next((at, turns[turn]) for at, turn in enumerate(path, 1) if turn not in seen)
        seen.update(path)
        found.append(
            {
                "id": last.id,
                "in_sight": not last.aside,
                "turns": len(path),
                "from": number,
                "question": first.question,
            }
        )
        mark = " " if last.aside else "*"
        lines.append(f"{mark} {last.id}  message {number} of {len(path)}: {shortened(first.question, 70)}")
    call.result(found, "\n".join(lines))


def switch(host: Host, call: Call) -> None:
    host.conversations.switch(call.args.chat, call.args.branch)
    show(host, call)


def retry(host: Host, call: Call) -> int:
    setup = _setup(host, call, call.args.chat, host.attachments)
    return _report(host, call, host.conversations.retry(call.args.chat, setup, call.watch))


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


def _asked(turn: Turn) -> str:
    if not turn.versions:
        return turn.question
    return f"{turn.question}  (branch {turn.versions.index(turn.id) + 1} of {len(turn.versions)})"


def show(host: Host, call: Call) -> None:
    turns = [(_asked(turn), *_told(host, call, turn)) for turn in host.conversations.turns(call.args.chat)]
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
        (
            option("message", help="or - to read one per line"),
            option("--chat", metavar="ID"),
            option("--private", action="store_true", help="store nothing; the chat ends with the command"),
            *SETUP_OPTIONS,
        ),
        say,
    ),
    Command("chat retry", "answer a chat's last question again", (CHAT, *SETUP_OPTIONS), retry),
    Command(
        "chat edit",
        "send a message again in other words, as a new branch; the original stays",
        (CHAT, option("message"), TURN, *SETUP_OPTIONS),
        edit,
    ),
    Command("chat branches", "list a chat's branches", (CHAT,), branches),
    Command(
        "chat switch", "go to another branch", (CHAT, option("branch", help="or the id of a turn")), switch
    ),
    Command("chat list", "list chats, or search them", (option("query", nargs="?", default=""),), find),
    Command("chat show", "print a chat", (CHAT,), show),
    Command("chat rename", "rename a chat", (CHAT, option("title")), rename),
    Command("chat delete", "delete a chat", (CHAT,), delete),
)
