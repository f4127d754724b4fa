"""Fills a tool's slots. Code takes the names, and the model marks the rest under a grammar that can only copy."""

import json
import re

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.request import STAND_IN, Request
from psos.core.door import Door
from psos.core.tasks.manifest import Manifest

NOTHING = "-"
EDGE = ".,;:!?()"
SOURCE = re.compile(
    r"(?i)(\b(of|from|total|sum|summari[sz]e|rename|convert|translate|copy|move|filter|duplicate|up)|^(?!.*\b(put|writ|sav|stor|not|list|record|need|want|jot|giv|leav|stick|drop|go)).*\bin) (the file )?$"
)
TARGET = re.compile(r"(?i)(\b(to|into|as|called|named|name|it)|>) (the file )?$")
WITH = re.compile(
    r'(?i)\b(?:replace|change|swap)(?: \w+){0,4}? ("text\d+") (?:with|to|for|by|into) ("text\d+")'
)
INSTEAD = re.compile(r"(?i)\b(?:instead of|in place of|rather than|not) $")
LEAD_IN = re.compile(
    r"(?i)^(?:(?:every|all|each|any|the)(?: (?:occurrences?|instances?|mentions?) of)?(?: the)?(?: (?:word|name|phrase|text|term|line|words))?) (?=\S)"
)
UP_TO_SENTENCE_END = r"(?:[^,.;!?|]|\.(?=\w))*"


def fill(door: Door, lexicon: Lexicon, request: Request, tool: Manifest, text: str) -> dict[str, str]:
    found: dict[str, str] = {}
    if tool.result or "into" in tool.slots:
        found["into"] = _output(request, tool, text)
    if "keep" in tool.slots:
        found["keep"] = " and ".join(m["what"] or m["stays"] for m in lexicon.exception.finditer(text))
        text = re.sub(r"(,? (but|and))? ?\|", "", lexicon.exception.sub("|", text))
    if "language" in tool.slots:
        found["language"] = next(
            (w for w in reversed(re.findall(r"\w+", text)) if w.lower() in lexicon.languages), ""
        )
    named = [name for name in request.stand_ins("file", "new", within=text) if name != found.get("into")]
    if settled := _evident(lexicon, request, tool, text, found.get("into", ""), named):
        found |= settled
    elif tool.program:
        marked = {
            slot: span for slot, span in _marked(door, tool.program, text).items() if slot in tool.slots
        }
        found |= _mended(lexicon, tool, text, marked, found.get("into", ""), named)
    if "files" in tool.slots and named and not found.get("files"):
        found["files"] = " and ".join(name for name in named if all(name not in v for v in found.values()))
    return {slot: request.restored(value) for slot, value in found.items() if value}


def _output(request: Request, tool: Manifest, text: str) -> str:
    """The name that the result gets. A name that does not exist may instead be a source that is missing."""
    new, existing = (request.stand_ins(kind, within=text) for kind in ("new", "file"))
    before = {name: text[: text.index(name)] for name in (*new, *existing)}
    reads = "files" in tool.slots
    if len(new) == 1 and reads and not existing and SOURCE.search(before[new[0]].rpartition(". ")[2]):
        return ""
    if new and tool.name == "move" and not (existing or len(new) > 1 or TARGET.search(before[new[0]])):
        return ""
    if new:
        return next((name for name in reversed(new) if TARGET.search(before[name])), new[-1])
    if existing and not reads:
        return (
            existing[-1]
            if tool.name == "write"
            or (re.search(r"(?i)\b(to|into|as|in) $", before[existing[-1]])
            and tool.name not in ("search", "git", "test", "python", "shell"))
            else ""
        )
    saved = r"(?i)\b(to|into|as) $" if tool.name != "move" else "(?!)"
    is_output = (
        existing
        and re.search(saved, before[existing[-1]])
        and not re.search(r"(?i)according to $", before[existing[-1]])
    )
    return existing[-1] if is_output else ""


def _evident(
    lexicon: Lexicon, request: Request, tool: Manifest, text: str, into: str, named: list[str]
) -> dict[str, str]:
    """The slots, where the quotations and names leave no doubt. That spares the model's time."""
    quotes = request.stand_ins("text", within=text)
    if tool.program in ("text_to_write", "search_for") and len(quotes) == 1:
        return {"text": quotes[0]}
    if (
        tool.program == "text_to_write"
        and (literal := re.search(r":\s+(.+)", text))
        and not STAND_IN.search(literal[1])
    ):
        return {"text": literal[1]}
    if tool.name == "replace" and (pair := WITH.search(text)):
        return {"old": pair[1], "new": pair[2]}
    if tool.name in ("rename", "copy") and into and not re.search(r"(?i)\b(folder|directory|into)\b", text):
        return {"files": " and ".join(named)}
    if (
        tool.program == "choose_files"
        and named
        and not lexicon.narrowing.search(text)
        and len(named) + (tool.name != "merge") > 1
        and not re.search(r"(?i)\b(all|every\w*|files)\b", text)
    ):
        return {"files": " and ".join(named)}
    return {}


def _marked(door: Door, program: str, text: str) -> dict[str, str]:
    model = door.release.programs[program]
    slots = [line.partition(":")[0] for line in f"{model.lead}{model.examples[0].reply}".splitlines()]
    reply = door.generate(program, {"request": text}, grammar=_copying(text, slots)).text
    spans = (line.partition(":")[2].strip() for line in f"{model.lead} {reply}".splitlines())
    return {slot: span for slot, span in zip(slots, spans, strict=False) if span != NOTHING and span in text}


def _copying(text: str, slots: list[str]) -> str:
    """A grammar whose every slot is a run of the request's own words, or nothing."""
    words = text.split()
    rules = []
    for at, word in enumerate(words):
        core = word.rstrip(EDGE) or word
        go_on = f" ({_literal(word[len(core) :])} w{at + 1})?" if at + 1 < len(words) else ""
        rules.append(f"w{at} ::= {_literal(f' {core}')}{go_on}")
    later = "".join(f" {_literal(f'{chr(10)}{slot}:')} span" for slot in slots[1:])
    runs = " | ".join(f"w{at}" for at in range(len(words)))
    return "\n".join([f"root ::= span{later}", f'span ::= " {NOTHING}" | {runs}', *rules])


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _mended(
    lexicon: Lexicon, tool: Manifest, text: str, marked: dict[str, str], into: str, named: list[str]
) -> dict[str, str]:
    """A small model cuts a phrase short, or takes a word too many. What code can see, it puts right."""
    marked = {
        slot: span for slot, span in marked.items() if not (into and into in span and slot in ("files", "to"))
    }
    for slot in {"old", "new", "text"} & set(marked):
        quotes = re.findall(r'"text\d+"', marked[slot])
        marked[slot] = quotes[0] if len(quotes) == 1 else marked[slot]
        if tool.program != "text_to_write" and tool.name != "email":
            marked[slot] = LEAD_IN.sub("", marked[slot])
    if marked.get("old") and marked.get("new") and INSTEAD.search(text[: text.index(marked["new"])]):
        marked["old"], marked["new"] = marked["new"], marked["old"]
    if "files" in marked and tool.name != "email":
        rest = text
        for span in (*marked.values(), into):
            rest = rest.replace(span, "|", 1) if span else rest
        left_out = [name for name in named if name in rest]
        narrowing = [
            m[0]
            for m in re.finditer(
                f"(?:{lexicon.narrowing.pattern[4:]}\n){UP_TO_SENTENCE_END}", rest, re.I | re.X
            )
        ]
        cut = r"(?i)\s(to|into|in|should|belongs?|go(es)?|over)(\s(the|a|my|new|folder|called|named))*\s*$"
        marked["files"] = " ".join(
            [
                marked["files"],
                *(re.sub(cut, "", words) for words in narrowing),
                *(f"and {name}" for name in left_out),
            ]
        )
    return marked
