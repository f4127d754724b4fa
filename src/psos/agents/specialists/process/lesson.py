"""A lesson with exercises, from a checked tutorial. Its text holds no words from inside a file."""

import posixpath
import random
from collections.abc import Iterator, Mapping
from itertools import islice

from psos.agents.specialists.process.phrases import quoted
from psos.agents.tasks.practice.methods import Method
from psos.core.documents.texts import escaped
from psos.core.effects.changes import Kind
from psos.core.learning.exercise import Exercise, Form
from psos.core.process.account import Account
from psos.core.process.log import CARRIED_OUT, Entry, Log, What

MOST_EXERCISES, MOST_CHOICES, MOST_SENTENCES = 8, 4, 12


def lesson_text(tutorial: Account, log: Log) -> str:
    entries, blocks = {entry.id: entry for entry in log.entries}, []
    for section in tutorial.sections:
        if entries[section.sentences[0].about[0]].what is not What.STEP:
            continue
        blocks.append(f"## {escaped(section.heading)}")
        for sentence in section.sentences[:MOST_SENTENCES]:
            entry = entries[sentence.about[0]]
            if entry.what is What.METHOD and sentence.shown:
                blocks.append("\n".join(f"- {escaped(line)}" for line in sentence.shown))
            elif entry.what in (What.STEP, What.METHOD, What.ACT) and not sentence.shown:
                blocks.append(escaped(sentence.text))
    return "\n\n".join(blocks)


def exercises(log: Log, methods: Mapping[str, Method]) -> list[Exercise]:
    dice = random.Random(log.task)
    made = (one for step in log.all(What.STEP) if step.tool for one in _for_step(log, step, methods, dice))
    return list(islice({one.question: one for one in made}.values(), MOST_EXERCISES))


def _for_step(
    log: Log, step: Entry, methods: Mapping[str, Method], dice: random.Random
) -> Iterator[Exercise]:
    def choice(question: str, answer: str, others: set[str]) -> Exercise:
        wrong = sorted(others - {answer})
        choices = [answer, *dice.sample(wrong, min(len(wrong), MOST_CHOICES - 1))]
        return Exercise(
            form=Form.CHOICE,
            question=question,
            answer=answer,
            choices=tuple(dice.sample(choices, len(choices))),
        )

    job, entries = f"The job is {quoted(step.text)}.", list(log.of_step(step.step))
    if own := methods.get(step.tool):
        yield choice(f"{job} By hand, which of these comes first?", own.method[0], set(own.method))
        yield Exercise(
            form=Form.FLASH, question=f"{job} How do you do it by hand?", answer="\n".join(own.method)
        )
    acts = [entry for entry in entries if entry.what is What.ACT and entry.state in CARRIED_OUT]
    moves = [change for act in acts for change in act.changes if change.kind is Kind.MOVE]
    folders = {posixpath.dirname(change.to): change for change in moves if "/" in change.to}
    for folder, change in islice(folders.items(), 2 if len(folders) > 1 else 0):
        yield choice(f"{job} Which folder does {change.path} belong in?", folder, set(folders))
    for act in (act for act in acts if act.label == "run" and len(act.lines) == 1):
        yield Exercise(form=Form.FLASH, question=f"{job} What do you run?", answer=act.lines[0])
    for entry in entries:
        if entry.what is What.ASSUMED:
            yield Exercise(form=Form.FLASH, question=f"{job} What had to be assumed?", answer=entry.text)
        elif entry.what in (What.SETBACK, What.PROBLEM):
            yield Exercise(form=Form.FLASH, question=f"{job} What went wrong?", answer=entry.text)
        elif entry.what is What.RESULT:
            yield Exercise(form=Form.FLASH, question=f"{job} What should come of it?", answer=entry.text)
