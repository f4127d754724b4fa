"""Tools that work on a text file line by line: sorting and picking lines, and changing a setting."""

import re
from collections.abc import Callable

from psos.agents.tools.delivery import destination, says
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.reading import TABLES, plain
from psos.agents.tools.selection import one
from psos.core.effects.changes import Edit, Kind
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.numbers import parse_number

Lines = list[str]
REMOVING = re.compile(r"(?i)\b(remove|delete|drop|strip|rid|off|without|erase)\b")
# In the order in which they are applied.
TURNS: dict[str, Callable[[Lines], Lines]] = {
    r"\b(blank|empty) lines": lambda lines: [line for line in lines if line.strip()],
    r"\b(upper ?case|capitals|all caps)": lambda lines: [line.upper() for line in lines],
    r"\blower ?case": lambda lines: [line.lower() for line in lines],
    r"\b(dedup|duplicate|unique|repeated|only once)": lambda lines: list(dict.fromkeys(lines)),
    r"\b(sort|alphabeti|a to z)": lambda lines: _sorted(lines),
    r"\b(revers|descending|z to a|(largest|highest) (to|first))": lambda lines: lines[::-1],
}


def edit_lines(job: Job) -> Work:
    entry = one(job, changing=not job.given("into"))
    if entry.suffix in TABLES:
        raise Misfit(f"{entry.path} is a table, and I cannot tell which of its rows you mean.")
    file, text = plain(job, entry), job.parse(job.step.words.replace(job.given("text") or "\0", "")).text
    turns = [turn for cue, turn in TURNS.items() if re.search(cue, text, re.IGNORECASE)]
    old = new = file.text.splitlines()
    if part := re.search(r"(?i)\b(first|last) (\d+) lines", text):
        picked = (
            range(len(old))[: int(part[2])]
            if part[1].lower() == "first"
            else range(len(old))[-int(part[2]) :]
        )
        new = [line for at, line in enumerate(old) if (at in picked) != bool(REMOVING.search(text))]
    elif job.given("text") or not turns:
        new = _picked(job, old, entry.path, removing=bool(REMOVING.search(text)))
    for turn in turns:
        new = turn(new)
    name = destination(job, "") if job.given("into") else entry.path
    joined = "".join(line + file.line_end for line in new)
    gone = f", without {counted(len(old) - len(new), 'line')}" * (len(new) < len(old))
    said = f"Rewrote {name}{gone}." if name == entry.path else f"Wrote {counted(len(new), 'line')} to {name}."
    outcome = Outcome(said=said, paths=(name,), inputs=(entry.path,), checks=says(name, joined))
    return Work(outcome, [Edit(Kind.WRITE, name, data=file.saved(joined))])


def holding(lines: Lines, words: str) -> list[bool]:
    """As the words were typed or, if no line has them so, in any letter case."""
    whole = rf"(?<![^\W_]){re.escape(words)}(?![^\W_])"
    exact = [bool(re.search(whole, line)) for line in lines]
    return exact if any(exact) else [bool(re.search(whole, line, re.IGNORECASE)) for line in lines]


def _picked(job: Job, lines: Lines, path: str, removing: bool) -> Lines:
    words = job.needed("text")
    if (
        removing
        and re.search(r"(?i)\b(word|phrase|sentence)s?\b", job.request.text)
        and "line" not in job.request.text
    ):
        raise PsosError("I can remove whole lines, or replace words with others.")
    if not any(hits := holding(lines, words)):
        raise PsosError(f"No line of {path} holds “{words}”.")
    # "Take milk off the list" must leave "oat milk", and must not take a paragraph along.
    if removing and not re.search(r"(?i)\blines?\b", job.request.text):
        hits = [line.strip(" \t-*•").casefold() == words.strip(" -").casefold() for line in lines]
        if not any(hits):
            raise PsosError(
                f"“{words}” is no line of its own in {path}. Say “the lines containing” it, if so."
            )
    return [line for line, hit in zip(lines, hits, strict=True) if hit != removing]


def _sorted(lines: Lines) -> Lines:
    """Headings at the top stay there, and numbers go by their value."""
    top = next((at for at, line in enumerate(lines) if line.strip() and not line.startswith("#")), 0)
    rest = [line for line in lines[top:] if line.strip()]
    if all(parse_number(line) is not None for line in rest):
        return [*lines[:top], *sorted(rest, key=lambda line: parse_number(line) or 0)]
    return [*lines[:top], *sorted(rest, key=str.casefold)]


def set_value(job: Job) -> Work:
    entry, key, value = one(job, changing=True), job.needed("key"), job.needed("new")
    file, name = plain(job, entry), re.escape(key).replace(r"\ ", "[ _-]")
    setting = re.compile(
        rf"""(?im)((?:^|[{{,])[ \t]*(["']?){name}\2[ \t]*[=:][ \t]*)(?:(["']).*?\3|[^\s,;#}}\[{{]+(?=[ \t]*(?:[,;#}}]|\r?$)))"""
    )
    if len(found := list(setting.finditer(file.text))) != 1:
        raise Misfit(f"{entry.path} has {'several settings' if found else 'no plain setting'} named “{key}”.")
    quote = found[0][3] or (
        '"'
        if entry.suffix in (".json", ".toml") and not re.fullmatch(r"true|false|null|-?\d+(\.\d+)?", value)
        else ""
    )
    if quote and re.search(rf"[{quote}\\]", value):
        raise PsosError("I cannot put a quotation mark or a backslash into a setting.")
    data = file.saved(f"{file.text[: found[0].end(1)]}{quote}{value}{quote}{file.text[found[0].end() :]}")
    outcome = Outcome(
        said=f"Set {key} to {value} in {entry.path}.",
        paths=(entry.path,),
        checks=says(entry.path, f"{key} {value}"),
    )
    return Work(outcome, [Edit(Kind.WRITE, entry.path, data=data)])
