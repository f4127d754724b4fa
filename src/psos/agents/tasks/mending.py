"""A small model cuts a phrase short, or takes a word too many. What code can see of that, it puts right."""

import re

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.request import STAND_IN
from psos.core.tasks.manifest import Manifest

QUOTE = r'"text\d+"'
INSTEAD = re.compile(r"(?i)\b(?:instead of|in place of|rather than|not|says?|said|from|every|wherever) $")
LEAD_IN = re.compile(
    r"(?i)^(?:every|all|each|any|the)(?: (?:occurrences?|instances?|mentions?) of)?(?: the)?"
    r"(?: (?:word|name|phrase|text|term|line|words))? (?=\S)"
)
SMALL = (
    r"(?:an?|the|my|our|this|that|it|its|their|them|there|here|one|each|own|new|existing|same|separate|and|or|but"
    r"|to|into|in|on|for|from|with|of|under|inside|as|at|by|so|if|too|which|where|please|now|first|then|thanks"
    r"|called|named|is|are|should|can|just|already|instead|(?:sub-?)?folders?|director(?:y|ies)|files?|case|order)\b"
)
WORD = rf"(?!{SMALL}|(?:file|new)\d)[\w&+/-]*\w/?"
NAME = rf"({QUOTE}|{WORD}(?: {WORD}){{0,2}})"
KIND = r"(?:(?:sub-?)?folder|directory|dir)"
PLACES = (
    rf"{KIND}(?:,? (?:called|named)|:)? {NAME}",
    rf"\b(?:called|named|call it|name it) {NAME}",
    rf"\b(?:an?|the|my|new|to|into|in) {NAME} {KIND}",
    rf"(?:\b(?:to|into|in|under|inside)|>) (?:the |my )?{NAME}(?=$|[,.]| (?:{SMALL}))",
)
LIST = re.compile(
    rf"(?i)(?:{QUOTE}|{WORD})(?:(?:, |/| / )(?:{QUOTE}|{WORD}))*,?(?: and | or | & |, |/)(?:{QUOTE}|{WORD})"
)
UP_TO_A_STOP = r"(?:[^,.;!?|]|\.(?=\w))*"
TRAILING = re.compile(
    r"(?i)\s(to|into|in|should|belongs?|go(es)?|over)(\s(the|a|my|new|folder|called|named))*\s*$"
)


def mended(lexicon: Lexicon, tool: Manifest, text: str, spans: dict[str, str], into: str) -> dict[str, str]:
    spans = {
        slot: span for slot, span in spans.items() if not (into and into in span and slot in ("files", "to"))
    }
    for slot in {"old", "new", "text"} & set(spans):
        if len(quotes := re.findall(QUOTE, spans[slot])) == 1:
            spans[slot] = quotes[0]
        elif tool.name in ("replace", "search"):
            spans[slot] = "" if re.search(r"\b(file|new)\d", spans[slot]) else LEAD_IN.sub("", spans[slot])
    if spans.get("old") and spans.get("new"):
        is_old = {slot: bool(INSTEAD.search(text[: text.index(spans[slot])])) for slot in ("old", "new")}
        if (
            is_old["new"]
            and not is_old["old"]
            and not re.search(rf"(?i)(should|to|must) say {re.escape(spans['new'])}", text)
        ):
            spans["old"], spans["new"] = spans["new"], spans["old"]
    if "to" in tool.slots and tool.name != "email":
        spans["to"] = _place(lexicon, tool, text, spans, into)
    if "folders" in tool.slots:
        lists = [found[0] for found in LIST.finditer(text) if not _has_a_verb(lexicon, found[0])]
        spans["folders"] = lists[-1] if lists else spans.get("folders", "")
    if "files" in spans and tool.name != "email":
        spans["files"] = _widened(lexicon, tool, text, spans, into)
    return spans


def _has_a_verb(lexicon: Lexicon, phrase: str) -> bool:
    return any(word in lexicon.verbs for word in phrase.split())


def _place(lexicon: Lexicon, tool: Manifest, text: str, spans: dict[str, str], into: str) -> str:
    """The model's choice stands unless the request points plainly at another."""
    chosen, source = spans.get("to", ""), spans.get("files", "")
    if tool.name == "folder" and re.search(r"(?i),| and |folders", chosen):
        return chosen
    elsewhere = (
        text.replace(source, "|")
        if re.search(r"(?i)\b(from|in) .*folder$", source) and chosen not in source
        else text
    )
    plain = sorted(
        (found.start(1), found[1])
        for pattern in (PLACES[:3] if tool.name == "folder" else PLACES)
        for found in re.finditer(pattern, elsewhere, re.IGNORECASE)
        if not re.search(
            r"(?i)\b(from|out of|ends?|ending|starts?|starting) (in |with |the |my |folder )*$",
            elsewhere[: found.start(1)],
        )
    )
    if fitting := [name for _, name in plain if chosen and (chosen in name or name in chosen)]:
        return fitting[-1]
    if (
        tool.name != "folder"
        and re.search(r"(?i)\b(there|(in|into|to|inside) (it|that( folder| one)?))\b(?! (is|are)|'s)", text)
        and not plain
    ):
        return ""  # a folder that an earlier step made
    opens_with_it = bool(chosen) and lexicon.bare(text).startswith(chosen) and not lexicon.verb(text)
    if plain and not opens_with_it:
        return plain[-1][1]
    is_junk = chosen == lexicon.bare(text).split()[0] and lexicon.verb(text)
    return (
        ""
        if is_junk or (into and not opens_with_it) or chosen in source or re.search(r"\bfile\d", chosen)
        else chosen
    )


def _widened(lexicon: Lexicon, tool: Manifest, text: str, spans: dict[str, str], into: str) -> str:
    """With the conditions and names that the model left out, and without the verb and the destination."""
    files, rest = spans["files"], text
    if spans.get("to") and spans["to"] in files:
        files = TRAILING.sub("", files[: files.rindex(spans["to"])])
    for span in (files, spans.get("to"), spans.get("folders"), into):
        rest = rest.replace(span, "|", 1) if span else rest
    narrowing = re.finditer(
        f"(?:{lexicon.narrowing.pattern.removeprefix('(?x)')}\n){UP_TO_A_STOP}", rest, re.I | re.X
    )
    conditions = [TRAILING.sub("", found[0]) for found in narrowing]
    names = [
        name
        for name in STAND_IN.findall(rest)
        if name.startswith(("file", "new")) and name not in " ".join(conditions)
    ]
    words = files.split()
    verb = (
        lexicon.verb(files)
        if re.search(rf"(?i)(^|[,.] |you |please |and |then ){re.escape(files)}", text)
        else ""
    )
    kept = [
        word
        for at, word in enumerate(words)
        if (not (at == 0 and verb)
        and not (tool.cues.fullmatch(word.lower()) and not words[at + 1 : at + 2] == ["files"]))
        or (tool.name == "delete" and word.lower().startswith("duplicate"))
    ]
    return ", ".join(filter(None, [" ".join([*kept, *conditions]), *names]))
