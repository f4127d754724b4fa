"""Commands for the servers that offer tools over the Model Context Protocol."""

from collections.abc import Iterator, Sequence

from psos.agents.tools.added.values import as_typed, from_json
from psos.app.cli.command import FAILED, WAITING, Call, Command, option, real_path
from psos.app.cli.commands.accounts import SECRET_FILE
from psos.app.cli.commands.agents import AGENT
from psos.app.cli.commands.tasks import work_on
from psos.app.host import Host
from psos.app.servers import SHORTEST_DIGEST, command_or_address, own_name
from psos.app.tasks import Brief
from psos.core.servers.program import whole_word
from psos.core.servers.server import Server, Standing
from psos.errors import Cancelled, PsosError
from psos.vault.library.library import Scope
from psos.vault.vault import DEFAULT_DOMAIN

SERVER, TOOL = option("server", metavar="SERVER"), option("tool", metavar="TOOL")
TOOLS = option("tools", nargs="+", metavar="TOOL")


def _as_json(host: Host, server: Server) -> dict[str, object]:
    tools = [
        {
            "name": name,
            "tool": server.full_name(name),
            "standing": server.standing(name),
            "agents": agents,
            "digest": (tool := server.offered.get(name) or server.pinned[name]).digest,
            "description": tool.description,
            "schema": tool.parameters,
            "annotations": tool.annotations,
            "difference": server.difference(name),
        }
        for name, agents in host.servers.holders(server).items()
    ]
    return server.model_dump(include={"name", "command", "url", "has_token"}) | {"tools": tools}


def _lines(host: Host, server: Server, in_full: bool, only: str = "") -> Iterator[str]:
    yield f"{server.name}  {server.where}"
    for name, agents in host.servers.holders(server).items():
        if only not in ("", name):
            continue
        standing = server.standing(name)
        yield f"  {name}  {standing}  {'for ' + ', '.join(agents) if agents else 'for no agent'}"
        if in_full:
            # Marked, so that no line of the server's can pass for one of the program's.
            yield from (f"    | {line}" for line in server.difference(name) or server.pinned[name].lines)
        if in_full and standing in (Standing.NEW, Standing.CHANGED):
            digest = server.offered[name].digest[:SHORTEST_DIGEST]
            yield f"    To accept it: psos mcp pin {server.name} {name} {digest}"


def _print(
    host: Host, call: Call, name: str, in_full: bool = False, only: str = "", advice: str = ""
) -> None:
    server = host.servers.get(name)
    call.result(_as_json(host, server), "\n".join(_lines(host, server, in_full, only)) + advice)


def add(host: Host, call: Call) -> None:
    args, token = call.args, call.console.secret("token", SECRET_FILE, False) if call.args.token else ""
    name = host.servers.add(args.server, call.watch, *command_or_address(args.where), token).name
    _print(host, call, name, True, advice=f"\n\nTo give one to an agent: psos mcp allow {name} TOOL")


def list_servers(host: Host, call: Call) -> None:
    servers = host.servers.all()
    text = "\n".join(line for server in servers for line in _lines(host, server, False))
    call.result([_as_json(host, server) for server in servers], text or "No servers.")


def show(host: Host, call: Call) -> int | None:
    """One that cannot be reached is shown as it last was."""
    name, status = host.servers.get(call.args.server).name, None
    try:
        host.servers.look(name, call.watch)
    except Cancelled:
        raise
    except PsosError as error:
        call.console.err(f"{error} This is what it last offered.")
        status = FAILED
    _print(host, call, name, True)
    return status


def pin(host: Host, call: Call) -> int | None:
    args = call.args
    if args.digest:
        _print(host, call, host.servers.pin(args.server, args.tool, args.digest).name)
        return None
    server = host.servers.look(args.server, call.watch)
    _print(host, call, server.name, True, tool := own_name(server, args.tool))
    return {Standing.PINNED: None, Standing.GONE: FAILED}.get(server.standing(tool), WAITING)


def give(host: Host, call: Call) -> None:
    args, server = call.args, host.servers.get(call.args.server)
    change = host.servers.allow if args.command == "mcp allow" else host.servers.revoke
    for tool in [own_name(server, typed) for typed in args.tools]:
        change(server.name, tool, args.agent)
    _print(host, call, server.name)


def remove(host: Host, call: Call) -> None:
    host.servers.remove(call.args.server)
    call.result({"removed": call.args.server}, "Removed.")


def call_tool(host: Host, call: Call) -> int:
    args = call.args
    brief = Brief(
        workspace=args.workspace or "",
        agent=args.agent,
        domain=args.domain or DEFAULT_DOMAIN,
        scope=Scope(domains=(args.domain,) if args.domain else ()),
    )
    task = host.servers.open_call(args.server, args.tool, _given(args.arguments), brief).id
    return work_on(host, call, task, lambda: host.tasks.resume(task, call.watch))


def _given(typed: Sequence[str]) -> dict[str, str]:
    given: dict[str, str] = {}
    for word in typed:
        name, sign, value = word.partition("=")
        try:
            whole = from_json(word) if word.lstrip().startswith("{") else None
        except ValueError:
            sign, whole = "", None
        if isinstance(whole, dict):
            given |= {name: as_typed(value) for name, value in whole.items()}
        elif sign:
            given[name] = value
        else:
            raise PsosError(f"“{word[:60]}” is neither NAME=VALUE nor a JSON object.")
    return given


COMMANDS = (
    Command(
        "mcp add",
        "add a server and show its tools: `mcp add NAME URL`, or `mcp add NAME -- COMMAND…`",
        (
            SERVER,
            option("where", nargs="+", type=whole_word, metavar="URL|COMMAND"),
            option("--token", action="store_true", help=f"ask for its token, or read it from ${SECRET_FILE}"),
        ),
        add,
    ),
    Command("mcp list", "list the servers, their tools and who has them", on_host=list_servers),
    Command("mcp show", "ask a server for its tools, and show what has changed", (SERVER,), show),
    Command(
        "mcp pin",
        "accept a new or changed tool; without its digest, show the difference and the digest",
        (SERVER, TOOL, option("digest", nargs="?", metavar="DIGEST")),
        pin,
    ),
    Command("mcp allow", "give pinned tools to an agent", (SERVER, TOOLS, AGENT), give),
    Command("mcp revoke", "take tools from an agent", (SERVER, TOOLS, AGENT), give),
    Command("mcp remove", "remove a server, with its tools and its token", (SERVER,), remove),
    Command(
        "mcp call",
        "have an agent call a tool, as a task under your rules",
        (
            SERVER,
            TOOL,
            option("arguments", nargs="*", metavar="NAME=VALUE", help="or one JSON object"),
            AGENT,
            option("--workspace", type=real_path, metavar="DIR", help="a local server sees a copy of it"),
            option("--domain", help="where the task is kept"),
        ),
        call_tool,
    ),
)
