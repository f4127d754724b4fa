"""Run set-up steps and report on them, leaving standard input and output to `psos`."""

import shlex
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

LINES_SHOWN_ON_FAILURE = 25


class SetupError(Exception):
    """Set-up cannot go on. The message tells the owner what to do."""


class StepKilled(SetupError):
    """A step died by a signal, so it had no chance to tidy up."""


def say(message: str) -> None:
    print(f"psos: {message}", file=sys.stderr, flush=True)


class Progress:
    """A percentage that rewrites its line on a terminal, and takes a line for each tenth in a log."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._shown = -1

    def show(self, percent: int) -> None:
        if sys.stderr.isatty():
            if percent > self._shown:
                ending = "\n" if percent == 100 else "\r"
                print(f"psos: {self._title}: {percent}%", end=ending, file=sys.stderr, flush=True)
        elif percent // 10 > self._shown // 10:
            say(f"{self._title}: {percent}%")
        self._shown = max(self._shown, percent)


def run(
    *command: str | Path,
    variables: Mapping[str, str] | None = None,
    on_line: Callable[[str], None] = lambda _: None,
) -> None:
    """Run a command quietly. If it fails, the error holds the end of its output."""
    tail: deque[str] = deque(maxlen=LINES_SHOWN_ON_FAILURE)
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=variables,
        errors="replace",
        close_fds=False,  # The step inherits the set-up lock: see `lock.held`.
    ) as process:
        try:
            for line in process.stdout or ():
                tail.append(line)
                on_line(line)
        except BaseException:
            process.terminate()
            raise
    if process.returncode:
        failure = StepKilled if process.returncode < 0 else SetupError
        output = "".join(tail).rstrip()
        raise failure(f"`{shlex.join(map(str, command))}` ended with status {process.returncode}:\n{output}")


def succeeds(command: Sequence[str | Path]) -> bool:
    try:
        run(*command)
    except (SetupError, OSError):
        return False
    return True


def pip(python: Path) -> list[str]:
    # Isolated, so that neither PYTHONPATH nor the working directory passes for an installed package.
    return [str(python), "-I", "-m", "pip", "--disable-pip-version-check", "--no-input"]
