"""The gate before each step: act, use a tool or delegate. A step that lacks something asks, and one that
no tool serves abstains."""

from psos.core.identity.profile import HANDOFF, Action
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.task import Gate

UNSURE = 0.5  # that this is the tool meant
POOR = 0.3  # chance of success, by the record
ASKS_FOR_THE_PLAN, ASKS_BEFORE_CHANGES = 1, 2  # levels
WRITTEN_BY_MODEL = ("summarise", "draft", "translate")


def choose_gate(tool: Manifest) -> Gate:
    if tool.name in ("lookup", HANDOFF):
        return Gate.DELEGATE
    return Gate.ACT if tool.name in WRITTEN_BY_MODEL else Gate.TOOL


def lower_if_unsure(door: TaskDoor) -> None:
    step = door.docket.step
    tool = door.tools[step.tool]
    if Action.WRITE not in tool.actions or (tool.result and "into" not in step.arguments):
        return
    if step.sure < UNSURE:
        door.docket.lower(
            ASKS_FOR_THE_PLAN, f"Please check that this plan is what you mean by “{step.words}”."
        )
    elif not tool.result and door.competence(step.tool).chance < POOR:
        door.docket.lower(ASKS_BEFORE_CHANGES, f"My recent record with the {step.tool} tool is poor.")
