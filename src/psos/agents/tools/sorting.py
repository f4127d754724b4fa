"""Sorts files into folders. What a file says can pick one of the plan's folders, and never name a new one."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime

from psos.agents.tools.filing import names_in
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.reading import text_of
from psos.agents.tools.selection import folder_named, several
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.sources import Labelled
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.terms import terms

WAYS = {
    "month": r"\bmonth|\bdates?\b",
    "year": r"\byear",
    "letter": r"\b(first letter|alphabet\w*|initial)",
    "content": r"\b(contents?|topics?|subjects?|categor\w+|inside|what they|what's in|kind of document)",
    "type": r"\b(types?|extensions?|formats?|kinds?|endings?|suffix\w*)\b",
}
YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-_.]?(0[1-9]|1[0-2])(?:[-_.]?[0-3]\d)?)?(?!\d)")
OPENING_CHARS = 240
OTHER = "Other"
SURE = 0.4


def way_in(text: str) -> str:
    return next((way for way, cue in WAYS.items() if re.search(cue, text, re.IGNORECASE)), "")


def sort(job: Job) -> Work:
    entries = [entry for entry in several(job, otherwise_all=True) if not entry.is_folder]
    named = _named(job)
    way, assumed = "content" if named else way_in(job.request.text) or way_in(job.given("by")), []
    if not way:
        if not job.door.tools["sort"].cues.search(job.request.text.lower()) and not re.search(
            r"(?i)\b(tidy|clean|arrange|mess|file)\b", job.request.text.replace("every file", "")
        ):
            raise Misfit("I cannot tell how you want the files sorted.")
        if unknown := re.search(r"(?i)\b(?:by|per|according to) (.+)", job.step.words):
            raise PsosError(
                f"I can sort by type, year, month, letter or content, but not by {unknown[1]}. Or name the folders."
            )
        way = "type" if len({entry.suffix for entry in entries}) > 1 else "content"
        assumed.append(f"You did not say how, so I sorted by {way}.")
    label, edits, left = _labeller(job, way, named), [], []
    for done, entry in enumerate(entries):
        job.door.watch.report("Sorting", done, len(entries))
        if name := label(entry):
            found = folder_named(job, posixpath.join(entry.folder, name))
            folder = (
                found.path if found and found.folder == entry.folder else posixpath.join(entry.folder, name)
            )
            edits.append(Edit(Kind.MOVE, entry.path, f"{folder}/{entry.name}"))
        else:
            left.append(entry.path)
    if not edits:
        raise PsosError(f"I could not tell where any of the {counted(len(entries), 'file')} belongs.")
    assumed += [f"Left in place, as they fit no folder: {', '.join(left[:10])}."] * bool(left)
    folders = Counter(posixpath.dirname(edit.to) for edit in edits)
    said = f"Sorted {counted(len(edits), 'file')}: {', '.join(f'{n} into {f}' for f, n in folders.most_common(12))}."
    return Work(Outcome(said=said, paths=tuple(edit.to for edit in edits), assumed=tuple(assumed)), edits)


def _named(job: Job) -> list[str]:
    made = [step.arguments.get("to", "") for step in job.door.docket.earlier if step.tool == "folder"]
    names = names_in(job.step.arguments.get("folders") or ", ".join(made))
    return (
        [job.door.files.locate(name) for name in names]
        if len(names) > 1 and not any(map(way_in, names))
        else []
    )


def _labeller(job: Job, way: str, named: list[str]) -> Callable[[Entry], str]:
    if way == "type":
        return lambda entry: entry.suffix[1:]
    if way == "letter":
        return lambda entry: entry.name[0].upper() if entry.name[0].isalpha() else OTHER
    if way in ("year", "month"):
        return lambda entry: _dated(job, entry, way == "month")
    own = [entry.name for entry in job.entries if entry.is_folder and not entry.folder]
    usual = [
        name for name in job.lexicon.categories if not any(terms(name) == terms(folder) for folder in own)
    ]
    options = named or [*own, *usual]
    return lambda entry: _by_content(job, entry, options) or ("" if named else OTHER)


def _dated(job: Job, entry: Entry, with_month: bool) -> str:
    """By the date in its name, else in its opening, else of its last change."""
    by_name = "name" in job.request.text.lower()
    for text in (lambda: entry.name, lambda: "" if by_name else (text_of(job, entry) or "")[:2000]):
        if (found := YEAR.search(text())) and (found[2] or not with_month):
            return f"{found[1]}-{found[2]}" if with_month else found[1]
    changed = datetime.fromtimestamp(entry.modified).astimezone()
    return "" if by_name else f"{changed:%Y-%m}" if with_month else f"{changed:%Y}"


def _by_content(job: Job, entry: Entry, options: list[str]) -> str:
    opening = " ".join((text_of(job, entry) or "")[: 4 * OPENING_CHARS].split())[:OPENING_CHARS]
    for text in (entry.stem, opening[:60]):
        said = set(terms(text))
        if len(plain := [name for name in options if said.issuperset(terms(name))]) == 1:
            return plain[0]
    if not opening:
        return ""
    values = {"folders": ", ".join(options), "text": Labelled(opening, frozenset())}
    choice = job.door.choose("choose_folder", values, options)  # type: ignore[arg-type]
    return choice.best if choice.probabilities[choice.best] >= SURE else ""
