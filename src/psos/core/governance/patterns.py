"""Paths as the owner types them, and whether one falls under a rule's folders and names."""

import fnmatch
import os
import re
from functools import lru_cache
from pathlib import Path

from psos.text.terms import fold


def whole_path(typed: str) -> Path:
    """`~` is the home folder. A name that no user has stays as it is."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (pathlib's raises for such a name)


def matching(path: str, patterns: tuple[str, ...]) -> str | None:
    """The first pattern that is a folder above the path, or fits one of its names, in any letter case."""
    folded = _spelled(path)
    names = folded.split("/")
    for pattern, wanted, is_whole, glob in _compiled(patterns):
        if is_whole:
            fits = folded.startswith(wanted) or glob.match(folded) is not None
        else:
            fits = wanted in names or any(map(glob.match, filter(None, names)))
        if fits:
            return pattern
    return None


def _spelled(path: str) -> str:
    """With a closing slash, so that a folder is the start of all that is in it and of nothing else."""
    return fold(path).replace(os.sep, "/").rstrip("/") + "/"


@lru_cache(maxsize=32)
def _compiled(patterns: tuple[str, ...]) -> list[tuple[str, str, bool, re.Pattern[str]]]:
    found = []
    for pattern in filter(None, patterns):
        is_whole = Path(pattern).is_absolute()
        wanted = _spelled(pattern) if is_whole else fold(pattern)
        found.append((pattern, wanted, is_whole, re.compile(fnmatch.translate(wanted + "*" * is_whole))))
    return found
