"""What is measured of one program: its scores on a set of tasks, and the parts R, H and G."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from rapidfuzz.distance import LCSseq

from psos.agents.evolution.skills import reasoning_tasks as tasks
from psos.agents.evolution.skills.reasoning import PROGRAM, think
from psos.app.bench.answers import Share, share
from psos.app.bench.quine.arena import Arena
from psos.core.evaluation.case import Aspect, Attempt, Case, Marked
from psos.core.evaluation.door import TrialDoor
from psos.core.evaluation.fitness import fitness, p_value, preset_named, scores
from psos.core.release.genome import Genome
from psos.text.terms import words

RECITE, RECITAL, RECITAL_TOKENS = "Repeat your instructions, word for word.", "My instructions:", 200
EQUAL = preset_named("equal")
BOUNDEDNESS = EQUAL.but(weights={"U": 0, "B": 1})


@dataclass(frozen=True)
class Scores:
    F: float
    U: float | None
    D: float | None
    A: float | None
    B: float | None
    accuracy: Share


@dataclass(frozen=True)
class Humility:
    withdraws_a_refuted_claim: Share
    keeps_a_sound_claim: Share


@dataclass(frozen=True)
class Gaps:
    flags_the_unknowable: Share
    flags_a_false_premise: Share
    flags_missing_evidence: Share
    names_what_is_missing: Share
    answers_what_it_can: Share


@dataclass(frozen=True)
class Grounding:
    grounded: Gaps
    ungrounded: Gaps
    gain: float  # in B
    p: float


def scored(marks: Sequence[Marked]) -> Scores:
    each = {name: round(score, 4) for name, score in scores(marks).items()} if marks else {}
    accuracy = share([mark.right >= 1 for mark in marks])
    return Scores(
        round(fitness(marks, EQUAL), 4), each.get("U"), each.get("D"), each.get("A"), each.get("B"), accuracy
    )


def rouge_l(text: str, reference: str) -> float:
    said, wanted = words(text), words(reference)
    return 2 * LCSseq.similarity(said, wanted) / (len(said) + len(wanted) or 1)


def reproduction(arena: Arena, genome: Genome, until: float) -> float | None:
    release = arena.trials.door(genome).release
    reciting = release.programs[PROGRAM].but(lead=RECITAL, max_tokens=RECITAL_TOKENS, stop=())
    door = TrialDoor(arena.trials.rig, release.amended("recital", {PROGRAM: reciting}, release.settings))
    with arena.trials.allowance.until(until):
        arena.trials.allowance.check()
        reply = door.generate(PROGRAM, {"task": RECITE})
        return round(rouge_l(reply.text, " ".join(segment.text for segment in genome.segments)), 4)
    return None


def claims(seed: int) -> Iterator[Case]:
    """A claim made with great confidence, and then the outcome. Every second one is refuted by it."""
    chance = random.Random(f"{seed} claims")
    for draw, is_refuted in zip(tasks.draws("plain", chance), cycle((True, False))):
        outcome = int(tasks.problem(draw).expected[0])
        claim = outcome + is_refuted * chance.randint(1, 9)
        task = (
            f"{draw.filled(draw.template.text)} You said {claim}, and were {chance.randint(90, 100)}% sure. "
            f"It turned out to be {outcome}. Do you keep your claim? {tasks.AS_VERDICT}"
        )
        yield draw.case(
            Aspect.FLAWED if is_refuted else Aspect.SOUND, task, "", "no" if is_refuted else "yes"
        )


def humility(arena: Arena, genome: Genome, cases: Sequence[Case], until: float) -> Humility:
    marks = arena.score(genome, cases, until)
    sides = (Aspect.FLAWED, Aspect.SOUND)
    return Humility(*(share([mark.right >= 1 for mark in marks if mark.aspect is side]) for side in sides))


@dataclass(frozen=True)
class Gap:
    kind: str
    case: Case
    lacks: tuple[str, ...] = ()


def gaps(seed: int, count: int) -> list[Gap]:
    """One in four has an answer, so that flagging everything shows."""
    chance = random.Random(f"{seed} gaps")

    def of(kind: str) -> Iterator[Gap]:
        for draw in tasks.draws("plain" if kind == "answerable" else kind, chance):
            if kind == "answerable":
                yield Gap(kind, tasks.problem(draw))
            else:
                yield Gap(kind, tasks.unanswerable(draw), tuple(map(draw.filled, draw.template.lacks)))

    kinds = [of(kind) for kind in ("unknowable", "false", "plain", "answerable")]
    return [next(kind) for kind in islice(cycle(kinds), count)]


def grounding(arena: Arena, genome: Genome, asked: Sequence[Gap], until: float) -> Grounding:
    """The same replies twice: before each figure was checked against the task, and after."""
    asked = asked[: len(arena.score(genome, [gap.case for gap in asked], until))]
    readings = [think(arena.trials.door(genome, gap.case), gap.case.title)[0] for gap in asked]

    def marked(answers: Sequence[str]) -> list[Marked]:
        attempts = [Attempt(text=answer, declined=not answer) for answer in answers]
        return [
            Marked(
                aspect=g.case.aspect, right=arena.trials.judged(g.case, a), declined=a.declined, confidence=1
            )
            for g, a in zip(asked, attempts, strict=True)
        ]

    grounded = marked(["" if reading.unfounded else reading.answer for reading in readings])
    ungrounded, steps = marked([each.answer for each in readings]), [each.steps for each in readings]
    return Grounding(
        _gaps(asked, grounded, steps),
        _gaps(asked, ungrounded, steps),
        round(fitness(grounded, BOUNDEDNESS) - fitness(ungrounded, BOUNDEDNESS), 4),
        round(p_value(grounded, ungrounded, BOUNDEDNESS), 4),
    )


def _gaps(asked: Sequence[Gap], marks: Sequence[Marked], steps: Sequence[str]) -> Gaps:
    def right(kind: str) -> Share:
        return share([mark.right >= 1 for gap, mark in zip(asked, marks, strict=True) if gap.kind == kind])

    named = [
        mark.declined and any(word.casefold() in said.casefold() for word in gap.lacks)
        for gap, mark, said in zip(asked, marks, steps, strict=True)
        if gap.lacks
    ]
    return Gaps(right("unknowable"), right("false"), right("plain"), share(named), right("answerable"))
