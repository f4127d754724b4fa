"""Text from the owner's documents, which carries the label of its source wherever it goes."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import PurePath
from typing import Self

from psos.records import Record
from psos.text.sentences import HEADING, sentences
from psos.vault.library.documents import Document


@dataclass(frozen=True)
class Source:
    document: str  # "" for a file that is not in the library
    domain: str
    path: str
    title: str
    dated: date
    pages: tuple[int, ...] = field(default=(), repr=False, compare=False)
    columns: tuple[str, ...] = field(default=(), compare=False)  # of its tables
    work: str = field(default="", compare=False)

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(
            document.id,
            document.domain,
            document.paths[0],
            document.title,
            document.dated,
            document.pages,
            document.columns,
            document.work,
        )

    @property
    def name(self) -> str:
        return PurePath(self.path).name


@dataclass(frozen=True)
class Excerpt:
    """A slice of a document's text."""

    source: Source
    start: int
    text: str
    heading: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def page(self) -> int | None:
        return bisect_right(self.source.pages, self.start) or None

    def holds(self, other: "Excerpt") -> bool:
        return other.source == self.source and self.start <= other.start and other.end <= self.end

    def slice(self, start: int, end: int) -> "Excerpt":
        """By offsets in the document."""
        return replace(self, start=start, text=self.text[start - self.start : end - self.start])

    def sentences(self) -> list["Excerpt"]:
        """Without headings, unless there is nothing else."""
        found = [self.slice(self.start + start, self.start + end) for start, end in sentences(self.text)]
        return [sentence for sentence in found if not HEADING.match(sentence.text)] or found


class Citation(Record):
    document: str
    source: str  # the file's path
    dated: date
    page: int | None
    start: int  # of the quote, in the document's text
    quote: str
    work: str = ""  # of a paper: "Vaswani et al. 2017, Attention Is All You Need"

    @classmethod
    def of(cls, excerpt: Excerpt) -> Self:
        source = excerpt.source
        return cls(
            document=source.document,
            source=source.path,
            dated=source.dated,
            page=excerpt.page,
            start=excerpt.start,
            quote=excerpt.text,
            work=source.work,
        )


@dataclass(frozen=True)
class Labelled:
    """Text made from documents, on its way into a prompt."""

    text: str
    documents: frozenset[str]

    @classmethod
    def of(cls, text: str, sources: Iterable[Source]) -> Self:
        return cls(text, frozenset(source.document for source in sources if source.document))


@dataclass(frozen=True)
class Found:
    passage: Excerpt
    score: float  # from 0 to 1, within one search
    closeness: float | None


@dataclass(frozen=True)
class Findings:
    passages: tuple[Found, ...]  # best first
    rarity: dict[str, float]  # of each of the query's terms
