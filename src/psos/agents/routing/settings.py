"""The figures of routing, and the sorts of request, read from the release."""

from collections.abc import Mapping
from typing import Self

from psos.agents.answering.settings import Terms
from psos.core.identity.profile import DEFAULT_AGENT, EVERY_DOMAIN, templates
from psos.core.release.release import Release
from psos.core.routing.gates import Demand
from psos.core.routing.route import Fit
from psos.core.tasks.manifest import Manifest
from psos.records import Record

EVERYDAY = "everyday"  # the line of work that a request is in, unless it is plainly in another
OUTSIDE = "outside"  # and the line that is nobody's


class Subject(Record):
    bias: float
    nearness: float
    shared: float
    name: float
    vague: Terms


class Settings(Record):
    lean: float
    tie: float
    model_weight: float
    nearly: float
    when_named: float
    pull: float
    weights: Fit
    subject: Subject
    sorts: dict[str, Demand]

    @classmethod
    def of(cls, release: Release) -> Self:
        return cls.model_validate(release.settings["ranking"])

    def demands(self, tools: Mapping[str, Manifest]) -> dict[str, Demand]:
        """By label."""
        own = (tool for tool in tools.values() if tool.source == "specialist")
        return self.sorts | {tool.name: _demand(tool) for tool in own}


def _demand(tool: Manifest) -> Demand:
    """It is asked for as its built-in agent's scope has it."""
    scope = templates().get(tool.family, templates()[DEFAULT_AGENT]).scope
    return Demand(
        kind=tool.kind or scope.task_kinds[0],
        says=f"a request to {tool.summary[:1].lower()}{tool.summary[1:]}",
        line=tool.family,
        domain="" if EVERY_DOMAIN in scope.domains else scope.domains[0],
        inputs=scope.inputs,
        outputs=scope.outputs,
        tools=(tool.name,),
        permissions=tool.actions,
        tool=tool.name,
    )
