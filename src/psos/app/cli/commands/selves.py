"""Commands for what agents say of themselves, and for how they have done."""

from psos.app import continuity_wording as wording
from psos.app.cli.command import DONE, FAILED, Call, Command, moment, option
from psos.app.cli.commands.task_reports import linked
from psos.app.dashboards import USUAL_DAYS
from psos.app.host import Host
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.identity.self_model import Line
from psos.core.identity.selves.continuity import Result
from psos.core.identity.selves.traits import said
from psos.text.counting import counted

AGENT = option("--agent", default=DEFAULT_AGENT)
NAME = option("name", nargs="?", default=DEFAULT_AGENT, help=f"an agent (default: {DEFAULT_AGENT})")


def _sections(sections: dict[str, tuple[Line, ...]]) -> str:
    return "\n\n".join(
        "\n".join((title, *(f"  {line.text} {linked(line.links)}".rstrip() for line in lines)))
        for title, lines in sections.items()
        if lines
    )


def self_report(host: Host, call: Call) -> None:
    args = call.args
    model, report = host.introspection.model(args.agent), host.introspection.report(args.agent, args.task)
    call.result(
        {"agent": model.agent, "version": model.version, "report": report, "parts": model.parts},
        _sections(report | model.parts if args.full else report),
    )


def tools(host: Host, call: Call) -> None:
    states = host.introspection.tools(call.args.agent)
    shown = {"name", "version", "family", "summary", "example", "actions", "effects", "check", "cost"}
    lines, width = [], max((len(state.manifest.name) for state in states), default=0) + 2
    for state in states:
        record = "" if state.chance is None else f" ({state.chance:.0%} likely to work)"
        lines.append(f"{state.manifest.name:<{width}}{state.manifest.summary}{record}")
        lines.append(
            " " * width
            + (f"Not now. {state.hindrance}" if state.hindrance else f"“{state.manifest.example}”")
        )
    call.result(
        [
            state.manifest.model_dump(include=shown)
            | {"ready": not state.hindrance, "hindrance": state.hindrance, "chance": state.chance}
            for state in states
        ],
        "\n".join(lines) or "This agent has no tools.",
    )


def _result(result: Result) -> dict[str, object]:
    return {
        "passed": not result.faults,
        "events": result.events,
        "at": moment(result.at),
        "passed_again": result.again and moment(result.again),
        **{part: list(map(said, traits)) for part, traits in result.report},
        "faults": result.faults,
    }


def continuity(host: Host, call: Call) -> int:
    agent = host.rulebook.profiles.get(call.args.name).name
    latest, *earlier = host.continuity.results(agent, call.args.again)
    lines = [f"{agent}: {wording.verdict(latest).lower()}. {wording.occasion(latest)}"]
    lines += [f"  {fault}" for fault in latest.faults]
    lines += [f"  {wording.MENDED} Test it with --again."] * bool(latest.faults)
    for heading, text in wording.account(latest).items():
        lines += [f"  {heading:<17}" + text.replace("\n", "\n" + " " * 19)]
    for result in earlier:
        lines += ["", f"{wording.verdict(result)}. {wording.occasion(result)}"]
        lines += [f"  {line}" for line in wording.news(result)]
    call.result({"agent": agent, **_result(latest), "earlier": list(map(_result, earlier))}, "\n".join(lines))
    return FAILED if latest.faults else DONE


def dashboard(host: Host, call: Call) -> None:
    board = host.dashboards.of(call.args.name, call.args.days)
    lines = [f"{board.agent}, in the last {counted(board.days, 'day')}. {board.note}".rstrip()]
    for measure in board.measures.values():
        lines += ["", f"{measure.name:<17}{measure.figure}  {measure.beside}".rstrip()]
        lines += [" " * 17 + line for line in (*measure.detail.splitlines(), measure.definition)]
    call.result(board.model_dump(exclude={"measures"}) | board.measures, "\n".join(lines))


COMMANDS = (
    Command(
        "self",
        "print an agent's self-report, with the records behind each line",
        (
            AGENT,
            option("--task", default="", metavar="ID", help="about this task (default: the latest)"),
            option("--full", action="store_true", help="also the eleven parts of its self-model"),
        ),
        self_report,
    ),
    Command("tools", "list an agent's tools, and whether each is ready", (AGENT,), tools),
    Command(
        "agent continuity",
        "show what an agent says has stayed and changed, held against the records",
        (NAME, option("--again", action="store_true", help="test it now, even if nothing has happened")),
        continuity,
    ),
    Command(
        "agent dashboard",
        "show how an agent has done, from completion to coverage",
        (NAME, option("--days", type=int, default=USUAL_DAYS, metavar="N", help=f"default: {USUAL_DAYS}")),
        dashboard,
    ),
)
