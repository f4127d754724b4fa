"""The records of the audit log, in the owner's words."""

from collections.abc import Mapping

from psos.app.wording import ACTIONS
from psos.core.governance.audit import OWNER, Event
from psos.core.identity.profile import Action
from psos.core.tasks.manifest import Manifest

ACTORS = {
    OWNER: "You",
    "scheduler": "Upkeep",
    "broker": "Broker",
    "policy": "Your policy",
    "kernel": "Kernel",
}
DEEDS = {
    "activate": "Put a version into use",
    "activate agent": "Activated an agent",
    "activate model": "Chose a model",
    "add": "Added documents",
    "add account": "Added an account",
    "add calendar": "Added a calendar",
    "add domain": "Added a domain",
    "add reminder": "Added a reminder",
    "add server": "Added a server of tools",
    "add task": "Scheduled a task",
    "add todo": "Added a to-do or a reminder",
    "amend constitution": "Changed the constitution",
    "approve": "Approved a request",
    "back up": "Began a backup",
    "build on": "Built on an earlier task",
    "cancel task": "Ended a task",
    "change passphrase": "Changed the passphrase",
    "correct": "Marked a result as wrong",
    "create agent": "Made an agent",
    "create course": "Made a course",
    "decline": "Declined a request",
    "delete course": "Deleted a course",
    "delete report": "Deleted an imaging report",
    "delete task": "Deleted a task",
    "deliver": "Had a message delivered",
    "distrust key": "Stopped trusting a key",
    "end scheduled backups": "Turned scheduled backups off",
    "end task": "Ended a task",
    "export": "Exported a document",
    "export everything": "Exported everything",
    "export lineage": "Exported a lineage file",
    "follow folders": "Had watched folders caught up",
    "follow lineage": "Began to follow an agent's upstream",
    "forget": "Forgot documents",
    "forget memory": "Deleted a memory",
    "grant": "Granted a version a capability",
    "hand in tool": "Handed in a tool",
    "import": "Imported an Anki package",
    "import chats": "Imported chats",
    "import lineage": "Imported a lineage file",
    "install": "Began to install the imaging libraries",
    "installed": "Installed the imaging libraries",
    "keep account": "Wrote an account of a task",
    "lease": "Borrowed a credential",
    "leave keyring": "Took the key out of the keyring",
    "lend account": "Lent an account",
    "look upstream": "Looked for new releases upstream",
    "lower level": "Lowered its own level",
    "made": "Carried out an act",
    "move": "Moved documents to another domain",
    "overrule": "Overruled a mark",
    "pin tool": "Pinned a server's tool",
    "publish lineage": "Published its releases",
    "quote records": "Quoted from the records",
    "read back": "Checked which version is in use",
    "reject": "Turned a version down",
    "remember": "Kept a memory",
    "remove account": "Removed an account",
    "remove backup": "Removed an old backup",
    "remove calendar": "Removed a calendar",
    "remove correction": "Took a correction back",
    "remove model server": "Removed the model server",
    "remove server": "Removed a server of tools",
    "remove tool": "Deleted a written tool",
    "renew recovery key": "Made a new recovery key",
    "restore": "Restored an earlier state",
    "resume": "Resumed all agents",
    "retire agent": "Retired an agent",
    "revise memory": "Revised a memory",
    "revise profile": "Changed an agent's profile",
    "roll back": "Rolled a version back",
    "schedule backups": "Scheduled backups",
    "send": "Sent a message",
    "set autonomy": "Set an agent's level",
    "set contact": "Set whom an agent talks to",
    "set model server": "Set up a model server",
    "shred": "Shredded a domain",
    "start task": "Started a task",
    "stay on release": "Chose a release to stay on",
    "step": "Began a step",
    "stop": "Stopped all agents",
    "trust key": "Trusted a key",
    "turn model server off": "Turned the model server off",
    "turn model server on": "Turned the model server on",
    "undo": "Undid a task",
    "unfollow lineage": "Stopped following an agent's upstream",
    "unlock": "Opened the vault",
    "unwatch": "Stopped watching a folder",
    "use keyring": "Put the key in the keyring",
    "use model server": "Used the model server",
    "verify": "Passed its checks",
    "watch": "Began to watch a folder",
}
SETBACKS = {
    "approve": "Approved a request that had expired",
    "build on": "Was not allowed to build on an earlier task",
    "check pin": "Found that a server's tool had changed",
    "continuity": "Failed its test of continuity",
    "deliver": "Had a message refused on delivery",
    "import lineage": "Had a lineage file refused",
    "lease": "Was refused a credential",
    "lend account": "Took an account back",
    "look upstream": "Was not allowed to look upstream",
    "publish lineage": "Was not allowed to publish",
    "remember": "Had a memory refused",
    "send": "Had a message refused",
    "verify": "Failed a check",
}


def who(event: Event) -> str:
    return ACTORS.get(event.actor, f"{event.actor.capitalize()} agent")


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
