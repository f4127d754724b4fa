"""Puts a result into a file, in the format that the file's name asks for."""

import posixpath
import re
from collections.abc import Sequence
from decimal import Decimal

from psos.agents.tools.job import Job, Misfit, Work
from psos.core.documents.grids import Cell, as_markdown, write_grid
from psos.core.documents.texts import escaped, write_text
from psos.core.effects.changes import Edit, Kind
from psos.core.tasks.checks import Check
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.plain import decoded
from psos.text.terms import words

GRIDS = (".csv", ".tsv", ".xlsx", ".json")
LAID_OUT = (".docx", ".pdf", ".html")
UNWRITABLE = (
    ".doc",
    ".xls",
    ".ppt",
    ".pptx",
    ".odt",
    ".ods",
    ".rtf",
    ".epub",
    ".jpg",
    ".jpeg",
    ".png",
    ".gif",
    ".zip",
    ".mp3",
    ".mp4",
)
CHECKED_LINES = 20


def suffix_of(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def destination(job: Job, stem: str, usual: str = "") -> str:
    """The name that the owner gave or, if they gave only a format or there is a `usual` one, a free name."""
    if name := job.given("into"):
        folder = re.search(
            r"(?i)\b(?:in|into|under|inside) (?:the |my )?([\w-]+) (?:sub)?folder\b", job.step.words
        )
        inside = (
            folder
            and "/" not in name
            and folder[1].lower() not in ("this", "same", "current", "that", "whole")
        )
        name = (
            f"{folder[1]}/{name}"
            if folder and inside and job.step.words.find(name) < folder.start()
            else name
        )
        return job.door.files.locate(
            name if suffix_of(name) or job.door.files.find(name) else name + (usual or ".txt")
        )
    asked = job.lexicon.format_in(job.request.text)
    if not (asked or usual):
        return ""
    return free_name(job, stem, asked or job.given("format") or usual)


def free_name(job: Job, stem: str, suffix: str) -> str:
    taken = {entry.path.casefold() for entry in job.entries}
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in range(1, len(taken) + 3))
    return next(name for name in names if name.casefold() not in taken)


def document(name: str, text: str, markdown: bool = False, notes: Sequence[str] = ()) -> bytes:
    if suffix_of(name) in UNWRITABLE:
        raise PsosError(
            f"I cannot write {suffix_of(name)} files. I can write text, Word, PDF, CSV and Excel."
        )
    if suffix_of(name) == ".xlsx":
        first, *rest = text.splitlines() or [""]
        return write_grid(name, [first], [[line] for line in rest])
    if suffix_of(name) in LAID_OUT and not markdown:
        text = escaped(text)
    return write_text(name, text if text.endswith("\n") or not text else f"{text}\n", notes)


def says(name: str, text: str) -> tuple[Check, ...]:
    lines = [line for line in text.splitlines() if words(line)]
    phrases = tuple(dict.fromkeys([*lines[: CHECKED_LINES // 2], *lines[-CHECKED_LINES // 2 :]]))
    return (Check(kind="says", subject=name, phrases=phrases),) if phrases else ()


def deliver(job: Job, results: Sequence[Outcome], name: str) -> Work:
    """As a table, as a write-up, or as the bare result."""
    last, suffix = results[-1], suffix_of(name)
    if name in (inputs := tuple(path for result in results for path in result.inputs)):
        raise PsosError(f"Saving the result as {name} would replace the file that it comes from.")
    bare = "\n".join(result.result for result in results)
    checks = says(name, bare)
    if suffix in GRIDS and last.grid and len(results) == 1:
        data = write_grid(name, last.grid.header, _cells(last))
        figures = tuple(row[at] for row in last.grid.rows[:CHECKED_LINES] for at in last.grid.figures)
        checks = (Check(kind="says", subject=name, phrases=tuple(map(_shortest, figures))),)
    elif suffix in LAID_OUT or (job.lexicon.write_up.search(job.request.text) and last.grid):
        notes = last.notes if re.search(r"\[\d+\]", last.result) else ()
        data = document(
            name, "\n\n".join(_written_up(result, suffix in LAID_OUT) for result in results), True, notes
        )
        checks = says(name, re.sub(r"\[\d+\]", "\n", bare))
    else:
        data = document(name, bare)
        if re.search(
            r"(?i)\b(append|add|end of|bottom)\b(?! up)[^.]*\b(to|of) file\d", job.request.text
        ) and job.door.files.find(name):
            old = decoded(name, job.door.files.data(name))
            data = old.saved(added(old.text, bare, old.line_end))
    said = f"{last.said}\nSaved as {name}." if job.step.tool != "save" else f"Wrote it up as {name}."
    outcome = last.but(
        said=said,
        paths=(name,),
        inputs=inputs,
        checks=(*(last.checks if job.step.tool != "save" else ()), *checks),
        act="",
    )
    return Work(outcome, [Edit(Kind.WRITE, name, data=data)])


def added(text: str, line: str, line_end: str) -> str:
    return (
        text
        + (line_end if text and not text.endswith("\n") else "")
        + line.replace("\n", line_end)
        + line_end
    )


def save(job: Job) -> Work:
    results = [step.outcome for step in job.door.docket.earlier if step.outcome and step.outcome.result]
    if not results:
        raise Misfit("There is no result to save yet.")
    results = [result for result in results if not result.paths] or results[-1:]
    source = (
        posixpath.splitext(posixpath.basename(results[0].inputs[0]))[0] if results[0].inputs else "result"
    )
    work = deliver(job, results, destination(job, f"{source}-report", ".md"))
    return Work(work.outcome.but(assumed=()), work.edits)


def _cells(result: Outcome) -> list[list[Cell]]:
    assert result.grid
    return [
        [Decimal(cell) if at in result.grid.figures else cell for at, cell in enumerate(row)]
        for row in result.grid.rows
    ]


def _shortest(figure: str) -> str:
    """A workbook keeps 12.5, and not 12.50."""
    return f"{Decimal(figure).normalize():f}"


def _written_up(result: Outcome, laid_out: bool) -> str:
    safe = escaped if laid_out else str
    if not result.grid:
        return "\n\n".join(
            [
                *[f"# {safe(result.title)}"] * bool(result.title),
                re.sub(r"\\\[(\d+)\\\]", r"[\1]", safe(result.result)),
            ]
        )
    figures = [f"- {safe(line)}" for line in result.result.splitlines()]
    body = (
        "\n".join(figures)
        if len(figures) > 1
        else f"{safe(result.grid.header[-1])}: **{safe(result.result)}**"
    )
    detail = [as_markdown(result.detail.header, result.detail.rows)] if result.detail else []
    return "\n\n".join([f"# {safe(result.title)}", body, *detail, *map(safe, result.notes)])
