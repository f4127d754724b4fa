"""Hands a result over: into a file, in the format that its name asks for, or else onto the screen."""

import posixpath
import re
from collections.abc import Sequence
from decimal import Decimal

from psos.agents.tools.destinations import destination, suffix_of, written
from psos.agents.tools.documents import CHECKED_LINES, GRIDS, LAID_OUT, document, edited, says
from psos.agents.tools.job import Job, Misfit, Work
from psos.core.documents.grids import Cell, as_markdown, write_grid
from psos.core.documents.texts import escaped
from psos.core.effects.changes import Edit
from psos.core.tasks.checks import Check
from psos.core.tasks.task import Grid, Outcome
from psos.errors import PsosError
from psos.text.plain import decoded

# "Add the total to the end of notes.txt", but not "Add up the costs of trip.csv"
APPENDING = re.compile(r"(?i)\b(append|add|end of|bottom)\b(?! up)[^.]*\b(to|of) file\d")
WRITE_IT_UP = re.compile(r"(?i)\bwrite (it|that|them|both|the results?) up\b")
CITATION = re.compile(r"\[\d+\]")
ESCAPED_CITATION = re.compile(r"\\\[(\d+)\\\]")
# The last line of a result that was cut: "… and 1,200 more rows".
CUT_SHORT = re.compile(r"… and [\d,]+ more \w+\Z")
# These are saved once a format is named, under the name of their source with this ending.
ENDINGS = {"total": "report", "summarise": "summary", "draft": "draft", "translate": ""}
TAKE_A_RESULT = ("save", "email", "summarise", "translate")
SAY_ENOUGH = ("count", "test")  # the number, or the verdict
MOST_SHOWN_CHARS = 20_000


def hand_over(job: Job, work: Work) -> Work:
    """Only what is shown is ever cut."""
    outcome = work.outcome
    if name := _saved_as(job, work):
        if not outcome.result:
            raise PsosError(f"{outcome.said}\nThat gave nothing to save as {name}.")
        saved = deliver(job, [outcome], name)
        return Work(saved.outcome.but(result=cut(outcome.result)), [*work.edits, *saved.edits])
    result = cut(outcome.result)
    is_passed_on = any(step.tool in TAKE_A_RESULT for step in job.later_steps)
    if work.edits or is_passed_on or job.step.tool in SAY_ENOUGH or result in outcome.said:
        return Work(outcome.but(result=result), work.edits)
    return Work(outcome.but(said=f"{outcome.said}\n{result}", result=result))


def cut(text: str) -> str:
    """Visibly, so that nobody takes a part for the whole."""
    left = len(text) - MOST_SHOWN_CHARS
    return f"{text[:MOST_SHOWN_CHARS]}\n… and {left:,} more characters" if left > 0 else text


def whole_result(outcome: Outcome) -> str:
    """Of an earlier step."""
    if CUT_SHORT.search(outcome.result):
        raise PsosError("That result was too long to keep whole. Ask for it again, with a file to put it in.")
    return outcome.result


def save(job: Job) -> Work:
    steps = [step for step in job.earlier_steps if step.outcome and step.outcome.result]
    # Rows that a later step went on to calculate with are no result of their own.
    results = [s.outcome for s in steps if s.outcome and (s.tool != "filter" or s is steps[-1])]
    if not results:
        raise Misfit("There is no result to save yet.")
    results = [result for result in results if not result.paths] or results[-1:]
    name = destination(job, f"{_source(job, results[0]) or 'result'}-report", ".md")
    whole = [result.but(result=whole_result(result), checks=(), assumed=()) for result in results]
    work = deliver(job, whole, name)
    return Work(work.outcome.but(said=f"Wrote it up as {name}."), work.edits)


def deliver(job: Job, results: Sequence[Outcome], name: str) -> Work:
    last, inputs = results[-1], tuple(path for result in results for path in result.inputs)
    if name in inputs:
        raise PsosError(f"Saving the result as {name} would replace the file that it comes from.")
    edit, checks = _laid_down(job, results, name)
    said = f"{last.said}\nSaved as {name}."
    outcome = last.but(said=said, paths=(name,), inputs=inputs, checks=(*last.checks, *checks), act="")
    return Work(outcome, [edit])


def _saved_as(job: Job, work: Work) -> str:
    """Empty if the result is only to be shown, or the tool has written the file itself."""
    tool = job.step.tool
    if not job.door.tools[tool].result or (work.edits and tool != "shell"):
        return ""
    is_write_up = job.says(job.lexicon.write_up if tool == "total" else WRITE_IT_UP)
    if not job.given("into") and not (job.door.files.given and (tool in ENDINGS or is_write_up)):
        return ""
    ending = ENDINGS.get(tool) or job.given("language").lower() or "report"
    name = destination(
        job, f"{_source(job, work.outcome)}-{ending}".lstrip("-"), ".md" if is_write_up else ""
    )
    return "" if any(edit.path == name for edit in work.edits) else name


def _source(job: Job, result: Outcome) -> str:
    if len(result.inputs) > 1:
        return job.door.files.name
    return posixpath.splitext(posixpath.basename(result.inputs[0]))[0] if result.inputs else ""


def _laid_down(job: Job, results: Sequence[Outcome], name: str) -> tuple[Edit, tuple[Check, ...]]:
    """At the end of a file, as a table, as a write-up, or as the bare result."""
    last, suffix, bare = results[-1], suffix_of(name), "\n".join(result.result for result in results)
    if job.says(APPENDING) and suffix not in (*GRIDS, *LAID_OUT) and job.door.files.find(name):
        old = decoded(name, job.door.files.data(name))
        return edited(old, old.with_line(bare)), says(name, bare)
    if suffix in GRIDS and last.grid and len(results) == 1:
        data = write_grid(name, last.grid.header, _cells(last.grid))
        return written(job, name, data), (_holds_figures(name, last.grid),)
    if suffix in LAID_OUT or (job.says(job.lexicon.write_up) and last.grid):
        text = "\n\n".join(_written_up(result, suffix in LAID_OUT) for result in results)
        data = document(name, text, markdown=True, notes=last.notes if CITATION.search(last.result) else ())
        return written(job, name, data), says(name, CITATION.sub("\n", bare))
    return written(job, name, document(name, bare)), says(name, bare)


def _cells(grid: Grid) -> list[list[Cell]]:
    return [
        [Decimal(cell) if at in grid.figures else cell for at, cell in enumerate(row)] for row in grid.rows
    ]


def _holds_figures(name: str, grid: Grid) -> Check:
    """A workbook keeps 12.5, and not 12.50."""
    figures = (Decimal(row[at]).normalize() for row in grid.rows[:CHECKED_LINES] for at in grid.figures)
    return Check(kind="says", subject=name, phrases=tuple(f"{figure:f}" for figure in figures))


def _written_up(result: Outcome, laid_out: bool) -> str:
    safe = escaped if laid_out else str
    parts = [f"# {safe(result.title)}"] if result.title else []
    if not result.grid:
        return "\n\n".join([*parts, ESCAPED_CITATION.sub(r"[\1]", safe(result.result))])
    if len(lines := result.result.splitlines()) > 1:
        parts.append("\n".join(f"- {safe(line)}" for line in lines))
    elif result.title:
        parts.append(f"{safe(result.grid.header[1])}: **{safe(result.result)}**")
    else:
        parts.append(safe(result.result))
    if result.detail:
        parts.append(as_markdown(result.detail.header, result.detail.rows))
    return "\n\n".join([*parts, *map(safe, result.notes)])
