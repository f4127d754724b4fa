"""A review, which tells a task afterwards, and a commentary, which tells it as it goes."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from psos.agents.specialists.process.deeds import MOST_SHOWN
from psos.agents.specialists.process.phrases import closing, excerpt, say
from psos.agents.specialists.process.telling import told
from psos.core.process.account import Section, Sentence
from psos.core.process.log import Entry, Log, What

OPENING = (What.REQUEST, What.HANDOFF, What.LOWERED, What.REPLY, What.LEAVE, What.ACT)


def section(heading: str, entries: Iterable[Entry]) -> Section:
    """Checks that passed one after another are told together, and the end comes last."""
    sentences: list[Sentence] = []
    in_order = sorted(entries, key=lambda entry: entry.what is What.END)
    for are_passes, run in groupby(in_order, lambda entry: entry.state == "passed"):
        if len(alike := list(run)) > 1 and are_passes:
            shown = excerpt([check.text for check in alike], MOST_SHOWN)
            sentences.append(say(f"It passed {len(alike):,} checks:", *alike, shown=shown))
        else:
            sentences += (sentence for entry in alike for sentence in told(entry))
    return Section(heading=heading, sentences=tuple(sentences))


def heading_of(step: Entry) -> str:
    return f"{step.id.capitalize()}: {step.label}" if step.label else step.id.capitalize()


def review(log: Log) -> list[Section]:
    whole = list(log.of_step(None))
    ending = section("How it ended", (entry for entry in whole if entry.what not in OPENING))
    undone = (say(f"This was undone: {closing(a.text)}", a) for a in log.all(What.ACT) if a.state == "undone")
    return [
        section("What you asked for", (entry for entry in whole if entry.what in OPENING)),
        *(_reviewed(log, step) for step in log.all(What.STEP)),
        ending.but(sentences=(*ending.sentences, *undone)),
    ]


def _reviewed(log: Log, step: Entry) -> Section:
    made = section(heading_of(step), (entry for entry in log.of_step(step.step) if entry is not step))
    is_own = log.request.state in ("tutor", "coach", "examiner")
    first = (say(f"Your part was {closing(step.text)}", step),) if is_own else told(step)
    return made.but(sentences=(*first, *made.sentences))


def commentary(log: Log) -> list[Section]:
    """Sentences are only added as the task goes on, so a terminal can print each once."""
    return [Section(heading="As it happens", sentences=tuple(_comments(log)))]


def _comments(log: Log) -> Iterator[Sentence]:
    whole, steps = list(log.of_step(None)), log.all(What.STEP)
    yield from (sentence for entry in whole if entry.what in OPENING for sentence in told(entry))
    for step in steps:
        means = f"the {step.tool} tool" if step.tool else "no tool"
        yield say(f"It planned {step.id}, with {means}: {closing(step.text)}", step)
    for step in steps:
        if step.state != "planned" and step.tool:
            said = "You skipped" if step.state == "skipped" else "It began"
            yield say(f"{said} {step.id}.", step)
        yield from (s for entry in log.of_step(step.step) if entry is not step for s in told(entry))
    yield from (sentence for entry in whole if entry.what not in OPENING for sentence in told(entry))
