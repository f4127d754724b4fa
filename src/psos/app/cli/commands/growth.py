"""Commands for the capability graph, a course's progress, and dependence."""

from argparse import BooleanOptionalAction, Namespace
from dataclasses import asdict

from psos.app.cli.command import Call, Command, moment, option
from psos.app.host import Host
from psos.app.learning import growth_wording as wording
from psos.app.learning.growth_charts import charts
from psos.core.growth.ability import Ability, Area, area_named, share_typed, suggested_tools
from psos.core.growth.dependence import PERIOD_DAYS
from psos.core.growth.node import Node
from psos.core.growth.standing import Estimate
from psos.core.learning.course import Unit
from psos.core.learning.courses import LEARNING_DOMAIN
from psos.errors import PsosError
from psos.text.terms import fold

ABILITY = option("ability", metavar="ABILITY", help="its name or id")
SETTINGS = (
    option("--area", help=", ".join(Area)),
    option("--target", metavar="PERCENT", help="how much you want to get right alone"),
    option("--critical", action=BooleanOptionalAction, help="watch it for dependence"),
    option("--needs", nargs="*", action="extend", metavar="ABILITY", help="all that it builds on"),
    option("--course", help='the course that measures it, or "" for none'),
    option("--unit", help="only this unit of that course"),
    option("--tasks", nargs="*", action="extend", metavar="TOOL", help="all kinds of task that use it"),
)


def _estimate(estimate: Estimate | None) -> dict[str, object] | None:
    return asdict(estimate.share) | {"evidence": estimate.evidence} if estimate else None


def _dependence(node: Node) -> dict[str, object]:
    found = node.dependence
    return asdict(found) | {
        "gap": asdict(found.gap) | {"size": found.gap.size} if found.gap else None,
        "earlier_gap": asdict(found.earlier_gap) | {"size": found.earlier_gap.size}
        if found.earlier_gap
        else None,
        "growing": found.is_growing,
        "offer": node.offer,
    }


def _as_json(node: Node) -> dict[str, object]:
    ability, standing = node.ability, node.standing
    return ability.model_dump(include={"id", "name", "area", "target", "critical", "automatic", "domain"}) | {
        "course": node.course or None,
        "unit": ability.unit or None,
        "tasks": ability.tools,
        "needs": ability.prerequisites,
        "alone": _estimate(standing.alone),
        "with_help": _estimate(standing.helped),
        "retention": node.retention,
        "fading": node.is_fading,
        "last_tested": moment(standing.tested) if standing.tested else None,
        "last_examined": moment(standing.examined) if standing.examined else None,
        "goals": [goal.id for goal in node.goals],
        "agents": node.agents,
        "dependence": _dependence(node),
    }


def _heading(node: Node) -> str:
    notes = [node.course if node.ability.automatic else node.ability.area, *wording.marks(node)]
    return f"{node.ability.id}  {node.ability.name} ({', '.join(notes)})"


def _print(host: Host, call: Call, ability: str) -> None:
    node = host.growth.node(ability)
    sides = (("Alone", node.standing.alone), ("With help", node.standing.helped))
    levels = [(side, f"{wording.level(one)}. {wording.evidence(one)}".strip()) for side, one in sides]
    lines = [f"  {heading + ':':<14}{words}" for heading, words in (*levels, *wording.facts(node))]
    lines += [node.offer.text] if node.offer else []
    call.result(_as_json(node), "\n".join((_heading(node), *lines)))


def _settings(host: Host, args: Namespace, course: str) -> dict[str, object]:
    """Those that were given. `course` is the one that the ability has."""
    given: dict[str, object] = {} if args.critical is None else {"critical": args.critical}
    if args.area is not None:
        given["area"] = area_named(args.area)
    if args.target is not None:
        given["target"] = share_typed(args.target)
    if args.needs is not None:
        given["needs"] = tuple(host.growth.abilities.get(name).id for name in args.needs if name.strip())
    if args.tasks is not None:
        given["tools"] = _tools(host, args.tasks)
    if args.course is not None:
        course = host.courses.get(args.course).id if args.course.strip() else ""
        given |= {"course": course, "unit": ""}
    if args.unit is not None:
        given["unit"] = _unit(host, course, args.unit) if args.unit.strip() else ""
    return given


def _tools(host: Host, typed: list[str]) -> tuple[str, ...]:
    """Commas may part them, though a summary has commas of its own."""
    summaries = {fold(tool.summary) for tool in host.growth.tools.values()}
    parts = (part for one in typed for part in ([one] if fold(one.strip()) in summaries else one.split(",")))
    return tuple(part for part in parts if part.strip())


def _unit(host: Host, course: str, name: str) -> str:
    if not course:
        raise PsosError("Say which course the unit is in, with --course.")
    units = host.courses.family(host.courses.get(course)).all(Unit)
    for unit in units:
        if fold(" ".join(name.split())) in (unit.id, fold(unit.title)):
            return unit.id
    raise PsosError(
        f"That course has no unit “{name}”. It has: {', '.join(u.title for u in units) or 'none'}."
    )


def list_abilities(host: Host, call: Call) -> None:
    nodes = host.growth.nodes()
    text = "\n".join(f"{_heading(node)}: {wording.brief(node)}" for node in nodes)
    call.result(list(map(_as_json, nodes)), text or "No abilities yet. Add one, or create a course.")


def add(host: Host, call: Call) -> None:
    ability = Ability(name=" ".join(call.args.name), domain=call.args.domain)
    ability = ability.but(**_settings(host, call.args, ""))
    suggested = suggested_tools(ability.name, host.growth.tools)
    if guessed := suggested and call.args.tasks is None and not ability.course:
        ability = ability.but(tools=suggested)
    _print(host, call, host.growth.abilities.add(ability).id)
    if guessed:
        call.console.err(
            "Its kinds of task were guessed from its name. Change them with `ability set --tasks`."
        )


def change(host: Host, call: Call) -> None:
    ability = host.growth.abilities.get(call.args.ability)
    renaming = {} if call.args.name is None else {"name": call.args.name}
    host.growth.abilities.change(ability.id, **_settings(host, call.args, ability.course), **renaming)
    _print(host, call, ability.id)


def remove(host: Host, call: Call) -> None:
    ability = host.growth.abilities.remove(call.args.ability)
    call.result({"removed": ability.id}, f"Removed “{ability.name}”. Your results are kept.")


def progress(host: Host, call: Call) -> None:
    name, values, lines = " ".join(call.args.course), [], []
    for course in [host.courses.get(name)] if name else host.courses.all():
        values.append({"course": course.name} | asdict(found := host.growth.progress(course.id)))
        lines += ["", course.name]
        for chart in charts(found):
            lines += [f"  {chart.title}. {chart.summary}", *(f"    {line}" for line in chart.lines())]
    call.result(values[0] if name else values, "\n".join(lines).strip() or "There are no courses yet.")


def dependence(host: Host, call: Call) -> None:
    if call.args.dismiss:
        host.growth.dismiss(call.args.dismiss)
    nodes = [
        node for node in host.growth.nodes() if node.ability.critical or any(node.dependence.modes.values())
    ]
    lines = []
    for node in nodes:
        counts = ", ".join(f"{mode} {count}" for mode, count in node.dependence.modes.items())
        said = (
            f"Last {PERIOD_DAYS} days: {counts}.",
            wording.gap(node.dependence),
            node.offer and node.offer.text,
        )
        lines += [_heading(node), *(f"  {words}" for words in said if words)]
    call.result(
        [node.ability.model_dump(include={"id", "name", "critical"}) | _dependence(node) for node in nodes],
        "\n".join(lines) or f"No ability is critical, or was used in the last {PERIOD_DAYS} days.",
    )


COMMANDS = (
    Command(
        "ability list", "list abilities, with where you stand alone and with help", on_host=list_abilities
    ),
    Command(
        "ability show",
        "show an ability, with its evidence",
        (ABILITY,),
        lambda host, call: _print(host, call, call.args.ability),
    ),
    Command(
        "ability add",
        "add an ability",
        (option("name", nargs="+"), *SETTINGS, option("--domain", default=LEARNING_DOMAIN)),
        add,
    ),
    Command("ability set", "change an ability", (ABILITY, option("--name"), *SETTINGS), change),
    Command("ability remove", "delete an ability", (ABILITY,), remove),
    Command(
        "progress",
        "show a course's gain, retention, help and calibration, or every course's",
        (option("course", nargs="*", metavar="COURSE"),),
        progress,
    ),
    Command(
        "dependence",
        "show how much you lean on help, by ability and mode",
        (option("--dismiss", metavar="ABILITY", help="make no offer about it for a week"),),
        dependence,
    ),
)
