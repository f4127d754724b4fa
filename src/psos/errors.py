"""Failures that the owner is told about, as opposed to faults in the program."""

import errno
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class PsosError(Exception):
    """Something was refused or failed. The message is a whole sentence, fit to show to the owner."""


class Cancelled(PsosError):
    def __init__(self, message: str = "Stopped.") -> None:
        super().__init__(message)


class Halted(PsosError):
    def __init__(self) -> None:
        super().__init__("All agents are stopped. Resume in the window, or with `psos resume`.")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A failure of the disk names this file, and not the draft that it is written through."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def explain(error: BaseException) -> str:
    """A sentence for the owner. A fault is named by its place, as its message may quote their text."""
    if isinstance(error, PsosError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full, so {error.filename or 'that'} was not written. Make room, and try again."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else f"{error.strerror}."
    frames = traceback.extract_tb(error.__traceback__)
    place = f" in {Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""
    return f"Something went wrong inside the program ({type(error).__name__}{place})."
