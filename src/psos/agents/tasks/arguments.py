"""Fills a tool's slots with the owner's own words. The parser marks them, and code mends what it can."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.marking import marked
from psos.agents.tasks.outputs import output
from psos.agents.tasks.parser import Mark, Parser
from psos.agents.tasks.request import STAND_IN, Request
from psos.core.door import Door
from psos.core.tasks.manifest import Manifest
from psos.text.terms import terms

Slots = dict[str, str]
QUOTE, NAME = re.compile(r'"text\d+"'), re.compile(r"\b(?:file|new)\d+\.\w+")
LISTED = ("files", "keep", "only", "folders")  # slots that several phrases can fill
UP_TO_A_STOP = r"(?:[^,.;!?|]|\.(?=\w))*"
TRAILING = re.compile(
    r"(?i)\s(to|into|in|should|belongs?|go(es)?|over)(\s(the|a|my|new|folder|called|named))*\s*$"
)
ITEM = r'(?:"text\d+"|[A-Z]\w+)'
NAMES_LISTED = re.compile(rf"(?<!^)(?<![.!?] )\b{ITEM}(?:, {ITEM})*,? (?:and|or) {ITEM}")
NEW_FIRST = r"(?i){0},? (?:instead of|in (?:the )?place of|rather than|not) {1}|substitute {0} for {1}"
INSTEAD_OF = r",? (?:instead of|in place of|rather than) (?!it\b|that\b|this\b)(\w+)(?=$|[,;]|\. )"
LEAD_IN = re.compile(  # "a.txt containing milk, eggs and flour"
    r"(?i)\bnew\d+\.\w+,? (?:that |which )?"
    r"(?:containing|contains|saying|says|with the (?:text|words|items|line|contents?)):? "
    r"(?!the (?:text|word|line))(.+?)(?: in it| inside)?(?:,? please)?$"
)
ANNOUNCED = re.compile(
    r"(?i)^(?:(?:just|only|exactly) )?(?:this|these|the following)(?: one)?"
    r"(?: (?:line|text|sentence|words?|note|message))?[?:.,] +"
)
WRITING = re.compile(r"(?i)\b(?:write|put|add|append|type|jot|note|say)\w* ")
THAT_NAME = re.compile(r"(?i)\b(that|the|his|her|their) (sur)?name\b")
PROPER_NAME = re.compile(r"\b[A-Z][\w'-]+(?: [A-Z][\w'-]+)*")
# "the photos and put", "the logs erase"
ITS_VERB = re.compile(r"(?i)(?: and| then| please)* (?:put|move|erase|delete|remove|bring|transfer)(?=,|$)")
CONTENTS = re.compile(r"(?i)(the|their|its) (text|contents?)( inside| in them)?")  # not the text files
TO_KEEP = (
    r",? (?:(?:I|we|are|is|must|should|can|still|want|need|'d|like|have|to|be) )*(?:keep|kept|stay|remain)\b"
)
UNWANTED = r"(?i)(don'?t|not|longer) (need|want|keep) (any of )?"
WANTED = re.compile(
    r"(?i)\b(keep\w*|need|want|spar\w+|stays?|remains?|survives?|only one|the only"
    r"|important|except\w*|but|not)\b"
)


@dataclass(frozen=True)
class Filling:
    door: Door
    parser: Parser
    lexicon: Lexicon
    request: Request
    folders: Sequence[str]  # the names of those that exist

    def arguments(self, tool: Manifest, text: str) -> Slots:
        writes = tool.result or "into" in tool.slots
        marks = self.parser.marks(text, tool.name, [*tool.slots, *["into"] * writes])
        if "keep" in tool.slots and self._speaks_of_files(text):  # "My scanner" is none, beside "each PDF"
            marks = [
                m
                for m in marks
                if m.slot != "files" or self._speaks_of_files(m.text) or not self._is_remark(m, text)
            ]
        marks = [m for m in marks if m.slot != "files" or not CONTENTS.fullmatch(m.text)]
        found = _best(marks, tool)
        if writes:
            found["into"] = output(self.request, tool, text, found.get("into", ""), found.get("files", ""))
        found = _without_overlap(found)
        if (
            tool.name == "write"
            and (said := LEAD_IN.search(text))
            and found.get("text", "\0") in said[1]
            and not STAND_IN.search(said[1])
        ):
            found["text"] = said[1]
        found |= _quoted(tool, text, found)
        for slot, mend in (
            ("text", self._bare_text),
            ("old", _displaced),
            ("keep", self._kept),
            ("folders", _listed),
            ("language", self._language),
            ("to", self._place),
        ):
            if slot in tool.slots:
                found[slot] = mend(tool, text, found)
        found |= self._second_opinion(tool, text, found)
        if (
            (old := found.get("old"))
            and (new := found.get("new"))
            and re.search(NEW_FIRST.format(re.escape(old), re.escape(new)), text)
        ):
            found |= {"old": new, "new": old}
        if "files" in tool.slots:
            found["files"] = self._files(tool, text, found)
        return {slot: self.request.restored(value) for slot, value in found.items() if value}

    def _speaks_of_files(self, text: str) -> bool:
        kinds = (self.lexicon.suffixes(stem) or stem in self.lexicon.extensions for stem in terms(text))
        return bool(NAME.search(text) or re.search(r"(?i)files?\b|\*|\s\.\w", text)) or any(kinds)

    def _is_remark(self, mark: Mark, text: str) -> bool:
        opening, stop, rest = text.partition(". ")
        return bool(
            stop and mark.text in opening and self.lexicon.statement.match(opening)
        ) and self._speaks_of_files(rest)

    def _second_opinion(self, tool: Manifest, text: str, found: Slots) -> Slots:
        """The chat model looks for what is needed and still missing, before the owner is asked."""
        needed = [
            name
            for name, slot in tool.slots.items()
            if slot.question and name not in ("files", "into") and not found.get(name)
        ]
        if not (tool.program and needed) or (
            needed == ["to"] and (found.get("into") or re.search(r"(?i)\b(there|in(to|side)? it)\b", text))
        ):
            return {}
        return {
            slot: span
            for slot, span in marked(self.door, tool.program, text).items()
            if slot in needed
            and not (slot == "to" and self.lexicon.bare(text).startswith(span))
            and self.lexicon.language.content(span)
            and not (NAME.search(span) or span.lower() in self.lexicon.verbs)
            and not any(span in value or value in span for value in found.values() if value)
        }

    def _bare_text(self, tool: Manifest, text: str, found: Slots) -> str:
        """Without the words that announce it or place it, or the request's own verb."""
        words = ANNOUNCED.sub("", found.get("text", ""))
        if tool.name == "search" and THAT_NAME.search(text) and (name := PROPER_NAME.search(words)):
            return name[0]
        if tool.name != "append" or re.search(r":\s+" + re.escape(words), text):
            return words
        words = self.lexicon.placing.sub("", words)
        is_the_order = len(WRITING.findall(text)) == 1 and ":" not in text
        is_first = is_the_order and re.search(r"(?:^|, |please )" + re.escape(words), text)
        return words[verb.end() :] if is_first and (verb := WRITING.match(words)) else words

    def _language(self, tool: Manifest, text: str, found: Slots) -> str:
        return next(
            (word for word in reversed(re.findall(r"\w+", text)) if word.lower() in self.lexicon.languages),
            "",
        )

    def _place(self, tool: Manifest, text: str, found: Slots) -> str:
        """A folder that exists and is named as a destination is one. Beside a new name, nothing else is."""
        chosen = found.get("to", "")
        if tool.name == "folder":
            return _listed(tool, text, {"folders": chosen})
        if tool.name == "email":
            return chosen
        if re.fullmatch(r"(?i)(the )?\S+ files", chosen) or (
            found.get("into")
            and not re.search(r"(?i)folder|director", text)
            and chosen.strip("/") not in self.folders
            and not QUOTE.search(chosen)
        ):
            chosen = ""
        named = (
            name
            for name in self.folders
            if re.search(
                rf"(?i)\b(to|into|in|under|location:?|folder:?) (the |my )?{re.escape(name)}\b(?!\.\w)", text
            )
        )
        is_source = found.get("files", "") if not found.get("into") else ""
        if called := re.search(
            r"(?i)\bnew (?:folder|directory),? (?:called |named )?([\w-]+)(?=$|[.,])", text
        ):
            return called[1] if called[1] != "please" else chosen
        existing = sorted((name for name in named if name not in is_source), key=len, reverse=True)
        return next((name for name in existing if name.lower().startswith(chosen.lower())), chosen)

    def _kept(self, tool: Manifest, text: str, found: Slots) -> str:
        """In doubt, a file is spared: one named beside a whole kind and a word of keeping, for instance."""
        files = found.get("files", "")
        spared = [match["what"] or match["stays"] for match in self.lexicon.exception.finditer(text)]
        spared = [
            found.get("keep", ""),
            *(words for words in spared if NAME.search(words) or words not in files),
        ]
        if tool.name == "delete":
            spared = [words for words in spared if not re.search(UNWANTED + re.escape(words), text)]
            spared += [
                part
                for part in files.split(", ")
                if part != files and re.search(re.escape(part) + TO_KEEP, text)
            ]
            if WANTED.search(text) and re.search(r"(?i)\b(all|every\w*|rest|others?|files)\b|\*", text):
                spared += [name for name in NAME.findall(text) if not re.search(UNWANTED + name, text)]
        phrases = (
            ", ".join(NAME.findall(words)) if NAME.match(words) and words.count(" ") < 2 else words
            for words in spared
        )
        return ", ".join(
            dict.fromkeys(words for words in phrases if words and not re.match(r"(?i)(it|them)\b", words))
        )

    def _files(self, tool: Manifest, text: str, found: Slots) -> str:
        """With the conditions and the names that the parser left out."""
        files, rest = found.get("files", ""), text
        for name in NAME.findall(found.get("keep", "")):
            files = files.replace(name, "")
        for span in sorted(
            (part for value in found.values() for part in value.split(", ") if part), key=len, reverse=True
        ):
            rest = rest.replace(span, "|")
        conditions = []
        if "keep" in tool.slots and tool.name != "sort":
            pattern = f"(?:{self.lexicon.narrowing.pattern.removeprefix('(?x)')}\n){UP_TO_A_STOP}"
            conditions = [TRAILING.sub("", match[0]) for match in re.finditer(pattern, rest, re.I | re.X)]
            conditions = [words for words in conditions if len(words.split()) > 1 and files]
            places = (rf"(?i)\b(in|inside|under) (the |my )?{re.escape(name)}\b" for name in self.folders)
            conditions += [match[0] for place in places if (match := re.search(place, rest))]
        names = [name for name in NAME.findall(rest) if name not in " ".join(conditions)]
        described = ITS_VERB.sub("", " ".join([files, *conditions]).strip(", "))
        return ", ".join(filter(None, [described, *dict.fromkeys(names)]))


def _best(marks: list[Mark], tool: Manifest) -> Slots:
    found = {}
    for slot in dict.fromkeys(mark.slot for mark in marks):
        own = [mark for mark in marks if mark.slot == slot]
        surest = max(own, key=lambda mark: mark.sure)
        likely = dict.fromkeys(mark.text for mark in own if mark.sure > 0.5 or mark is surest)
        found[slot] = ", ".join(likely) if slot in LISTED or tool.name == "folder" else surest.text
    return found


def _without_overlap(found: Slots) -> Slots:
    """The file to be written is no source and no folder, and no file's name is text to be replaced."""
    into = found.get("into")
    for slot, value in found.items():
        if (slot in ("to", "old", "new", "only") and NAME.search(value)) or (
            slot == "files" and value == found.get("folders")
        ):
            found[slot] = ""
        elif into and slot in ("files", "keep"):
            found[slot] = value.replace(into, "").strip(", ")
    return found


def _displaced(tool: Manifest, text: str, found: Slots) -> str:
    """The one word that closes "…fresh instead of stale", however ordinary it is."""
    said = re.search(re.escape(found.get("new") or "\0") + INSTEAD_OF, text)
    return found.get("old") or (said[1] if said else "")


def _listed(tool: Manifest, text: str, found: Slots) -> str:
    """A list of names is taken whole."""
    chosen = found.get("folders", "")
    whole = [match[0] for match in NAMES_LISTED.finditer(text) if "PDF" not in match[0]]
    return (
        whole[-1]
        if whole and len(whole[-1]) > len(chosen) and (tool.name == "sort" or "folders" in text)
        else chosen
    )


def _quoted(tool: Manifest, text: str, found: Slots) -> Slots:
    """A quotation is a whole argument, and one that no slot holds goes to the first that lacks one."""
    quotes = {
        slot: QUOTE.findall(found.get(slot, ""))
        for slot in ("text", "old", "new", "subject", "to")
        if slot in tool.slots
    }
    whole = {slot: own[0] for slot, own in quotes.items() if len(own) == 1 and slot != "to"}
    spare = [quote for quote in QUOTE.findall(text) if all(quote not in value for value in found.values())]
    literal = re.search(r":\s+(.+)", text)
    is_dictated = tool.name == "write" or (
        tool.name == "append" and WRITING.search(text.partition(":")[0]) and NAME.search(text)
    )
    if is_dictated and not (spare or whole) and literal and not STAND_IN.search(literal[1]):
        return {"text": literal[1]}
    lacking = [slot for slot, own in quotes.items() if not own and (slot == "text" or not found.get(slot))]
    return whole | (dict(zip(lacking, spare, strict=False)) if tool.name != "email" else {})
