"""Commands for what agents remember."""

from psos.app.cli.command import DONE, FAILED, Call, Command, moment, option
from psos.app.host import Host
from psos.core.memory.admission import Inadmissible
from psos.core.memory.memory import Memory
from psos.vault.vault import DEFAULT_DOMAIN

MEMORY = option("memory", metavar="ID")


def _sources(memory: Memory) -> list[dict[str, str]]:
    return [
        *([{"kind": "owner", "id": ""}] if memory.origin == "owner" else []),
        *({"kind": "task", "id": task} for task in memory.events),
        *({"kind": "document", "id": document} for document in sorted(memory.sources)),
    ]


def as_json(memory: Memory) -> dict[str, object]:
    return {
        "id": memory.id,
        "text": memory.text,
        "state": memory.state,
        "domain": memory.domain,
        "agent": memory.keeper,
        "origin": memory.origin,
        "sources": _sources(memory),
        "derivation": memory.derivation,
        "confidence": round(memory.confidence, 3),
        "contradicts": memory.contradicts,
        "uses": memory.uses,
        "made": moment(memory.made),
        "expires": moment(memory.expires),
    }


def as_text(memory: Memory) -> str:
    sources = ", ".join(f"{source['kind']} {source['id']}" for source in _sources(memory) if source["id"])
    facts = (
        memory.derivation,
        f"From {sources}." if sources else "",
        f"{memory.confidence:.0%} sure, until {moment(memory.expires):%Y-%m-%d}.",
        f"At odds with {', '.join(memory.contradicts)}." if memory.contradicts else "",
    )
    about = " ".join(
        filter(None, (f"{memory.state.capitalize()}, in {memory.domain} ({memory.keeper}).", *facts))
    )
    return f"{memory.id}  {memory.text}\n{'':<12}{about}"


def _print(call: Call, memory: Memory) -> None:
    call.result(as_json(memory), as_text(memory))


def _print_all(call: Call, memories: list[Memory], otherwise: str) -> None:
    call.result(list(map(as_json, memories)), "\n".join(map(as_text, memories)) or otherwise)


def list_memories(host: Host, call: Call) -> None:
    domain = call.args.domain and host.vault.domain(call.args.domain).name
    _print_all(call, [m for m in host.memories.all() if domain in (None, m.domain)], "No memories.")


def add(host: Host, call: Call) -> int:
    typed, status = " ".join(call.args.text), DONE
    for text in call.items(typed):
        try:
            _print(call, host.memories.add(text, call.args.domain, call.args.agent))
        except Inadmissible as error:
            if typed != "-":
                raise
            call.console.err(str(error))
            call.result({"text": text, "error": str(error)}, "")  # keeps results in step with lines
            status = FAILED
    return status


def forget(host: Host, call: Call) -> None:
    memory = host.memories.get(call.args.memory)
    host.memories.forget(memory.id)
    call.result({"forgotten": memory.id}, f"Forgot “{memory.text}”")


def edit(host: Host, call: Call) -> None:
    _print(call, host.memories.edit(call.args.memory, call.args.text))


def confirm(host: Host, call: Call) -> None:
    _print(call, host.memories.confirm(call.args.memory))


def dismiss(host: Host, call: Call) -> None:
    _print(call, host.memories.dismiss(call.args.memory))


def consolidate(host: Host, call: Call) -> None:
    before = host.memories.all()
    host.today.consolidate()
    _print_all(call, [memory for memory in host.memories.all() if memory not in before], "Nothing new.")


COMMANDS = (
    Command("memory list", "list memories, with why each is believed", (option("--domain"),), list_memories),
    Command(
        "memory add",
        "have something remembered",
        (
            option("text", nargs="+", help="or - to read one per line"),
            option("--domain", default=DEFAULT_DOMAIN),
            option("--agent", default="", help="whose memory it is (default: the one for that domain)"),
        ),
        add,
    ),
    Command("memory forget", "delete a memory", (MEMORY,), forget),
    Command("memory edit", "reword a memory", (MEMORY, option("text")), edit),
    Command("memory confirm", "accept a proposed memory, or renew one", (MEMORY,), confirm),
    Command("memory dismiss", "turn a proposal down, or mark a change as seen", (MEMORY,), dismiss),
    Command("memory consolidate", "look for habits in checked tasks now", on_host=consolidate),
)
