"""Uses a tool that was written in the workshop."""

from psos.agents.tools.added.arguments import arguments_for
from psos.agents.tools.delivery import cut
from psos.agents.tools.job import Job, Work
from psos.core.tasks.task import Outcome
from psos.errors import PsosError


def use_written(job: Job) -> Work:
    tool = job.door.tools[job.step.tool]
    values = [value for value in arguments_for(job).values() if isinstance(value, str | int | float)]
    called, given = job.door.workbench.use(values), " and ".join(f"“{str(v)[:60]}”" for v in values)
    if called.failure or called.value is None:
        why = f" {called.failure}" if called.failure else ""
        raise PsosError(f"The {tool.called} tool has no answer for {given}.{why}")
    note = f"Version {tool.version} of the {tool.called} tool, which you approved."
    said = f"For {given}, the {tool.called} tool gives:\n{cut(str(called))}"
    return Work(Outcome(said=said, result=str(called), notes=(note,)))
