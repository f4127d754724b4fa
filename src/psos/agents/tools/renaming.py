"""Renames one file or folder, or many files by one rule."""

import posixpath
import re
from collections.abc import Callable

from psos.agents.tools.destinations import suffix_of
from psos.agents.tools.folders import folder_named, name_in, target_folder
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.one_file import one
from psos.agents.tools.phrases import meant
from psos.agents.tools.several_files import listed, several
from psos.core.effects.changes import Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

Rule = Callable[[str, str], tuple[str, str]]  # from a stem and an extension to new ones

_WORD = r'(?P<word>"text\d+"|(?!(?:the|all|every|each|my|to|from|on)\s)[\w-]+)'
_GAP = r"spaces?|underscores?|dash(?:es)?|hyphens?"
# "prefix the PDFs with 2024_", "add the suffix -old"
AFFIX = re.compile(rf"(?i)\b(?P<end>prefix|suffix)\b(?:.*\bwith| of)? {_WORD}")
# "put 2024_ in front of the names", "add -old to the end of each name"
PLACED = re.compile(
    rf"(?i)\b(?:put|add|stick|insert|with) {_WORD} "
    r"(?:(?P<front>in front|before|(?:at|to) the (?:start|beginning|front))|(?:at|to) the end)"
    r"\b.*\b(?:file ?)?names?\b"
)
REMOVING = re.compile(r"(?i)\b(remove|strip|drop|delete|rid of|take|without)\b")
CASE = re.compile(r"(?i)\b(?:(?P<lower>lower)|upper)[ -]?cased?\b|\b(?:all caps|capitals)\b")
# "spaces to underscores", "dashes instead of spaces"
GAPS = re.compile(rf"(?i)\b(?P<first>{_GAP})\b(?P<between>.*?)\b(?P<second>{_GAP})\b")
NEW_GAP_FIRST = re.compile(r"(?i)instead|in place of|rather than|\bnot\b")
GAP_SIGNS = {"s": " ", "u": "_", "d": "-", "h": "-"}
# "*.jpeg files to .jpg"
EXTENSIONS = re.compile(r"(?i)(?<!\w)\*?(\.\w+)(?: files?)? (?:to|into|as) \*?(\.\w+)")
# "the file names", "their names", but not "the names in list.txt"
OF_NAMES = re.compile(r"(?i)\bfile ?names?\b|\bnames?\b(?!.*\bfile\d)")
# "…to start with the date" is no name.
DESCRIBES_A_NAME = re.compile(r"(?i)\b(with|without|start|end|lower|upper|dates?|so that)\b")
PLURAL = re.compile(r"(?i)[a-z]s$")
EXTENSION = re.compile(r"\.\d*[a-z]\w*")  # which "v1.2" does not have


def rename(job: Job) -> Work:
    if not job.given("into") and (rules := _rules(job)):
        entries = several(job, otherwise_all=True)
        return _renamed({entry: _by_rules(entry, rules) for entry in entries})
    if pair := EXTENSIONS.search(job.request.text):
        entries = [e for e in job.files if e.suffix == pair[1].lower() and not e.folder]
        if not entries:
            raise PsosError("No file has that extension.")
        return _renamed({entry: entry.stem + pair[2] for entry in entries})
    entry = folder_named(job, name_in(job.typed("files"))) or _the_one(job)
    return _renamed({entry: _new_name(job, entry)})


def renames_in_bulk(job: Job) -> bool:
    return job.says(OF_NAMES) and not job.request.values("file", "new") and bool(_rules(job))


def refuse_renaming(job: Job) -> None:
    """For tools that would take "Replace the spaces in the file names" for a change to what files hold."""
    if renames_in_bulk(job):
        raise Misfit("That is about the names of files. Start the request with “rename”.")


def _the_one(job: Job) -> Entry:
    phrase = job.phrase("files")
    if len(fitting := meant(job, phrase, False, strict=False) or []) > 1 and PLURAL.search(phrase.text):
        raise PsosError(
            f"“{job.given('files')}” fits {listed(fitting)}. Give each its name, as in “rename a.jpg to "
            "b.jpg and c.jpg to d.jpg”, or all of them a prefix."
        )
    return one(job, changing=True)


def _rules(job: Job) -> list[Rule]:
    return [rule for make in (_affix, _gaps, _case) if (rule := make(job))]


def _affix(job: Job) -> Rule | None:
    if said := AFFIX.search(job.request.text):
        in_front = said["end"].lower() == "prefix"
    elif said := PLACED.search(job.request.text):
        in_front = bool(said["front"])
    else:
        return None
    names = job.request.names
    word = names[said["word"]].value if said["word"] in names else said["word"]
    if not job.says(REMOVING):
        return lambda stem, ending: (word + stem if in_front else stem + word, ending)
    return lambda stem, ending: (stem.removeprefix(word) if in_front else stem.removesuffix(word), ending)


def _gaps(job: Job) -> Rule | None:
    if not (said := GAPS.search(job.request.text)):
        return None
    old, new = (GAP_SIGNS[said[part][0].lower()] for part in ("first", "second"))
    if NEW_GAP_FIRST.search(said["between"]):
        old, new = new, old
    return lambda stem, ending: (stem.replace(old, new), ending)


def _case(job: Job) -> Rule | None:
    """The last that is named, as in "from upper case to lower case". No extension becomes upper case."""
    if not (said := list(CASE.finditer(job.request.text))):
        return None
    if said[-1]["lower"]:
        return lambda stem, ending: (stem.lower(), ending.lower())
    return lambda stem, ending: (stem.upper(), ending)


def _by_rules(entry: Entry, rules: list[Rule]) -> str:
    stem, ending = entry.stem, entry.name.removeprefix(entry.stem)
    for rule in rules:
        stem, ending = rule(stem, ending)
    if not stem:
        raise PsosError(f"That would leave {entry.path} without a name.")
    return stem + ending


def _new_name(job: Job, entry: Entry) -> str:
    name = job.given("into") or job.needed("to")
    if not (job.given("into") or job.is_quoted("to") or job.is_reply("to")):
        if DESCRIBES_A_NAME.search(name):
            raise PsosError(f"I cannot work out a name from “{name}”. Tell me the new name itself.")
        name = name_in(name) if entry.is_folder else name
    if not EXTENSION.fullmatch(suffix_of(name)):
        name += entry.name.removeprefix(entry.stem)
    return posixpath.join(target_folder(job), name) if job.given("into") and job.given("to") else name


def _renamed(names: dict[Entry, str]) -> Work:
    paths = {e: name if "/" in name else posixpath.join(e.folder, name) for e, name in names.items()}
    if not (changed := [entry for entry, path in paths.items() if path != entry.path]):
        raise PsosError(f"That would change no name: I looked at {listed(list(names))}.")
    to = f" to {paths[changed[0]]}" if len(changed) == 1 else ""
    outcome = Outcome(said=f"Renamed {listed(changed)}{to}.", paths=tuple(paths.values()))
    return Work(outcome, [Edit(Kind.MOVE, entry.path, paths[entry]) for entry in changed])
