"""The hard gates of an agent's scope. Pure. No score makes up for one that is shut."""

from collections.abc import Iterator
from dataclasses import dataclass

from psos.core.governance.policy import VERBS
from psos.core.identity.profile import HEALTH, Action, Life, Profile
from psos.core.routing.route import ADDED
from psos.records import Record
from psos.text.counting import listed

DOING = VERBS | {Action.INFER: "use a model"}


class Demand(Record):
    """What one sort of request asks of an agent. Of tools, inputs and outputs, any one will do."""

    kind: str
    says: str  # what such a request is, in the owner's words
    line: str  # of work. Sorts that are easily mistaken for each other share one.
    domain: str = ""  # that it is about, whatever the owner has chosen
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    permissions: tuple[Action, ...] = ()
    irreversible: bool = False
    tool: str = ""  # the specialist's tool that serves it
    refusal: str = ""  # why no agent does it
    otherwise: str = ""  # the sort that it is taken for, if no agent passes


@dataclass(frozen=True)
class Domains:
    named: tuple[str, ...]  # by the owner, for this request
    ordinary: tuple[str, ...]  # all but the compartments

    def wanted(self, demand: Demand) -> tuple[str, ...]:
        return self.named or ((demand.domain,) if demand.domain else self.ordinary)


def obstacle(agent: Profile, demand: Demand, domains: Domains) -> str:
    """Why the agent may not take the request, as the end of a sentence about it, or "" if it may."""
    return next(_obstacles(agent, demand, domains), "")


def _obstacles(agent: Profile, demand: Demand, domains: Domains) -> Iterator[str]:
    scope, wanted = agent.scope, domains.wanted(demand)
    if demand.kind not in (*scope.task_kinds, ADDED):
        yield "is for other kinds of work"
    if agent.life is not Life.ACTIVE:
        yield f"is {agent.life}"
    if demand.domain and demand.domain not in wanted:
        yield f"needs the {demand.domain} domain, which you have left out"
    if demand.domain and not agent.covers(demand.domain):
        yield _closed((demand.domain,))
    if not any(map(agent.covers, wanted)):
        yield _closed(wanted)
    if demand.inputs and not set(demand.inputs) & set(scope.inputs):
        yield f"does not take {listed(demand.inputs, by='or')}"
    if demand.outputs and not set(demand.outputs) & set(scope.outputs):
        yield f"does not make {listed(demand.outputs, by='or')}"
    if demand.tools and not any(map(agent.has, demand.tools)):
        yield f"does not have the {demand.tool} tool" if demand.tool else f"has no tool for {demand.says}"
    for action in demand.permissions:
        if action not in scope.permissions:
            yield f"has no permission to {DOING.get(action, action)}"
    if demand.irreversible and not scope.irreversible:
        yield "may do only what can be undone"


def _closed(domains: tuple[str, ...]) -> str:
    unless = " without your consent" * (domains == (HEALTH,))
    return f"may not use the {listed(domains, by='or')} domain{unless}"
