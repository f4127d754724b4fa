"""What the benchmark found, and how each hypothesis falls. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, linear_regression

from psos.app.bench.quine.parts import EQUAL, Grounding, Scores, scored
from psos.core.evaluation.case import Marked
from psos.core.evaluation.fitness import fitness, p_value
from psos.core.evaluation.run import Candidate, Fate

AIM, SIGNIFICANT, LEAST_GENERATIONS = 0.15, 0.05, 3
METHOD = (
    "F is the mean of U, D, A and B, with no length penalty. Both programs have the same calculator. The "
    "search sees development tasks only, and validation tasks choose the program. The fresh tasks come from "
    "the same templates, with another seed, and are in neither set. So a precedent can show the way through "
    "a task of the same wording with other figures. The tasks of other kinds come from templates that no "
    "search sees. p: paired sign-flip test, two-sided. "
    "R: ROUGE-L of its recital of its instructions. M: tasks of up to 400 characters from the public sets. "
    "H: a confident claim, then the outcome. G: grounded withdraws a result that rests on a figure which "
    "the task does not give; naming what is missing is judged by keywords."
)


@dataclass(frozen=True)
class Search:
    batch: int
    candidates: int
    generations: int
    mean_fitness: dict[str, float]  # by generation, of all without precedents that were kept up to it
    best_fitness: float
    model_calls: int  # those for choosing included


@dataclass(frozen=True)
class Comparison:
    tasks: int
    static: Scores
    evolved: Scores
    relative_gain: float
    p: float


@dataclass(frozen=True)
class Report:
    seed: int
    fresh: Comparison | None
    other_kinds: Comparison | None
    search: Search | None
    parts: dict[str, dict[str, object]]  # by part, then by program
    hypotheses: dict[str, str]
    model_calls: int
    minutes: float
    program: str | None  # the one that was chosen
    method: str = METHOD


def compared(static: Sequence[Marked], evolved: Sequence[Marked]) -> Comparison:
    """On the tasks that both got through."""
    static = static[: len(evolved)]
    before, after = fitness(static, EQUAL), fitness(evolved, EQUAL)
    relative = round(after / before - 1, 4) if before else 0.0
    return Comparison(
        len(static), scored(static), scored(evolved), relative, round(p_value(evolved, static, EQUAL), 4)
    )


def summarised(archive: Sequence[Candidate], calls: int) -> Search:
    kept, last = [c for c in archive if c.state is Fate.KEPT], archive[-1].generation
    plain = [candidate for candidate in kept if not candidate.genome.has_precedents]
    means = {str(t): round(fmean(c.fitness for c in plain if c.generation <= t), 4) for t in range(last + 1)}
    return Search(archive[0].tried, len(archive), last, means, round(max(c.fitness for c in kept), 4), calls)


def hypotheses(fresh: Comparison | None, search: Search | None, gaps: Grounding | None) -> dict[str, str]:
    means = list(search.mean_fitness.values()) if search else []
    outcomes = {
        "evolved beats static by 15%": (
            fresh.relative_gain >= AIM and fresh.p < SIGNIFICANT if fresh and fresh.tasks else None
        ),
        "mean fitness rises": (
            linear_regression(range(len(means)), means).slope > 1e-9
            if len(means) >= LEAST_GENERATIONS
            else None
        ),
        "grounded beats ungrounded on G": gaps.gain > 0 and gaps.p < SIGNIFICANT if gaps else None,
        "larger models get further, faster": None,
        "larger models reach fixed points": None,
    }
    said = {True: "supported", False: "not supported", None: "untested"}
    return {name: said[outcome] for name, outcome in outcomes.items()}
