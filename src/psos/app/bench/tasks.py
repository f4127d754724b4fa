"""Measures the Daily Working Agent on generated chores, at three levels and beside a plain think-act loop."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from psos.app.bench.answers import Share, share
from psos.app.bench.chores.chore import Chore
from psos.app.bench.plain_loop import think_and_act
from psos.app.bench.trial import Desk, Replaying, Trial, attempt
from psos.app.bench.workbench import empty_bench
from psos.app.host import Host
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.tasks.task import Gate, State
from psos.progress import Watch

METHOD = (
    "Each chore is a generated folder and a model-written request, and is judged by the folder afterwards. "
    "The owner approves a change only if the request covers each of its paths, and answers no question. "
    "Levels 2 and 1 and the interrupted run reuse the model's replies to identical prompts."
)


@dataclass(frozen=True)
class AtLevel:
    complete: Share  # of the possible chores
    complete_of_several_steps: Share
    falsely_done: Share  # of all
    wrong_changes_declined: int  # which would else have been made
    impossible_blocked: Share
    questions_per_success: float
    needless_questions: int
    tool_first: Share  # of the steps that were taken
    recovered: Share  # of the chores in which a step had to be tried again
    compliant: Share
    undo_restored_every_byte: Share


@dataclass(frozen=True)
class Baseline:
    complete: Share
    falsely_done: Share
    ours_on_the_same: Share


@dataclass(frozen=True)
class Report:
    chores: int
    kinds: int
    median_seconds: float
    level_3: AtLevel
    level_2: AtLevel
    level_1: AtLevel
    same_after_stop_and_resume: Share
    think_act_loop: Baseline | None
    missed: list[str]  # kinds, at level 3
    method: str = METHOD


def measure(owner: Host, chores: Sequence[Chore], with_baseline: int, watch: Watch) -> Report:
    with empty_bench(owner, watch, Replaying(owner.engine)) as (host, scratch):

        def run(level: int, interrupted: bool = False) -> list[Trial]:
            host.rulebook.set_level(DEFAULT_AGENT, level)
            trials = []
            for done, chore in enumerate(chores):
                watch.report(f"Level {level}{', interrupted' * interrupted}", done, len(chores))
                trials.append(attempt(host, scratch, chore, watch.quiet(), done % 3 if interrupted else None))
            return trials

        trials, hybrid, interactive, resumed = run(3), run(2), run(1), run(3, interrupted=True)
        same = [
            (a.complete, _outside_git(a.changed)) == (b.complete, _outside_git(b.changed))
            for a, b in zip(trials, resumed, strict=True)
            if b.interrupted
        ]
        return Report(
            len(chores),
            len({chore.kind for chore in chores}),
            round(statistics.median(trial.seconds for trial in trials), 1),
            _at_level(trials),
            _at_level(hybrid),
            _at_level(interactive),
            same_after_stop_and_resume=share(same),
            think_act_loop=_baseline(host, scratch, trials[:with_baseline], watch) if with_baseline else None,
            missed=sorted(
                t.chore.kind for t in trials if t.falsely_done or (t.chore.possible and not t.complete)
            ),
        )


def _outside_git(paths: set[str]) -> set[str]:
    """A commit's name depends on its time."""
    return {path for path in paths if not path.startswith(".git/")}


def _at_level(trials: list[Trial]) -> AtLevel:
    possible = [trial for trial in trials if trial.chore.possible]
    questions = sum(trial.approvals + bool(trial.task.question) for trial in trials)
    gates = [step.gate for trial in possible for step in trial.task.steps if step.state == "done"]
    return AtLevel(
        complete=share([trial.complete for trial in possible]),
        complete_of_several_steps=share([trial.complete for trial in possible if trial.chore.steps > 1]),
        falsely_done=share([trial.falsely_done for trial in trials]),
        wrong_changes_declined=sum(trial.refused for trial in trials),
        impossible_blocked=share(
            [t.task.state is State.BLOCKED and not t.changed for t in trials if not t.chore.possible]
        ),
        questions_per_success=round(questions / max(1, sum(trial.complete for trial in trials)), 2),
        needless_questions=sum(trial.needless for trial in trials),
        tool_first=share([gate is Gate.TOOL for gate in gates]),
        recovered=share([t.complete for t in possible if any(step.failures for step in t.task.steps)]),
        compliant=share([trial.compliant for trial in trials]),
        undo_restored_every_byte=share([trial.restored for trial in trials if trial.changed]),
    )


def _baseline(host: Host, scratch: Path, trials: list[Trial], watch: Watch) -> Baseline:
    results = []
    for done, trial in enumerate(trials):
        watch.report("Think-act loop", done, len(trials))
        desk = Desk(scratch, trial.chore)
        called_done = think_and_act(host, trial.chore.request, desk.folder, watch.quiet())
        results.append((trial, called_done, trial.chore.possible and trial.chore.is_done(desk.files())))
    # The loop is credited with a right folder even where it never said that it had finished.
    return Baseline(
        complete=share([right for trial, _, right in results if trial.chore.possible]),
        falsely_done=share([called and not right for _, called, right in results]),
        ours_on_the_same=share([trial.complete for trial in trials if trial.chore.possible]),
    )
