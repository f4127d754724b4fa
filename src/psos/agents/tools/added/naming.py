"""Where a request names an added tool."""

import re
from collections.abc import Sequence

from psos.agents.tasks.request import Request
from psos.agents.tools.added.values import spaced
from psos.core.tasks.manifest import Manifest

USING = r"(?:use|using|call|invoke|run|via|with|through|ask)\s+(?:the\s+|my\s+)?"
# "Do not use it", "without the"
REFUSING = re.compile(r"(?i)\b(not|don'?t|never|without|instead of)\s+(\w+\s+){0,2}$")


def own_name(tool: Manifest) -> str:
    """Without its server's."""
    return tool.called or tool.name.partition(".")[2] or tool.name


def named(tools: Sequence[Manifest], typed: str) -> list[Manifest]:
    """Those named most exactly. A name in a quotation, a file's name or an address is none."""
    text = Request.parse(re.sub(r"`([\w.-]+)`", r"\1", typed), ())
    masked = text.text
    for stand_in, name in text.names.items():  # "units.convert" looks like a file
        if name.typed.lower() in (tool.name for tool in tools):
            masked = masked.replace(stand_in, name.typed)
    for patterns in zip(*map(_spellings, tools), strict=True):
        places = (re.search(pattern, masked) for pattern in patterns)
        found = [
            tool
            for tool, place in zip(tools, places, strict=True)
            if place and not REFUSING.search(masked[: place.start()])
        ]
        if found:
            return found
    return []


def is_refused(tools: Sequence[Manifest], typed: str) -> bool:
    """Whether it says to do without one of them."""
    places = (re.search(pattern, typed) for tool in tools for pattern in _spellings(tool))
    return any(place and REFUSING.search(typed[: place.start()]) for place in places)


def without_name(tool: Manifest, typed: str) -> str:
    for pattern in _spellings(tool):
        rest, count = re.subn(rf"{pattern}(?:\s+tool\b)?(?::|\s+(?:to|on|with|for)\b)?", " ", typed, count=1)
        if count:
            return rest.strip()
    return typed


def _spellings(tool: Manifest) -> list[str]:
    """From the most exact. A name that is an everyday word needs "tool" beside it, or `name=value` after."""
    own, edge = own_name(tool), r"(?![\w-]|\.\w)`?"
    loose = r"[\s_-]?".join(map(re.escape, spaced(own).split()))
    start = rf"(?i)(?<![\w./-])(?:{USING})?`?"
    never = "(?!)"
    return [
        start + re.escape(tool.name) + edge if tool.name != own else never,
        start + re.escape(own) + edge if "_" in own else never,
        rf"{start}(?:{loose}{edge}\s+tool\b|tool\s+`?{loose}{edge}|{loose}(?=:?\s+\w+=))",
        rf"(?i)\b(?:use|using|invoke)\s+(?:the\s+|my\s+)?`?{loose}{edge}(?=\s*(?:[:,.]|$|(?:to|on|with|for)\b))",
    ]
