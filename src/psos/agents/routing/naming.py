"""Finds the agent that the owner calls on: "@grant …", "ask the grant agent to …"."""

import re
from collections.abc import Iterable

from psos.core.identity.profile import Profile

OPENING = r"^\W*?(?:(?:please|hey|hi|ok|now|can you|could you)\W+)*"
FORMS = (
    r"(?<![\w.])@{name}(?![\w@-]|\.\w)[,:]?",
    OPENING + r"(?:ask|tell|have|get|let|use)\s+(?:the\s+|my\s+)?{name}\s+agent\b[,:]?(?:\s+to\b)?",
    OPENING + r"(?:the\s+)?{name}\s+agent\s*[,:]",
    r",?\s(?:using|via)\s+(?:the|my)\s+{name}\s+agent\W*$",
)


def called_on(request: str, agents: Iterable[Profile]) -> tuple[str, str]:
    """Its name, or "", and the request without the words that call on it."""
    for agent in sorted(agents, key=lambda agent: -len(agent.name)):
        spellings = {agent.name, re.sub(r"(?i)\s+agent$", "", agent.title)} - {""}
        name = "|".join(r"[\s-]".join(map(re.escape, re.split(r"[\s-]", each))) for each in spellings)
        for form in FORMS:
            if found := re.search(form.format(name=f"(?:{name})"), request, re.IGNORECASE):
                rest = f"{request[: found.start()].rstrip()} {request[found.end() :].lstrip()}".strip()
                return agent.name, rest or request
    return "", request
