"""The tool for reminders. Each is a clinician's: quoted from a record, or in the owner's report of it."""

import re
from collections.abc import Sequence

from psos.agents.specialists.health import cues, limits, papers
from psos.agents.specialists.health.instructions import Instruction, doses_in, instructions
from psos.agents.specialists.health.reminders import shortfall, when_to_ring
from psos.agents.specialists.health.timeline import ASKING
from psos.agents.tools.job import Job, Unclear, Work
from psos.core.health.notes import reminder_text
from psos.core.links import Link
from psos.core.schedule.scheduler import local_now
from psos.core.sources import Labelled
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.terms import fold, terms

MOST_OFFERED = 6
ALREADY_SET = "You already have a reminder for this."
NO_CLINICIAN = (
    "I set only reminders that a clinician gave, and I find no such instruction in your records. "
    "If one told you, say so: “Dr Lee told me to check my blood pressure every morning at 8.”"
)
# ", so please remind me", "Set a reminder: "
ASKING_FOR_ONE = re.compile(
    r"(?i)(?:[,;.]|\b(?:so|and))?\s*(?:(?:please|can you|could you) )*"
    r"(?:remind me|(?:set|add|make|create)(?: up)? (?:an? |that |it |the )?(?:reminders?|up))"
    r"(?: (?:of|about|for) (?:it|that|this)| that| please)?[:?.]?"
)
AMOUNT = re.compile(
    r"(?i)\b(\d+(?:[.,]\d+)?|half|one|two|three|four) ?(?:mg|mcg|g|ml|units|tablets?|pills?|puffs?)\b"
)
VAGUE = ASKING | frozenset(
    terms(
        "remind reminder set take every each day daily morning evening night week am pm letter say says said "
        "told asked instruction clinician dr clinic that it s tablet pill mg should would need"
    )
)


def remind(job: Job) -> Work:
    words, now = job.step.words, local_now()
    known = instructions(papers.read(whole) for whole in job.door.health.records())
    is_told = not job.given("instruction") and cues.TOLD.search(fold(words))
    one = None if is_told else _meant(job, known)
    text = one.text if one else " ".join(ASKING_FOR_ONE.sub(" ", words).split()).strip(",.: ")
    when = when_to_ring(one, job.given("when") or words, now, text)
    shown = reminder_text(one.quote) if one else text
    others = [
        k for k in known if any(doses_in(text).get(name, dose) != dose for name, dose in k.doses.items())
    ]
    job.door.use(Labelled.of("", (other.quote.source for other in others)))
    cautions = [
        f"The record is of {one.given or 'no stated date'}, and I cannot tell whether it still holds."
        if one
        else "It rests on your word alone.",
        *filter(None, [shortfall(when, text, now)]),
        *(ALREADY_SET for item in job.door.health.kept() if item.text == shown),
        *(f"Another dose is on record: {reminder_text(other.quote)}." for other in others),
    ]
    outcome = Outcome(
        said=f"I will remind you {when.described(now)}: {shown}",
        act=job.door.health.propose_reminder(one.quote if one else text, when, cautions),
        notes=tuple(cautions),
        links=(Link(kind="health", id="reminders", label="Open in Health"),),
    )
    return Work(outcome)


def _meant(job: Job, known: Sequence[Instruction]) -> Instruction:
    wanted = job.given("instruction") or job.step.words
    if exact := [one for one in known if wanted in (one.key, one.text)]:
        return exact[0]
    if refusal := limits.declined(job.door, job.step.words):
        raise PsosError(refusal)
    subject = {
        term for term in terms(f"{job.step.words} {wanted}") if term not in VAGUE and not term[0].isdigit()
    }
    shared = [len(subject.intersection(terms(one.text))) for one in known]
    best = [one for one, count in zip(known, shared, strict=True) if count == max(shared)]
    if not best or (subject and not max(shared)):
        raise PsosError(NO_CLINICIAN)
    amounts = set(AMOUNT.findall(wanted.lower()))
    if not (best := [one for one in best if amounts <= set(AMOUNT.findall(one.text.lower()))]):
        raise PsosError(
            "That is not the amount in your records, and I do not change a dose. Ask your clinician."
        )
    if len({one.text for one in best}) == 1:
        return best[0]
    job.door.use(Labelled.of("", (one.quote.source for one in best)))
    offered = (f"{one.key}: {reminder_text(one.quote)}" for one in best[:MOST_OFFERED])
    raise Unclear(
        "\n".join(("Which instruction? Reply with its code, or some of its words.", *offered)), "instruction"
    )
