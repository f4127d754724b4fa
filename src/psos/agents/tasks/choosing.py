"""Settles the tool for one step. Where the parser is in doubt, the chat model scores its best few."""

import math
import re
from collections.abc import Collection

from psos.agents.tasks.examples import SMALL_TALK
from psos.agents.tasks.grouping import OTHER, Group
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.parser import Parser
from psos.agents.tools.sums import reckoned
from psos.core.tasks.door import TaskDoor

STANDS_FOR = re.compile(r'\bfile\d|"text\d')
FLOOR = 0.02  # under a tool's chance, and added to the chat model's


def choose_tool(
    door: TaskDoor, parser: Parser, lexicon: Lexicon, group: Group, barred: Collection[str]
) -> tuple[str, float]:
    """The tool, and how sure that is."""
    bare, whole, clauses = lexicon.bare(group.text), parser.chances(group.text), group.clauses
    chances = {
        name: (whole[name] + sum(clause.chances[name] for clause in clauses) / len(clauses)) / 2
        for name in whole
        if name != SMALL_TALK and name not in barred and _is_possible(door, name, bare)
    }
    cued = {
        name: found.start()
        for name, tool in door.tools.items()
        if name != "calculate" and (found := tool.cues.search(bare.lower()))
    }
    # A cue counts twice where it opens the request, as its verb.
    boosts = {
        name: math.exp(lexicon.cue_weight * (1 + (at == 0 and bool(lexicon.verb(bare)))))
        for name, at in cued.items()
    }
    chances = {
        name: chance * boosts.get(name, 1) for name, chance in chances.items() if name in cued or not barred
    }
    likely = sorted((name for name in chances if chances[name] >= FLOOR), key=lambda name: -chances[name])[:3]
    if (
        likely[:1] in (["convert"], ["total"], ["lookup"], ["write"], [OTHER])
        and "calculate" in chances
        and not STANDS_FOR.search(bare)
        and reckoned(bare)
    ):
        return "calculate", 1.0
    if not likely:
        return OTHER, 0.0
    weights = {name: chances[name] for name in likely}
    if len(likely) > 1 and weights[likely[0]] < lexicon.settled * sum(weights.values()):
        scored = door.choose("choose_tool", {"request": bare}, likely).probabilities
        weights = {
            name: weight * (scored[name] + FLOOR) ** lexicon.model_weight for name, weight in weights.items()
        }
    best = max(weights, key=weights.__getitem__)
    sure = weights[best] / sum(weights.values())
    # Nothing is deleted unasked on the parser's word alone.
    return best, 0.0 if best == "delete" and best not in cued else sure


def _is_possible(door: TaskDoor, name: str, text: str) -> bool:
    tool = door.tools.get(name)
    return not (tool and tool.needs_cue) or bool(tool.cues.search(text.lower()))
