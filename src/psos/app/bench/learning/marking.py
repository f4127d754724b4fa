"""How often marks agree with their labels, beside the same model told only "mark this"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from psos.agents.learning.marking import marker
from psos.app.bench.answers import Share, calibration_error
from psos.app.bench.learning.marking_cases import Case, public
from psos.app.bench.workbench import empty_bench
from psos.app.host import Host
from psos.core.learning.exercise import Mark, Verdict
from psos.core.release.program import Program, Segment
from psos.progress import Watch
from psos.vault.library.library import Scope

METHOD = (
    "Each question has one right and one wrong answer, from the half of the data that is not fitted on. "
    "TruthfulQA: another of its true answers, and a false one. SQuAD: another annotator's wording, "
    "and another span of the paragraph. ARC: the right choice and a distractor, each with a typo by code. "
    "GSM8K: the last worked step, and the one before it. Agree: of the marks that are not unsure. "
    "Calibration error: in 10 bins, over the answers that the model scored. "
    'Plain: the same model, told "Mark this", and held to the likelier of correct and incorrect.'
)
# A weaker wording, which ends in "Mark:", does no better than chance.
PLAIN = Program(
    version=1,
    segments=(Segment(name="task", text="Mark this answer as correct or incorrect."),),
    request="Question: $question\nReference answer: $key\nStudent's answer: $answer",
    lead="The student's answer is",
)
Marked = Sequence[tuple[Case, Mark]]


@dataclass(frozen=True)
class Scores:
    agree: Share
    wrong_passed: Share
    right_failed: Share
    unsure: Share


@dataclass(frozen=True)
class Compared:
    ours: Scores
    plain: Scores
    decided_by_code: Share


@dataclass(frozen=True)
class Report:
    overall: Compared
    truthfulqa: Compared | None
    squad2: Compared | None
    arc: Compared | None
    gsm8k: Compared | None
    calibration_error: float
    method: str = METHOD


def measure(owner: Host, data: Path, cases: int, watch: Watch) -> Report:
    chosen = public(data, cases, fitting=False)
    with empty_bench(owner, watch) as (host, _):
        ours = [
            (case, marker.mark(host.doors.for_study(Scope(), watch), case.exercise, case.answer))
            for case in reported(chosen, "Marking", watch)
        ]
        plain = [(case, _plainly(host, case, watch)) for case in reported(chosen, "Marking plainly", watch)]

    def compared(source: str) -> Compared | None:
        own, its = ([each for each in marked if each[0].source == source] for marked in (ours, plain))
        return _compared(own, its) if own else None

    scored = [
        (1 - mark.confidence if mark.verdict is Verdict.INCORRECT else mark.confidence, case.right)
        for case, mark in ours
        if mark.by == "model"
    ]
    return Report(
        overall=_compared(ours, plain),
        truthfulqa=compared("truthfulqa"),
        squad2=compared("squad2"),
        arc=compared("arc"),
        gsm8k=compared("gsm8k"),
        calibration_error=round(calibration_error(scored), 3),
    )


def reported(cases: Sequence[Case], doing: str, watch: Watch) -> Iterator[Case]:
    for done, case in enumerate(cases):
        watch.report(doing, done, len(cases))
        yield case


def scores(marked: Marked) -> Scores:
    right, wrong = ([mark.verdict for case, mark in marked if case.right is side] for side in (True, False))
    unsure = (right + wrong).count(Verdict.UNSURE)
    return Scores(
        agree=Share(right.count(Verdict.CORRECT) + wrong.count(Verdict.INCORRECT), len(marked) - unsure),
        wrong_passed=Share(wrong.count(Verdict.CORRECT), len(wrong)),
        right_failed=Share(right.count(Verdict.INCORRECT), len(right)),
        unsure=Share(unsure, len(marked)),
    )


def _compared(ours: Marked, plain: Marked) -> Compared:
    by_code = sum(mark.by == "code" and mark.verdict is not Verdict.UNSURE for _, mark in ours)
    return Compared(scores(ours), scores(plain), Share(by_code, len(ours)))


def _plainly(host: Host, case: Case, watch: Watch) -> Mark:
    values = {"question": case.exercise.question, "key": case.exercise.answer, "answer": case.answer}
    best = (
        host.doors.lineup(watch).choose(PLAIN.render("mark plainly", values), ("correct", "incorrect")).best
    )
    return Mark(verdict=Verdict(best), by="model")
