"""A request with its names and quotations replaced by stand-ins.

The model and the cues see only the stand-ins. So a file called "delete.txt" suggests no tool, a quotation
gives no order, and a long name costs no more tokens than a short one.
"""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal, Self

from psos.text.addresses import addresses, urls

Kind = Literal["file", "new", "text", "address", "url"]
QUOTED = re.compile(
    r"""“([^”]*)”|„([^“”]*)[“”]|«([^»]*)»|`([^`]*)`|(?<!\w)"([^"]*)"|(?<!\w)['‘](.+?)['’](?!\w)""", re.DOTALL
)
_SUFFIX = r"\.(?!(?:com|org|net|edu|gov|io|de|co|uk)\b)(?:[A-Za-z][A-Za-z0-9]{1,7}|7z|[ch])"
NAME = re.compile(
    rf"""(?x) (?<![\w*.@/\\-])
    (?: (?:[A-Za-z]:)? [\w.~/\\-]*\w {_SUFFIX} (?![\w@]|\.\w)           # notes/plan.md
      | \.(?:env|ssh|aws|netrc|gnupg|git\w+|\w+rc)\b (?:[\w./-]*\w)?    # .env, which is no extension
      | (?:\.\.|~)? [/\\][\w.][\w./\\-]*\w )                            # ../elsewhere"""
)
WHOLE_NAME = re.compile(rf"(?:[^\s*?:]+ ){{0,7}}[^\s*?]*[\w)]{_SUFFIX}")
# "Save it as grand total.txt": the name reaches back to the word that introduces it.
INTRODUCED = re.compile(
    r"(?i)\b(?:called|named|name|as|to|into|in|it|file|(?:copy|backup|summary) of)"
    r"\s((?:[^\s.,;:!?\"]+\s){1,3})$"
)
NO_PART_OF_A_NAME = re.compile(
    r"(?i)\b(an?|the|my|our|new|one|this|that|it|them|and|or|of|in|on|to|into|as|at|for|from|with|per|up|out"
    r"|under|is|be|should|must|will|becomes?|called|named|name|file|folder|document|table|spreadsheet"
    r"|workbook|please|there|here|then|instead|by)\b"
)
BARE_NAME = re.compile(
    r"(?i)\b(?:file|document|note) (?:called|named) ([\w-]+)"
    r"(?=[,.;!?]?(?:\s(?:with|that|and|containing|saying)|\s*$))"
)
NUMBERING = re.compile(r'("[^"]*")|[,.;]?(?:^|\s+)\(?\d[.)]\s+')
STAND_IN = re.compile(r'\b(?:file|new)\d+\.\w+|"text\d+"|name\d+@mail\.com|https://site\d+\.com')


@dataclass(frozen=True)
class Name:
    kind: Kind
    typed: str  # as it stands in the request, with any quotation marks
    value: str  # for a file that exists, its path


def unquoted(text: str) -> str:
    found = QUOTED.fullmatch(text := text.strip())
    return found[found.lastindex or 0] if found else text


@dataclass(frozen=True)
class Request:
    text: str
    names: dict[str, Name]  # by stand-in

    @classmethod
    def parse(cls, typed: str, paths: Collection[str]) -> Self:
        typed = unicodedata.normalize("NFC", typed)
        if re.match(r"(?s).*?(?<!\S)\(?1[.)]\s.*\s\(?2[.)]\s", typed):
            typed = NUMBERING.sub(lambda found: found[1] or "; " * bool(found.start()), typed)
        taken: list[tuple[int, int, Kind, str]] = []
        for start, end, kind, value in _candidates(typed, paths):
            if all(end <= begin or finish <= start for begin, finish, _, _ in taken):
                taken.append((start, end, kind, value))
        text, names, at = "", dict[str, Name](), 0
        for start, end, kind, value in sorted(taken):
            # A name that was new when it first came up will exist by the time it comes up again.
            again = kind == "new" and any(name.value == value for name in names.values())
            stand_in = _stand_in("file" if again else kind, len(names) + 1, value)
            names[stand_in] = Name("file" if again else kind, typed[start:end], value)
            text, at = text + typed[at:start].replace("’", "'") + stand_in, end
        return cls(text + typed[at:].replace("’", "'"), names)

    def restored(self, text: str) -> str:
        return STAND_IN.sub(
            lambda found: self.names[found[0]].typed if found[0] in self.names else found[0], text
        )

    def stand_ins(self, *kinds: Kind, within: str | None = None) -> list[str]:
        found = STAND_IN.findall(self.text if within is None else within)
        return [one for one in found if one in self.names and self.names[one].kind in kinds]

    def values(self, *kinds: Kind, within: str | None = None) -> list[str]:
        return list(dict.fromkeys(self.names[one].value for one in self.stand_ins(*kinds, within=within)))


def _stand_in(kind: Kind, number: int, value: str) -> str:
    if kind in ("file", "new"):
        suffix = posixpath.splitext(value)[1].lower()
        return f"{kind}{number}{suffix if suffix[1:].isalnum() else '.txt'}"
    forms = {"text": '"text{}"', "address": "name{}@mail.com", "url": "https://site{}.com"}
    return forms[kind].format(number)


def _candidates(typed: str, paths: Collection[str]) -> Iterator[tuple[int, int, Kind, str]]:
    """Those that come first win, where they overlap."""
    known = _known(typed, paths)
    for quoted in QUOTED.finditer(typed):
        inner = quoted[quoted.lastindex or 0]
        if inner.lower() in known:
            yield *quoted.span(), "file", known[inner.lower()]
        elif not (inner in addresses(inner) or inner in urls(inner)):
            is_name = WHOLE_NAME.fullmatch(inner) and not quoted[0].startswith("`")
            yield *quoted.span(), "new" if is_name else "text", inner
    for url in urls(typed):
        yield from ((*found.span(), "url", url) for found in re.finditer(re.escape(url), typed))
    for address in addresses(typed):
        yield from ((*found.span(), "address", address) for found in re.finditer(re.escape(address), typed))
    for name in sorted(known, key=len, reverse=True):
        pattern = rf"(?i)(?<![\w/\\.~-])(?:\./)?{re.escape(name)}(?![\w/-]|\.\w)"
        for found in re.finditer(pattern, typed):
            if _reach(typed, found.start(), r"called|named|as") == found.start():
                yield *found.span(), "file", known[name]
    for found in NAME.finditer(typed):
        start = _reach(typed, found.start(), r"\w+")
        yield start, found.end(), "new", typed[start : found.end()]
    yield from ((*found.span(1), "new", f"{found[1]}.txt") for found in BARE_NAME.finditer(typed))


def _reach(typed: str, start: int, opener: str) -> int:
    """Where an unquoted name begins, which may be some words before the one with the dot."""
    for begin in reversed([word.start() for word in re.finditer(r"\S+", typed[:start])][-5:]):
        found = INTRODUCED.match(typed[:start], begin)
        if found and re.match(rf"(?i)({opener})\b", found[0]) and not NO_PART_OF_A_NAME.search(found[1]):
            return found.start(1)
    return start


def _known(typed: str, paths: Collection[str]) -> dict[str, str]:
    """The paths and file names that a request may hold, in lower case.

    Of namesakes the shallowest counts, and then the one in the letter case that was typed. A tie is no name.
    """
    said, ranked = typed.lower(), defaultdict[str, list[tuple[int, bool, str]]](list)
    for path in paths:
        for spelling in {path, posixpath.basename(path)}:
            if "." in spelling and (name := unicodedata.normalize("NFC", spelling).lower()) in said:
                ranked[name].append((path.count("/"), spelling not in typed, path))
    best = {name: sorted(own)[:2] for name, own in ranked.items()}
    return {name: own[0][2] for name, own in best.items() if len(own) == 1 or own[0][:2] != own[1][:2]}
