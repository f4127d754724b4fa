"""Builds a `Content` block by block, keeping to the layout that it promises."""

import re
from collections.abc import Iterable
from datetime import date

from psos.vault.library.content import Content, Table
from psos.vault.library.readers import limits
from psos.vault.library.readers.characters import one_line, tidy
from psos.vault.library.readers.tables.cells import Cell, Row
from psos.vault.library.readers.tables.grid import write_tables

_LIKE_A_HEADING = re.compile(r"^(?=#{1,6} )", re.MULTILINE)
_NO_TITLE = re.compile(
    r"(?:untitled|unbenannt|sin título|sans titre|(?:word )?do[ck]ument|\(?anonymous\)?|unknown|title"
    r"|(?:powerpoint[- ])?pr[eäé]sentation|presentación de powerpoint|slide|folie"
    r"|scan(?:ned \w+)?|no title)[- \d]*"
    r"|microsoft \w+ - .*|.*\.(?:docx?|pdf|xlsx?|pptx?|odt|rtf|txt|tex"
    r"|dvi|e?ps|qxd|indd|html?|tiff?|jpe?g|png)"
    r"|[\W\d]*|(?:doi|pii|arxiv):.*|\S*_\S*|.* \d+\.\.\d+",
    re.IGNORECASE,
)


def as_body(text: str) -> str:
    """Indent lines that would pass for headings, such as comments in code."""
    return _LIKE_A_HEADING.sub(" ", text) if "# " in text else text


def meaningful_title(title: str) -> str:
    """The title, unless it is what a program fills in by itself."""
    title = one_line(title)[:300]
    return "" if _NO_TITLE.fullmatch(title) else title


def struck_out(text: str) -> str:
    """Without its mark, a struck price would read as the valid one."""
    return f"[struck out: {text}]"


class Draft:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._tables: list[Table] = []
        self._pages: list[int] = []
        self._cells = 0
        self._heading = ""

    def page(self) -> None:
        """What follows is on a new page."""
        self._pages.append(self._length + len("\n\n") if self._parts else 0)

    def heading(self, text: str, level: int) -> None:
        if text := one_line(text):
            self._heading = text
            self._add(f"{'#' * min(max(level, 1), 6)} {text}")

    def paragraph(self, text: str, *, attached: bool = False) -> None:
        """Each newline is a real break. An attached paragraph follows the last without a blank line."""
        if text := "\n".join(line.rstrip() for line in tidy(text).split("\n")).strip("\n"):
            self._add(as_body(text), "\n" if attached else "\n\n")

    def table(
        self, grid: Iterable[list[Cell]], name: str = "", *, headed: bool = False, spreadsheet: bool = False
    ) -> None:
        """Add a grid of tidy one-line cells, empty rows included so that rows keep their numbers.

        A spreadsheet's numbers and dates get one spelling. A document's stay as its author wrote them.
        """
        rows, width = [], 0
        for number, cells in enumerate(grid, 1):
            if any(cells):
                rows.append(Row(number, cells))
                width = max(width, len(cells))
                limits.check_cells(self._cells + len(rows) * width)
        if not rows:
            return
        self._cells += len(rows) * width
        first = len(self._tables)
        for written in write_tables(rows, headed=headed and rows[0].number == 1, spreadsheet=spreadsheet):
            self.paragraph("\n".join(written.above))
            starts = [
                self._add(as_body(line), "\n" if at else "\n\n") for at, line in enumerate(written.lines)
            ]
            if written.data:
                title = name or self._heading or f"Table {len(self._tables) + 1}"
                if earlier := len(self._tables) - first:
                    title += f": {written.above[-1]}" if written.above else f" ({earlier + 1})"
                lines = tuple(starts[at] for at in written.data)
                self._tables.append(Table(name=title, columns=tuple(written.columns), lines=lines))

    def content(self, title: str = "", written: date | None = None, warning: str = "") -> Content:
        return Content(
            text="".join(self._parts),
            title=meaningful_title(title),
            written=written,
            pages=tuple(min(start, self._length) for start in self._pages),
            tables=tuple(self._tables),
            warning=warning,
        )

    def _add(self, text: str, separator: str = "\n\n") -> int:
        """Returns where the text starts."""
        separator = separator if self._parts else ""
        self._parts += (separator, text)
        self._length += len(separator) + len(text)
        return self._length - len(text)
