"""The Auto-Index and the permissions, in the owner's words."""

from psos.core.governance.autonomy import Cell
from psos.core.identity.contact import State
from psos.core.identity.profile import Action

LEVEL_SENTENCES = (
    "It only looks, asks even for that, and changes nothing.",
    "It reads freely, and asks before everything else.",
    "It makes new files by itself, and asks before it changes yours.",
    "It makes any change that can be undone, and asks before it sends.",
    "It also sends mail by itself, to those whom you have granted.",
)
ACTIONS = {
    Action.PLAN: "Follow a plan",
    Action.READ: "Read files",
    Action.WRITE: "Make changes",
    Action.TEST: "Run code and tests",
    Action.RECOVER: "Repair a failed step",
    Action.INSTALL: "Install software",
    Action.NETWORK: "Use the web",
    Action.MESSAGE: "Send messages",
    Action.DEPLOY: "Publish",
    Action.SPEND: "Spend money",
    Action.CALCULATE: "Calculate",
    Action.INFER: "Use the model",
}
CELLS = {
    Cell.NO: "Never",
    Cell.ASK: "Ask me first",
    Cell.NEW_FILES: "New files; otherwise ask",
    Cell.UNDOABLE: "If undoable; otherwise ask",
    Cell.SANDBOX: "In the sandbox",
    Cell.IN_WORKSPACE: "In the task's folder",
    Cell.LISTED_HOSTS: "Listed hosts; otherwise ask",
    Cell.BY_GRANT: "If granted; otherwise ask",
    Cell.YES: "Without asking",
}
STATES = {
    State.SAME_OWNER_ONLY: ("Only my agents", "It talks with your other agents, and with no upstream."),
    State.CONNECTED: ("Connected", "It talks with your other agents, and with its upstream folder."),
    State.RECEIVE_ONLY: ("Receive only", "It sends nothing. Its web, mail and server tools are off."),
    State.SEND_ONLY: ("Send only", "It takes no message, from an agent or from upstream."),
    State.ALLOWLIST: (
        "Allowlist",
        "It talks only with those ticked below, and reaches only the hosts listed.",
    ),
    State.UPSTREAM_ONLY: (
        "Upstream only",
        "It talks only with upstream. Its web, mail and server tools are off.",
    ),
    State.ISOLATED: ("Cut off", "Nobody, and no web, mail or server. It still works for you here."),
}


def sentence(parts: tuple[str, ...], between: str = "; ") -> str:
    text = between.join(parts)
    return f"{text[0].upper()}{text[1:]}." if text else "None."
