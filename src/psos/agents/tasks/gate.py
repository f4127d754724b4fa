"""The gate before each step: act, use a tool or delegate. A step that lacks something asks, and one that
no tool serves abstains."""

from psos.core.identity.profile import Action
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.task import Gate

UNSURE = 0.5  # that this is the tool meant
POOR = 0.3  # chance of success, by the record
CAUTIOUS_LEVEL = 2  # asks before anything that exists is changed
WRITTEN_BY_MODEL = ("summarise", "draft", "translate")


def choose_gate(tool: Manifest) -> Gate:
    return (
        Gate.DELEGATE if tool.name == "lookup" else Gate.ACT if tool.name in WRITTEN_BY_MODEL else Gate.TOOL
    )


def lower_if_unsure(door: TaskDoor) -> None:
    step = door.docket.step
    tool = door.tools[step.tool]
    if tool.result or Action.WRITE not in tool.actions:
        return
    if step.sure < UNSURE:
        door.docket.lower(CAUTIOUS_LEVEL, f"I am not sure that I understood “{step.words}”.")
    elif door.competence(step.tool).chance < POOR:
        door.docket.lower(CAUTIOUS_LEVEL, f"My recent record with the {step.tool} tool is poor.")
