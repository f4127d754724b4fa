"""Commands for the goal portfolio."""

from argparse import BooleanOptionalAction, Namespace

from psos.app.cli.command import Call, Command, option
from psos.app.host import Host
from psos.app.learning import growth_wording as wording
from psos.core.growth.goals import Goal, day_typed
from psos.core.growth.node import Node
from psos.core.learning.courses import LEARNING_DOMAIN
from psos.core.schedule.scheduler import local_now

GOAL = option("goal", metavar="GOAL", help="its words or id")
SETTINGS = (
    option("--priority", type=int, metavar="N", help="its place in the list; 1 is the highest"),
    option("--by", metavar="DATE", help="such as “1 June” or “in 3 weeks”, or “none”"),
    option("--abilities", nargs="*", action="extend", metavar="ABILITY", help="all that it needs"),
)


def _described(goal: Goal, nodes: list[Node]) -> tuple[dict[str, object], str]:
    needed = [node for node in nodes if node.ability.id in goal.abilities]
    value = goal.model_dump(include={"id", "text", "by", "domain"}) | {
        "priority": goal.priority or None,
        "done": goal.state == "done",
        "abilities": [
            node.ability.model_dump(include={"id", "name", "target"})
            | {"alone": node.standing.alone and node.standing.alone.share.value, "gap": node.shortfall}
            for node in needed
        ],
    }
    place, when = f"{goal.priority}. " if goal.priority else "", wording.deadline(goal)
    lines = (f"\n{'':<12}{node.ability.name}: {wording.shortfall(node)}" for node in needed)
    return value, f"{goal.id}  {place}{goal.text}" + (f"  ({when})" if when else "") + "".join(lines)


def _settings(host: Host, args: Namespace) -> dict[str, object]:
    given: dict[str, object] = {} if args.priority is None else {"priority": args.priority}
    if args.by is not None:
        given["by"] = day_typed(args.by, local_now())
    if args.abilities is not None:
        given["abilities"] = tuple(
            host.growth.abilities.get(name).id for name in args.abilities if name.strip()
        )
    return given


def list_goals(host: Host, call: Call) -> None:
    nodes = host.growth.nodes()
    described = [_described(goal, nodes) for goal in host.growth.goals.all()]
    call.result(
        [value for value, _ in described], "\n".join(text for _, text in described) or "No goals yet."
    )


def add(host: Host, call: Call) -> None:
    goal = Goal(text=" ".join(call.args.text), domain=call.args.domain).but(**_settings(host, call.args))
    call.result(*_described(host.growth.goals.add(goal), host.growth.nodes()))


def change(host: Host, call: Call) -> None:
    changes = _settings(host, call.args)
    if call.args.text is not None:
        changes["text"] = call.args.text
    if call.args.done is not None:
        changes["state"] = "done" if call.args.done else "open"
    call.result(*_described(host.growth.goals.change(call.args.goal, **changes), host.growth.nodes()))


def remove(host: Host, call: Call) -> None:
    goal = host.growth.goals.remove(call.args.goal)
    call.result({"removed": goal.id}, f"Removed “{goal.text}”.")


COMMANDS = (
    Command("goal list", "list goals by priority, with the gap in each ability", on_host=list_goals),
    Command(
        "goal add",
        "add a goal",
        (option("text", nargs="+"), *SETTINGS, option("--domain", default=LEARNING_DOMAIN)),
        add,
    ),
    Command(
        "goal set",
        "change, reorder or tick off a goal",
        (GOAL, option("--text"), *SETTINGS, option("--done", action=BooleanOptionalAction)),
        change,
    ),
    Command("goal remove", "delete a goal", (GOAL,), remove),
)
