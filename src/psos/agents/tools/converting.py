"""Converts a table or a document to another format, beside the original."""

from psos.agents.tools.delivery import GRIDS, LAID_OUT, destination, document, says, suffix_of
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.ledgers import sheet_of
from psos.agents.tools.reading import TABLES, shown
from psos.agents.tools.rows import rows_into
from psos.agents.tools.selection import one, several
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.counting import counted

CONVERTED_TO = (*GRIDS, *LAID_OUT)


def convert(job: Job) -> Work:
    if not (job.given("into") or job.lexicon.format_in(job.request.text)):
        raise Misfit("I cannot tell which format you want.")
    wanted = suffix_of(job.given("into")) or job.lexicon.format_in(job.request.text)
    each = not job.given("into") and any(
        word in job.request.text.lower().split() for word in ("all", "each", "every")
    )
    entries = (
        [e for e in several(job) if e.suffix != wanted]
        if each
        else [one(job, TABLES if wanted in GRIDS and not job.given("files") else ())]
    )
    works = [
        _converted(job, entry, destination(job, entry.path[: -len(entry.suffix) or None]))
        for entry in entries
    ]
    if len(works) == 1:
        return works[0]
    outcome = Outcome(
        said=f"Converted {counted(len(works), 'file')} to {wanted}.",
        paths=tuple(path for work in works for path in work.outcome.paths),
        inputs=tuple(entry.path for entry in entries),
        checks=tuple(check for work in works for check in work.outcome.checks),
    )
    return Work(outcome, [edit for work in works for edit in work.edits])


def _converted(job: Job, entry: Entry, name: str) -> Work:
    if name == entry.path:
        raise Misfit(f"{name} is in that format already.")
    outcome = Outcome(said=f"Converted {entry.path}.", inputs=(entry.path,))
    if entry.suffix in TABLES:
        sheet = sheet_of(job, entry)
        lines = sum(map(bool, job.door.files.content(entry.path).text.splitlines()))
        note = ("The header and the rows were converted, without any title or total line.",) * (
            lines > sheet.size + 1
        )
        return rows_into(sheet, list(range(sheet.size)), name, outcome.but(assumed=note))
    if suffix_of(name) in GRIDS:
        raise PsosError(f"{entry.path} is not a table.")
    is_markdown, seen = entry.suffix in (".md", ".markdown"), job.door.files.content(entry.path).text
    text = seen if entry.suffix in (".html", ".htm") else shown(job, entry)
    note = ("Only its text was converted, without pictures or layout.",) * (entry.suffix in LAID_OUT)
    checks = says(
        name,
        "\n".join(
            line
            for line in seen.splitlines()
            if not is_markdown or (line[:1].isalpha() and "; " not in line and "http" not in line)
        ),
    )
    said = f"{outcome.said}\nSaved as {name}."
    data = document(name, text, is_markdown)
    return Work(
        outcome.but(said=said, paths=(name,), checks=checks, assumed=note),
        [Edit(Kind.WRITE, name, data=data)],
    )
