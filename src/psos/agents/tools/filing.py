"""Tools that put whole files somewhere: move, copy, and make folders."""

import posixpath
import re
from dataclasses import replace

from psos.agents.tools.converting import convert, is_conversion
from psos.agents.tools.destinations import free_name, may_surprise
from psos.agents.tools.folders import folder_named, just_made, names_in, points_back, target_folder
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.matching import name_terms
from psos.agents.tools.one_file import one
from psos.agents.tools.renaming import rename, renames_in_bulk
from psos.agents.tools.several_files import SINGULAR, listed, several, unfolded
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.terms import terms

PART_OF_A_FILE = re.compile(r"(?i)\b(rows?|lines|entries|records|columns?)\b")
# "Copy a.txt to b.txt and fix the typo in the copy"
ON_THE_COPY = re.compile(r"(?i)\b(in|edit|change|rename|move|on) the (copy|duplicate|new one)\b")
INSIDE = re.compile(r"(?i)\b(?:in|within) (?:(file\d)|(?:the|my|our) (\w+)\b(?! (?:sub)?folder))")
BACKUP = "backup"


def move(job: Job) -> Work:
    if not job.given("to") and (renames_in_bulk(job) or (job.given("into") and not just_made(job))):
        return rename(job)
    folder, sources = target_folder(job), _sources(job)
    if len(sources) == 1 and _is_about_its_text(job, sources[0]):
        raise PsosError(
            f"That sounds like a change to what {sources[0].path} says. Tell me which words to replace."
        )
    edits = [Edit(Kind.MOVE, source.path, _target(job, source, folder)) for source in sources]
    said = f"Moved {listed(sources)} to {_where(job, edits, folder)}."
    return Work(Outcome(said=said, paths=tuple(edit.to for edit in edits), folder=folder), edits)


def copy(job: Job) -> Work:
    if PART_OF_A_FILE.search(job.phrase("files").text or job.request.text):
        raise Misfit("I cannot tell which part of the file you want copied.")
    sources, name = _sources(job), job.given("into")
    if name and is_conversion(sources[0], name):
        return convert(job)
    if job.given("to") or just_made(job):
        return _copy_to(job, sources, target_folder(job))
    if name:
        return _copy_to(job, sources, "" if "/" in name else sources[0].folder)
    if len(sources) > 1 or sources[0].is_folder:
        return _copy_to(job, sources, BACKUP, f"You named no place, so the copies are in {BACKUP}.")
    return _copy_beside(job, sources[0])


def make_folders(job: Job) -> Work:
    job.needed("to")
    names = [job.door.files.locate(name) for name in names_in(job.typed("to"))]
    if not names or any(points_back(job, name) for name in names):
        raise Misfit("I cannot tell what the folder should be called.")
    there = {name: found.path for name in names if (found := folder_named(job, name)) and not found.folder}
    new = [name for name in names if name not in there]
    said = [f"Made the folder{'s' if len(new) > 1 else ''} {', '.join(new)}."] if new else []
    said += [f"The folder {path} is there already." for path in there.values()]
    earlier = job.earlier or Outcome(said="")
    folder = there.get(names[0], names[0]) if len(names) == 1 else ""
    outcome = Outcome(said=" ".join(said), folder=folder, paths=earlier.paths, inputs=earlier.inputs)
    return Work(outcome, [Edit(Kind.MAKE_FOLDER, name) for name in new])


def _is_about_its_text(job: Job, source: Entry) -> bool:
    """As in "Move the party to Saturday in the invite"."""
    places = INSIDE.findall(job.without("to", "into").text)
    named = (word for _, word in places if word and not folder_named(job, word))
    is_named = any(file for file, _ in places) or not name_terms(source).isdisjoint(terms(" ".join(named)))
    return is_named and not source.is_folder


def _sources(job: Job) -> list[Entry]:
    if job.given("into") or SINGULAR.fullmatch(job.phrase("files").text):
        return [one(job, changing=True)]
    return several(job)


def _target(job: Job, source: Entry, folder: str) -> str:
    name = job.given("into") or source.name
    return name if folder and name.startswith(f"{folder}/") else posixpath.join(folder, name)


def _where(job: Job, edits: list[Edit], folder: str) -> str:
    return edits[0].to if job.given("into") else folder or "the top"


def _copy_to(job: Job, sources: list[Entry], folder: str, *assumed: str) -> Work:
    edits = [
        Edit(Kind.COPY, file.path, _target(job, source, folder) + file.path.removeprefix(source.path))
        for source in sources
        for file in unfolded(job, [source])
    ]
    if all(edit.path == edit.to for edit in edits):
        raise PsosError(f"There is nothing to copy: {listed(sources)} is empty, or is there already.")
    edits = [_with_room(job, edit) for edit in edits]
    said = f"Copied {listed(sources)} to {_where(job, edits, folder)}."
    return _copied(job, sources, edits, Outcome(said=said, folder=folder, assumed=assumed))


def _copy_beside(job: Job, source: Entry) -> Work:
    name = free_name(job, posixpath.join(source.folder, f"{source.stem}-copy"), source.suffix)
    assumed = (f"You gave the copy no name, so it is {name}.",)
    outcome = Outcome(said=f"Copied {source.path} to {name}.", assumed=assumed)
    return _copied(job, [source], [Edit(Kind.COPY, source.path, name)], outcome)


def _copied(job: Job, sources: list[Entry], edits: list[Edit], outcome: Outcome) -> Work:
    """After a backup, "it" is still the original."""
    inputs = tuple(source.path for source in sources)
    text = job.whole_request.text
    goes_on = any(not job.lexicon.denial.search(text, 0, said.start()) for said in ON_THE_COPY.finditer(text))
    paths = tuple(edit.to for edit in edits) if goes_on else inputs
    return Work(outcome.but(paths=paths, inputs=inputs), edits)


def _with_room(job: Job, edit: Edit) -> Edit:
    files = job.door.files
    if not files.find(edit.to):
        return edit
    if job.given("into"):
        return replace(edit, guessed=may_surprise(job, edit.to, files.data(edit.path)))
    if files.data(edit.to) != files.data(edit.path):
        raise PsosError(f"There is already a different {edit.to}, and a copy would replace it.")
    return edit
