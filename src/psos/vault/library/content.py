"""What a reader makes of a file."""

from datetime import date
from decimal import Decimal
from typing import Literal

from psos.errors import PsosError
from psos.records import Record


class Unreadable(PsosError):
    """A file cannot be read. The message gives the cause; the caller knows which file it was."""


class NoWords(Unreadable):
    """A picture shows no text, as most photos do. In a folder, that is no failure."""


class Reference(Record):
    """One entry of a bibliography."""

    key: str
    title: str = ""
    authors: tuple[str, ...] = ()  # each as it is said: "Ludwig van Beethoven"
    year: int | None = None
    doi: str = ""  # bare and in lower case: "10.1000/xyz"
    files: tuple[str, ...] = ()  # the attachments, as the reference manager wrote their paths


class Column(Record):
    """One column, with a cell for each row of its table. An empty cell is "" or None."""

    name: str
    kind: Literal["text", "number", "date"]
    texts: tuple[str, ...]  # as they stand in the document's text
    numbers: tuple[Decimal | None, ...] = ()  # for kind "number"
    units: tuple[str, ...] = ()  # for kind "number": "€", "USD", "%" or ""; () if no cell has one
    dates: tuple[date | None, ...] = ()  # for kind "date"
    doubt: str = ""  # why the column cannot be computed with, naming a row and its value


class Table(Record):
    """Data rows only: no title, header, empty row, subtotal or total."""

    name: str
    columns: tuple[Column, ...]
    lines: tuple[int, ...]  # where each row's line starts in `Content.text`


class Content(Record):
    """The text that a person sees in a file.

    A blank line ends a paragraph, and a single newline is a real break (a list item, a table row, a
    line of an address): lines that were only wrapped have been joined. A heading is a line that starts
    with one to six "#" and a space. A table row is one line: "Date: 2024-03-01; Shop: Mill; Cost: 12.50".
    """

    text: str
    title: str = ""  # the file's own title or subject, if it has a meaningful one
    authors: tuple[str, ...] = ()  # as in a `Reference`, like the next two
    year: int | None = None  # of publication
    doi: str = ""
    written: date | None = None  # the file's own date, if it has one
    pages: tuple[int, ...] = ()  # where each page starts in `text`; () for a format without pages
    tables: tuple[Table, ...] = ()
    references: tuple[Reference, ...] = ()  # of a BibTeX file
    warning: str = ""  # what could not be read, such as "Pages 3 and 4 are scans, which were not read."
