"""Tells the file that a step is to write from those that it is to read."""

import re

from psos.agents.tasks.request import Request
from psos.core.tasks.manifest import Manifest

TARGET = re.compile(r"(?i)(\b(?<!according )(to|into|as|called|named|name|it)|>) (the file )?$")
SOURCE = re.compile(r"(?i)\b(of|from|rename|has|there (is|should be) an?|i saved) $")
ONLY_LOOKS = ("search", "git", "test", "python", "shell")


def output(request: Request, tool: Manifest, text: str, marked: str, sources: str) -> str:
    """Its stand-in, or "". A new name that the parser marked as a source is a file that is missing."""
    new, existing = (request.stand_ins(kind, within=text) for kind in ("new", "file"))
    if "files" in tool.slots and not existing:
        new = [
            name
            for name in new
            if not SOURCE.search(text[: text.index(name)])
            or (len(new) == 1 and tool.result and not sources and name in marked)
        ]
    if plain := [name for name in new if name in marked]:
        return plain[-1]
    if spare := [name for name in new if name not in sources or existing or tool.name in ("write", "list")]:
        return spare[-1]
    if not existing or tool.name == "move":
        return ""
    last, reads = existing[-1], "files" in tool.slots
    before = text[: text.rindex(last)]
    said_in = not reads and tool.name not in ONLY_LOOKS and before.lower().endswith(" in ")
    is_target = last in marked or (TARGET.search(before) and (len(existing) > 1 or last not in sources))
    return last if tool.name == "write" or said_in or is_target else ""
