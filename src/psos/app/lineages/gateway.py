"""What stands between an agent and an upstream folder. It is asked anew each time."""

from pathlib import Path

from psos.core.governance.guard import Governance
from psos.core.identity.contact import UPSTREAM
from psos.core.identity.profile import Life, Profile
from psos.errors import PsosError


def barrier(governance: Governance, agent: Profile, sending: bool) -> str:
    contact = governance.contacts.of(agent.name)
    if agent.life is not Life.ACTIVE:
        return f"The {agent.name} agent is {agent.life}, and can do nothing until you activate it."
    if (contact.sends_to if sending else contact.receives_from)(UPSTREAM):
        return ""
    doing = "publish to" if sending else "receive from"
    return f"The {agent.name} agent may not {doing} an upstream folder. Set it to connected or upstream-only."


def require_open(governance: Governance, agent: Profile, sending: bool) -> None:
    governance.stop.check()
    why = barrier(governance, agent, sending)
    governance.audit.record(agent.name, "publish lineage" if sending else "look upstream", not why)
    if why:
        raise PsosError(why)


def outside_folder(governance: Governance, folder: Path) -> Path:
    if not (folder := folder.resolve()).is_dir():
        raise PsosError(f"There is no folder “{folder}”.")
    if any(map(folder.is_relative_to, governance.protected)):
        raise PsosError("That folder is the program's own. Choose another.")
    return folder
