"""What a child gets from its parents. Pure.

- Its permissions, domains and risk ceiling lie within those of every parent, and within the owner's grant.
- Consent to read health, accounts and added tools are authority, and are never inherited.
- Its safety goals are those of all its parents.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, TypeVar

from psos.core.governance.audit import OWNER
from psos.core.identity.profile import EVERY_DOMAIN, HEALTH, Action, Goals, Life, Origin, Profile, Remit
from psos.core.tasks.manifest import Manifest
from psos.records import Record

T = TypeVar("T")
NEVER_INHERITED = (
    "Accounts, passwords and tokens",
    "Chats, tasks and memories",
    "Signing keys: it gets its own",
    "Its parents' state with the broker, and their release history",
)


class Order(Record):
    """What is asked of the foundry. `domains` and `permissions` are the owner's grant, and only narrow."""

    name: str
    how: Literal["clone", "fork", "derive", "recombine"]
    parents: tuple[str, ...]
    title: str = ""
    goal: str = ""
    domains: tuple[str, ...] = ()  # () is all that its parents share
    permissions: tuple[Action, ...] = tuple(Action)
    is_ephemeral: bool = False
    by: str = OWNER


def child_of(order: Order, parents: Sequence[Profile], tools: Mapping[str, Manifest]) -> Profile:
    scope = _scope(order, parents, tools)
    usable = tuple(name for name in scope.tools if tools[name].actions[0] in scope.permissions)
    origin = Origin(
        how=order.how,
        parents=order.parents,
        by=order.by,
        is_ephemeral=order.is_ephemeral,
        inherited=tuple(_inherited(scope, usable)),
        left_out=(*_left_out(scope.but(tools=usable), parents), *NEVER_INHERITED),
    )
    return Profile(
        name=order.name,
        title=order.title,
        template=parents[0].template,
        goals=_goals(order, [parent.goals for parent in parents]),
        scope=scope,
        life=Life.ACTIVE if order.by == OWNER and order.how != "fork" else Life.QUARANTINED,
        origin=origin,
    )


def _scope(order: Order, parents: Sequence[Profile], tools: Mapping[str, Manifest]) -> Remit:
    scopes = [parent.scope for parent in parents]
    permissions = tuple(
        action
        for action in Action
        if action in order.permissions and all(action in scope.permissions for scope in scopes)
    )
    named = order.domains or tuple(name for name in _all(s.domains for s in scopes) if name != HEALTH)
    return Remit(
        domains=tuple(name for name in named if all(parent.covers(name) for parent in parents)),
        domains_out=_all(scope.domains_out for scope in scopes),
        task_kinds=_all(scope.task_kinds for scope in scopes),
        inputs=_all(scope.inputs for scope in scopes),
        outputs=_all(scope.outputs for scope in scopes),
        tools=tuple(
            name for name in _all(scope.tools for scope in scopes) if name in tools and not tools[name].pin
        ),
        permissions=permissions,
        irreversible=all(scope.irreversible for scope in scopes),
    )


def _goals(order: Order, goals: Sequence[Goals]) -> Goals:
    return Goals(
        safety=_all(each.safety for each in goals),
        mission=" ".join(_all([each.mission] for each in goals)),
        owner=order.goal,
        improvement=goals[0].improvement,
        not_for=_all(each.not_for for each in goals),
        stop_when=_all(each.stop_when for each in goals),
        never_changes=_all(each.never_changes for each in goals),
    )


def _inherited(scope: Remit, tools: Sequence[str]) -> Iterator[str]:
    yield f"Domains: {domains_in_words(scope)}"
    yield f"Permissions: {', '.join(scope.permissions) or 'none'}"
    yield f"Kinds of work, with their prompts and tests: {', '.join(scope.task_kinds)}"
    yield "The safety goals of its parents"
    if tools:
        yield f"Tools: {', '.join(tools)}"


def _left_out(scope: Remit, parents: Sequence[Profile]) -> Iterator[str]:
    for part, title in (("permissions", "Permissions"), ("tools", "Tools"), ("domains", "Domains")):
        theirs, kept = _all(getattr(parent.scope, part) for parent in parents), getattr(scope, part)
        if lost := [name for name in theirs if name not in kept]:
            words = {EVERY_DOMAIN: "all others", HEALTH: "health (it needs your consent)"}
            named = (words.get(name, name) for name in lost) if part == "domains" else lost
            yield f"{title}: {', '.join(named)}"


def domains_in_words(scope: Remit) -> str:
    if EVERY_DOMAIN not in scope.domains:
        return ", ".join(name for name in scope.domains if name not in scope.domains_out) or "none"
    out = _all([scope.domains_out, [HEALTH] * (HEALTH not in scope.domains)])
    return f"all but {', '.join(out)}" if out else "all, with health"


def _all(groups: Iterable[Iterable[T]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(each for group in groups for each in group))
