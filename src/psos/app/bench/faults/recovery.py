"""Does a workload, with a word for each acknowledgement, and afterwards holds the vault to those words."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from psos.app.bench.faults.holdings import differences, holdings, unsound
from psos.app.bench.faults.stage import Facts, Stage
from psos.app.bench.faults.workloads import Step, Workload
from psos.app.host import Host
from psos.core.tasks.task import State
from psos.progress import Watch

UNFORESEEN = ("reply", "start of the reply", "end of the reply")  # a model's, which no step can promise


@dataclass(frozen=True)
class Word:
    facts: Facts
    seconds: float | None = None  # of the step that it ends


def perform(stage: Stage, steps: Sequence[Step], tell: Callable[[Word], object]) -> None:
    stage.acknowledge = lambda facts: tell(Word(facts))
    for step in steps:
        began = time.monotonic()
        step.do(stage)
        tell(Word(step.brings, time.monotonic() - began))


def durations(words: Sequence[Word]) -> list[float]:
    """Of the steps that have ended."""
    return [word.seconds for word in words if word.seconds is not None]


def recover(
    stage: Stage, before: Facts, workload: Workload, words: Sequence[Word], was_refused: bool = False
) -> Iterator[str]:
    """The faults. The vault must open, be sound, hold all that was acknowledged, and finish the step."""
    promised = {**before, **{subject: value for word in words for subject, value in word.facts.items()}}
    cut_short = [*workload.steps, Step(lambda stage: None)][len(durations(words))]
    yield from unsound(stage.host)
    allowed = {} if was_refused and cut_short.is_whole_or_refused else cut_short.brings
    yield from differences(held := holdings(stage), promised, allowed)
    if was_refused:
        _take_back_failures(stage.host)
    if _resume(stage.host) or was_refused:
        held = holdings(stage)
    if any(differences(held, cut_short.brings)):
        perform(stage, [cut_short], lambda word: promised.update(word.facts))
        held = holdings(stage)
    unasked = dict.fromkeys(subject for subject in held if subject[0] not in UNFORESEEN)
    for difference in differences(held, {**unasked, **promised, **cut_short.brings}):
        yield f"After resuming: {difference}"
    if stage.host.librarian.unfinished():
        yield "After resuming, indexing is unfinished."


def _take_back_failures(host: Host) -> None:
    """A task that could not write has ended. The owner undoes it, and asks again."""
    for task in host.tasks.recent():
        if task.state in (State.FAILED, State.BLOCKED):
            host.tasks.undo(task.id, Watch())
            host.tasks.delete(task.id)


def _resume(host: Host) -> bool:
    """What the window takes up at an unlock, or offers to. Returns whether there was anything."""
    if is_indexing := host.librarian.unfinished():
        host.librarian.intake.resume(Watch())
        host.librarian.finish(Watch())
    return bool([host.tasks.resume(task.id, Watch()) for task in host.tasks.unfinished()]) or is_indexing
