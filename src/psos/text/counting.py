"""Counts and lists, in words."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def listed(names: Sequence[str], most: int | None = None, by: str = "and") -> str:
    """As in "a, b and c". Those past the first `most` are only counted."""
    if most is not None and len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(names[:-1])} {by} {names[-1]}" if len(names) > 1 else "".join(names)


def capped(lines: Sequence[str], most: int) -> list[str]:
    """The first `most`, and a line that counts any others."""
    return [*lines[:most], f"… and {len(lines) - most:,} more"] if len(lines) > most else list(lines)
