"""Tools that make one file of several: merge and zip."""

import io
import re
import zipfile

from psos.agents.tools.destinations import destination, named_destination, suffix_of, written
from psos.agents.tools.documents import GRIDS, LAID_OUT, SEPARATORS, document, says
from psos.agents.tools.exporting import cells_lost, table_file
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.ledgers import joined
from psos.agents.tools.phrases import existing
from psos.agents.tools.reading import DOCUMENTS, TABLES, shown
from psos.agents.tools.several_files import listed, several, unfolded
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

LINE_END = re.compile(r"\r\n?")
MOST_NAMED, MOST_CHECKED = 6, 20
UNPACKING = re.compile(r"(?i)\b(un-?(zip|pack|compress|archive)|decompress|extract)\w*")
MOST_ZIPPED_BYTES = 200_000_000


def merge(job: Job) -> Work:
    name = named_destination(job)
    parts = _parts(job, name)
    if len(parts) < 2:
        raise Misfit(f"There is only {parts[0].path if parts else name} to join.")
    paths = tuple(part.path for part in parts)
    said = f"Joined {', '.join(paths[:MOST_NAMED])}{'…' if len(paths) > MOST_NAMED else ''} as {name}."
    outcome = Outcome(said=said, paths=(name,), inputs=paths)
    join = _tables if all(part.suffix in TABLES for part in parts) else _texts
    data, outcome = join(job, parts, name, outcome)
    return Work(outcome, [Edit(Kind.WRITE, name, data=data) if name in paths else written(job, name, data)])


def zip_files(job: Job) -> Work:
    if job.says(UNPACKING):
        raise PsosError("I can pack files, but not unpack them.")
    chosen = several(job, otherwise_all=True)
    name = destination(job, chosen[0].stem if len(chosen) == 1 else "archive", ".zip")
    if suffix_of(name) != ".zip":
        raise PsosError(f"I can pack files only as .zip, and not as {suffix_of(name)}.")
    if not (files := [entry for entry in unfolded(job, chosen) if entry.path != name]):
        raise PsosError("There is no file to pack.")
    if sum(entry.size for entry in files) > MOST_ZIPPED_BYTES:
        raise PsosError(f"I can pack up to {MOST_ZIPPED_BYTES // 10**6} MB at once.")
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in files:
            archive.writestr(entry.path, job.door.files.data(entry.path))
    inputs = tuple(entry.path for entry in chosen if entry.path != name)
    outcome = Outcome(said=f"Packed {listed(files)} as {name}.", paths=(name,), inputs=inputs)
    return Work(outcome, [written(job, name, buffer.getvalue())])


def _parts(job: Job, name: str) -> list[Entry]:
    """In the order in which they were named, or else with part2 before part10."""
    named = [job.request.names[stand_in].value for stand_in in job.request.stand_ins("file")]
    if named.count(name) > 1:  # "Join a.txt and b.txt into a.txt"
        return [existing(job, path) for path in dict.fromkeys(named)]
    parts = [entry for entry in unfolded(job, several(job)) if entry.path != name]
    return parts if len(job.phrase("files").values("file")) >= len(parts) else sorted(parts, key=_natural)


def _natural(entry: Entry) -> list[int | str]:
    return [int(run) if at % 2 else run for at, run in enumerate(re.split(r"(\d+)", entry.path.lower()))]


def _texts(job: Job, parts: list[Entry], name: str, outcome: Outcome) -> tuple[bytes, Outcome]:
    suffix, suffixes = suffix_of(name), {part.suffix for part in parts}
    if suffix in GRIDS:
        raise PsosError(f"Only tables can be joined as {suffix}, and not all of these files are tables.")
    if suffix in LAID_OUT and not suffixes.isdisjoint((".pdf", ".xlsx")):
        raise PsosError(
            "I can join the text of PDFs and workbooks into a text file, but not the files themselves."
        )
    texts = [_text(job, part) for part in parts]
    gap = "\n" if suffix in (".md", *LAID_OUT) else ""
    checks = [check for text in texts[:MOST_CHECKED] for check in says(name, text) if suffix == ".txt"]
    if not suffixes.isdisjoint(DOCUMENTS):
        outcome = outcome.but(assumed=("Only their text was joined, without pictures or layout.",))
    data = document(name, gap.join(filter(None, texts)), markdown=suffixes == {".md"})
    return data, outcome.but(checks=tuple(checks))


def _tables(job: Job, parts: list[Entry], name: str, outcome: Outcome) -> tuple[bytes, Outcome]:
    """Text that has one format and starts with its header is joined as it stands, so no cell is respelled."""
    is_one_format = {part.suffix for part in parts} == {suffix_of(name)} and suffix_of(name) not in DOCUMENTS
    texts = [_text(job, part) for part in parts] if is_one_format else []
    if texts and len({text.partition("\n")[0] for text in texts}) == 1 and not _has_title(texts[0]):
        text = texts[0] + "".join(text.partition("\n")[2] for text in texts[1:])
        return text.encode("utf-8" if text.isascii() else "utf-8-sig"), outcome  # as Excel needs it
    sheet = joined(job, parts)
    data, checks = table_file(sheet, list(range(sheet.size)), name)
    assumed = tuple(note for part in parts for note in cells_lost(job, part))
    return data, outcome.but(checks=checks, assumed=assumed)


def _has_title(text: str) -> bool:
    """Whether the first line fills one cell, above a row that fills more."""
    first, *others = (line.strip(SEPARATORS) for line in text.split("\n", 5)[:5])
    return not set(first) & set(SEPARATORS) and any(set(line) & set(SEPARATORS) for line in others)


def _text(job: Job, part: Entry) -> str:
    text = LINE_END.sub("\n", shown(job, part))
    return text if text.endswith("\n") or not text else f"{text}\n"
