"""The `gepa` package, with its default settings, on our program, model and cases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gepa.api import optimize
from gepa.core.adapter import EvaluationBatch
from gepa.core.result import GEPAResult

from psos.agents.evolution.skills.reasoning import PROGRAM
from psos.agents.evolution.variant import free_segments, with_segment
from psos.app.bench.quine.arena import Arena
from psos.core.evaluation.case import Aspect, Case, Marked
from psos.core.evaluation.door import TrialDoor
from psos.core.release.genome import Genome
from psos.core.release.program import Program, Segment
from psos.errors import PsosError

REFLECTION = Program(
    version=1,
    segments=(Segment(name="task", text="You are a helpful assistant."),),
    request="$prompt",
    max_tokens=512,
    temperature=0.8,
)
Trace = dict[str, str]


@dataclass
class _Adapter:
    place: Arena
    propose_new_texts: Any = None  # so GEPA reflects in its own way
    failure: PsosError | None = None

    def genome(self, texts: Mapping[str, str]) -> Genome:
        genome = self.place.static
        for name, text in texts.items():
            genome = with_segment(genome, name, text)
        return genome

    def evaluate(
        self, batch: list[Case], candidate: dict[str, str], capture_traces: bool = False
    ) -> EvaluationBatch[Trace, str]:
        marks = self.place.score(genome := self.genome(candidate), batch)
        traces = [self._trace(genome, case, mark.right) for case, mark in zip(batch, marks, strict=True)]
        return EvaluationBatch(
            [trace["Generated Outputs"] for trace in traces], [*map(_worth, marks)], traces
        )

    def make_reflective_dataset(
        self,
        candidate: dict[str, str],
        eval_batch: EvaluationBatch[Trace, str],
        components_to_update: list[str],
    ) -> Mapping[str, Sequence[Mapping[str, Any]]]:
        return dict.fromkeys(components_to_update, eval_batch.trajectories or [])

    def reflect(self, prompt: str | list[dict[str, Any]]) -> str:
        base = self.place.procedure
        release = base.amended("gepa", base.programs | {"reflection": REFLECTION}, base.settings)
        door = TrialDoor(self.place.trials.rig, release)
        try:
            return door.generate("reflection", {"prompt": str(prompt)}).text
        except PsosError as error:  # GEPA would only log it, and then seem to have found nothing
            self.failure = error
            raise

    def log(self, message: str) -> None:
        """GEPA's own log would go to standard output."""

    def _trace(self, genome: Genome, case: Case, right: float) -> Trace:
        said = self.place.trials.door(genome, case).generate(PROGRAM, dict(case.given)).text
        key = case.expected[0] if case.expected else "unknown"
        feedback = "Right." if right else f"Wrong. {case.worked} The answer is {key}."
        return {"Inputs": case.title, "Generated Outputs": said, "Feedback": feedback}


def _worth(mark: Marked) -> float:
    """Its mean over tasks of all five aspects alike is their fitness. A has one aspect, D and B two each."""
    weight = len(Aspect) if mark.aspect is Aspect.HARD else len(Aspect) / 2
    return (1 - (mark.confidence - mark.right) ** 2 + weight * mark.right) / 4


def optimised(place: Arena, calls: int, validation: int) -> Genome:
    """It ends the round in which its calls run out."""
    adapter = _Adapter(place)
    result: GEPAResult[str, int] = optimize(
        seed_candidate={segment.name: segment.text for segment in free_segments(place.static)},
        trainset=place.development,
        valset=place.validation[:validation],
        adapter=adapter,
        reflection_lm=adapter.reflect,
        stop_callbacks=lambda gepa_state: bool(adapter.failure) or max(place.calls, gepa_state.i) >= calls,
        logger=adapter,
        seed=place.seed,
    )
    if adapter.failure:
        raise adapter.failure
    return adapter.genome(result.candidates[result.best_idx])
