"""Fills the slots that a request leaves open from what is remembered. The step says which memory it used."""

import re

from psos.agents.tasks.lexicon import Lexicon
from psos.core.memory.memory import Memory
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Step
from psos.text.addresses import addresses

PLACE = re.compile(r"(?i)\b(?:go(?:es)?|belongs?|kept|filed|keep .+?) (?:in|into|under|to) (.+?)\.?$")
PREFERENCE = re.compile(r"(?i)\b(prefer|want|like|always|should|usually)\b")
SORTED_BY = re.compile(r"(?i)\b(?:sort|organi[sz]e)\w*\b.* by (\w+)")


def recall(door: TaskDoor, lexicon: Lexicon, step: Step) -> Step:
    tool = door.tools[step.tool]
    for slot in dict.fromkeys([*tool.habits, *(["to"] if step.tool in ("move", "copy", "email") else [])]):
        if not _is_open(lexicon, step, slot):
            continue
        for memory in reversed(door.memories()):
            if "tasks" in memory.uses and (value := _value(lexicon, step, slot, memory)):
                step = step.but(
                    arguments=step.arguments | {slot: value}, recalled=step.recalled | {slot: memory.id}
                )
                break
    return step


def _is_open(lexicon: Lexicon, step: Step, slot: str) -> bool:
    if step.tool == "email":
        return not addresses(step.words)
    if slot == "format":
        return not (step.arguments.get("into") or lexicon.format_in(step.words))
    if slot == "by":
        return not (step.arguments.get("by") or step.arguments.get("folders"))
    return not (step.arguments.get("to") or step.arguments.get("into"))


def _value(lexicon: Lexicon, step: Step, slot: str, memory: Memory) -> str:
    if habit := memory.habit:
        return habit.value if (habit.tool, habit.slot) == (step.tool, slot) else ""
    said = set(lexicon.language.content(memory.text))
    if step.tool == "email":
        name = set(lexicon.language.content(step.arguments.get("to", "")))
        return addresses(memory.text)[0] if name and name <= said and len(addresses(memory.text)) == 1 else ""
    if slot == "format":
        return lexicon.format_in(memory.text) if PREFERENCE.search(memory.text) else ""
    found = (SORTED_BY if slot == "by" else PLACE).search(memory.text)
    subject = set(lexicon.language.content(step.arguments.get("files", ""))) - lexicon.plain
    return found[1] if found and (slot == "by" or (subject and subject <= said)) else ""
