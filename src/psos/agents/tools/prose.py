"""Tools whose result the model writes, or the answering agent finds: summarise, draft, translate and look up."""

import re
from datetime import datetime

from psos.agents.answering.agent import AnsweringAgent
from psos.agents.answering.answer import Status
from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.summaries import summarise_passages
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.reading import PROSE, shown
from psos.agents.tools.selection import one
from psos.agents.writing import drafting, revising
from psos.core.sources import Excerpt, Labelled, Source
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

WHERE_TO = re.compile(
    r"(?i)[,.]?\s*(\b(and|then)\b )*(\b(save|write|put|store|note|call)\b[^.]*)?\b(in|to|into|as|called|named|it) new\d+\.\w+\W*"
)


def summarise(job: Job) -> Work:
    if (
        job.earlier
        and job.earlier.result
        and not job.request.values("file")
        and job.lexicon.pronoun.search(job.request.text)
    ):
        if job.earlier.grid:
            raise Misfit("Figures are written up, and not summarised.")
        name, text, inputs = job.earlier.title or "the result", job.earlier.result, job.earlier.inputs
    else:
        entry = one(job, () if job.given("files") else PROSE)
        if entry.suffix not in PROSE:
            raise Misfit(f"{entry.path} is not a text to summarise.")
        name, text, inputs = entry.name, job.door.files.content(entry.path).text, (entry.path,)
    source = Source("", "", name, name, datetime.now().astimezone().date())
    answer = summarise_passages(Inquiry(job.door), source, [Excerpt(source, 0, text)])
    if answer.status is not Status.ANSWERED:
        raise PsosError(f"{name} has nothing to summarise.")
    result = re.sub(r" ?\[\d+\]", "", answer.text)
    notes = (answer.note,) if answer.note else ()
    return Work(
        Outcome(
            said=f"Summarised {name}.", result=result, title=f"Summary of {name}", notes=notes, inputs=inputs
        )
    )


def draft(job: Job) -> Work:
    if job.request.values("file") and job.request.values("file") != [job.given("into")]:
        raise Misfit("I draft from sources on the Write page.")
    text = drafting.compose(job.door, _without_destination(job))
    unchecked = ("The model wrote this from your words alone, so read it before you use it.",)
    return Work(Outcome(said="Drafted it.", result=text, assumed=unchecked))


def translate(job: Job) -> Work:
    language, inputs = job.needed("language").capitalize(), tuple[str, ...]()
    if quoted := job.request.values("text"):
        text = quoted[0]
    elif job.earlier and job.earlier.result and not job.given("files"):
        text = job.earlier.result
    else:
        entry = one(job, () if job.given("files") else PROSE)
        text, inputs = shown(job, entry), (entry.path,)
    revision = revising.translate(job.door, Labelled(text, frozenset()), language)
    if revision.warnings:
        raise PsosError(f"The translation did not pass its checks. {revision.warnings[0]}")
    unchecked = ("The model translated this, and only its figures were checked.",)
    return Work(
        Outcome(
            said=f"Translated it into {language}.", result=revision.text, assumed=unchecked, inputs=inputs
        )
    )


def lookup(job: Job) -> Work:
    question = re.sub(
        r"(?i)^(look up|find out|find|check|search)( in)?( my (library|documents))?( for)? ",
        "",
        job.lexicon.bare(_without_destination(job)),
    )
    answer = AnsweringAgent(job.door).answer(question)
    if answer.status is not Status.ANSWERED:
        raise Misfit(f"Your library does not say, and I have no tool for “{job.step.words}”.")
    job.door.use(Labelled("", frozenset(citation.document for citation in answer.citations)))
    notes = tuple(f"{c.source}{f', page {c.page}' if c.page else ''}: “{c.quote}”" for c in answer.citations)
    return Work(Outcome(said=answer.text, result=answer.text, notes=notes))


def _without_destination(job: Job) -> str:
    return job.request.restored(WHERE_TO.sub(" ", job.request.text)).strip()
