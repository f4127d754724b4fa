"""Sorts files into folders. What a file says can pick one of the plan's folders, and never name a new one."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime

from psos.agents.tools.folders import names_in
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.reading import text_of
from psos.agents.tools.several_files import several
from psos.core.door import Value
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.sources import Labelled
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.terms import fold, terms

# The first that a request names counts.
WAYS = {
    "month": r"\bmonth|\bdates?\b",
    "year": r"\byear",
    "letter": r"\b(first letter|alphabet\w*|initial)",
    "content": r"^(?!.*\b(file ?(type|format)|extension))"
    r".*\b(contents?|topics?|subjects?|categor\w+|(is|'s|look\w*|read\w*) inside|what they|what's in"
    r"|kind of document)",
    "type": r"\b((file)?types?|extensions?|(file)?formats?|kinds?|endings?|suffix\w*)\b",
}
# "Tidy this up", "File these"
TIDYING = re.compile(r"(?i)\b(tidy|clean|arrange|mess|(?<!every )file)\b")
# "by colour"
BY = re.compile(r"(?i)\b(?:by|per|according to) (.+)")
# 2024, 2024-03 or 20240301
DATE = re.compile(
    r"(?<!\d)(?P<year>(?:19|20)\d\d)(?:[-_.]?(?P<month>0[1-9]|1[0-2])(?:[-_.]?[0-3]\d)?)?(?!\d)"
)
HEADING_CHARS, OPENING_CHARS, DATED_CHARS = 60, 240, 2000
MOST_NAMED = 12
OTHER = "Other"
SURE = 0.4


def sort(job: Job) -> Work:
    entries = [entry for entry in several(job, otherwise_all=True) if not entry.is_folder]
    named = _named(job)
    if not job.is_cued("sort") and job.given("folders"):
        _require_a_choice(job, named)
    way, assumed = "content" if named else _way_in(job.request.text) or _way_in(job.given("by")), []
    if not way:
        way = _usual_way(job, entries)
        assumed.append(f"You did not say how, so I sorted by {way}.")
    edits, left = _moves(job, entries, _labeller(job, way, named))
    if not edits or (not named and way == "content" and all(_folder_of(edit) == OTHER for edit in edits)):
        raise PsosError(f"I could not tell where any of the {counted(len(entries), 'file')} belongs.")
    if left:
        more = " and more" if len(left) > MOST_NAMED else ""
        assumed.append(f"Left in place, as they fit no folder: {', '.join(left[:MOST_NAMED])}{more}.")
    folders = Counter(posixpath.dirname(edit.to) for edit in edits).most_common(MOST_NAMED)
    said = f"Sorted {counted(len(edits), 'file')}: {', '.join(f'{n} into {f}' for f, n in folders)}."
    return Work(Outcome(said=said, paths=tuple(edit.to for edit in edits), assumed=tuple(assumed)), edits)


def _folder_of(edit: Edit) -> str:
    return posixpath.basename(posixpath.dirname(edit.to))


def _way_in(text: str) -> str:
    return next((way for way, cue in WAYS.items() if re.search(cue, text, re.IGNORECASE)), "")


def _require_a_choice(job: Job, named: list[str]) -> None:
    """A list of things is no list of folders, unless there is word of files or one of them exists."""
    if len(names_in(job.typed("folders"))) == 1 and not _way_in(job.request.text):
        raise Misfit("That names only one folder to choose from.")
    is_about_files = job.given("files") or job.says(job.lexicon.everything) or job.says(TIDYING)
    if named and not is_about_files and job.taken.isdisjoint(name.casefold() for name in named):
        raise Misfit(f"I have no tool for “{job.step.words}”, or did not understand it.")


def _usual_way(job: Job, entries: list[Entry]) -> str:
    if not (job.is_cued("sort") or job.says(TIDYING)):
        raise Misfit("I cannot tell how you want the files sorted.")
    if unknown := BY.search(job.step.words):
        raise PsosError(
            f"I can sort by type, year, month, letter or content, but not by {unknown[1]}. "
            "Or name the folders."
        )
    return "type" if len({entry.suffix for entry in entries}) > 1 else "content"


def _named(job: Job) -> list[str]:
    """The folders to choose from, which an earlier step may have made."""
    made = [step.arguments.get("to", "") for step in job.earlier_steps if step.tool == "folder"]
    names = names_in(job.typed("folders") or ", ".join(made))
    if len(names) < 2 or any(map(_way_in, names)):
        return []
    return [job.door.files.locate(name) for name in names]


def _moves(job: Job, entries: list[Entry], label: Callable[[Entry], str]) -> tuple[list[Edit], list[str]]:
    """With the paths of the files that fit no folder."""
    spellings = {fold(folder.path): folder.path for folder in job.folders}
    edits, left = [], []
    for done, entry in enumerate(entries):
        job.door.watch.report("Sorting", done, len(entries))
        if not (name := label(entry)):
            left.append(entry.path)
        elif fold(name) != fold(posixpath.basename(entry.folder)):
            folder = posixpath.join(entry.folder, name)
            edits.append(Edit(Kind.MOVE, entry.path, f"{spellings.get(fold(folder), folder)}/{entry.name}"))
    return edits, left


def _labeller(job: Job, way: str, named: list[str]) -> Callable[[Entry], str]:
    if way == "type":
        return lambda entry: entry.suffix[1:]
    if way == "letter":
        return lambda entry: entry.name[0].upper() if entry.name[0].isalpha() else OTHER
    if way in ("year", "month"):
        return lambda entry: _dated(job, entry, way == "month")
    if named:
        return lambda entry: _by_content(job, entry, named)
    own = [folder.name for folder in job.folders if not folder.folder]
    usual = [name for name in job.lexicon.categories if terms(name) not in map(terms, own)]
    return lambda entry: _by_content(job, entry, [*own, *usual]) or OTHER


def _dated(job: Job, entry: Entry, with_month: bool) -> str:
    """By the date in its name, else in its opening, else of its last change."""
    by_name = _date_in(entry.name, with_month)
    if by_name or "name" in job.request.text.lower():
        return by_name
    changed = datetime.fromtimestamp(entry.modified).astimezone()
    opening = (text_of(job, entry) or "")[:DATED_CHARS]
    return _date_in(opening, with_month) or changed.strftime("%Y-%m" if with_month else "%Y")


def _date_in(text: str, with_month: bool) -> str:
    if not (found := DATE.search(text)):
        return ""
    if not with_month:
        return found["year"]
    return f"{found['year']}-{found['month']}" if found["month"] else ""


def _by_content(job: Job, entry: Entry, options: list[str]) -> str:
    """The model is asked only if neither the file's name nor its heading names just one folder."""
    opening = " ".join((text_of(job, entry) or "")[: 4 * OPENING_CHARS].split())[:OPENING_CHARS]
    for text in (entry.stem, opening[:HEADING_CHARS]):
        said = set(terms(text))
        if len(plain := [name for name in options if said.issuperset(terms(name))]) == 1:
            return plain[0]
    if not opening:
        return ""
    values: dict[str, Value] = {"folders": ", ".join(options), "text": Labelled(opening, frozenset())}
    choice = job.door.choose("choose_folder", values, options)
    return choice.best if choice.probabilities[choice.best] >= SURE else ""
