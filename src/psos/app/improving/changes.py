"""How one genome differs from another, for people to read."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from psos.core.release.genome import Genome
from psos.core.release.remit import Remit

DROPPED, ADDED = "−", "+"


@dataclass(frozen=True)
class Changes:
    lines: tuple[tuple[str, str], ...] = ()  # of the prompt, each with its sign
    settings: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[str]:
        yield from (f"{sign} {line}" for sign, line in self.lines)
        yield from self.settings


def changes(old: Genome, new: Genome, remit: Remit) -> Changes:
    before, after = (genome.but(parameters={}).text.splitlines() for genome in (old, new))
    lines: list[tuple[str, str]] = []
    for how, start, end, new_start, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
        if how != "equal":
            lines += [(DROPPED, line) for line in before[start:end]]
            lines += [(ADDED, line) for line in after[new_start:new_end]]
    moved = (
        f"{allowed.says[:1].upper()}{allowed.says[1:]}: {was:g} → {now:g}"
        for path, allowed in remit.parameters.items()
        if (was := old.parameters.get(path)) is not None and (now := new.parameters.get(path, was)) != was
    )
    return Changes(tuple(lines), tuple(moved))
