"""Keeps a generator from passing off near-twins of worn cases as fresh evidence."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from psos.core.evaluation.case import Case

T = TypeVar("T")


def once_each(
    material: Iterable[tuple[str, T]],
    made: Callable[[T], Iterable[Case]],
    chance: random.Random,
    known: Sequence[Case],
) -> Iterator[Case | None]:
    """The cases made from each named piece form one group. A piece that has given some gives no more."""
    used = {case.group for case in known}
    left = [(name, piece) for name, piece in material if name not in used]
    for name, piece in chance.sample(left, len(left)):
        yield from (case.but(group=name) for case in made(piece))
        yield None
