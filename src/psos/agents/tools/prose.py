"""Tools whose result a model writes or finds: summarise, draft, translate and look up."""

import re
from datetime import datetime

from psos.agents.answering.agent import AnsweringAgent
from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.summaries import summarise_passages
from psos.agents.specialists.health import limits
from psos.agents.specialists.health.on_record import Records
from psos.agents.tools.delivery import whole_result
from psos.agents.tools.job import Job, Misfit, Work
from psos.agents.tools.one_file import one
from psos.agents.tools.reading import PROSE, shown
from psos.agents.writing import drafting, revising
from psos.core.identity.profile import HEALTH
from psos.core.sources import Citation, Excerpt, Labelled, Source
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

# ", and save it as new1.txt"
WHERE_TO = re.compile(
    r"(?i)[,.]?\s*(\b(and|then)\b )*(\b(save|write|put|store|note|call)\b[^.]*)?"
    r"\b(in|to|into|as|called|named|it) new\d+\.\w+\W*"
)
# "Look up in my library "
LOOKING_UP = re.compile(r"(?i)^(look up|find out|find|check|search)( in)?( my (library|documents))?( for)? ")
CITATION = re.compile(r" ?\[\d+\]")
# A sentence that the fact check took from the source, with the mark of a heading or a list.
VERBATIM = re.compile(r"^“(?:#+ |[-*•] )?(.*)”$", re.MULTILINE)
BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\n")


def summarise(job: Job) -> Work:
    name, text, inputs = _to_summarise(job)
    source = Source("", "", name, name, datetime.now().astimezone().date())
    answer = _vetted(job, summarise_passages(Inquiry(job.door), source, [Excerpt(source, 0, text)]))
    if answer.status is not Status.ANSWERED:
        raise PsosError(f"{name} has nothing to summarise.")
    result = BETWEEN_SENTENCES.sub(" ", VERBATIM.sub(r"\1", CITATION.sub("", answer.text)))
    notes = (answer.note,) if answer.note else ()
    title = f"Summary of {name}"
    return Work(Outcome(said=f"Summarised {name}.", result=result, title=title, notes=notes, inputs=inputs))


def draft(job: Job) -> Work:
    if any(path != job.given("into") for path in job.request.values("file")):
        raise Misfit("I draft from sources on the Write page.")
    text = drafting.compose(job.door, _without_destination(job))
    unchecked = ("The model wrote this from your words alone, so read it before you use it.",)
    return Work(Outcome(said="Drafted it.", result=text, assumed=unchecked))


def translate(job: Job) -> Work:
    language, (text, inputs) = _language(job), _to_translate(job)
    revision = revising.translate(job.door, Labelled(text, frozenset()), language)
    if revision.warnings:
        raise PsosError(f"The translation did not pass its checks. {revision.warnings[0]}")
    unchecked = ("The model translated this, and only its figures were checked.",)
    said = f"Translated it into {language}."
    return Work(Outcome(said=said, result=revision.text, assumed=unchecked, inputs=inputs))


def lookup(job: Job) -> Work:
    question = LOOKING_UP.sub("", job.lexicon.bare(_without_destination(job)))
    answer = (
        _on_health(job, question) if HEALTH in job.door.domains else AnsweringAgent(job.door).answer(question)
    )
    if answer.status is not Status.ANSWERED:
        raise Misfit(f"Your library does not say, and I have no tool for “{job.step.words}”.")
    job.door.use(Labelled("", frozenset(citation.document for citation in answer.citations)))
    return Work(Outcome(said=answer.text, result=answer.text, notes=tuple(map(_cited, answer.citations))))


def _on_health(job: Job, question: str) -> Answer:
    recorded = (records := Records.behind(job.door)).answer(question)
    if why := limits.urgent(job.door, question) or (not recorded and limits.declined(job.door, question)):
        raise PsosError(why)
    if recorded:
        return recorded
    answer = AnsweringAgent(job.door).answer(question)
    return records.in_place_of(answer, question) or limits.vetted(answer)


def _vetted(job: Job, answer: Answer) -> Answer:
    return limits.vetted(answer) if HEALTH in job.door.domains else answer


def _to_summarise(job: Job) -> tuple[str, str, tuple[str, ...]]:
    """Its name, its text, and the files that it is from."""
    earlier, names_a_file = job.earlier, set(job.request.values("file")) - {job.given("into")}
    if earlier and earlier.result and not names_a_file and job.says(job.lexicon.pronoun):
        if earlier.grid:
            raise Misfit("Figures are written up, and not summarised.")
        return earlier.title or "the result", whole_result(earlier), earlier.inputs
    entry = one(job, () if job.given("files") else PROSE)
    if entry.suffix not in PROSE:
        raise Misfit(f"{entry.path} is not a text to summarise.")
    return entry.name, job.door.files.content(entry.path).text, (entry.path,)


def _language(job: Job) -> str:
    """A reply may be "Into German, please"."""
    said = job.needed("language")
    known = [word for word in re.findall(r"\w+", said.lower()) if word in job.lexicon.languages]
    return (known[-1] if known else said).capitalize()


def _to_translate(job: Job) -> tuple[str, tuple[str, ...]]:
    if quoted := job.request.values("text"):
        return "\n".join(quoted), ()
    if job.earlier and job.earlier.result and not job.given("files"):
        return whole_result(job.earlier), ()
    entry = one(job, () if job.given("files") else PROSE)
    return shown(job, entry), (entry.path,)


def _without_destination(job: Job) -> str:
    return job.request.restored(WHERE_TO.sub(" ", job.request.text)).strip()


def _cited(citation: Citation) -> str:
    page = f", page {citation.page}" if citation.page else ""
    return f"{citation.source}{page}: “{citation.quote}”"
