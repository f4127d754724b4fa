"""Fills a tool's slots. Code takes the names and quotations, and the model marks the rest."""

import re

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.marking import marked
from psos.agents.tasks.mending import QUOTE, mended
from psos.agents.tasks.outputs import output
from psos.agents.tasks.request import STAND_IN, Request
from psos.core.door import Door
from psos.core.tasks.manifest import Manifest

PAIR = re.compile(
    rf"(?i)\b(?:replace|change|swap)(?: \w+){{0,4}}? ({QUOTE}) (?:with|to|for|by|into) ({QUOTE})"
)
A_PLACE = re.compile(
    r"(?i)\b(folder|directory|(to|into|in|under) (?!(the |a )?(new\d|file\d|new name|name|case|be\b)))"
)


def fill(door: Door, lexicon: Lexicon, request: Request, tool: Manifest, text: str) -> dict[str, str]:
    into = output(request, tool, text) if tool.result or "into" in tool.slots else ""
    found = {"into": into}
    if "keep" in tool.slots:
        found["keep"] = ", ".join(
            spared["what"] or spared["stays"] for spared in lexicon.exception.finditer(text)
        )
        text = re.sub(r"(,? (but|and))? ?\|", "", lexicon.exception.sub("|", text))
    if "language" in tool.slots:
        found["language"] = next(
            (w for w in reversed(re.findall(r"\w+", text)) if w.lower() in lexicon.languages), ""
        )
    named = [name for name in request.stand_ins("file", "new", within=text) if name != into]
    if evident := _evident(lexicon, tool, text, into, named):
        found |= evident
    elif tool.program and text.strip():
        spans = {slot: span for slot, span in marked(door, tool.program, text).items() if slot in tool.slots}
        found |= mended(lexicon, tool, text, spans, into)
    if "files" in tool.slots and not found.get("files"):
        found["files"] = ", ".join(
            name for name in named if all(name not in value for value in found.values())
        )
    return {slot: request.restored(value) for slot, value in found.items() if value}


def _evident(lexicon: Lexicon, tool: Manifest, text: str, into: str, named: list[str]) -> dict[str, str]:
    """The slots, where the quotations and names leave no doubt. That spares the model's time."""
    quotes = re.findall(QUOTE, text)
    if tool.program in ("text_to_write", "search_for", "folder_name") and len(quotes) == 1:
        return {"to" if tool.name == "folder" else "text": quotes[0]}
    literal = re.search(r":\s+(.+)", text)
    if tool.program == "text_to_write" and literal and not STAND_IN.search(literal[1]):
        return {"text": literal[1]}
    if tool.name == "replace" and (pair := PAIR.search(text)):
        return {"old": pair[1], "new": pair[2]}
    if tool.name in ("rename", "copy") and into and not A_PLACE.search(text):
        return {"files": ", ".join(named)}
    only_names = not (lexicon.narrowing.search(text) or re.search(r"(?i)\b(all|every\w*|files)\b", text))
    if tool.program == "choose_files" and only_names and len(named) > (tool.name == "merge"):
        return {"files": ", ".join(named)}
    return {}
