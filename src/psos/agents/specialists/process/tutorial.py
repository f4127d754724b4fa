"""A tutorial: how the owner can do by hand what a task did."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence

from psos.agents.specialists.process.deeds import MOST_NAMED, by_verb, diff_of
from psos.agents.specialists.process.phrases import closing, joined, plain, say
from psos.agents.specialists.process.review import heading_of, section
from psos.core.effects.changes import Change
from psos.core.process.account import Section, Sentence
from psos.core.process.log import CARRIED_OUT, Entry, Log, What

ORDERS = {
    "run": "Run this:",
    "fetch": "Open this page in a browser:",
    "letter": "Send this message:",
    "note": "Note this down:",
}
COPYING = ("copy", "zip")  # nobody types out what these make


def tutorial(log: Log) -> list[Section]:
    request = log.request
    start = [say(f"This is how to do it by hand: {closing(request.text)}", request)]
    start += (say(f"Open the folder {plain(folder)}.", request) for folder in request.paths)
    sections = [Section(heading="Before you start", sentences=tuple(start))]
    sections += (
        Section(heading=heading_of(step), sentences=tuple(_directions(log, step)))
        for step in log.all(What.STEP)
    )
    taught = {one for made in sections for sentence in made.sentences for one in sentence.about}
    rest = (entry for entry in log.entries if entry.must_be_told and entry.id not in taught)
    return [*sections, _each_once(section("When the agent did it", rest))]


def _each_once(told: Section) -> Section:
    about: defaultdict[Sentence, tuple[str, ...]] = defaultdict(tuple)
    for sentence in told.sentences:
        about[sentence.but(about=())] += sentence.about
    return told.but(sentences=tuple(sentence.but(about=links) for sentence, links in about.items()))


def _directions(log: Log, step: Entry) -> Iterator[Sentence]:
    entries = list(log.of_step(step.step))
    yield say(f"The aim: {closing(step.text)}", step)
    if step.state != "done":
        yield say("This step was not finished, so the record does not show all of it.", step)
    for method in (entry for entry in entries if entry.what is What.METHOD):
        yield say(f"Ask yourself: {method.label}", method)
        yield say("The method:", method, shown=method.lines)
    for entry in entries:
        if entry.what is What.INPUT:
            few = len(entry.paths) <= MOST_NAMED
            text = f"Start from {joined(entry.paths)}." if few else "Start from these files:"
            yield say(text, entry, shown=() if few else entry.paths)
        elif entry.what is What.ACT and entry.state in CARRIED_OUT:
            yield from _to_repeat(entry)
        elif entry.what is What.RESULT:
            yield say(
                f"Compare yours with the agent's result: {closing(entry.text)}", entry, shown=entry.lines
            )
        elif entry.what is What.ASSUMED:
            yield say(
                f"See whether this holds for you, as the agent assumed it: {closing(entry.text)}", entry
            )


def _to_repeat(act: Entry) -> Iterator[Sentence]:
    for verb, changes in by_verb(act.changes).items():
        paths = [change.path for change in changes]
        if verb == "Move":
            yield from _moves(act, changes)
        elif verb == "Rename":
            yield say("Give the new names:", act, shown=list(map(str, changes)))
        elif verb in ("Create", "Change"):
            yield from (_to_write(act, change) for change in changes)
        else:
            order = {"Make": "Make the folder", "Remove": "Clear away the empty folder"}.get(
                verb, "Delete the file"
            )
            yield _listing(order + "s" * (len(paths) > 1), paths, act)
    if act.label in ORDERS:
        yield say(ORDERS[act.label], act, shown=act.lines[:1] if act.tool == "fix" else act.lines)
    elif not act.changes:
        yield say(f"That comes to: {closing(act.text)}", act)


def _listing(order: str, paths: Sequence[str], act: Entry) -> Sentence:
    return (
        say(f"{order} {joined(paths)}.", act)
        if len(paths) <= MOST_NAMED
        else say(f"{order}:", act, shown=paths)
    )


def _moves(act: Entry, changes: Sequence[Change]) -> Iterator[Sentence]:
    by_folder, renamed = defaultdict(list), []
    for change in changes:
        if posixpath.basename(change.path) == posixpath.basename(change.to):
            by_folder[posixpath.dirname(change.to)].append(change.path)
        else:
            renamed.append(str(change))
    for folder, paths in by_folder.items():
        place = plain(folder) or "the top folder"
        if len(paths) <= MOST_NAMED:
            yield say(f"Move {joined(paths)} into {place}.", act)
        else:
            yield say(f"Move these into {place}:", act, shown=paths)
    yield from (say("Move these, under new names:", act, shown=renamed),) if renamed else ()


def _to_write(act: Entry, change: Change) -> Sentence:
    diff, path = diff_of(act, change), plain(change.path)
    marked = [line for line in diff if line[:1] in ("+", "-")]
    if not marked or act.tool in COPYING:
        return say(f"{'Edit' if change.before else 'Create'} {path}.", act)
    if change.before:
        return say(
            f"Edit {path}: take out the lines with a minus, and put in those with a plus.",
            act,
            shown=[line for line in diff if not line.startswith("@@")],
        )
    lines = [line[1:] if line[0] == "+" else line for line in diff if line]
    return say(f"Create {path}, so that it reads:", act, shown=lines)
