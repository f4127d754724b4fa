"""The tool that makes tools."""

import re
from collections.abc import Sequence

from psos.agents.tools.job import Job, Tool, Unclear, Work
from psos.agents.workshop.reading import REVISING, examples_in, name_in, split_request
from psos.agents.workshop.writer import write
from psos.core.links import Link
from psos.core.tasks.task import Outcome
from psos.core.workshop.design import Design, Order, Unfit
from psos.core.workshop.workbench import TOOLMAKING, Proposal
from psos.errors import PsosError
from psos.text.counting import counted

EXAMPLES_WANTED = "Give three or more examples of what goes in and what comes out, as in: Ada -> A, Bo -> B"


def make_tool(job: Job) -> Work:
    try:
        proposal = job.door.workbench.propose(_order(job), lambda commission: write(job.door, commission))
    except Unfit as unfit:
        raise Unclear(f"{unfit} Please give the examples again.", "examples") from None
    if not proposal.is_admitted:
        raise PsosError(_failure(proposal))
    design = proposal.design
    held_back = sum(example.is_held_back for example in design.examples)
    said = (
        f"I wrote the {design.name} tool. It passed {counted(len(design.examples), 'example')} "
        f"({held_back} held back from the model), and the tests of bad input, side effects and limits. "
        "It does nothing until you approve it in the Workshop, on the Agents page."
    )
    link = Link(kind="workshop", id=f"{design.agent} {proposal.version}", label="See it, and decide")
    return Work(Outcome(said=said, result=design.code, links=(link,)))


def _order(job: Job) -> Order:
    """A form fills the slots. Otherwise they are read from the request, and from any replies."""
    slots = job.step.arguments
    description, examples = split_request(job.step.words) if all(map(job.is_reply, slots)) else ("", "")
    former = _revised(job, job.door.workbench.tools())
    revises = slots.get("revises") or (former.tool if former else "")
    description = slots.get("description") or ("" if revises else description)
    if not (description or revises):
        raise Unclear("What should the tool do?", "description")
    if not ((examples := slots.get("examples") or examples) or "revises" in slots):
        raise Unclear(EXAMPLES_WANTED, "examples")
    return Order(
        description=description,
        examples=examples_in(examples, former.takes_text if former else ()) if examples else (),
        name=slots.get("name") or name_in(job.step.words),
        revises=revises,
    )


def _revised(job: Job, own: Sequence[Design]) -> Design | None:
    if "description" in job.step.arguments or "revises" in job.step.arguments:
        return next((design for design in own if design.tool == job.step.arguments.get("revises")), None)
    return next(
        (d for d in own if re.search(rf"{REVISING.pattern}{d.name.replace('_', '[ _]')}\b", job.step.words)),
        None,
    )


def _failure(proposal: Proposal) -> str:
    nearest = f" {failures[0]}" if (failures := proposal.report.failures) else ""
    return (
        f"None of the code that I wrote passed its tests, so I propose no tool.{nearest} "
        "My nearest try is in the Workshop, on the Agents page, where you can correct it."
    )


TOOLS: dict[str, Tool] = {TOOLMAKING: make_tool}
