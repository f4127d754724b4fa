"""Tells the file that a step is to write from those that it is to read."""

import re

from psos.agents.tasks.request import Request
from psos.core.tasks.manifest import Manifest

SAVING = (
    r"\b(put|writ|sav|stor|not|list|record|need|want|jot|giv|leav|stick|drop|go|then|please|result|answer)"
)
SOURCE = re.compile(
    r"(?i)(\b(of|from|total|sum|summari[sz]e|rename|convert|translate|copy|move|filter|duplicate|up)"
    rf"|^(?!.*{SAVING}).*\bin) (the file )?$"
)
TARGET = re.compile(r"(?i)(\b(?<!according )(to|into|as|called|named|name|it)|>) (the file )?$")
ONLY_LOOKS = ("search", "git", "test", "python", "shell")


def output(request: Request, tool: Manifest, text: str) -> str:
    """Its stand-in, or "". A name that does not exist may instead be a source that is missing."""
    new, existing = (request.stand_ins(kind, within=text) for kind in ("new", "file"))
    before = {name: text[: text.index(name)] for name in (*new, *existing)}
    reads = "files" in tool.slots
    if len(new) == 1 and reads and not existing:
        sentence = before[new[0]].rpartition(". ")[2]
        points_back = re.search(r"(?i)\b(their|its|those|them)\b", sentence)
        if (SOURCE.search(sentence) and not points_back) or (
            tool.name == "move" and not TARGET.search(sentence)
        ):
            return ""
    if new:
        return next((name for name in reversed(new) if TARGET.search(before[name])), new[-1])
    if not existing or tool.name == "move":
        return ""
    last = existing[-1]
    said_in = not reads and tool.name not in ONLY_LOOKS and before[last].lower().endswith(" in ")
    return last if tool.name == "write" or said_in or TARGET.search(before[last]) else ""
