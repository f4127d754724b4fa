"""Works on a text file line by line: picks or removes lines, sorts them, or changes their case."""

import re
from collections.abc import Callable

from psos.agents.tools.destinations import named_destination, suffix_of, written
from psos.agents.tools.documents import LAID_OUT, UNWRITABLE, document, edited, says
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.line_choice import BY_PLACE, REMOVING, chosen
from psos.agents.tools.one_file import one
from psos.agents.tools.reading import TABLES, plain
from psos.agents.tools.renaming import refuse_renaming
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.numbers import parse_number
from psos.text.plain import Plain

Lines = list[str]
Turn = Callable[[Lines], Lines]

BLANK = re.compile(r"(?i)\b(blank|empty) lines")
UPPER = re.compile(r"(?i)\b(upper[ -]?case|capitals|all caps)")
LOWER = re.compile(r"(?i)\blower[ -]?case")
UNIQUE = re.compile(r"(?i)\b(dedup|duplicate|unique|repeated|only once)")
SORTED = re.compile(r"(?i)\b(sort|alphabeti|a to z|ascending)")
FALLING = re.compile(r"(?i)\b(descending|z to a|(largest|highest) (to|first))")
REVERSED = re.compile(r"(?i)\brevers")
# These name a turn and ask for another: "by length", "add blank lines", "remove the uppercase lines".
BEYOND_IT = re.compile(
    r"(?i)\bby (?!(their |the )?(alphabet|name|value|number|first letter)|hand\b)"
    r"|\b(add|insert|put) (\w+ )?(blank|empty)|\b(upper|lower)[ -]?case(d)? (lines|words)"
    r"|\b(only|show|list|find|which)( me| are)?( the)? (duplicate|repeated)"
    r"|\bfirst letter of|\bline numbers\b"
)
KEEPING = re.compile(r"(?i)\b(keep\w*|leave|retain|trim|truncate|cut|shorten|reduce|filter)\b")
# "Show me the lines…", "Which lines…"
LOOKING = re.compile(
    r"(?i)^(show|display|print|find|tell|give|read|what|which|how many|count|are|is|do(es)?)\b"
)


def edit_lines(job: Job) -> Work:
    refuse_renaming(job)
    entry = one(job, changing=not job.given("into"))
    if entry.suffix in TABLES:
        raise Misfit(f"{entry.path} is a table, and I cannot tell which of its rows you mean.")
    file, order = plain(job, entry), job.without("text").text
    turns = _turns(order)
    is_picking = bool(job.given("text") or BY_PLACE.search(job.request.text) or not turns)
    lines = chosen(job, file) if is_picking else file.lines
    for turn in turns:
        lines = turn(lines)
    if job.given("into") and (name := named_destination(job)) != entry.path:
        return _saved(job, file, lines, name)
    if LOOKING.match(job.lexicon.bare(order)):
        return _shown(file, lines)
    if is_picking and not (REMOVING.search(order) or KEEPING.search(order) or job.given("into")):
        if turns:
            raise PsosError("I can sort a whole file or change its case, but not a part of it.")
        return _shown(file, lines)  # nobody asked for the other lines to go
    return _rewritten(file, lines)


def _turns(order: str) -> list[Turn]:
    """In the order in which they are applied."""
    if BEYOND_IT.search(order):
        raise PsosError(
            "I can sort lines by alphabet or number, change their case, and drop blank or repeated ones."
        )
    falling = bool(FALLING.search(order))
    sorts, reverses = falling or bool(SORTED.search(order)), bool(REVERSED.search(order))
    known: list[tuple[object, Turn]] = [
        (BLANK.search(order), lambda lines: [line for line in lines if line.strip()]),
        (_is_target(UPPER, order), lambda lines: [line.upper() for line in lines]),
        (_is_target(LOWER, order), lambda lines: [line.lower() for line in lines]),
        (UNIQUE.search(order), _unique),
        (sorts, lambda lines: _sorted(lines, falling or reverses)),
        (reverses and not sorts, lambda lines: lines[::-1]),
    ]
    return [turn for is_asked, turn in known if is_asked]


def _is_target(case: re.Pattern[str], order: str) -> bool:
    """The last that is named, as in "from lower case to upper case"."""
    named = [(found.start(), pattern) for pattern in (UPPER, LOWER) for found in pattern.finditer(order)]
    return bool(named) and max(named, key=lambda pair: pair[0])[1] is case


def _unique(lines: Lines) -> Lines:
    """Blank lines stay, as they set paragraphs apart."""
    first = {line: at for at, line in reversed(list(enumerate(lines)))}
    return [line for at, line in enumerate(lines) if first[line] == at or not line.strip()]


def _sorted(lines: Lines, falling: bool) -> Lines:
    """Headings at the top stay there, and numbers go by their value."""
    top = next((at for at, line in enumerate(lines) if line.strip() and not line.startswith("#")), 0)
    rest = [line for line in lines[top:] if line.strip()]
    if top and any(re.match(r"#+ ", line) for line in rest):
        raise PsosError("The file has several headings, and sorting would part them from their lines.")
    if all(parse_number(line) is not None for line in rest):
        return [*lines[:top], *sorted(rest, key=lambda line: parse_number(line) or 0, reverse=falling)]
    return [*lines[:top], *sorted(rest, key=str.casefold, reverse=falling)]


def _shown(file: Plain, lines: Lines) -> Work:
    said = f"{counted(len(lines), 'line')} of {file.name}, which is unchanged:"
    return Work(Outcome(said=said, result="\n".join(lines), inputs=(file.name,)))


def _rewritten(file: Plain, lines: Lines) -> Work:
    if lines == file.lines:
        return Work(Outcome(said=f"{file.name} is like that already.", paths=(file.name,)))
    text, gone = file.joined(lines), len(file.lines) - len(lines)
    said = f"Rewrote {file.name}, without {counted(gone, 'line')}." if gone else f"Rewrote {file.name}."
    outcome = Outcome(said=said, paths=(file.name,), inputs=(file.name,), checks=says(file.name, text))
    return Work(outcome, [edited(file, text)])


def _saved(job: Job, file: Plain, lines: Lines, name: str) -> Work:
    text = file.joined(lines)
    is_plain = suffix_of(name) not in (*LAID_OUT, *UNWRITABLE, ".xlsx")
    data = file.saved(text) if is_plain else document(name, "\n".join(lines))
    said = f"Wrote {counted(len(lines), 'line')} to {name}."
    outcome = Outcome(said=said, paths=(name,), inputs=(file.name,), checks=says(name, text))
    return Work(outcome, [written(job, name, data)])
