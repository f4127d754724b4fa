"""Compares the files that the owner wrote with those that a step would have written."""

import csv
import io
import posixpath
import zipfile
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import zip_longest

from psos.agents.tasks.practice import answers
from psos.agents.tasks.practice.assessment import Assessment
from psos.agents.tasks.practice.case import Case
from psos.agents.tools.converting import is_conversion
from psos.agents.tools.destinations import format_asked, suffix_of
from psos.agents.tools.documents import SEPARATORS
from psos.agents.tools.reading import TABLES
from psos.agents.tools.rows import ORDERED
from psos.core.effects.changes import Change
from psos.core.effects.workspace import Entry
from psos.errors import Cancelled, Halted, PsosError
from psos.text.counting import counted
from psos.text.terms import fold, words

BY_THE_LETTER = ("replace", "lines", "fix")  # where case and punctuation are the very point
SAME_WORDS = 0.9  # of a converted document, since each program lays it out in its own way
MOST_CANDIDATES = 20


def written(case: Case, change: Change) -> Assessment:
    """Of the files that may be the owner's version of this one, the best counts."""
    found = [(path, _compared(case, change, path)) for path in _candidates(case, change)[:MOST_CANDIDATES]]
    if not found:
        wanted = f"file {change.path}" if is_named(case, change) else "new file of the right kind"
        return Assessment.of([f"There is no {wanted}."])
    path, best = max(found, key=lambda pair: {True: 2, None: 1, False: 0}[pair[1].right])
    differences = tuple(d if d.startswith("…") else f"{path}: {d}" for d in best.differences)
    return Assessment(best.right, best.said, differences, (path,))


def is_named(case: Case, change: Change) -> bool:
    """Whether the request settles the file's name."""
    return change.before is not None or case.door.docket.owner_said(change.path)


def _candidates(case: Case, change: Change) -> list[str]:
    if (exact := case.spelt(change.path)) or is_named(case, change):
        return [exact] if exact else []
    folder, suffix = posixpath.dirname(change.path), suffix_of(change.path)
    in_that_folder = bool(folder) and case.door.docket.owner_said(folder)
    in_that_format = case.key.tool in ("zip", "convert") or bool(format_asked(case.job))
    others = {other.path for other in case.key.changes}
    return [
        path
        for path in case.since.written
        if path not in others
        and not (case.key.outcome and path in case.key.outcome.inputs)
        and not (in_that_folder and posixpath.dirname(path).casefold() != folder.casefold())
        and not (in_that_format and suffix_of(path) != suffix)
    ]


def _compared(case: Case, change: Change, path: str) -> Assessment:
    assert change.after and case.key.outcome
    tool, seen = case.key.tool, case.since.now[path]
    if seen.size == change.after.size and case.door.digest(path, seen) in ("", change.after.digest):
        return Assessment(True)
    if tool == "copy" and not _is_converted(case, change):
        return Assessment.of(["It is not the same as its original."])
    data = case.door.files.data(path)
    if tool == "zip":
        return _packed(case.door.kept(case.key, change.after.digest), data)
    if (text := case.text(path, data)) is None:
        return Assessment.of(["It cannot be read as a file of that kind."])
    if tool == "save" or (case.door.tools[tool].result and tool != "filter"):
        return answers.written_up(case.key, _by_rows(path, text))
    model = case.door.kept(case.key, change.after.digest)
    if tool in ("filter", "convert", "copy", "merge"):
        if (rows := _rows(case, change.path, model)) and suffix_of(path) in TABLES:
            return _same_rows(case, rows, _rows(case, path, data))
        if tool == "merge" and not rows:
            return _joined(case.text(change.path, model) or "", text)
        return _same_words(case.text(change.path, model) or "", text, is_certain=not rows)
    return _same_lines(case.text(change.path, model) or "", text, tool in BY_THE_LETTER)


def _by_rows(path: str, text: str) -> str:
    """A table with bars between its cells, so that "2026,120" is not read as one number."""
    if suffix_of(path) != ".csv":
        return text.replace("; ", " | ") if suffix_of(path) in TABLES else text
    try:
        rows = csv.reader(text.splitlines(), delimiter=max(SEPARATORS, key=text.count))
        return "\n".join(" | ".join(cells) for cells in rows)
    except csv.Error:
        return text


def _is_converted(case: Case, change: Change) -> bool:
    sources = case.key.outcome.inputs if case.key.outcome else ()
    return (
        len(sources) == 1 and sources[0] in case.key.files and is_conversion(Entry(sources[0]), change.path)
    )


def _packed(model: bytes, data: bytes) -> Assessment:
    def names(archive: bytes) -> Counter[tuple[str, int]]:
        with zipfile.ZipFile(io.BytesIO(archive)) as opened:
            files = (i for i in opened.infolist() if not i.is_dir() and "__MACOSX" not in i.filename)
            return Counter((posixpath.basename(info.filename), info.CRC) for info in files)

    try:
        wanted, packed = names(model), names(data)
    except zipfile.BadZipFile:
        return Assessment.of(["It is not a zip archive."])
    lacking = [f"It lacks {name}." for name, _ in wanted - packed]
    return Assessment.of([*lacking, *(f"{name} does not belong in it." for name, _ in packed - wanted)])


def _rows(case: Case, name: str, data: bytes) -> list[Hashable]:
    """By what the cells mean, in any order of columns: a spreadsheet saves 12.50 as 12.5."""
    try:
        tables = case.door.content_of(name, data).tables
    except (Cancelled, Halted):
        raise
    except PsosError:
        return []
    return [
        frozenset(Counter((c.numbers or c.dates or [fold(t) for t in c.texts])[row] for c in columns).items())
        for columns, row in ((t.columns, row) for t in tables for row in range(len(t.lines)))
    ]


def _same_rows(case: Case, wanted: Sequence[Hashable], given: Sequence[Hashable]) -> Assessment:
    lacking, extra = (Counter(wanted) - Counter(given)).total(), (Counter(given) - Counter(wanted)).total()
    differences = [f"It lacks {counted(lacking, 'row')}."] * bool(lacking)
    differences += [f"It has {counted(extra, 'row')} that should not be there."] * bool(extra)
    if not differences and wanted != given and case.job.says(ORDERED):
        return Assessment(
            None, ("It has the right rows, in another order than mine. Ties may explain that.",)
        )
    return Assessment.of(differences)


def _same_words(model: str, text: str, is_certain: bool) -> Assessment:
    wanted = Counter(words(model))
    if (lacking := (wanted - Counter(words(text))).total()) <= (1 - SAME_WORDS) * wanted.total():
        return Assessment(True)
    return Assessment.of([f"It lacks {counted(lacking, 'word')}."]) if is_certain else Assessment(None)


def _joined(model: str, text: str) -> Assessment:
    """The owner may put headings or rules between the parts."""
    wanted, given = words(model), words(text)
    if lacking := (Counter(wanted) - Counter(given)).total():
        return Assessment.of([f"It lacks {counted(lacking, 'word')}."])
    remaining = iter(given)
    if all(word in remaining for word in wanted):
        return Assessment(True)
    return Assessment(None, ("It has every word, in another order than mine.",))


def _same_lines(model: str, text: str, by_the_letter: bool) -> Assessment:
    def numbered(whole: str) -> list[tuple[int, list[str]]]:
        split = str.split if by_the_letter else words
        return [(at, parts) for at, line in enumerate(whole.splitlines(), 1) if (parts := split(line))]

    for wanted, given in zip_longest(numbered(model), numbered(text)):
        if not given:
            return Assessment.of(["Something is missing at its end."])
        if not wanted or wanted[1] != given[1]:
            return Assessment.of([f"Line {given[0]} is the first that is not right."])
    return Assessment(True)
