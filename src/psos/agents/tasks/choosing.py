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
FLOOR = 1e-4  # of the model's probabilities, so that a cue can outweigh a miss


def choose_tool(door: Door, tools: Collection[Manifest], lexicon: Lexicon, text: str, alone: bool) -> Part:
    """`alone` is for a request of one part, which cannot be a mere remark."""
    bare, verb = lexicon.bare(text), lexicon.verb(text)
    cued = {tool.name: found.start() for tool in tools if (found := tool.cues.search(bare.lower()))}
    if verb in lexicon.other_verbs and not {"remind", "todo", "email", "shell"} & set(cued):
        return Part(text, OTHER)
    if "calculate" in cued and reckoned(bare):
        return Part(text, "calculate")
    is_order = bool(alone or verb or lexicon.question.match(bare) or re.search(r"\bnew\d", bare))
    if not alone and lexicon.detail.match(bare) and not ("rename" in cued and re.search(r"\bfile\d", bare)):
        return Part(text)
    if not is_order and not (cued and (lexicon.wish.search(bare) or not lexicon.statement.match(bare))):
        return Part(text)
    options = [*sorted(cued, key=cued.__getitem__), OTHER, *[REMARK] * (not is_order)]
    options += [tool.name for tool in tools if not tool.needs_cue and tool.name not in cued]
    scored = door.choose("choose_tool", {"request": bare}, options).probabilities
    weights = {
        name: (p + FLOOR) * math.exp(lexicon.cue_weight * (name in cued)) for name, p in scored.items()
    }
    best = max(weights, key=weights.__getitem__)
    if best == REMARK or (best == OTHER and not is_order):
        return Part(text)
    return Part(text, best, weights[best] / sum(weights.values()))
