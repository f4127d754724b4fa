"""Finds the figures that a step means: one table, several with the same columns, or a pile of receipts."""

import re
from dataclasses import replace
from datetime import datetime
from itertools import chain

from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.tables.reading import read
from psos.agents.tools.job import Job, Misfit, Unclear
from psos.agents.tools.reading import TABLES, text_of
from psos.agents.tools.selection import NoneFit, described, existing, one, several
from psos.core.effects.workspace import Entry
from psos.core.sources import Source
from psos.core.tables.sheet import Column, Sheet, Table
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.numbers import parse_amount
from psos.text.terms import terms

ALL_OF_THEM = re.compile(
    r"(?i)\b(these|all (of )?(the|my)|both|across|files|sheets|spreadsheets|csvs|tables)\b"
)
RECEIPTS = re.compile(r"(?i)\b(receipts|invoices|bills|pdfs)\b")
SUM_DUE = re.compile(
    r"(?im)^\W*(?:grand total|total(?: due| paid| amount)?|amount(?: due| paid)?|gesamt\w*|summe|importe)\W*?[: ]\s*(\S{0,3} ?\d.*?)\.?\s*$"
)
MOST_TABLES = 36


def figures_meant(job: Job) -> tuple[list[Entry], Sheet]:
    named = [
        existing(job, path) for path in job.parse(job.step.arguments.get("files", "")).values("file", "new")
    ]
    tables = [e for e in job.entries if e.suffix in TABLES and e.path != job.given("into")]
    if len(named) > 1:
        return (
            _joined(job, named) if all(entry.suffix in TABLES for entry in named) else _receipts(job, named)
        )
    if not named and job.step.tool == "total":
        if RECEIPTS.search(job.request.text) and not described(job, job.request.text, tables):
            return _receipts(job, several(job, otherwise_all=True))
        if not tables:
            return _receipts(job, [entry for entry in job.entries if not (entry.is_folder or entry.folder)])
    try:
        return _joined(job, [one(job, () if named else TABLES)])
    except NoneFit as missing:
        raise Misfit(str(missing)) from None
    except Unclear:
        if len(tables := described(job, job.request.text, tables) or tables) > MOST_TABLES:
            raise
        if len(fitting := _understanding(job, tables)) == 1 or (
            fitting and ALL_OF_THEM.search(job.request.text)
        ):
            return _joined(job, fitting)
        raise


def sheet_of(job: Job, entry: Entry) -> Sheet:
    if not (sheets := [sheet for sheet in job.door.files.sheets(entry) if sheet.size]):
        raise Misfit(f"{entry.path} holds no table.")
    named = [
        sheet for sheet in sheets if len(sheets) == 1 or set(terms(sheet.name)) <= set(terms(job.step.words))
    ]
    if len(named) != 1:
        raise PsosError(
            f"{entry.path} has several tables. Name one: {', '.join(sheet.name for sheet in sheets)}."
        )
    return named[0]


def _understanding(job: Job, tables: list[Entry]) -> list[Entry]:
    """Those that know most of the request's words, and have money in them if it speaks of money."""
    settings, today = Inquiry(job.door).settings, datetime.now().astimezone().date()
    readings = [
        (e, read(job.step.words, sheet, settings, today))
        for e in tables
        for sheet in job.door.files.sheets(e)
    ]
    fits = {entry: (bool(reading.money), reading.matches) for entry, reading in readings}
    return [entry for entry in fits if fits[entry] == max(fits.values())]


def _joined(job: Job, entries: list[Entry]) -> tuple[list[Entry], Sheet]:
    first, *others = sheets = [sheet_of(job, entry) for entry in entries]
    for at, sheet in enumerate(others, 1):
        if [(c.name.casefold(), c.kind) for c in sheet.columns] != [
            (c.name.casefold(), c.kind) for c in first.columns
        ]:
            raise PsosError(
                f"{entries[at].path} does not have the same columns as {entries[0].path}. Name one of them."
            )
        if twin := next(
            (e for e, s in zip(entries[:at], sheets, strict=False) if s.columns == sheet.columns), None
        ):
            raise PsosError(
                f"{entries[at].path} has the same rows as {twin.path}, so they would count twice. Name one."
            )
    if not others:
        return entries, first
    columns = tuple(
        same[0].but(
            **{
                part: tuple(chain(*(getattr(c, part) for c in same)))
                for part in ("texts", "numbers", "dates")
            },
            units=tuple(chain(*(c.units or [""] * len(c.texts) for c in same)))
            if any(c.units for c in same)
            else (),
            doubt=next((column.doubt for column in same if column.doubt), ""),
        )
        for same in zip(*(sheet.columns for sheet in sheets), strict=True)
    )
    return entries, _sheet(first.source, entries, columns)


def _receipts(job: Job, entries: list[Entry]) -> tuple[list[Entry], Sheet]:
    """Each must state one total. A receipt that was passed over would make the sum wrong."""
    entries, amounts = [entry for entry in entries if entry.path != job.given("into")], []
    for entry in entries:
        stated = [
            amount for line in SUM_DUE.findall(text_of(job, entry) or "") if (amount := parse_amount(line))
        ]
        if len({amount.value for amount in stated}) != 1 or stated[0].value is None:
            raise Misfit(f"{entry.path} is no table, and I cannot find one plain total in it.")
        amounts.append(stated[0])
    if not amounts:
        raise Misfit(f"There is nothing to add up in {job.door.files.name}.")
    numbers = tuple(amount.value for amount in amounts)
    columns = (
        Column(name="File", kind="text", texts=tuple(entry.name for entry in entries)),
        Column(
            name="Amount",
            kind="number",
            texts=tuple(map(str, numbers)),
            numbers=numbers,
            units=tuple(a.unit for a in amounts),
        ),
    )
    return entries, _sheet(
        Source("", "", "", "expenses receipts invoices bills", datetime.now().astimezone().date()),
        entries,
        columns,
    )


def _sheet(source: Source, entries: list[Entry], columns: tuple[Column, ...]) -> Sheet:
    named = replace(source, path=counted(len(entries), "file"))
    return Sheet(named, Table(name="", columns=columns, lines=(0,) * len(columns[0].texts)), "")
