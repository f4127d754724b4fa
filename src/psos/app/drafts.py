"""A draft as it is kept, and as it is exported."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import ClassVar, Self

from pydantic import Field

from psos.agents.writing.marks import cited_in, renumbered, unmarked
from psos.app.wording import place
from psos.core.documents.texts import write_text
from psos.core.sources import Citation
from psos.text.titles import TITLE_CHARS, titled
from psos.vault.dossiers import Dossier
from psos.vault.library.library import Scope

UNVERIFIED = "Unverified: written without sources"


class Draft(Dossier):
    kind: ClassVar[str] = "draft"
    text: str = ""  # Markdown, in which "[n]" cites citations[n]
    name: str = ""
    brief: str = ""
    scope: Scope | None = Scope()  # of the last brief; None for no sources
    # None is ever taken out or renumbered, so that a mark which the editor's undo brings back still holds.
    citations: dict[int, Citation] = Field(default_factory=dict)
    unverified: bool = False  # the model has written in it without sources
    before: str = ""  # the text as it was before the model last changed it
    edited: float = 0.0

    @property
    def title(self) -> str:
        opening = unmarked(self.text[: 4 * TITLE_CHARS]).lstrip("# \n")
        return titled(self.name or self.brief or opening) or "Empty draft"

    def cited(self, text: str | None = None) -> dict[int, Citation]:
        """The citations that the text still has marks for, in their order there."""
        numbers = cited_in(self.text if text is None else text)
        return {number: self.citations[number] for number in numbers if number in self.citations}

    def citing(self, text: str, citations: Sequence[Citation]) -> tuple[Self, str]:
        """Takes on the citations of a new text, and renumbers that to match."""
        kept, numbers = dict(self.citations), {}
        for own, citation in enumerate(citations, 1):
            known = next((number for number in kept if kept[number] == citation), 0)
            # A number that the owner has typed must not turn into a citation.
            taken = {*kept, *cited_in(self.text)}
            numbers[own] = known or min(set(range(1, len(taken) + 2)) - taken)
            kept[numbers[own]] = citation
        return self.but(citations=kept), renumbered(text, numbers)

    def as_file(self, name: str) -> bytes:
        """Notes name a file without its folder, since the document is for other people."""
        cited = self.cited()
        notes = [f"{place(PurePath(c.source).name, c.page)}: “{c.quote}”" for c in cited.values()]
        numbers = {number: new for new, number in enumerate(cited, 1)}
        return write_text(name, renumbered(self.text, numbers) if notes else self.text, notes)
