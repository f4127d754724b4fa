"""Commands that list, make, activate and retire agents."""

from functools import partial
from pathlib import Path

from psos.app.cli.command import Call, Command, option, real_path
from psos.app.cli.commands.lineages import TRUST
from psos.app.family import Member
from psos.app.host import Host
from psos.core.identity.heredity import Order, domains_in_words
from psos.core.identity.profile import Action, Life, Profile, templates
from psos.errors import PsosError

NAME = option("name", metavar="NAME")


def as_json(member: Member) -> dict[str, object]:
    agent = member.profile
    return {
        "name": agent.name,
        "title": agent.title,
        "version": agent.version,
        "state": member.contact.state,
        "active": agent.life is Life.ACTIVE,
        "life": agent.life,
        "domains": member.reads,
        "permissions": agent.scope.permissions,
        "tools": agent.scope.tools,
        "task_kinds": agent.scope.task_kinds,
        "mission": agent.goals.mission,
        "goal": agent.goals.owner,
        "allowlist": {"parties": member.contact.parties, "hosts": member.contact.hosts},
        "reaches": member.reaches,
        "accounts": member.accounts,
        "origin": agent.origin,
    }


def as_text(member: Member) -> str:
    agent, contact = member.profile, member.contact
    life = "" if agent.life is Life.ACTIVE else f" ({agent.life})"
    facts = {
        "Your goal": agent.goals.owner,
        "Reads": ", ".join(member.reads) or "nothing",
        "May": ", ".join(agent.scope.permissions) or "nothing",
        "Broker": f"{contact.state}; reaches {', '.join(member.reaches) or 'nobody'}",
        "Allowlist": ", ".join((*contact.parties, *contact.hosts)),
        "Accounts": ", ".join(member.accounts),
    }
    lines = (f"  {name}: {said}" for name, said in facts.items() if said)
    return "\n".join((f"{agent.name}  {agent.title}{life}", *lines))


def show(host: Host, call: Call, agent: str) -> None:
    member = host.family.member(agent)
    call.result(as_json(member), as_text(member))


def list_agents(host: Host, call: Call) -> None:
    members = host.family.members()
    call.result(list(map(as_json, members)), "\n".join(map(as_text, members)))


def _heritage(child: Profile) -> str:
    assert child.origin
    parts = {"It inherits:": child.origin.inherited, "Left out:": child.origin.left_out}
    return "\n".join(line for title, own in parts.items() for line in (title, *(f"  {each}" for each in own)))


def _order(call: Call) -> Order:
    args = call.args
    ways = {"clone": args.clone, "derive": args.derive, "recombine": args.recombine, "fork": args.fork}
    if len(given := [(how, parents) for how, parents in ways.items() if parents]) != 1:
        raise PsosError(f"Say how to make it, with one of: {', '.join(f'--{how}' for how in ways)}.")
    return Order.model_validate(
        {
            "name": args.name,
            "how": given[0][0],
            "parents": given[0][1],
            "title": args.title,
            "goal": args.goal,
            "domains": args.domain,
            "permissions": [action for action in Action if action not in args.without],
            "is_ephemeral": args.ephemeral,
        }
    )


def create(host: Host, call: Call) -> None:
    order, taking = _order(call), host.lineages.taking
    preview, make = partial(host.foundry.preview, order), partial(host.foundry.make, order)
    if call.args.fork:
        fork = order, taking.read(Path(call.args.fork[0])), call.args.trust
        preview, make = partial(taking.preview_fork, *fork), partial(taking.fork, *fork)
    if call.args.preview:
        child = preview()
        fields = {"name": child.name, "domains": domains_in_words(child.scope), "origin": child.origin}
        return call.result(fields | {"permissions": child.scope.permissions}, _heritage(child))
    member = host.family.member((child := make()).name)
    waits = f"\nIt does nothing until `psos agent activate {child.name}`." * (child.life is not Life.ACTIVE)
    return call.result(as_json(member), f"{as_text(member)}\n{_heritage(child)}{waits}")


def activate(host: Host, call: Call) -> None:
    show(host, call, host.foundry.activate(call.args.name).name)


def retire(host: Host, call: Call) -> None:
    host.family.retire(call.args.name)
    show(host, call, call.args.name)


COMMANDS = (
    Command("agent list", "list the agents, with what each may read and do", on_host=list_agents),
    Command(
        "agent create",
        "make an agent, which gets no more than its parents have",
        (
            NAME,
            option("--clone", nargs=1, metavar="AGENT"),
            option("--derive", nargs=1, metavar="TEMPLATE", help=", ".join(templates())),
            option("--recombine", nargs="+", metavar="AGENT"),
            option("--fork", nargs=1, metavar="FILE", type=real_path, help="a lineage file"),
            TRUST,
            option("--goal", default="", help="its subject, by which requests find it"),
            option("--title", default=""),
            option("--domain", action="append", default=[], help="only this domain; repeat it for more"),
            option(
                "--without",
                action="append",
                default=[],
                choices=[action.value for action in Action],
                metavar="ACTION",
                help="leave a permission out; repeat it for more",
            ),
            option("--ephemeral", action="store_true", help="retire it after one finished task"),
            option("--preview", action="store_true", help="only show what it would inherit"),
        ),
        create,
    ),
    Command("agent activate", "let a quarantined or retired agent work", (NAME,), activate),
    Command("agent retire", "put an agent out of work, and keep its records", (NAME,), retire),
)
