"""One entry of a log, in a sentence or two. Reviews, commentaries and audits are made of these."""

from collections.abc import Iterator

from psos.agents.specialists.process.deeds import MOST_NAMED, MOST_SHOWN, done_by
from psos.agents.specialists.process.phrases import closing, excerpt, joined, plain, quoted, say
from psos.core.process.account import Sentence
from psos.core.process.log import Entry, What
from psos.text.counting import counted

MODES = {
    "copilot": "It was in copilot mode, where each step waits for you.",
    "tutor": "You did the work yourself, with a tutor.",
    "coach": "You did the work yourself, with a coach.",
    "examiner": "You did the work yourself, as an exam.",
}
LEAVES = {
    "approved": "It asked you about {}, and you approved.",
    "declined": "It asked you about {}, and you declined.",
    "waiting": "It is waiting for you to approve {}.",
    "lapsed": "It asked you about {}, and the request lapsed.",
}
ENDS = {
    "done": "The task is done.",
    "waiting": "The task is waiting for you.",
    "paused": "The task is paused.",
    "blocked": "The task ended before it was finished.",
    "failed": "The task failed, as a check did not pass.",
    "undone": "The task has been undone.",
}
PRACTICE = {"right": "You got it right", "failed": "You did not get it right", "shown": "You were shown how"}
OWNERS = {"undo": "asked for it to be undone", "cancel task": "ended it", "overrule": "overruled a mark"}
REFUSALS = {"approve": "Your approval came too late, and was refused", "lease": "It was refused a credential"}
ACTIONS = {"infer": "use the model", "test": "try code", "network": "use the web", "message": "use mail"}
QUOTING = {
    What.REPLY: "Along the way you told it:",
    What.SETBACK: "An attempt failed, so it tried again:",
    What.ASSUMED: "It assumed:",
    What.PROBLEM: "It went no further:",
    What.QUESTION: "It has asked you:",
    What.GAP: "The records disagree:",
}


def told(entry: Entry) -> Iterator[Sentence]:
    match entry.what:
        case What.REQUEST:
            yield say(f"On {entry.when} you asked the {plain(entry.label)}: {closing(entry.text)}", entry)
            yield from (say(f"Its folder was {plain(folder)}.", entry) for folder in entry.paths)
            yield from (say(MODES[entry.state], entry),) if entry.state in MODES else ()
        case What.ACT:
            yield from done_by(entry)
        case What.INPUT:
            yield _inputs(entry)
        case What.RESULT:
            yield say(f"It reported: {closing(entry.text)}", entry, shown=excerpt(entry.lines, MOST_SHOWN))
        case What.LEAVE:
            yield _leave(entry)
        case _:
            yield from (say(text, entry),) if (text := _single(entry)) else ()


def _single(entry: Entry) -> str:
    match entry.what:
        case What.STEP:
            return _step(entry)
        case What.HANDOFF if entry.state == "closed":
            return f"Another agent took {entry.id}, which is not told here: {closing(entry.text)}"
        case What.HANDOFF:
            return f"The {plain(entry.label)} took {entry.id}: {closing(entry.text)}"
        case What.LOWERED:
            return f"It lowered itself to level {entry.count}, and gave this reason: {closing(entry.text)}"
        case What.MISFIT:
            return f"It had first tried the {entry.tool} tool, which did not fit."
        case What.CHECK:
            return f"A check {entry.state}: {closing(entry.text)}"
        case What.PRACTICE:
            hints = counted(entry.count, "hint") if entry.count else "no hints"
            return f"{PRACTICE[entry.state]}, with {hints}."
        case What.END:
            return ENDS[entry.state]
        case What.EVENT if entry.state == "owner":
            return f"On {entry.when} you {OWNERS[entry.label]}."
        case What.EVENT if entry.state == "refused":
            leave = f"It was refused leave to {ACTIONS.get(entry.label, entry.label)}"
            using = f" with the {entry.tool} tool" if entry.tool else ""
            return f"{REFUSALS.get(entry.label, leave)}{using}, on {entry.when}."
    return f"{QUOTING[entry.what]} {closing(entry.text)}" if entry.what in QUOTING else ""


def _step(step: Entry) -> str:
    if not step.tool:
        return f"It had no tool for {closing(step.text)}"
    outcome = {"planned": ", and did not get to use it", "skipped": ", and you skipped the step"}
    return f"For {quoted(step.text)} it chose the {step.tool} tool{outcome.get(step.state, '')}."


def _leave(leave: Entry) -> Sentence:
    if leave.state == "allowed":
        return say(f"It did not have to ask you: {closing(leave.text)}", leave)
    rule = f" The rule: {closing(leave.text)}" if leave.text else ""
    return say(LEAVES[leave.state].format(quoted(leave.label)) + rule, leave, shown=leave.lines)


def _inputs(read: Entry) -> Sentence:
    if len(read.paths) <= MOST_NAMED:
        return say(f"It worked from {joined(read.paths)}.", read)
    shown = excerpt(read.paths, MOST_SHOWN)
    return say(f"It worked from {counted(len(read.paths), 'file')}:", read, shown=shown)
