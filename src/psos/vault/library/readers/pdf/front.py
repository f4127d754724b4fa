"""A PDF's title, authors, year and DOI, from its properties and, if it is a paper, from its first page."""

import re
from itertools import chain, dropwhile, takewhile
from statistics import median

from psos.vault.library.content import Content
from psos.vault.library.readers import credits
from psos.vault.library.readers.characters import letters
from psos.vault.library.readers.draft import meaningful_title
from psos.vault.library.readers.pdf.margins import Page
from psos.vault.library.readers.pdf.spans import Row
from psos.vault.library.readers.wrapping import glue

_ABSTRACT = re.compile(
    r"(?:A ?b ?s ?t ?r ?a ?c ?t|A ?B ?S ?T ?R ?A ?C ?T|Zusammenfassung|Resumen|Résumé)\b(?! [a-z])"
)
_ARXIV = re.compile(r"arXiv:\S+ +\[\S+\] +\d\d? \w{3} (\d{4})")
_YEAR = f"({credits.YEAR.pattern})"
# Best first. A bare year, or one in a citation, is no sign.
_PUBLISHED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:©|\bcopyright\b|c ?○)[^\d\n]{{0,50}}{_YEAR}",
        rf"\b(?:published|available online)(?: online| on)?:? (?:\d\d? )?\w+\.? (?:\d\d?, )?{_YEAR}",
        rf"^(?:published as|proceedings of|\d+\w\w conference on)\b.*?{_YEAR}",
        rf"\bvol(?:\.|ume) ?\d+\b.{{0,40}}?[ (]{_YEAR}(?![-–])",
        rf"^[^\d\n]+ \d+ \({_YEAR}\) \d+(?:[-–]\d+)?$",
        rf"^(?:[\w.]+ ){{0,3}}(?:journal|conference|symposium|workshop|transactions|preprint)\b"
        rf".*[ (]{_YEAR}\)?$",
        rf"^(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* (?:\d\d?, )?{_YEAR}$",
        rf"^(?:published:? )?{_YEAR}$",
    )
]
_MARKS = re.compile(r"[\d*∗†‡§¶⋆✉¹²³⁴]+|(?<=\w) [a-h](?=,|$)|(?<=,)[a-h](?=,|$)")
_BETWEEN_NAMES = re.compile(r"[,;·•|&]|\b(?:and|AND|und)\b|^[Bb]y ")
_NO_PERSON = re.compile(
    r"\b(?:univ|institu|depart|dept|school|colleg|facult|laborator|research|cent(?:er|re)|hospital|academ|societ"
    r"|scien|technolog|engineer|comput|journal|review|article|paper|report|anonym|author|corporat|foundation)"
    r"|\b(?:labs?|inc|ltd|gmbh|group|team|ai|the|of|for|in|google|microsoft|open|access)\b",
    re.IGNORECASE,
)
_LONGEST_TITLE = 4  # in lines


def credited(content: Content, first: Page, title: str, author: str, subject: str) -> Content:
    """The last three are the file's properties."""
    title, authors = meaningful_title(title), credits.authors_in([author])
    texts = [span.text for row in (*first.rows, *first.turned) for span in row]
    text = "\n".join(texts)
    stamp, dois = _ARXIV.search(text), {credits.doi_in(each) for each in texts} - {""}
    if not (stamp or credits.doi_in(subject) or any(map(_ABSTRACT.match, texts)) or _is_labelled(text, dois)):
        return content.but(title=title, authors=authors)

    seen_title, below = _title(first)
    # Properties are often those of a template, or of whoever made the file. The page is the witness.
    if seen_title and (not title or letters(title) not in letters(text)):
        title = seen_title
    witnessed = tuple(name for name in authors if letters(name.split()[-1]) in letters(text))
    is_own_title = bool(seen_title) and letters(seen_title)[:20] == letters(title)[:20]
    around = (subject, *_around_the_body(first))
    years = (found[1] for sign in _PUBLISHED for each in around if (found := sign.search(each)))
    year = next(years, stamp[1] if stamp else None)
    return content.but(
        title=title,
        authors=max(witnessed, _authors(below) if is_own_title else (), key=len)
        or (() if seen_title else authors),
        year=int(year) if year else None,
        doi=credits.doi_in(subject) or (dois.pop() if len(dois) == 1 else ""),
    )


def _around_the_body(page: Page) -> list[str]:
    """The text above the abstract, the small print and the margins. The body tells of other works' years."""
    head, usual = _head(page), _usual_size(page)
    foot = page.bottom - 0.12 * (page.bottom - page.top)
    rest = (span for row in page.rows for span in row if span.size < 0.95 * usual or span.y > foot)
    return [span.text for span in chain(*head, rest, *page.turned)]


def _head(page: Page) -> list[Row]:
    upper = (row for row in page.rows if row[0].y < (page.top + page.bottom) / 2)
    return list(takewhile(lambda row: not any(_ABSTRACT.match(span.text) for span in row), upper))


def _usual_size(page: Page) -> float:
    return median([span.size for row in page.rows for span in row for _ in span.text] or [1])


def _is_labelled(text: str, dois: set[str]) -> bool:
    """A paper prints its DOI on a line of its own. A letter or an essay cites others' within sentences."""
    return len(dois) == 1 and bool(
        re.search(r"^(?:doi:? ?|https?://(?:dx\.)?doi\.org/)10\.", text, re.I | re.M)
    )


def _title(page: Page) -> tuple[str, list[Row]]:
    """The largest lines above the abstract, and the rows between the two."""
    rows, usual = _head(page), _usual_size(page)
    for size in sorted({_size(row) for row in rows}, reverse=True)[:2]:
        if size < 1.15 * usual:
            break

        def fits(row: Row, size: float = size) -> bool:
            return abs(_size(row) - size) < 0.08 * size

        rest = list(dropwhile(lambda row: not fits(row), rows))
        lines = [" ".join(span.text for span in row) for row in takewhile(fits, rest)]
        title = lines[0]
        for line in lines[1:]:
            title += glue(title, line) + line
        # A journal's name can be larger than the title, but no authors follow it.
        below = rest[len(lines) :]
        if len(lines) <= _LONGEST_TITLE and any(_names(row) for row in below[:2] if _size(row) < size):
            return meaningful_title(title.rstrip("*∗†⋆ ")), below
    return "", []


def _size(row: Row) -> float:
    return max(row, key=lambda span: len(span.text)).size


def _authors(rows: list[Row]) -> tuple[str, ...]:
    """The first row of names, and those that are set like it and carry it on, or stand in a grid with it."""
    first, *rest = dropwhile(lambda row: not _names(row), rows)
    names, last = _names(first), first
    for before, row in zip((first, *rest), rest, strict=False):
        alike = abs(_size(row) - _size(first)) < 0.2 and row[0].bold == first[0].bold
        carries_on = before is last and (len(_names(before)) > 1 and len(before) == 1)
        if alike and _names(row) and (carries_on or first[0].bold):
            names, last = names + _names(row), row
    return tuple(dict.fromkeys(names))[: credits.MOST_AUTHORS]


def _names(row: Row) -> list[str]:
    """Nothing, unless the row holds nothing else."""
    parts = (part for span in row for part in _BETWEEN_NAMES.split(_MARKS.sub(",", span.text)))
    names = [
        name for part in parts if (name := part.strip()) and not re.fullmatch(r"Jr\.?|PhD|MD|MSc|MPH", name)
    ]
    if all(credits.is_full_name(name) and not _NO_PERSON.search(name) for name in names):
        return [name.title() if name.isupper() else name for name in names]
    return []
