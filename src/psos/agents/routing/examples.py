"""The labelled requests that the router is fitted to."""

import random
from collections.abc import Iterator, Mapping
from functools import cache

from psos import resources
from psos.agents.tasks.examples import SMALL_TALK, Example
from psos.core.routing.gates import Demand

SAMPLED = 1500  # of the planner's examples, which would otherwise outweigh all the rest
LOOKUP = {"lookup": "the library"}


@cache
def written() -> tuple[tuple[str, str], ...]:
    """Each with its label."""
    return tuple(
        (line.strip(), label)
        for file in resources.load_all("requests").values()
        for label, lines in file.items()
        for line in lines.splitlines()
        if line.strip()
    )


@cache
def labels() -> frozenset[str]:
    return frozenset(label for _, label in written())


def labelled(planners: str, demands: Mapping[str, Demand]) -> list[tuple[str, str]]:
    own = [(text, label) for text, label in written() if label in demands]
    borrowed = list(_from_the_planner(planners, demands))
    return own + random.Random(0).sample(borrowed, min(SAMPLED, len(borrowed)))


def _from_the_planner(lines: str, demands: Mapping[str, Demand]) -> Iterator[tuple[str, str]]:
    """By their first step. One with a step that no tool serves could be of any sort."""
    sort_of = {tool: label for label, demand in demands.items() for tool in demand.tools} | LOOKUP
    for example in map(Example.of, lines.splitlines()):
        tools = [tool for tool in dict.fromkeys(example.tools) if tool != SMALL_TALK]
        if tools and all(tool in sort_of for tool in tools):
            yield example.text, sort_of[tools[0]]
