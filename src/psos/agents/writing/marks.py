"""The marks behind a sentence: "[2]" for a citation, and one for what no source bears out."""

import re
from collections.abc import Mapping

UNVERIFIED = "[unverified]"
CITATION = re.compile(r"(?<!\\)\[([1-9]\d{0,3})\](?!\()")
MARK = re.compile(rf"{CITATION.pattern}|{re.escape(UNVERIFIED)}")
_SPACED = re.compile(rf" ?(?:{MARK.pattern})")


def unmarked(text: str) -> str:
    return _SPACED.sub("", text)


def marks_of(text: str) -> str:
    return "".join(dict.fromkeys(found[0] for found in MARK.finditer(text)))


def cited_in(text: str) -> list[int]:
    """In the order of their first use."""
    return list(dict.fromkeys(map(int, CITATION.findall(text))))


def renumbered(text: str, numbers: Mapping[int, int]) -> str:
    """A number that is not listed is escaped, so that it cannot pass for one that is."""
    return CITATION.sub(
        lambda mark: f"[{numbers[int(mark[1])]}]" if int(mark[1]) in numbers else rf"\[{mark[1]}\]", text
    )
