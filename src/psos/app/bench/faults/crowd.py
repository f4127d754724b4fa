"""Two commands at once: by themselves, then beside the window, and then while it closes."""

import multiprocessing
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from multiprocessing.synchronize import Barrier

from psos.app.bench.faults.console import Quiet
from psos.app.bench.faults.holdings import differences, holdings, unsound
from psos.app.bench.faults.stage import PASSPHRASES, Facts, Stage, write
from psos.app.bench.faults.tally import Tally
from psos.app.chatting.talk import Setup
from psos.progress import Watch

PHASES = ("alone", "beside the window", "as the window closes")
PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Deed:
    phase: str
    facts: Facts = field(default_factory=dict)  # if it was acknowledged
    refusal: str | None = None


def measure(stage: Stage, before: Facts, rounds: int, watch: Watch) -> Tally:
    """A trial is a command or a message. The last is the vault, once all have ended."""
    watch.report("The window and two commands")
    stage.reset()
    fork, tally = multiprocessing.get_context("fork"), Tally()
    together, crowd = fork.Barrier(3, timeout=PATIENCE_SECONDS), dict[Connection, BaseProcess]()
    for name, part in (("left", _commands), ("right", _commands), ("window", _window)):
        heard, told = fork.Pipe(duplex=False)
        with told:
            crowd[heard] = fork.Process(target=part, name=name, args=(stage, name, rounds, together, told))
            crowd[heard].start()
    deeds = list(_heard(dict(crowd), together))
    held = holdings(stage)
    for deed in deeds:
        causes = ("closed or sealed", "is sealed", "Stopped") if deed.phase == PHASES[-1] else ()
        faults = differences(held, deed.facts) if deed.refusal is None else tally.hear(deed.refusal, *causes)
        tally.count(deed.phase.capitalize(), faults)
    crashes = [
        f"The {one.name} process ended with status {one.exitcode}." for one in crowd.values() if one.exitcode
    ]
    tally.count("Afterwards", [*crashes, *unsound(stage.host), *differences(held, before)])
    return tally


def _heard(crowd: dict[Connection, BaseProcess], together: Barrier) -> Iterator[Deed]:
    """Until all have ended."""
    while crowd:
        ready = wait(list(crowd))
        for ear in [ear for ear in crowd if ear in ready]:
            try:
                yield ear.recv()
            except EOFError:
                ear.close()
                (ended := crowd.pop(ear)).join()
                if ended.exitcode:
                    together.abort()  # or the others would wait for it


def _commands(stage: Stage, name: str, rounds: int, together: Barrier, told: Connection) -> None:
    for place, phase in enumerate(PHASES):
        together.wait()
        for tag in (f"{name}{place}x{number}" for number in range(rounds)):
            note = write(stage.papers / f"{tag}.txt", f"A note on {tag}.")
            for argv, facts in (
                (["todo", "add", f"ring {tag}"], {("agenda item", f"ring {tag}"): True}),
                (["add", str(note)], {("original", f"{note.name} in personal"): f"A note on {tag}."}),
            ):
                status = (console := Quiet(PASSPHRASES[0])).run(argv, stage.places)
                told.send(Deed(phase, refusal=" ".join(console.errors)) if status else Deed(phase, facts))
        if phase == PHASES[0]:
            together.wait()  # the window may now open


def _window(stage: Stage, name: str, rounds: int, together: Barrier, told: Connection) -> None:
    from psos.app.bench.speed.window_driver import Driver, require
    from psos.app.ui.start import prepared_application
    from psos.app.ui.window import Window

    together.wait()
    prepared_application()
    together.wait()
    with closing(Window(stage.places)) as window:
        driver = Driver(window, PASSPHRASES[0])
        together.wait()
        for message in (f"What is {number} + 2?" for number in range(rounds)):
            driver.send(message, Setup())
            driver.settle()
            told.send(Deed(PHASES[1], {("message", message): True}))
        require(lambda: together.n_waiting == 2, "see the commands end")
        together.wait()
