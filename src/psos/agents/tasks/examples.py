"""The labelled requests that the parser is fitted to: "[move] Put {files|the scans} in {to|Old}"."""

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from psos.agents.tasks.wording import Span

SMALL_TALK, NO_SLOT = "-", "-"
MARKUP = re.compile(r"\[([a-z-]+)\] ?|\{(\w+)\|([^{}]*)\}|([^\[{]+|.)")
UNNUMBERED = re.compile(r'\b(file|new)(?=\.\w)|("text)(?=")|(name)(?=@mail)|(https://site)(?=\.com)')
JOINERS = (", then ", " and ", ". Then ", ". After that, ", " and then ", "; ", ". Also ", ", ")


@dataclass(frozen=True)
class Example:
    text: str
    tools: tuple[str, ...]  # one for each character
    slots: tuple[str, ...]

    @classmethod
    def of(cls, line: str) -> "Example":
        numbers, text, tool, tools, slots = itertools.count(1), "", SMALL_TALK, list[str](), list[str]()
        for label, slot, value, plain in MARKUP.findall(
            UNNUMBERED.sub(lambda m: f"{m[0]}{next(numbers)}", line)
        ):
            tool, text = label or tool, text + value + plain
            tools += [tool] * len(value + plain)
            slots += [slot or NO_SLOT] * len(value + plain)
        return cls(text, tuple(tools), tuple(slots))

    def tool_of(self, clause: Span) -> str:
        own = self.tools[clause.start : clause.end]
        return max(dict.fromkeys(own), key=own.count)

    def steps(self) -> Iterator[tuple[str, "Example"]]:
        """Each step's words, with those of a step that the line returns to taken together."""
        for tool in dict.fromkeys(self.tools):
            if tool != SMALL_TALK:
                own = [at for at, label in enumerate(self.tools) if label == tool]
                yield (
                    tool,
                    Example("".join(self.text[at] for at in own), (), tuple(self.slots[at] for at in own)),
                )


def combinations(lines: Sequence[str], count: int) -> list[str]:
    """Plain requests joined in pairs, so that any tool may follow any other."""
    plain, dice = (
        [line for line in lines if line.count("[") == 1 and not re.search(r"[.?!] ", line)],
        random.Random(0),
    )
    joined = []
    for _ in range(count if len(plain) > 1 else 0):
        first, second = dice.sample(plain, 2)
        (label, _, words), joiner = second.partition(" "), dice.choice(JOINERS)
        mark, _, word = joiner.partition(" ")
        if first.split()[0] != label and not first.startswith(("[remind", "[remember")):
            joined.append(f"{first.rstrip('.?!')}{mark} {label} {word}{words[:1].lower()}{words[1:]}")
    return joined
