"""What "it", "them" and "the originals" mean after an earlier step."""

import re

from psos.agents.tasks.request import Request
from psos.agents.tools.job import Job, NoneFit
from psos.core.effects.workspace import Entry

THE_ORIGINAL = re.compile(r"(?i)\bthe original\b")
# In "Note its total in sum.txt and move it", "it" stays the table.
ITS = re.compile(r"(?i)\bits (total|sum|average)\b")
# "…and delete it", "…then bin that", but not "after that"
JUST_ONE = re.compile(r"(?i)(?<!after )\b(it|that|this)\b(?! folder|('s| is) done)")


def own_words(job: Job) -> Request:
    """The step's words, less those that have another slot than `files`."""
    return job.without(*(slot for slot in job.step.arguments if slot != "files"))


def pointed_back_at(job: Job, text: str, always: bool = False) -> list[Entry] | None:
    """`always`: even if the text has no word that points back."""
    if not (earlier := job.earlier):
        return None
    points_back = bool(job.lexicon.pronoun.search(text))
    if points_back and job.earlier_steps[-1].tool == "search" and not earlier.inputs:
        raise NoneFit("The search found no file, so there is none to work on.")
    means_sources = bool(earlier.inputs and job.lexicon.originals.search(text))
    means_sources |= bool(
        earlier.inputs and JUST_ONE.search(text) and ITS.search(job.earlier_steps[-1].words)
    )
    if job.step.tool == "delete" and len(earlier.paths) == 1 and earlier.inputs and not means_sources:
        if JUST_ONE.search(text) and earlier.paths != earlier.inputs:
            raise job.question("files")  # what was made, or what it was made from
        means_sources = True  # nobody joins files only to delete what was made: "them" are the parts
    if not (always or means_sources or points_back):
        return None
    paths = set(earlier.inputs if means_sources else earlier.paths or earlier.inputs)
    return [entry for entry in job.entries if entry.path in paths] or None


def just_changed(job: Job) -> list[Entry] | None:
    """The file that "…and live in Sent" leaves unsaid, after a step that renamed or edited just one."""
    if not job.earlier or job.earlier_steps[-1].tool not in ("rename", "append", "replace", "write"):
        return None
    return pointed_back_at(job, "", always=True) if len(job.earlier.paths) == 1 else None


def the_original(job: Job) -> str:
    """The one file that the latest copy or result was made from, if the step speaks of it."""
    if not job.says(THE_ORIGINAL):
        return ""
    sources = [step.outcome.inputs for step in job.earlier_steps if step.outcome and step.outcome.inputs]
    return sources[-1][0] if sources and len(sources[-1]) == 1 else ""


def dealt_with(job: Job) -> set[str]:
    """The paths that earlier steps read or made, and those that the request names outside this step."""
    outcomes = [step.outcome for step in job.earlier_steps if step.outcome]
    elsewhere = set(job.whole_request.values("file")) - set(job.phrase("files").values("file"))
    return elsewhere | {path for outcome in outcomes for path in (*outcome.paths, *outcome.inputs)}
