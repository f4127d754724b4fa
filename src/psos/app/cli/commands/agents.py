"""Commands for agents: how often they ask, and what they may do."""

from argparse import ArgumentTypeError

from psos.app.cli.command import Call, Command, option
from psos.app.cli.commands.foundry import show
from psos.app.host import Host
from psos.core.governance.autonomy import LEVELS, TABLE, Cell
from psos.core.identity.profile import DEFAULT_AGENT, Action, agent_name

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


def goal(host: Host, call: Call) -> None:
    show(host, call, host.rulebook.set_goal(call.args.agent, call.args.text).name)


def permit(host: Host, call: Call) -> None:
    args = call.args
    show(
        host, call, host.rulebook.permit(args.agent, Action(args.action), args.command == "agent permit").name
    )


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
        "agent goal", "give an agent a goal of yours", (option("text", help="empty for none"), AGENT), goal
    ),
    Command("agent permit", "give an agent a permission", (ACTION, AGENT), permit),
    Command("agent forbid", "take a permission away", (ACTION, AGENT), permit),
    Command("agent restore", "go back to the last known good release", (AGENT,), restore),
)
