"""Finds the figures that a step means: one table, several with the same columns, or a pile of receipts."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain, permutations

from psos.agents.tools.job import Job, Misfit, NoneFit, Unclear
from psos.agents.tools.matching import described
from psos.agents.tools.one_file import one
from psos.agents.tools.phrases import existing
from psos.agents.tools.reading import TABLES
from psos.agents.tools.receipts import receipts
from psos.agents.tools.several_files import EXCEPT, several
from psos.agents.tools.table_words import read_against
from psos.core.effects.workspace import Entry
from psos.core.tables.sheet import Column, Sheet, Table
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.terms import terms

# "these tables", "across both"
ALL_OF_THEM = re.compile(
    r"(?i)\b(these|all (of )?(the|my)|both|across|files|sheets|spreadsheets|csvs|tables)\b"
)
RECEIPTS = re.compile(r"(?i)\b(receipts|invoices|bills|pdfs)\b")
JUST_RECEIPTS = re.compile(r"(?i)((all|of|the|my|our|these) )*(receipts|invoices|bills)")
# After "except": "the scan a.pdf", but not "rent in a.csv"
OF_FILES = re.compile(r"(?i)((?!(in|from|of) )\w+ ){0,4}file\d")
MOST_TABLES = 36


def figures_meant(job: Job) -> tuple[list[Entry], Sheet]:
    exception = "".join(EXCEPT.split(job.request.text, maxsplit=1)[1:])
    excepted = job.request.values("file", within=exception) if OF_FILES.match(exception) else []
    named = [
        existing(job, path) for path in job.phrase("files").values("file", "new") if path not in excepted
    ]
    tables = [e for e in job.files if e.suffix in TABLES and e.path not in (job.given("into"), *excepted)]
    if len(named) > 1 and not all(entry.suffix in TABLES for entry in named):
        return receipts(job, named)
    if not named and job.step.tool == "total":
        if job.says(RECEIPTS) and not described(job, job.request.text, tables):
            try:
                return receipts(job, several(job, otherwise_all=True))
            except NoneFit:  # receipts need not be called so
                if tables or not JUST_RECEIPTS.fullmatch(job.phrase("files").text):
                    raise
        if not tables:
            return receipts(job, [e for e in job.files if not e.folder and e.path not in excepted])
    entries = named or _tables_meant(job, tables)
    return entries, joined(job, entries)


def sheet_of(job: Job, entry: Entry) -> Sheet:
    if not (sheets := [sheet for sheet in job.door.files.sheets(entry) if sheet.size]):
        raise Misfit(f"{entry.path} holds no table.")
    said = set(terms(" ".join((job.step.words, job.given("files")))))
    named = sheets if len(sheets) == 1 else [sheet for sheet in sheets if said.issuperset(terms(sheet.name))]
    if len(named) != 1:
        raise PsosError(f"{entry.path} has several tables. Name one: {', '.join(s.name for s in sheets)}.")
    return named[0]


def joined(job: Job, entries: list[Entry]) -> Sheet:
    """The rows of all, as one table."""
    first, *others = sheets = [sheet_of(job, entry) for entry in entries]
    if not others:
        return first
    _require_addable(sheets)
    columns = tuple(map(_stacked, zip(*(sheet.columns for sheet in sheets), strict=True)))
    source = replace(first.source, path=counted(len(entries), "file"))
    return Sheet(source, Table(name="", columns=columns, lines=(0,) * len(columns[0].texts)), "")


def _tables_meant(job: Job, tables: list[Entry]) -> list[Entry]:
    try:
        return [one(job, TABLES)]
    except NoneFit as missing:
        raise Misfit(str(missing)) from None
    except Unclear:
        if len(tables := described(job, job.request.text, tables) or tables) > MOST_TABLES:
            raise
        said = f"{job.request.text} {job.phrase('files').text}"
        wants_all = ALL_OF_THEM.search(said) or job.given("files").lower() in ("all", "all of them")
        if len(fitting := _understanding(job, tables)) == 1 or (fitting and wants_all):
            return fitting
        raise


def _understanding(job: Job, tables: list[Entry]) -> list[Entry]:
    """Those that know most of the request's words, and have money in them if it speaks of money."""
    readings = {e: read_against(job, s, job.step.words) for e in tables for s in job.door.files.sheets(e)}
    fits = {entry: (bool(reading.money), reading.matches) for entry, reading in readings.items()}
    return [entry for entry in fits if fits[entry] == max(fits.values())]


def _require_addable(sheets: list[Sheet]) -> None:
    first = sheets[0]
    for sheet in sheets:
        if _layout(sheet) != _layout(first):
            raise PsosError(f"{sheet.source.path} does not have the same columns as {first.source.path}.")
    rows = {s.source.path: Counter(zip(*(c.texts for c in s.columns), strict=True)) for s in sheets}
    for whole, part in permutations(rows, 2):
        if rows[part] <= rows[whole]:
            raise PsosError(f"All rows of {part} are in {whole} too, so they would count twice. Name one.")


def _layout(sheet: Sheet) -> list[tuple[str, str]]:
    return [(column.name.casefold(), column.kind) for column in sheet.columns]


def _stacked(parts: tuple[Column, ...]) -> Column:
    return parts[0].but(
        texts=tuple(chain(*(part.texts for part in parts))),
        numbers=tuple(chain(*(part.numbers for part in parts))),
        dates=tuple(chain(*(part.dates for part in parts))),
        units=tuple(chain(*map(_units, parts))) if any(part.units for part in parts) else (),
        doubt=next((part.doubt for part in parts if part.doubt), ""),
    )


def _units(column: Column) -> tuple[str, ...]:
    """A unit that is written on one row only holds for its own table, and for no other."""
    written = set(column.units) - {""}
    return column.units if len(written) > 1 else (min(written, default=""),) * len(column.texts)
