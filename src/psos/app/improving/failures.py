"""Holds an internal failure against the version that was serving."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from psos.core.release.probation import Probation
from psos.errors import PsosError


@contextmanager
def failures_counted(probation: Probation, skill: str, release: str) -> Iterator[None]:
    """A refusal, a stop or a full disk says nothing about a version."""
    try:
        yield
    except (PsosError, OSError):
        raise
    except Exception:
        with suppress(PsosError):
            probation.used(skill, release)
            probation.faulted(skill, release)
        raise
