"""Commands for agents: how often they ask, what they may do, and what they say of themselves."""

from argparse import ArgumentTypeError

from psos.app.cli.command import Call, Command, option
from psos.app.cli.commands.task_reports import linked
from psos.app.host import Host
from psos.core.governance.autonomy import LEVELS, TABLE, Cell
from psos.core.identity.profile import DEFAULT_AGENT, Action, Profile, agent_name
from psos.core.identity.self_model import Line

AGENT = option("--agent", type=agent_name, default=DEFAULT_AGENT)
ACTION = option("action", choices=[action.value for action in Action])


def _adjustment(typed: str) -> tuple[Action, Cell]:
    action, _, cell = typed.lower().replace("-", " ").replace("_", " ").partition("=")
    if action.strip() not in TABLE or cell.strip() not in list(Cell):
        raise ArgumentTypeError(f"ACTION is one of {', '.join(TABLE)}, and CELL one of {', '.join(Cell)}")
    return Action(action.strip()), Cell(cell.strip())


def autonomy(host: Host, call: Call) -> None:
    rulebook, level = host.rulebook, call.args.level
    agent = rulebook.profiles.get(call.args.agent)
    adjustments = [(Action(action), Cell(cell)) for action, cell in call.args.set]
    current = rulebook.autonomy(agent.name)
    for action, cell in adjustments:
        current.adjusting(action, cell)  # so that one refused cell leaves everything as it was
    if level is not None:
        current = rulebook.set_level(agent.name, level)
    for action, cell in adjustments:
        current = rulebook.set_cell(agent.name, action, cell)
    lines = [f"{agent.title}: level {current.level}, {current.name}"]
    for action, cell in current.cells.items():
        notes = "  (adjusted)" * (action in current.adjusted)
        notes += "  (no permission)" * (action not in agent.scope.permissions)
        lines.append(f"  {action:<10}{cell}{notes}")
    call.result(
        {
            "agent": agent.name,
            "level": current.level,
            "name": current.name,
            "cells": current.cells,
            "adjusted": list(current.adjusted),
        },
        "\n".join(lines),
    )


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
    lines = []
    for state in states:
        record = "" if state.chance is None else f" ({state.chance:.0%} likely to work)"
        lines.append(f"{state.manifest.name:<11}{state.manifest.summary}{record}")
        lines.append(
            " " * 11 + (f"Not now. {state.hindrance}" if state.hindrance else f"“{state.manifest.example}”")
        )
    call.result(
        [
            state.manifest.model_dump(include=shown)
            | {"ready": not state.hindrance, "hindrance": state.hindrance, "chance": state.chance}
            for state in states
        ],
        "\n".join(lines),
    )


def _as_json(agent: Profile) -> dict[str, object]:
    return {
        "name": agent.name,
        "title": agent.title,
        "version": agent.version,
        "active": True,  # every signed profile takes requests
        "domains": agent.scope.domains,
        "permissions": agent.scope.permissions,
        "mission": agent.goals.mission,
        "goal": agent.goals.owner,
    }


def _as_text(agent: Profile) -> str:
    goal = f"\n  Your goal: {agent.goals.owner}" if agent.goals.owner else ""
    return f"{agent.name}  {agent.title}{goal}\n  May: {', '.join(agent.scope.permissions) or 'nothing'}"


def list_agents(host: Host, call: Call) -> None:
    agents = list(map(host.rulebook.profiles.get, host.rulebook.profiles.names()))
    call.result(list(map(_as_json, agents)), "\n".join(map(_as_text, agents)))


def goal(host: Host, call: Call) -> None:
    agent = host.rulebook.set_goal(call.args.agent, call.args.text)
    call.result(_as_json(agent), _as_text(agent))


def permit(host: Host, call: Call) -> None:
    args = call.args
    agent = host.rulebook.permit(args.agent, Action(args.action), args.command == "agent permit")
    call.result(_as_json(agent), _as_text(agent))


def restore(host: Host, call: Call) -> None:
    release = host.rulebook.restore(call.args.agent)
    call.result({"agent": call.args.agent, "release": release}, f"Back on release {release[:8]}.")


COMMANDS = (
    Command(
        "autonomy",
        "show or set how often an agent asks",
        (
            option(
                "level",
                nargs="?",
                type=int,
                choices=range(len(LEVELS)),
                help=", ".join(f"{level} {name}" for level, name in enumerate(LEVELS)),
            ),
            AGENT,
            option(
                "--set",
                action="append",
                default=[],
                type=_adjustment,
                metavar="ACTION=CELL",
                help="adjust one cell, as in write=ask; repeat it for more",
            ),
        ),
        autonomy,
    ),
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
    Command("agent list", "list the agents", on_host=list_agents),
    Command(
        "agent goal", "give an agent a goal of yours", (option("text", help="empty for none"), AGENT), goal
    ),
    Command("agent permit", "give an agent a permission", (ACTION, AGENT), permit),
    Command("agent forbid", "take a permission away", (ACTION, AGENT), permit),
    Command("agent restore", "go back to the last known good release", (AGENT,), restore),
)
