"""Takes the files that the owner wants left alone out of a choice. In doubt, the owner is asked."""

import re

from psos.agents.tasks.request import Request
from psos.agents.tools.criteria import EXTREME
from psos.agents.tools.job import Job, Unclear
from psos.agents.tools.phrases import meant
from psos.core.effects.workspace import Entry
from psos.errors import PsosError
from psos.text.terms import terms

THE_REST = re.compile(r"(?i)\b(rest|others?|else|remaining)\b")
# "…and keep the folder", "…keeping their names"
NO_FILES = re.compile(r"(?i)\b((sub-?)?folders?|director(y|ies)|names?|order|place|anything|any files)\b")
# Between "a.txt, the PDFs and the newest".
BETWEEN_PARTS = re.compile(r"(?i),\s*(?:and\s+)?|\s(?:and|or|plus)\s")
# "Copy them and keep the originals" leaves nothing out, but these do.
LEAVING_OUT = re.compile(
    r"(?i)\b(except\w*|apart from|aside from|other than|but(?! (keep|leave|don))|besides|exclud\w+|skip\w*"
    r"|ignor\w+|(don't|do not) copy|leav\w+ (\S+ ){0,4}out)\b"
)
DUPLICATES = re.compile(r"(?i)\bduplicate")


def without_kept(job: Job, found: list[Entry], exception: Request | None) -> list[Entry]:
    """`exception` is what followed a "but" among the files. A reply about what to keep takes its place."""
    keep = job.phrase("keep")
    phrases = [exception] if exception and not job.is_reply("keep") else []
    if job.step.tool != "copy" or keep.values("file") or job.says(LEAVING_OUT):
        phrases.append(keep)
    parts = [Request(part, p.names) for p in phrases for part in BETWEEN_PARTS.split(p.text) if part.strip()]
    kept = {entry.path for part in parts for entry in _kept(job, part, found)} if found else set()
    holders = {folder for path in kept for folder in _folders_above(path)}
    left = [e for e in found if e.path not in kept and kept.isdisjoint(_folders_above(e.path))]
    if holder := next((entry for entry in left if entry.path in holders), None):
        raise PsosError(f"{holder.path} holds something that you want to keep.")
    return left


def _kept(job: Job, part: Request, found: list[Entry]) -> list[Entry]:
    """In "the logs except the newest", that is the newest log, whichever file is the newest of all."""
    anywhere = meant(job, part, deep=True, only=job.files)
    if anywhere is None and _is_harmless(job, part.text):
        return []
    if not anywhere:
        said = part.restored(part.text).strip()
        raise Unclear(f"I cannot tell which files “{said}” means. Which should be left alone?", "keep")
    if not re.search(EXTREME, part.text, re.IGNORECASE):
        return anywhere
    return meant(job, part, deep=True, only=[entry for entry in found if not entry.is_folder]) or anywhere


def _is_harmless(job: Job, text: str) -> bool:
    """Whether words that tell no files apart can be passed over."""
    if not job.lexicon.loose.isdisjoint(terms(text)):
        return False  # "the new ones"
    if job.step.tool != "delete" or THE_REST.search(text) or NO_FILES.search(text):
        return True
    return job.says(DUPLICATES)  # which always leaves the originals


def _folders_above(path: str) -> list[str]:
    return [path[:at] for at, character in enumerate(path) if character == "/"]
