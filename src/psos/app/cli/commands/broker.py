"""Commands for what an agent may reach: other agents, hosts, domains and accounts."""

from psos.app.cli.command import DONE, FAILED, Call, Command, moment, option
from psos.app.cli.commands.foundry import NAME, show
from psos.app.host import Host
from psos.core.broker.message import Fate, Message
from psos.core.identity.contact import State

OFF = option("--off", action="store_true", help="take it away")


def _state(typed: str) -> str:
    return "-".join(typed.lower().replace("_", " ").split())


def isolate(host: Host, call: Call) -> None:
    host.family.set_state(call.args.name, State(call.args.state))
    show(host, call, call.args.name)


def allowlist(host: Host, call: Call) -> None:
    host.family.set_allowlist(call.args.name, call.args.parties, call.args.host)
    show(host, call, call.args.name)


def reads(host: Host, call: Call) -> None:
    host.family.let_read(call.args.name, call.args.domain, not call.args.off)
    show(host, call, call.args.name)


def lend(host: Host, call: Call) -> None:
    host.family.lend(call.args.name, call.args.account, not call.args.off)
    show(host, call, call.args.name)


def _as_json(message: Message) -> dict[str, object]:
    return {
        "delivered": message.state is Fate.DELIVERED,
        "reason": message.reason,
        "id": message.id,
        "made": moment(message.made),
        "from": message.sender,
        "to": message.receiver,
        "type": message.type,
        "text": message.text,
        "carries": sorted(message.carries),
        "terms": message.terms,
    }


def _as_text(message: Message) -> str:
    heading = f"{moment(message.made):%Y-%m-%d %H:%M}  {message.sender} → {message.receiver}"
    return f"{heading}  {message.type}, {message.state}. {message.reason}".rstrip() + f"\n  {message.text}"


def send(host: Host, call: Call) -> int:
    message = host.family.send(call.args.sender, call.args.receiver, call.args.text)
    call.result(_as_json(message), f"Not delivered. {message.reason}" if message.reason else "Delivered.")
    return DONE if message.state is Fate.DELIVERED else FAILED


def messages(host: Host, call: Call) -> None:
    found = host.family.messages(call.args.name, max(1, call.args.limit))
    call.result(list(map(_as_json, found)), "\n".join(map(_as_text, found)) or "No messages.")


COMMANDS = (
    Command(
        "agent isolate",
        "set whom an agent may talk to",
        (
            NAME,
            option(
                "state",
                nargs="?",
                default=State.ISOLATED.value,
                type=_state,
                choices=[state.value for state in State],
                help="default: isolated",
            ),
        ),
        isolate,
    ),
    Command(
        "agent allowlist",
        "set the parties and hosts that count in the allowlist state",
        (
            NAME,
            option("parties", nargs="*", metavar="PARTY", help="agents, or upstream"),
            option("--host", action="append", default=[], help="such as *.example.org; repeat it for more"),
        ),
        allowlist,
    ),
    Command(
        "agent reads",
        "let an agent read a domain; for health, this is your consent",
        (NAME, option("domain"), OFF),
        reads,
    ),
    Command("agent lend", "let an agent use one of your accounts", (NAME, option("account"), OFF), lend),
    Command(
        "agent send",
        "pass a note from one agent to another, through the broker",
        (option("sender", metavar="FROM"), option("receiver", metavar="TO"), option("text")),
        send,
    ),
    Command(
        "agent messages",
        "print the broker's log, newest first",
        (option("name", nargs="?", default=""), option("--limit", type=int, default=50)),
        messages,
    ),
)
