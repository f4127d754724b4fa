"""Who wrote a document and when. Nothing is better than a wrong guess."""

import re
from collections.abc import Iterable

from psos.vault.library.readers.characters import one_line

MOST_AUTHORS = 100
YEAR = re.compile(r"(?<![\d.])(?:1[5-9]|20)\d\d(?!\d)")
DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]+")

_NOBODY = re.compile(
    r"\(?(?:anonymous|unknown(?: author)?|unbekannt|desconocido|author|autor|name|none|n/a|default|guest"
    r"|admin\w*|owner|(?:\w+ ){0,2}(?:user|benutzer|anwender|usuario|utilisateur|customer)(?: de \w+)?"
    r"|hp|dell|lenovo|acer|asus|toshiba|pc|et al\.?)\)?"
    r"|.*\b(?:microsoft|adobe|latex|pdf\w*|office|scanner|python-\w+|openpyxl|pptxgenjs|calibre)\b.*"
    r"|.*[\d@\\/_].*|\W*",
    re.IGNORECASE,
)
_AND = re.compile(r"\s*;\s*|,? (?:and|und|&) ")
_PARTICLES = frozenset("van von de der den del della di da dos du la le bin y".split())  # noqa: SIM905
_LINEAGE = re.compile(r", (?=(?:Jr|Sr|II|III|PhD|MD|Inc|Ltd)\b)")


def authors_in(fields: Iterable[str]) -> tuple[str, ...]:
    """From a file's properties, where programs leave their own names and those of accounts."""
    names = (name for field in fields for part in _AND.split(one_line(field)[:5000]) for name in _names(part))
    real = (name for name in names if len(name) < 80 and not name.islower() and not _NOBODY.fullmatch(name))
    return tuple(dict.fromkeys(real))[:MOST_AUTHORS]


def _names(text: str) -> list[str]:
    """A comma stands between two people, or inside "Curie, Marie"."""
    parts = [part.strip() for part in _LINEAGE.sub(" ", text).split(",") if part.strip()]
    pairs = list(zip(parts[::2], parts[1::2], strict=False))
    if len(parts) % 2 == 0 and not all(is_full_name(last) and is_full_name(first) for last, first in pairs):
        return [f"{first} {last}" for last, first in pairs]
    return parts


def is_full_name(text: str) -> bool:
    words = [word for word in text.split() if word not in _PARTICLES]
    lettered = all(word[0].isupper() and re.fullmatch(r"(?:[^\W\d_]|[-.'’])+", word) for word in words)
    return 2 <= len(words) <= 4 and lettered and len(words[-1].rstrip(".")) > 1


def year_in(text: str) -> int | None:
    return int(found[0]) if (found := YEAR.search(text)) else None


def doi_in(text: str) -> str:
    if not (found := DOI.search(text)):
        return ""
    doi = found[0].rstrip(".,;]").lower()
    return doi.removesuffix(")") if doi.count(")") > doi.count("(") else doi
