"""Finds the files that a phrase means. A word that fits nothing is refused, and never passed over."""

import re
from dataclasses import dataclass

from psos.agents.tasks.request import Request
from psos.agents.tools.criteria import criteria
from psos.agents.tools.job import Job, NoneFit
from psos.agents.tools.matching import Matcher
from psos.core.effects.workspace import Entry
from psos.errors import PsosError
from psos.text.terms import fold

# The end of "How many are there?" is no wildcard.
SENTENCE_END = re.compile(r"[?.]+(?=\s|$)")
# A stand-in, a pattern such as IMG_*.jpg, a word or an extension, or a comma.
TOKEN = re.compile(r'"text\d+"|(?:file|new)\d+\.\w+|[\w.*?-]*[*?][\w.*?-]*|\.?\w[\w-]*|,')
FILE_NAME = re.compile(r"(file|new)\d+\.")
JOINERS = ("and", "or", ",", "plus")
# "a.txt and the report", "all logs, a.txt"
BESIDES_THE_NAMED = re.compile(r"(?i)\b(all|every|and (the|my))\b")
# What is left of "the PDFs and the empty files" without its condition.
AND_OTHER_FILES = re.compile(r"(?i)\b(and|plus) (the|all|all the|any) +(files|ones)\b")
WITHIN = r"\b(?:in|from|under|inside|within|out of|of) "
# These change nothing that exists, and so look into subfolders when the top has no such file.
LOOK_FURTHER = ("list", "count", "merge", "zip")


@dataclass(frozen=True)
class _Place:
    """A subfolder that a phrase names."""

    folder: Entry
    itself: bool  # "the Taxes folder", and not what is "in Taxes"


def existing(job: Job, path: str) -> Entry:
    if found := job.door.files.find(path):
        return found
    raise NoneFit(f"There is no file {path} in {job.door.files.name}.")


def within_reach(job: Job, entries: list[Entry], deep: bool) -> list[Entry]:
    """Files that are already in subfolders are left there, unless the request says otherwise."""
    if job.says(job.lexicon.deep) or (deep and not job.says(job.lexicon.shallow)):
        return entries
    return [entry for entry in entries if not entry.folder]


def meant(
    job: Job, phrase: Request, deep: bool, strict: bool = True, only: list[Entry] | None = None
) -> list[Entry] | None:
    """None if the phrase does not tell files apart at all. With `only`, it chooses among those."""
    conditions, rest = criteria(job, phrase)
    place, rest = _place(job, phrase, rest)
    pool = job.files if only is None else only
    if place:
        pool = [entry for entry in pool if entry.path.startswith(f"{place.folder.path}/")]
    named = [existing(job, path) for path in phrase.values("file", "new", within=rest)]
    matcher, groups = Matcher(job, phrase, pool, strict), _alternatives(job.lexicon.deep.sub(" ", rest))
    matches = [(words, found) for words in groups if (found := matcher.fitting(words)) is not None]
    if named and (len(groups) == 1 or not conditions) and _only_describe(matches, named, rest):
        return named
    if not matches and not conditions:
        return _all_of(place, pool) if place else None
    if matches and conditions and strict and AND_OTHER_FILES.search(rest):
        raise PsosError(f"“{phrase.restored(phrase.text)}” are two kinds of choice. Ask for one at a time.")
    found = list(dict.fromkeys(entry for _, own in matches for entry in own)) if matches else pool
    if not place and only is None:
        found = within_reach(job, found, deep) or (found if job.step.tool in LOOK_FURTHER else [])
    for narrow in conditions:
        found = narrow(found)
    return list(dict.fromkeys([*named, *found]))


def _only_describe(matches: list[tuple[list[str], list[Entry]]], named: list[Entry], rest: str) -> bool:
    """Whether the other words are about the named files, as in "the photo beach.jpg"."""
    if not matches:
        return True
    are_others = (words[-1].endswith("s") and set(named).isdisjoint(found) for words, found in matches)
    return not BESIDES_THE_NAMED.search(rest) and not any(are_others)


def _all_of(place: _Place, pool: list[Entry]) -> list[Entry]:
    return [place.folder] if place.itself else [entry for entry in pool if entry.folder == place.folder.path]


def _place(job: Job, phrase: Request, rest: str) -> tuple[_Place | None, str]:
    """With the rest of the phrase. A whole path counts before a name, and the longer before the shorter."""
    quoted = {fold(phrase.names[stand_in].value): stand_in for stand_in in phrase.stand_ins("text")}
    spellings = [(f.path, f) for f in job.folders] + [(f.name, f) for f in job.folders if f.folder]
    folded = fold(rest)
    for spelling, folder in sorted(spellings, key=lambda pair: -len(pair[0])):
        name = quoted.get(fold(spelling), spelling)
        if fold(name) not in folded:
            continue
        for itself, pattern in enumerate((_inside(name), _called(name))):
            if found := re.search(pattern, rest, re.IGNORECASE):
                return _Place(folder, bool(itself)), f"{rest[: found.start()]} {rest[found.end() :]}"
    return None, re.sub(_called(job.door.files.name), " folder ", rest, flags=re.IGNORECASE)


def _called(name: str) -> str:
    """As in "the folder called Taxes", "my Taxes folder" and "Taxes/"."""
    name = re.escape(name)
    either = rf"(?:folder|directory) (?:called |named )?{name}/?|{name}(?:/| (?:sub)?folder| directory)"
    return rf"(?<![\w.])(?:the |my )?(?:{either})(?!\w)"


def _inside(name: str) -> str:
    """As in "from Taxes" and "in the Taxes folder"."""
    return rf"{WITHIN}(?:{_called(name)}|(?:the |my )?{re.escape(name)})(?!\.?\w)"


def _alternatives(text: str) -> list[list[str]]:
    groups: list[list[str]] = [[]]
    for token in TOKEN.findall(SENTENCE_END.sub("", text)):
        if token.lower() in JOINERS:
            groups.append([])
        elif not FILE_NAME.match(token):
            groups[-1].append(token)
    return groups
