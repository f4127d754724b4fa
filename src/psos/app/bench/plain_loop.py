"""The baseline: the model thinks, calls a tool, reads what came back, and so on until it is done.

It has the same model and the same tools, with their checks. It also gets worked examples, the folder's
listing, and a grammar that keeps each call well formed.
"""

import json
from pathlib import Path

from psos.agents.tools.registry import use_tool
from psos.app.host import Host
from psos.app.tasks import Brief
from psos.core.inference.jobs import Message, Prompt, Sampling
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.interruptions import Waiting
from psos.core.tasks.manifest import Manifest
from psos.core.tasks.task import Gate, Step
from psos.errors import Cancelled, explain
from psos.progress import Watch

MOST_TURNS = 8
MOST_OBSERVED_CHARS = 300
ENDINGS = ("finish", "give_up")
EXAMPLES = (
    "Files: a.png, b.png, sales.csv\n"
    "Request: Put the total of the sales in sum.txt, then move the pictures to Art",
    'Thought: First I total the table.\nAction: total {"files": "sales.csv", "into": "sum.txt"}',
    "Observation: Total Price: 84. Saved as sum.txt.",
    'Thought: Now I move the pictures.\nAction: move {"files": "*.png", "to": "Art"}',
    "Observation: Moved 2 files to Art.",
    "Thought: Both parts are done.\nAction: finish {}",
    "Files: plan.md\nRequest: plan.md should say June, not May",
    'Thought: I replace the month.\nAction: replace {"old": "May", "new": "June", "files": "plan.md"}',
    "Observation: Replaced “May” with “June” in plan.md, 1 time.",
    "Thought: That was all.\nAction: finish {}",
    "Files: plan.md\nRequest: Order me a pizza",
    "Thought: No tool can do that.\nAction: give_up {}",
)


def think_and_act(host: Host, request: str, folder: Path, watch: Watch) -> bool:
    """Whether the model called the task done."""
    task = host.tasks.open(request, Brief(str(folder)))
    door, lineup = host.doors.for_task(task, watch, lambda task: None), host.doors.lineup(watch)
    tools = {name: _slots(tool) for name, tool in door.tools.parsed.items()}
    listed = "\n".join(
        f"{name}({', '.join(f'{slot}: {holds}' for slot, holds in tools[name].items())}): {tool.summary}"
        for name, tool in door.tools.parsed.items()
    )
    system = f"Do the request, one action at a time. End with finish, or give_up. The tools:\n{listed}"
    fixed = [
        Message("system", system),
        *(Message("assistant" if at % 2 else "user", text) for at, text in enumerate(EXAMPLES)),
    ]
    names = ", ".join(entry.path + "/" * entry.is_folder for entry in door.files.entries())
    messages = [*fixed, Message("user", f"Files: {names}\nRequest: {request}")]
    try:
        for _ in range(MOST_TURNS):
            prompt = Prompt("think and act", tuple(messages), "Thought:", len(fixed))
            reply = lineup.generate(prompt, Sampling(max_tokens=160, grammar=_grammar(tools))).text
            name, _, arguments = reply.partition("Action: ")[2].partition(" ")
            if name in ENDINGS:
                return name == "finish"
            observed = _call(door, name, arguments)[:MOST_OBSERVED_CHARS]
            messages += [
                Message("assistant", f"Thought: {reply.strip()}"),
                Message("user", f"Observation: {observed}"),
            ]
        return False
    finally:
        host.tasks.delete(task.id)


def _slots(tool: Manifest) -> dict[str, str]:
    return {name: slot.holds for name, slot in tool.slots.items()} | (
        {"into": "a file for the result"} if tool.result else {}
    )


def _grammar(tools: dict[str, dict[str, str]]) -> str:
    rules = [
        f'root ::= [^\\n]{{1,120}} "\\nAction: " ({" | ".join([*(f"call-{name}" for name in tools), "end"])})'
    ]
    for name, slots in tools.items():
        pair = f'"\\"" ({" | ".join(map(json.dumps, slots))}) "\\": \\"" [^"\\\\\\n]* "\\""'
        pairs = f'({pair} (", " {pair}){{0,3}})?' if slots else ""
        rules.append(f'call-{name} ::= "{name} {{" {pairs} "}}"')
    return "\n".join([*rules, f'end ::= ({" | ".join(map(json.dumps, ENDINGS))}) " {{}}"'])


def _call(door: TaskDoor, name: str, arguments: str) -> str:
    docket = door.docket
    try:
        given = json.loads(arguments)
        # The model's words count as the owner's here, or the door would hold it to a plan.
        docket.task = docket.task.but(replies=(*docket.task.replies, *given.values()))
        docket.task = docket.task.but(steps=docket.task.steps[: docket.task.at])  # or to a check that failed
        docket.plan([Step(tool=name, words=docket.task.contract.request, arguments=given)])
        docket.begin(Gate.TOOL)
        docket.hold(outcome := use_tool(door))
        return (
            f"{outcome.said} {outcome.result}"
            if door.conclude_step()
            else f"{outcome.result} A check failed."
        )
    except Cancelled:
        raise
    except Waiting:
        return "That needs approval, which was not given."
    except Exception as error:
        return f"Error: {explain(error)}"
