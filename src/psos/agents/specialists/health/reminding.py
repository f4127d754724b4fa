"""The tool for reminders. Each is a clinician's: quoted from a record, or in the owner's report of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from psos.agents.specialists.health import cues, limits, papers
from psos.agents.specialists.health.instructions import Instruction, doses_in, instructions
from psos.agents.specialists.health.personal import DOSING, ERRAND, MEDICINE
from psos.agents.specialists.health.reminders import shortfall, when_to_ring
from psos.agents.specialists.health.rhythms import rhythm_of
from psos.agents.specialists.health.timeline import ASKING
from psos.agents.tools.job import Job, Unclear, Work
from psos.agents.tools.notes import todo
from psos.core.health.notes import reminder_text
from psos.core.links import Link
from psos.core.schedule.agenda import Item
from psos.core.schedule.scheduler import local_now
from psos.core.sources import Labelled
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.terms import fold, terms
from psos.text.times import find_when

MOST_OFFERED = 6
ALREADY_SET = "You already have a reminder for this."
NOT_A_CLINICIANS = "It is no instruction from your records, so it is a to-do of your own, kept in health."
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
DOUBTING = re.compile(
    rf"(?i)\?|\b(?:{cues.ALTER}|more|less|extra|only|instead|rather|should|can i|ok|okay|safe)\b"
)
VAGUE = ASKING | frozenset(
    terms(
        "remind reminder set take every each day daily morning evening night week am pm letter say says said "
        "told asked instruction clinician dr clinic that it s tablet pill mg should would need habit start"
    )
)


def remind(job: Job) -> Work:
    words, now = job.step.words, local_now()
    known = instructions(papers.read(whole) for whole in job.door.health.records())
    is_told = not job.given("instruction") and cues.TOLD.search(fold(words))
    if not is_told and not job.given("instruction") and _is_the_owners_own(words, known):
        return _as_a_todo(job)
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


def _is_the_owners_own(words: str, known: Sequence[Instruction]) -> bool:
    """An errand, or something that is on no record and has no medicine in it. Neither is a treatment."""
    if DOSING.search(words):
        return False
    subject = _subject(words)
    is_unknown = subject and all(subject.isdisjoint(terms(one.text)) for one in known)
    return bool(ERRAND.search(words) or (is_unknown and not MEDICINE.search(fold(words))))


def _as_a_todo(job: Job) -> Work:
    words = re.sub(r"(?i)^(?:to|about|of) ", "", " ".join(ASKING_FOR_ONE.sub(" ", job.step.words).split()))
    try:
        find_when(words, local_now())
    except PsosError:  # "three times a week" is no time to ring at, and is still worth keeping
        act = job.door.propose_note(Item(what="todo", text=words))
        return Work(Outcome(said=f"Added to your to-dos: {words}", act=act, notes=(NOT_A_CLINICIANS,)))
    outcome = todo(replace(job, step=job.step.but(words=words))).outcome
    return Work(outcome.but(notes=(NOT_A_CLINICIANS,)))


def _subject(words: str) -> set[str]:
    return {term for term in terms(words) if term not in VAGUE and not term[0].isdigit()}


def _meant(job: Job, known: Sequence[Instruction]) -> Instruction:
    wanted = job.given("instruction") or job.step.words
    if exact := [one for one in known if wanted in (one.key, one.text)]:
        return exact[0]
    # A plain routine can only get the record's own words, within the record's own rhythm.
    is_a_routine = rhythm_of(job.step.words) and not DOUBTING.search(job.step.words)
    if not is_a_routine and (refusal := limits.declined(job.door, job.step.words)):
        raise PsosError(refusal)
    subject = _subject(f"{job.step.words} {wanted}")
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
