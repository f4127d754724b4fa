"""The records of the audit log, in the owner's words."""

from collections.abc import Mapping

from psos.app.wording import ACTIONS
from psos.core.governance.audit import OWNER, Event
from psos.core.identity.profile import Action
from psos.core.tasks.manifest import Manifest

DEEDS = {
    "activate model": "Chose a model",
    "add": "Added documents",
    "add account": "Added an account",
    "add calendar": "Added a calendar",
    "add domain": "Added a domain",
    "add reminder": "Added a reminder",
    "add task": "Scheduled a task",
    "add todo": "Added a to-do or a reminder",
    "amend constitution": "Changed the constitution",
    "approve": "Approved a request",
    "cancel task": "Ended a task",
    "change passphrase": "Changed the passphrase",
    "correct": "Marked a result as wrong",
    "activate agent": "Activated an agent",
    "create agent": "Made an agent",
    "deliver": "Had a message delivered",
    "lend account": "Lent an account",
    "retire agent": "Retired an agent",
    "send": "Sent a message",
    "set contact": "Set whom an agent talks to",
    "decline": "Declined a request",
    "delete task": "Deleted a task",
    "end task": "Ended a task",
    "export": "Exported a document",
    "forget memory": "Deleted a memory",
    "lease": "Borrowed a credential",
    "import chats": "Imported chats",
    "leave keyring": "Took the key out of the keyring",
    "lower level": "Lowered its own level",
    "made": "Carried out an act",
    "remember": "Kept a memory",
    "remove account": "Removed an account",
    "remove calendar": "Removed a calendar",
    "remove correction": "Took a correction back",
    "renew recovery key": "Made a new recovery key",
    "restore": "Restored an earlier state",
    "resume": "Resumed all agents",
    "revise memory": "Revised a memory",
    "revise profile": "Changed an agent's profile",
    "set autonomy": "Set an agent's level",
    "overrule": "Overruled a mark",
    "start task": "Started a task",
    "step": "Began a step",
    "stop": "Stopped all agents",
    "undo": "Undid a task",
    "unlock": "Opened the vault",
    "use keyring": "Put the key in the keyring",
    "verify": "Passed its checks",
}
SETBACKS = {
    "approve": "Approved a request that had expired",
    "deliver": "Had a message refused on delivery",
    "lend account": "Took an account back",
    "send": "Had a message refused",
    "lease": "Was refused a credential",
    "verify": "Failed a check",
}


def who(event: Event) -> str:
    return {OWNER: "You", "scheduler": "Upkeep", "broker": "Broker", "policy": "Your policy"}.get(
        event.actor, f"{event.actor.capitalize()} agent"
    )


def what(event: Event, tools: Mapping[str, Manifest]) -> str:
    """An action that has no wording here is shown by its name."""
    facts, name = event.facts, event.action
    if event.actor != OWNER and name in set(Action):
        asks = facts.get("verdict") == "ask"
        lead = "Was refused leave" if not event.allowed else "Needed your approval" if asks else "Was allowed"
        said = f"{lead} to {ACTIONS[Action(name)]}"
    elif event.allowed:
        said = DEEDS.get(name, name.capitalize())
    else:
        said = SETBACKS.get(name, f"Was refused: {name}")
    tool = tools.get(facts.get("tool", ""))
    level = f"level {facts['level']}" if name in ("set autonomy", "lower level") and "level" in facts else ""
    detail = tool.summary if tool else level or facts.get("state", "")
    return f"{said} ({detail})" if detail else said
