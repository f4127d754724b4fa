"""Finds the single file that a step works on, named or described."""

import re
from collections.abc import Collection

from psos.agents.tools.antecedents import own_words, pointed_back_at, the_original
from psos.agents.tools.job import Job, Misfit, NoneFit, Unclear
from psos.agents.tools.matching import among, described
from psos.agents.tools.phrases import existing
from psos.core.effects.workspace import Entry
from psos.errors import PsosError

HIDDEN = re.compile(r"\.\w+")  # .profile
MOST_OFFERED = 4
SURE_ENOUGH_TO_ASK = 0.7


def one(job: Job, suffixes: Collection[str] = (), changing: bool = False) -> Entry:
    """For a change, it is not enough that the folder has only one such file."""
    if named := _named(job):
        return named
    pool = [e for e in job.files if (not suffixes or e.suffix in suffixes) and e.path != job.given("into")]
    fitting = described(job, job.phrase("files").text, pool) or described(job, own_words(job).text, pool)
    if len(fitting) == 1:
        return fitting[0]
    earlier = among(pointed_back_at(job, job.request.text, always=True) or [], fitting or pool)
    if len(earlier) == 1:
        return earlier[0]
    if not fitting:
        for candidates in (_elsewhere_in_the_request(job, pool), [] if changing else pool):
            if len(candidates) == 1:
                return candidates[0]
    raise _doubt(job, fitting, pool)


def _named(job: Job) -> Entry | None:
    phrase = job.phrase("files")
    named = [path for path in phrase.values("file", "new") if path != job.given("into")]
    if len(named) > 1:
        raise PsosError(f"I can do that with one file at a time, and you named {named[0]} and {named[1]}.")
    if named:
        return existing(job, named[0])
    if HIDDEN.fullmatch(phrase.text) and (hidden := job.door.files.find(phrase.text)):
        return hidden
    original = "" if job.is_reply("files") else the_original(job)
    return existing(job, original) if original else None


def _elsewhere_in_the_request(job: Job, pool: list[Entry]) -> list[Entry]:
    named = set(job.whole_request.values("file"))
    return [entry for entry in pool if entry.path in named] or described(job, job.whole_request.text, pool)


def _doubt(job: Job, fitting: list[Entry], pool: list[Entry]) -> PsosError:
    if job.step.sure < SURE_ENOUGH_TO_ASK and not fitting:
        return Misfit(f"I have no tool for “{job.step.words}”, or did not understand it.")
    if not (offered := fitting or pool):
        return NoneFit(f"There is no file in {job.door.files.name} that “{job.step.words}” could mean.")
    names = ", ".join(entry.path for entry in offered[:MOST_OFFERED])
    more = " and more" if len(offered) > MOST_OFFERED else ""
    return Unclear(f"Which file do you mean? There is {names}{more}.", "files")
