"""Settles the tool for one step. Where the parser is in doubt, the chat model scores its best few."""

import math
import re
from collections.abc import Collection

from psos.agents.tasks.examples import SMALL_TALK
from psos.agents.tasks.grouping import OTHER, Group
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.parser import Parser
from psos.agents.tools.sums import reckoned
from psos.core.door import Door

FLOOR = 0.02  # under a tool's chance, and added to the chat model's
SCORED = 3
UNCUED = 0.55  # how sure it must be of a tool that no cue speaks for
TAKEN_FOR_SUMS = ("convert", "total", "lookup", "write", OTHER)


def choose_tool(
    door: Door, parser: Parser, lexicon: Lexicon, group: Group, barred: Collection[str]
) -> tuple[str, float]:
    """The tool, and how sure that is."""
    text = lexicon.bare(group.text)
    cues = {name: found for name, tool in parser.tools.items() if (found := tool.cues.search(text.lower()))}
    weights = {
        name: chance * _boost(lexicon, text, None if name == "calculate" else cues.get(name))
        for name, chance in _chances(parser, group).items()
        if name not in barred
        and (name in cues or not (barred or (name != OTHER and parser.tools[name].needs_cue)))
    }
    likely = sorted((name for name in weights if weights[name] >= FLOOR), key=lambda name: -weights[name])
    if not likely:
        return OTHER, 0.0
    names_something = re.search(r'\bfile\d|"text\d', text)
    may_be_a_sum = likely[0] in TAKEN_FOR_SUMS or lexicon.verb(text) in ("calculate", "compute")
    if may_be_a_sum and "calculate" in weights and not names_something and reckoned(text):
        return "calculate", 1.0
    weights = {name: weights[name] for name in likely[:SCORED]}
    if weights[likely[0]] < lexicon.settled * sum(weights.values()):
        scored = door.choose("choose_tool", {"request": text}, list(weights)).probabilities
        weights = {
            name: own * (scored[name] + FLOOR) ** lexicon.model_weight for name, own in weights.items()
        }
    best = max(weights, key=weights.__getitem__)
    sure = weights[best] / sum(weights.values())
    changes_things = best != OTHER and not parser.tools[best].result and best != "show"
    if changes_things and lexicon.only_tells([clause.span.text for clause in group.clauses]):
        return OTHER, sure
    if best not in cues and sure < UNCUED:
        return OTHER, sure
    # Nothing is deleted unasked on the parser's word alone, and no condition is taken as met.
    return best, 0.0 if (best == "delete" and best not in cues) or lexicon.condition.search(
        group.words
    ) else sure


def _chances(parser: Parser, group: Group) -> dict[str, float]:
    """The mean of two views: clause by clause within the request, and the step's words alone."""
    alone, count = parser.chances(group.text), len(group.clauses)
    return {
        name: (chance + sum(clause.chances[name] for clause in group.clauses) / count) / 2
        for name, chance in alone.items()
        if name != SMALL_TALK
    }


def _boost(lexicon: Lexicon, text: str, cue: re.Match[str] | None) -> float:
    """A cue counts twice where it is the verb that opens the request."""
    if not cue:
        return 1.0
    return math.exp(lexicon.cue_weight * (2 if cue.start() == 0 and lexicon.verb(text) else 1))
