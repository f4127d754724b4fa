"""Sets abilities in rows, each below all that it builds on."""

from collections.abc import Mapping, Sequence
from statistics import fmean


def in_rows(needs: Mapping[str, Sequence[str]], columns: int) -> list[list[str]]:
    """The given order is kept where it can be. Needs outside the mapping are passed over."""
    rows: list[list[str]] = []
    row_of: dict[str, int] = {}
    waiting = {one: [need for need in its if need in needs] for one, its in needs.items()}
    while waiting:
        # A course outlined anew could close a circle with the owner's links. It is drawn all the same.
        ready = (one for one, its in waiting.items() if all(need in row_of for need in its))
        one = next(ready, next(iter(waiting)))
        at = max((row_of.get(need, -1) + 1 for need in waiting.pop(one)), default=0)
        while at < len(rows) and len(rows[at]) == columns:
            at += 1
        rows += [[]] if at == len(rows) else []
        rows[at].append(one)
        row_of[one] = at
    across: dict[str, float] = {}
    for row in rows:  # under its prerequisites, so that fewer links cross
        row.sort(key=lambda one: fmean([across[need] for need in needs[one] if need in across] or [0.0]))
        across |= {one: at - (len(row) - 1) / 2 for at, one in enumerate(row)}
    return rows
