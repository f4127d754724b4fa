"""What a check of the owner's work finds."""

from collections.abc import Sequence
from dataclasses import dataclass

from psos.errors import PsosError

MOST_NAMED = 5


class NothingYet(PsosError):
    """There is nothing to check, so it counts as no attempt."""


@dataclass(frozen=True)
class Assessment:
    right: bool | None  # None if code cannot tell
    said: tuple[str, ...] = ()
    differences: tuple[str, ...] = ()  # exactly where the work is wrong, but not what would be right
    paths: tuple[str, ...] = ()  # the owner's own names for the files that the step makes

    @classmethod
    def of(cls, differences: Sequence[str], paths: Sequence[str] = ()) -> "Assessment":
        left = len(differences) - MOST_NAMED
        more = [f"… and {left:,} more."] if left > 0 else []
        return cls(not differences, differences=(*differences[:MOST_NAMED], *more), paths=tuple(paths))


def named(paths: Sequence[str]) -> str:
    left = len(paths) - MOST_NAMED
    return ", ".join(paths[:MOST_NAMED]) + (f" and {left:,} more" if left > 0 else "")
