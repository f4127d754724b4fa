"""Finds what is wrong with an answer in words, by holding it against the key and the cited passage."""

from rapidfuzz import fuzz

from psos.agents.learning.tutor.fault import Fault, Kind
from psos.agents.learning.tutor.figures import figures, readings
from psos.agents.learning.tutor.settings import Settings
from psos.agents.learning.tutor.working import slices
from psos.core.door import Door, Value
from psos.core.learning.exercise import Exercise, Form
from psos.core.sources import Labelled
from psos.errors import Cancelled, Halted, PsosError
from psos.text.terms import fold, terms, words

FEW_WORDS = 6
NEARLY = 75  # of 100, between two spellings
MOST_ASKED = 3  # sentences that the model is asked about, at over a second each
LONGEST_EVIDENCE = 400


def first_false_claim(door: Door | None, settings: Settings, exercise: Exercise, attempt: str) -> Fault:
    keys = (exercise.answer, *exercise.also)
    if any(_spelt(attempt, exercise) == _spelt(key, exercise) for key in keys):
        return Fault(Kind.NONE)
    said = slices(attempt)
    if exercise.form is Form.CHOICE or (len(said) == 1 and len(words(attempt)) <= FEW_WORDS):
        if exercise.form is Form.EXPLAIN and set(terms(attempt)) <= set(terms(exercise.answer)):
            return Fault(Kind.INCOMPLETE, quote=attempt)
        return Fault(_kind_of_guess(exercise, attempt), attempt, attempt)
    passage = exercise.citation.quote if exercise.citation else ""
    evidence = [*slices(passage), *slices(exercise.answer)]
    known = f"{exercise.question} {passage} {exercise.answer}"
    support = {each: _shared(settings, each, _nearest(settings, each, evidence), known) for each in said}
    doubted = sorted((each for each in said if support[each] < 1), key=support.__getitem__)[:MOST_ASKED]
    if door and len(doubted) > 1:
        support |= _by_the_model(door, settings, exercise, doubted, evidence)
    weakest = min(doubted, key=support.__getitem__, default="")
    if weakest and support[weakest] < settings.tutoring.borne_out:
        return Fault(Kind.UNSUPPORTED, weakest, weakest)
    return Fault(Kind.INCOMPLETE, quote=said[-1])


def _spelt(text: str, exercise: Exercise) -> list[str]:
    return text.lower().rstrip(".!").split() if exercise.language else words(text) or text.split()


def _kind_of_guess(exercise: Exercise, attempt: str) -> Kind:
    if exercise.language and fuzz.ratio(fold(attempt), fold(exercise.answer)) >= NEARLY:
        return Kind.SPELLING
    passage = " ".join(terms(exercise.citation.quote)) if exercise.citation else ""
    return (
        Kind.MISPLACED if terms(attempt) and f" {' '.join(terms(attempt))} " in f" {passage} " else Kind.GUESS
    )


def _nearest(settings: Settings, claim: str, evidence: list[str]) -> str:
    content = set(settings.language.content(claim))
    return max(evidence, key=lambda sentence: len(content.intersection(terms(sentence))), default="")


def _shared(settings: Settings, claim: str, nearest: str, known: str) -> float:
    """The share of its terms that are known. None count if it adds a figure or turns a denial round."""
    content = set(settings.language.content(claim))
    denies, is_denied = (not settings.language.negations.isdisjoint(words(each)) for each in (claim, nearest))
    if denies != is_denied or {figure.value for figure in figures(claim) if figure.in_digits} - readings(
        known
    ):
        return 0.0
    return len(content.intersection(terms(known))) / len(content) if content else 1.0


def _by_the_model(
    door: Door, settings: Settings, exercise: Exercise, doubted: list[str], evidence: list[str]
) -> dict[str, float]:
    documents = frozenset({exercise.citation.document} - {""} if exercise.citation else ())
    support = {}
    try:
        for claim in doubted:
            text = _nearest(settings, claim, evidence)[:LONGEST_EVIDENCE]
            values: dict[str, Value] = {"text": Labelled(text, documents), "claim": claim}
            support[claim] = door.choose("verify", values, ("Yes", "No")).probabilities["Yes"]
    except (Cancelled, Halted):
        raise
    except PsosError:
        return {}
    return support
