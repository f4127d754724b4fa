"""Picks the tool for one part of a request: the model scores the names, and the manifests' cues weigh in."""

import math
import re
from collections.abc import Collection

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.parts import Part
from psos.agents.tools.sums import reckoned
from psos.core.door import Door
from psos.core.tasks.manifest import Manifest

REMARK, OTHER = "remark", "other"
UNPROMPTED = 0.75  # how sure the model must be of a tool that nothing else speaks for
FLOOR = 1e-3  # of the model's probabilities, so that a cue can outweigh a miss


def leanings(tools: Collection[Manifest], lexicon: Lexicon, text: str) -> dict[str, float]:
    """The log-odds that each tool gains from its cues or hints, the strongest and earliest first."""
    bare = lexicon.bare(text).lower()
    cued = {tool.name: found.start() for tool in tools if (found := tool.cues.search(bare))}
    outranked = {name for tool in tools if tool.name in cued for name in tool.outranks}
    weights = dict.fromkeys(sorted(cued, key=cued.__getitem__), lexicon.cue_weight)
    weights |= {
        t.name: lexicon.hint_weight for t in tools if t.name not in cued and t.hints and t.hints.search(bare)
    }
    return {name: weight for name, weight in weights.items() if name not in outranked}


def choose_tool(door: Door, tools: Collection[Manifest], lexicon: Lexicon, text: str, alone: bool) -> Part:
    """`alone` is for a request of one part, which cannot be a mere remark."""
    bare, verb, leaning = lexicon.bare(text), lexicon.verb(text), leanings(tools, lexicon, text)
    if verb in lexicon.other_verbs and not {"remind", "todo", "email", "shell"} & set(leaning):
        return Part(text, OTHER)
    if "calculate" in leaning and reckoned(bare):
        return Part(text, "calculate")
    leaning.pop("calculate", None)  # any digit is its cue, which makes it possible and no likelier
    is_cued, names_a_file = lexicon.cue_weight in leaning.values(), re.search(r"\bfile\d", bare)
    if not alone and lexicon.detail.match(bare) and not (is_cued and names_a_file):
        return Part(text)
    is_order = bool(alone or verb or lexicon.question.match(bare) or re.search(r"\bnew\d", bare))
    is_wish = lexicon.wish.search(bare) or '"text' in bare or not lexicon.statement.match(bare)
    if not is_order and not (is_wish and (is_cued or (leaning and lexicon.wish.search(bare)))):
        return Part(text)
    options = [*leaning, OTHER, *[REMARK] * (not is_order)]
    options += [
        t.name for t in tools if t.name not in leaning and (not t.needs_cue or t.cues.search(bare.lower()))
    ]
    scored = door.choose("choose_tool", {"request": bare}, options).probabilities
    weights = {
        name: (p + FLOOR) ** lexicon.model_weight * math.exp(leaning.get(name, 0))
        for name, p in scored.items()
    }
    best = max(weights, key=weights.__getitem__)
    if best not in leaning and best != REMARK and scored[best] < UNPROMPTED:
        best = OTHER
    if best == REMARK or (best == OTHER and not is_order):
        return Part(text)
    return Part(text, best, weights[best] / sum(weights.values()))
