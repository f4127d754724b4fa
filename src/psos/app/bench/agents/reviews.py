"""Judges reviews against the tasks' own records, with none of the product's log or checker.

It reads a review as a person would, from its text alone, and ignores the links that the sentences carry.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from psos.app.host import Host
from psos.core.effects.changes import Change, Kind
from psos.core.process.account import Sentence, Way
from psos.core.tasks.acts import Act, Changes, Stage
from psos.core.tasks.preview import heading
from psos.core.tasks.task import Task
from psos.errors import PsosError
from psos.progress import Watch

METHOD = (
    "Each review's text is compared with the stored task, its parts and its acts. A sentence is invented if "
    "it holds a quotation, file, tool, count, act, approval or check that they do not. A decision or failure "
    "is uncovered if the text does not hold it."
)
COMPARED_CHARS = 60  # of a long text, which a review cuts short
DONE = (Stage.MADE, Stage.UNDONE)
OF_FILES = re.compile(r"It (moved|renamed|created|changed|deleted) (?:([\d,]+) files:|(.+?)[.:])$")
OTHER_ACTS = {"It ran ": "run", "It fetched ": "fetch", "It sent ": "letter", "It kept ": "note"}


@dataclass
class Report:
    reviews: int = 0
    sentences: int = 0
    decisions: int = 0  # and failures
    invented: list[str] = field(default_factory=list)
    uncovered: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # tasks that got no review, and why
    method: str = METHOD


def measure(host: Host, watch: Watch, most: int = 30) -> Report:
    """Of the latest finished tasks. Those that the agent may not read are reported, and others are taken."""
    report, tasks = Report(), host.tasks.recent(1000)
    for task in (task for task in host.reviews.subjects(1000) if not task.is_open):
        if report.reviews == most:
            break
        watch.report("Reviewing tasks", report.reviews, most)
        try:
            sentences = host.reviews.write(Way.REVIEW, task.id, watch).sentences
        except PsosError as error:
            watch.check()
            report.refused.append(f"{task.id}: {error}")
            continue
        whole = [task, *(part for part in tasks if part.primary == task.id)]
        acts = list({act.id: act for one in whole for act in host.tasks.acts(one.id)}.values())
        report.reviews += 1
        report.sentences += len(sentences)
        report.decisions += len(list(_decisions(whole, acts)))
        report.invented += (f"{task.id}: {text}" for text in invented(sentences, whole, acts))
        report.uncovered += (f"{task.id}: {text}" for text in uncovered(sentences, whole, acts))
    return report


def invented(sentences: Sequence[Sentence], tasks: Sequence[Task], acts: Sequence[Act]) -> list[str]:
    dumps = [record.model_dump(mode="json") for record in (*tasks, *acts)]
    record = _bare(" ".join((*_strings(dumps), *map(heading, acts))))
    return [one.text for one in sentences if not all(_claims_hold(one.text, record, tasks, acts))]


def uncovered(sentences: Sequence[Sentence], tasks: Sequence[Task], acts: Sequence[Act]) -> list[str]:
    said = [_bare(sentence.text) for sentence in sentences]
    return [
        " ".join(marks)
        for marks in _decisions(tasks, acts)
        if not any(all(_bare(mark)[:COMPARED_CHARS] in text for mark in marks) for text in said)
    ]


def _claims_hold(text: str, record: str, tasks: Sequence[Task], acts: Sequence[Act]) -> Iterator[bool]:
    steps, own = [step for task in tasks for step in task.steps], re.sub("“[^”]*”", "“”", text)
    yield from (_bare(quotation) in record for quotation in re.findall("“([^”]*)”", text))
    yield from (_bare(name) in record for name in re.findall(r"[\w/-]+\.[A-Za-z]\w{0,4}\b", own))
    tools = {tool for step in steps for tool in (step.tool, *step.barred)}
    yield from (tool in tools for tool in re.findall(r"the (\S+) tool", own))
    if found := OF_FILES.match(text):
        groups = [[change for change in _changes(act) if _verb(change) == found[1]] for act in acts]
        named = {_bare(" to ".join(change.paths)) for group in groups for change in group}
        yield int(found[2].replace(",", "")) in map(len, groups) if found[2] else _bare(found[3]) in named
    for lead, kind in OTHER_ACTS.items():
        yield not text.startswith(lead) or any(act.effect.type == kind and act.state in DONE for act in acts)
    yield "you approved" not in own or any(a.approved and _bare(heading(a))[:40] in _bare(text) for a in acts)
    yield "you declined" not in own or any(act.state is Stage.DECLINED for act in acts)
    if found := re.match(r"A check (passed|failed): “(.*)”", text):
        findings = (finding for step in steps for finding in step.findings)
        yield any(f.ok is (found[1] == "passed") and _bare(found[2]) in _bare(f.what) for f in findings)
    yield text != "The task is done." or tasks[0].state == "done"


def _decisions(tasks: Sequence[Task], acts: Sequence[Act]) -> Iterator[tuple[str, ...]]:
    """For each, what one sentence must hold."""
    for task in tasks:
        yield from ((reply,) for reply in task.replies)
        yield from [("lowered", task.lowered_because)] * (task.ceiling is not None)
        yield from [("undone",)] * (task.state == "undone")
        for step in task.steps:
            yield (step.words,) if task.contract.mode.is_owners_work else (step.words, step.tool)
            yield from (("did not fit", tool) for tool in step.barred)
            yield from ((setback,) for setback in (*step.failures, step.problem) if setback)
            yield from (("failed", finding.what) for finding in step.findings if not finding.ok)
            if step.outcome and not step.assignment:
                yield from (("assumed", assumed) for assumed in step.outcome.assumed)
    for act in acts:
        yield from [("approved", heading(act), act.why)] * bool(act.approved)
        yield from [("declined", heading(act))] * (act.state is Stage.DECLINED)
        yield from ((f"It {verb}",) for verb in sorted({_verb(change) for change in _changes(act)} - {""}))


def _changes(act: Act) -> list[Change]:
    changes = act.effect.changes if isinstance(act.effect, Changes) and act.state in DONE else ()
    return [change for change in changes if ".git" not in change.path.split("/")]


def _verb(change: Change) -> str:
    if change.kind is Kind.MOVE:
        return "renamed" if change.path.rpartition("/")[0] == change.to.rpartition("/")[0] else "moved"
    return {Kind.WRITE: "changed" if change.before else "created", Kind.TRASH: "deleted"}.get(change.kind, "")


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text)
