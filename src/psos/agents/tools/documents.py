"""The bytes of a file that is written or edited, and the check that reads it back."""

import csv
import io
import json
import tomllib
from collections.abc import Sequence

from psos.agents.tools.destinations import suffix_of
from psos.agents.tools.job import Unclear
from psos.core.documents.grids import write_grid
from psos.core.documents.texts import escaped, write_text
from psos.core.effects.changes import Edit, Kind
from psos.core.tasks.checks import Check
from psos.errors import PsosError
from psos.text.plain import Plain
from psos.text.terms import words

GRIDS = (".csv", ".tsv", ".xlsx", ".json")
LAID_OUT = (".docx", ".pdf", ".html")
OFFICE = (".doc", ".xls", ".xlsm", ".ppt", ".pptx", ".odt", ".ods", ".rtf", ".epub")
UNWRITABLE = (*OFFICE, ".jpg", ".jpeg", ".png", ".gif", ".zip", ".mp3", ".mp4")
PARSERS = {".json": json.loads, ".toml": tomllib.loads}
SEPARATORS = "\t;,"
CHECKED_LINES = 20


def require_writable(name: str) -> None:
    if (suffix := suffix_of(name)) in UNWRITABLE:
        raise PsosError(f"I cannot write {suffix} files. I can write text, Word, PDF, CSV and Excel.")


def document(name: str, text: str, markdown: bool = False, notes: Sequence[str] = ()) -> bytes:
    require_writable(name)
    if suffix_of(name) == ".xlsx":
        first, *rest = text.splitlines() or [""]
        return write_grid(name, [first], [[line] for line in rest])
    if suffix_of(name) in LAID_OUT and not markdown:
        text = escaped(text)
    return write_text(name, text if text.endswith("\n") or not text else f"{text}\n", notes)


def says(name: str, text: str) -> tuple[Check, ...]:
    """That the file holds the first and the last lines of a text."""
    lines, half = [line for line in text.splitlines() if words(line)], CHECKED_LINES // 2
    phrases = tuple(dict.fromkeys([*lines[:half], *lines[-half:]]))
    return (Check(kind="says", subject=name, phrases=phrases),) if phrases else ()


def edited(file: Plain, text: str) -> Edit:
    """Raises if a file that programs read would no longer be readable."""
    if _parses(file.name, file.text) and not _parses(file.name, text):
        raise PsosError(f"After that, {file.name} would no longer be valid. Nothing was changed.")
    return Edit(Kind.WRITE, file.name, data=file.saved(text))


def require_same_columns(file: Plain, text: str) -> None:
    """A comma in a new text would shift the rest of its row."""
    if suffix_of(file.name) not in (".csv", ".tsv"):
        return
    if _reshapes(file, text):
        raise PsosError(f"That would shift cells of {file.name} into other columns. Nothing was changed.")


def require_a_whole_row(file: Plain, row: str) -> None:
    if suffix_of(file.name) in (".csv", ".tsv") and file.lines and _reshapes(file, file.with_line(row)):
        raise Unclear(
            f"A row of {file.name} looks like “{file.lines[-1][:200]}”. What is the new row?", "text"
        )


def _reshapes(file: Plain, text: str) -> bool:
    separator = max(SEPARATORS, key="".join(file.lines[:CHECKED_LINES]).count)
    return len(_widths(text, separator)) > len(_widths(file.text, separator))


def _widths(text: str, separator: str) -> set[int]:
    try:
        return {len(row) for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator)}
    except csv.Error:
        return set()


def _parses(name: str, text: str) -> bool:
    if not (parse := PARSERS.get(suffix_of(name))):
        return False
    try:
        parse(text)
    except (ValueError, RecursionError):
        return False
    return True
