"""The Auto-Index and the permissions, in the owner's words."""

from psos.core.governance.autonomy import Cell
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


def sentence(parts: tuple[str, ...]) -> str:
    text = "; ".join(parts)
    return f"{text[0].upper()}{text[1:]}." if text else "None."
