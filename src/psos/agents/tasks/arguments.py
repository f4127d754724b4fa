"""Fills a tool's slots with the owner's own words. Code checks that no condition or name was left out."""

import re

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.marking import marked
from psos.agents.tasks.outputs import output
from psos.agents.tasks.parser import Mark, Parser
from psos.agents.tasks.request import STAND_IN, Request
from psos.core.door import Door
from psos.core.tasks.manifest import Manifest

QUOTE = re.compile(r'"text\d+"')
LISTED = ("files", "keep", "only", "folders")  # slots that several phrases can fill
UP_TO_A_STOP = r"(?:[^,.;!?|]|\.(?=\w))*"
TRAILING = re.compile(
    r"(?i)\s(to|into|in|should|belongs?|go(es)?|over)(\s(the|a|my|new|folder|called|named))*\s*$"
)


def fill(
    door: Door, parser: Parser, lexicon: Lexicon, request: Request, tool: Manifest, text: str
) -> dict[str, str]:
    writes = tool.result or "into" in tool.slots
    found = _best(parser.marks(text, tool.name, [*tool.slots, *["into"] * writes]))
    if writes:
        found["into"] = output(request, tool, text, found.get("into", ""), found.get("files", ""))
    if "keep" in tool.slots:
        spared = [match["what"] or match["stays"] for match in lexicon.exception.finditer(text)]
        found["keep"] = ", ".join(
            filter(
                None,
                [
                    found.get("keep"),
                    *(
                        s
                        for s in spared
                        if s not in found.get("keep", "") and s not in found.get("files", "")
                    ),
                ],
            )
        )
    if "language" in tool.slots:
        found["language"] = next(
            (w for w in reversed(re.findall(r"\w+", text)) if w.lower() in lexicon.languages), ""
        )
    found = _without_overlap(found)
    found |= _quoted(tool, text, found)
    needed = [
        name
        for name, slot in tool.slots.items()
        if slot.question and name not in ("files", "into") and not found.get(name)
    ]
    if tool.program and needed and not (found.get("into") and needed == ["to"]):
        second = marked(door, tool.program, text)
        found |= {slot: second[slot] for slot in needed if _is_free(lexicon, second.get(slot, ""), found)}
    if "files" in tool.slots:
        found["files"] = _widened(lexicon, tool, text, found)
    return {slot: request.restored(value) for slot, value in found.items() if value}


def _best(marks: list[Mark]) -> dict[str, str]:
    found = {}
    for slot in dict.fromkeys(mark.slot for mark in marks):
        own = [mark for mark in marks if mark.slot == slot]
        surest = max(own, key=lambda mark: mark.sure)
        found[slot] = (
            ", ".join(dict.fromkeys(m.text for m in own if m.sure > 0.5 or m is surest))
            if slot in LISTED
            else surest.text
        )
    return found


def _without_overlap(found: dict[str, str]) -> dict[str, str]:
    """The file to be written is no source and no folder, and no file's name is text to be replaced."""
    into = found.get("into")
    for slot, value in found.items():
        if slot in ("to", "old", "new", "only") and re.search(r"\b(file|new)\d", value):
            found[slot] = ""
        elif into and slot in ("files", "keep"):
            found[slot] = value.replace(into, "").strip(", ")
    return found


def _quoted(tool: Manifest, text: str, found: dict[str, str]) -> dict[str, str]:
    """A quotation is a whole argument, and the only one in a request is the text that it is about."""
    whole = {
        slot: quotes[0]
        for slot in ("old", "new", "text", "subject")
        if len(quotes := QUOTE.findall(found.get(slot, ""))) == 1
    }
    spare = [quote for quote in QUOTE.findall(text) if all(quote not in value for value in found.values())]
    slots = [
        slot
        for slot in ("text", "old", "new", "to")
        if slot in tool.slots and not QUOTE.search(found.get(slot, ""))
    ]
    if slots[:1] != ["text"]:
        slots = [slot for slot in slots if not found.get(slot)]
    if (
        tool.name == "write"
        and not spare
        and not whole
        and (literal := re.search(r":\s+(.+)", text))
        and not STAND_IN.search(literal[1])
    ):
        return {"text": literal[1]}
    return whole | (dict(zip(slots, spare, strict=False)) if tool.name != "email" else {})


def _is_free(lexicon: Lexicon, span: str, found: dict[str, str]) -> bool:
    taken = any(span in value or value in span for value in found.values() if value)
    return (
        bool(lexicon.language.content(span))
        and not taken
        and not re.search(r"\b(file|new)\d", span)
        and span.lower() not in lexicon.verbs
    )


def _widened(lexicon: Lexicon, tool: Manifest, text: str, found: dict[str, str]) -> str:
    rest = text
    for span in sorted(
        (part for value in found.values() for part in value.split(", ") if part), key=len, reverse=True
    ):
        rest = rest.replace(span, "|")
    conditions = []
    if "keep" in tool.slots and found.get("files"):
        narrowing = re.finditer(
            f"(?:{lexicon.narrowing.pattern.removeprefix('(?x)')}\n){UP_TO_A_STOP}", rest, re.I | re.X
        )
        conditions = [
            TRAILING.sub("", match[0])
            for match in narrowing
            if len(match[0].split()) > 1 and tool.name != "sort"
        ]
    names = [n for n in STAND_IN.findall(rest) if n.startswith("file") and n not in " ".join(conditions)]
    return ", ".join(
        filter(None, [" ".join([found.get("files", ""), *conditions]).strip(), *dict.fromkeys(names)])
    )
