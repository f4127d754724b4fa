"""Finds habits in verified episodes. Each is only proposed, and loses weight as others disagree."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

from psos.core.memory.admission import Inadmissible
from psos.core.memory.memories import YEAR, Memories
from psos.core.memory.memory import Episode, Habit, Memory, Standing
from psos.core.tasks.manifest import Manifest

LEAST_EPISODES = 3
LEAST_CONFIDENCE = 0.6
BY = "consolidation"


def consolidate(memories: Memories, episodes: Sequence[Episode], tools: Mapping[str, Manifest]) -> None:
    known = {(m.keeper, m.domain, m.habit): m for m in memories.all() if m.habit}
    undone = {episode.parent for episode in episodes if episode.state == "undone"}
    chosen: defaultdict[tuple[str, str, str, str], dict[str, str]] = defaultdict(dict)  # each task's value
    for episode in episodes:
        for use in episode.uses if episode.state == "done" else ():
            for slot, value in use.choices.items():
                chosen[episode.agent, episode.domain, use.tool, slot][episode.parent or ""] = value
    for (agent, domain, tool, slot), values in chosen.items():
        for value in dict.fromkeys(values.values()):
            habit = Habit(tool=tool, slot=slot, value=value)
            agree = tuple(task for task in values if values[task] == value and task not in undone)
            disagree = tuple(task for task in values if values[task] != value or task in undone)
            weight = {
                "events": agree,
                "contradicts": disagree,
                "confidence": (len(agree) + 1) / (len(values) + 2),
            }
            if old := known.get((agent, domain, habit)):
                _reweigh(memories, old, old.but(**weight))
            elif len(agree) >= LEAST_EPISODES and tool in tools and slot in tools[tool].habits:
                new = Memory(
                    agent=agent,
                    domain=domain,
                    text=tools[tool].habits[slot].format(value=value),
                    origin="episodes",
                    derivation="You asked for this in several tasks that passed their checks.",
                    uses=("tasks",),
                    expires=time.time() + YEAR / 2,
                    habit=habit,
                ).but(**weight)
                if new.confidence >= LEAST_CONFIDENCE:
                    with suppress(Inadmissible):  # one odd value must not hold up the other habits
                        memories.admit(new, BY)


def _reweigh(memories: Memories, old: Memory, new: Memory) -> None:
    if old.state in (Standing.PROPOSED, Standing.BELIEVED) and new.confidence != old.confidence:
        doubted = new.confidence < min(LEAST_CONFIDENCE, old.confidence)
        memories.revise(new.but(state=Standing.DOUBTED, seen=False) if doubted else new, BY)
