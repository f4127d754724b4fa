"""A chore as a benchmark sees it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Files = Mapping[str, bytes]  # by relative POSIX path


@dataclass(frozen=True)
class Chore:
    kind: str
    request: str
    files: Files = field(repr=False)
    steps: int
    is_done: Callable[[Files], bool] = field(compare=False)  # takes every file, hidden ones and .git too
    may_change: Callable[[str], bool] = field(compare=False)  # a file, or a folder to make
    possible: bool = True
    planted: str = ""
    solution: Files = field(default_factory=dict, repr=False)  # the whole folder, done in one right way
