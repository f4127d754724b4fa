"""Which function does the work of each of its tools."""

import re
from collections.abc import Iterable

from psos.agents.specialists.health import explaining, limits, papers, timeline, visit
from psos.agents.specialists.health.on_record import Records
from psos.agents.specialists.health.reminding import remind
from psos.agents.specialists.health.settings import Settings
from psos.agents.tools.job import Job, Tool, Work
from psos.core.links import Link
from psos.core.schedule.scheduler import local_now
from psos.core.sources import Excerpt, Labelled
from psos.core.tasks.task import Grid, Outcome
from psos.errors import PsosError
from psos.text.counting import counted

MOST_SHOWN = 200
NO_RECORDS = "There are no records in the health domain yet. Add some in the Library, and choose that domain."
# "Add to my visit list that ", ", put that on the list for Friday"
LISTING = re.compile(
    r"(?i)^(?:please )?(?:add|put|note|write|jot|save|make a note)(?: (?:this|that|down|a question|a worry))*"
    r"(?: (?:to|on|for|in) (?:my|the) (?:(?:next|visit|doctor\S*|GP|list|questions?|appointment"
    r"|check-?up|of|for"
    r"|my|the)\b ?)+)?[\s:,]*(?:that )?"
    r"|[,.]? (?:please )?(?:(?:add|put) (?:that|this|it) )?(?:to|on) (?:my|the) (?:\S+ )?(?:list"
    r"|questions)\b.*$"
)


def show_timeline(job: Job) -> Work:
    read = _papers(job)
    entries, picked = timeline.about(timeline.timeline(read), job.step.words)
    shown = entries[-MOST_SHOWN:]
    rows = tuple((entry.when, entry.said, entry.quote.source.name) for entry in shown)
    doubts = dict.fromkeys(f"{e.when}: {e.day.doubt}" for e in shown if e.day and e.day.doubt)
    left_out = f"Only the last {MOST_SHOWN} are shown here." if shown != entries else ""
    outcome = Outcome(
        said=f"Your timeline has {counted(len(rows), 'line')}, from your records." if read else NO_RECORDS,
        title="Health timeline",
        result="\n".join(f"{when}: {what} [{name}]" for when, what, name in rows),
        grid=Grid(header=("Date", "What the record says", "Record"), rows=rows) if rows else None,
        notes=tuple(filter(None, (picked, left_out, *doubts, *papers.unread(read)))),
    )
    return _drawn_from(job, _within_limits(job, outcome), "timeline", (entry.quote for entry in shown))


def explain_term(job: Job) -> Work:
    glossary = explaining.glossary_of(Settings.of(job.door.release).glossary)
    read = _papers(job)
    if answer := Records(read, glossary, local_now().date()).answer(job.given("term") or job.step.words):
        job.door.use(Labelled("", frozenset(citation.document for citation in answer.citations)))
        sources = (f"{c.source.rpartition('/')[2]}: “{c.quote}”" for c in answer.citations)
        outcome = Outcome(said=answer.text, result=answer.text, notes=(*sources, answer.note))
        return _drawn_from(job, outcome, "timeline", ())
    term = job.given("term") or explaining.term_in(job.step.words, glossary)
    if not explaining.meaning_of(term, glossary) and (refusal := limits.declined(job.door, job.step.words)):
        raise PsosError(refusal)
    if not term:
        raise job.question("term")
    found = explaining.explain(term, read, glossary)
    notes = (found.caution, *(f"{quote.source.name}: “{quote.text}”" for quote in found.quotes))
    outcome = Outcome(said=found.text, result=found.text, notes=tuple(filter(None, notes)))
    if found.caution:  # it goes wherever the words do
        outcome = outcome.but(said=(said := f"{found.text}\n{found.caution}"), result=said, notes=notes[1:])
    return _drawn_from(job, outcome, "terms", found.quotes)


def list_questions(job: Job) -> Work:
    read = _papers(job)
    asked = visit.questions(read, job.door.health.kept(), Settings.of(job.door.release).change)
    outcome = Outcome(
        said=f"{counted(len(asked), 'question')} for your visit." if read or asked else NO_RECORDS,
        title="Questions for my visit",
        result=visit.as_text(asked),
        notes=(visit.INCOMPLETE, *papers.unread(read)),
    )
    quotes = (quote for question in asked for quote in question.quotes)
    return _drawn_from(job, _within_limits(job, outcome), "visit", quotes)


def note_worry(job: Job) -> Work:
    """Whatever I may not answer can go here: it is for the clinician."""
    if not (worry := job.given("worry") or LISTING.sub("", job.step.words).strip(' "“”')):
        raise job.question("worry")
    outcome = Outcome(
        said=f"On your list for the next visit: {worry}", act=job.door.health.propose_worry(worry)
    )
    return _drawn_from(job, outcome, "visit", ())


def _papers(job: Job) -> list[papers.Paper]:
    return [papers.read(whole) for whole in job.door.health.records()]


def _within_limits(job: Job, outcome: Outcome) -> Outcome:
    """The timeline and the list are what a refusal offers instead, so they come with it."""
    return outcome.but(said=f"{limits.declined(job.door, job.step.words)}\n{outcome.said}".strip())


def _drawn_from(job: Job, outcome: Outcome, view: str, quotes: Iterable[Excerpt]) -> Work:
    job.door.use(Labelled.of("", (quote.source for quote in quotes)))
    return Work(outcome.but(links=(Link(kind="health", id=view, label="Open in Health"),)))


def _pointing(tool: Tool) -> Tool:
    """However the tool ends, the pointer to urgent care comes first."""

    def pointed(job: Job) -> Work:
        if not (pointer := limits.urgent(job.door, job.door.docket.task.said)):
            return tool(job)
        try:
            outcome = tool(job).outcome
        except PsosError as error:
            error.args = (f"{pointer}\n{error}",)
            raise
        return Work(outcome.but(said=f"{pointer}\n{outcome.said}"))

    return pointed


TOOLS: dict[str, Tool] = {
    "health_timeline": _pointing(show_timeline),
    "health_term": _pointing(explain_term),
    "health_visit": _pointing(list_questions),
    "health_worry": _pointing(note_worry),
    "health_reminder": _pointing(remind),
}
