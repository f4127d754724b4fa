"""SIGKILL at a random moment of a random step. Each victim is a fork of this process, which is warm."""

import multiprocessing
import random
import signal
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

from psos.app.bench.faults.recovery import Word, durations, perform, recover
from psos.app.bench.faults.stage import Facts, Stage
from psos.app.bench.faults.tally import Tally
from psos.app.bench.faults.workloads import WORKLOADS, Workload
from psos.progress import Watch


@dataclass
class Kills(Tally):
    """A trial is a kill that came before the victim's last acknowledgement."""

    too_late: int = 0  # these are checked too, and drawn again
    acknowledgements: int = 0


def measure(stage: Stage, before: Facts, kills: int, seed: int, watch: Watch) -> dict[str, Kills]:
    shares = {name: len(range(place, kills, len(WORKLOADS))) for place, name in enumerate(WORKLOADS)}
    return {
        name: _series(stage, before, name, share, random.Random(f"{seed} {name}"), watch)
        for name, share in shares.items()
        if share
    }


def _series(stage: Stage, before: Facts, name: str, count: int, chance: random.Random, watch: Watch) -> Kills:
    workload, tally, rehearsal = WORKLOADS[name], Kills(), list[Word]()
    stage.reset()
    workload.prepare(stage)
    perform(stage, workload.steps, rehearsal.append)
    seconds = durations(rehearsal)
    while tally.trials < count:
        watch.report(f"Kills in {name}", tally.trials, count)
        stage.reset()
        step, share = chance.randrange(len(seconds)), chance.random()
        words, status = _killed(stage, workload, step, share * seconds[step])
        ended = durations(words)
        seconds[: len(ended)] = ended  # the machine may have become more or less busy
        tally.count(f"At {share:.0%} of step {step + 1}", _faults(stage, before, workload, words, status))
        tally.acknowledgements += len(words)
        if len(ended) == len(seconds):
            tally.trials, tally.too_late = tally.trials - 1, tally.too_late + 1
    return tally


def _faults(
    stage: Stage, before: Facts, workload: Workload, words: list[Word], status: int | None
) -> Iterator[str]:
    if status != -signal.SIGKILL:
        yield f"The victim ended by itself, with status {status}."
    yield from recover(stage, before, workload, words)


def _killed(stage: Stage, workload: Workload, step: int, delay: float) -> tuple[list[Word], int | None]:
    """What the victim acknowledged, and its exit status."""
    fork, words = multiprocessing.get_context("fork"), list[Word]()
    heard, told = fork.Pipe(duplex=False)
    victim = fork.Process(target=_work, args=(stage, workload, told))
    with told:
        victim.start()
    with heard, suppress(EOFError, OSError):
        heard.recv()
        while len(durations(words)) < step:
            words.append(heard.recv())
        time.sleep(delay)
        victim.kill()
        while True:
            words.append(heard.recv())
    victim.join()
    return words, victim.exitcode


def _work(stage: Stage, workload: Workload, told: Connection) -> None:
    workload.prepare(stage)
    told.send("ready")
    perform(stage, workload.steps, told.send)
    signal.pause()
