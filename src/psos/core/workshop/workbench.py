"""The workshop, as a task's door offers it: an agent may propose a tool, and use one that was approved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from psos.core.governance.guard import Guard
from psos.core.governance.policy import Deed
from psos.core.identity.profile import Action
from psos.core.tasks.acts import Run
from psos.core.tasks.docket import Docket
from psos.core.tasks.gateway import Gateway
from psos.core.tasks.records import Records
from psos.core.workshop.calling import Called, call
from psos.core.workshop.commission import Commission
from psos.core.workshop.design import Design, Order, Value, require_usable
from psos.core.workshop.rack import Altered, Standing
from psos.core.workshop.testing import Report, examine

TOOLMAKING = "toolmaking"
TRYING_OUT = "# The code that the model writes for a new tool, on your examples and on bad input"


@dataclass(frozen=True)
class Proposal:
    version: str
    design: Design
    report: Report
    is_admitted: bool


@dataclass(frozen=True)
class Workbench:
    _docket: Docket
    _gateway: Gateway
    _guard: Guard
    _records: Records

    def tools(self) -> list[Design]:
        """Those in use that this agent has written, and whose domain it may read."""
        rack, agent = self._records.rack, self._guard.law().agent
        own = [v for v in rack.versions.all() if v.design.agent == agent.name and agent.covers(v.domain)]
        own = [version for version in own if version.design.digest == rack.pin(version.design.tool)]
        self._guard.judge(
            Deed(Action.READ), self._records.vault.chosen([v.domain for v in own]) if own else ()
        )
        return [version.design for version in own]

    def propose(self, order: Order, write: Callable[[Commission], str]) -> Proposal:
        """`write` gives the code. All else about the tool, its results included, is settled here."""
        if self._docket.step.tool != TOOLMAKING:
            raise self._guard.refusal(Action.TEST, "The plan holds no step that may write a tool now.")
        rack = self._records.rack
        design, home = rack.draft(order, self._guard.agent, self._docket.home)

        def judge(stage: str) -> None:
            self._guard.judge(Deed(Action.TEST, tool=TOOLMAKING), [home], stage=stage, written=design.tool)

        def trial(attempt: Design) -> Report:
            judge("trial")
            return examine(attempt, self._guard.watch)

        judge("draft")
        with self._gateway.doing(Run(code=TRYING_OUT)):
            code = write(Commission(design, trial))
            judge("submit")
            version = rack.submit(design.but(code=code), home, self._guard.watch, self._docket.task.id)
        is_admitted = rack.standing(version) is Standing.PROPOSED
        return Proposal(version.id, version.design, rack.certificate(version).report, is_admitted)

    def use(self, values: Sequence[Value]) -> Called:
        """The step's own tool. The act shows the call and not the code, which stays in its own domain."""
        tool = self._docket.step.tool
        try:
            if not (version := self._records.rack.running(tool)):
                raise Altered
        except Altered as altered:
            raise self._guard.refusal(Action.TEST, str(altered)) from None
        require_usable(values)
        design, home = version.design, self._records.vault.domain(version.domain)
        self._guard.judge(Deed(Action.TEST, tool=tool), [home], pin=design.digest)
        with self._gateway.doing(Run(code=f"{design.name}({', '.join(map(repr, values))})")):
            return call(design.code, values, self._guard.watch)
