"""Versions and runs of practice, as JSON and as text."""

from collections.abc import Iterable
from textwrap import indent

from psos.app.cli.command import moment
from psos.app.improving import wording
from psos.app.improving.news import Tiding
from psos.app.improving.reports import Brief, Report, Root, RunReport
from psos.core.evaluation.run import Candidate, Run, Stage
from psos.core.release.ledger import Standing
from psos.core.release.receipts import Receipt
from psos.core.release.version import SHIPPED

Described = tuple[dict[str, object], str]
STATUS = {Stage.PROPOSED: "proposed", Stage.NO_GAIN: "no_gain"}


def section(title: str, lines: Iterable[str]) -> str:
    return f"{title}\n{body}" if (body := "\n".join(f"  {line}" for line in lines)) else ""


def joined(*sections: str) -> str:
    return "\n\n".join(filter(None, sections))


def receipts(entries: Iterable[Receipt]) -> list[dict[str, object]]:
    return [entry.model_dump(mode="json") | {"at": moment(entry.at)} for entry in entries]


def tiding(told: Tiding) -> str:
    if told.what == "offered":
        return f"{told.about}: {told.text} See `psos lineage show {told.id}`."
    action = {"no_gain": "runs", "problem": "verify"}.get(told.what, f"show {told.id}")
    return f"{told.about}: {told.text} See `psos release {action}`."


def root(found: Root) -> Described:
    value: dict[str, object] = {
        "id": SHIPPED,
        "active": found.is_active,
        "parent": None,
        "receipts": receipts(found.receipts),
        "standing": (standing := Standing.ACTIVE if found.is_active else Standing.SUPERSEDED),
        "track": str(found.track),
        "skill": found.remit.name,
        "domain": found.domain,
        "agent": found.agent,
    }
    whose = wording.whose(found.agent, found.domain)
    return value, f"{SHIPPED:<10}  {wording.STANDINGS[standing]}: {found.remit.title} ({whose})"


def brief(found: Brief) -> Described:
    version = found.version
    value: dict[str, object] = {
        "id": version.id,
        "active": found.standing is Standing.ACTIVE,
        "parent": version.contract.parent,
        "receipts": receipts(found.receipts),
        "standing": found.standing,
        "track": str(version.track),
        "skill": found.remit.name,
        "domain": version.domain,
        "agent": found.agent,
        "upstream": found.upstream,
        "inherited": version.inherited or None,
        "kind": found.kind,
        "made": moment(version.made),
        "run": version.run,
        "summary": wording.headline(found),
        "asks_for": sorted(found.asks_for),
        "objections": found.objections,
    }
    whose = wording.whose(found.agent, version.domain)
    first = f"{version.id}  {wording.standing(found)}: {found.remit.title} ({whose})"
    return value, f"\n{'':<12}".join([first, wording.headline(found), *found.reasons])


def report(found: Report) -> Described:
    value, text = brief(found)
    version, fields = found.version, {"asked", "expected", "before", "after", "better"}
    value |= version.figures.model_dump() | {
        "gain_interval": found.seen and found.seen.gain,
        "predicted": version.predicted,
        "changes": None if found.changes is None else list(found.changes),
        "touches": found.touches,
        "samples": [sample.model_dump(include=fields) for sample in found.samples],
        "hidden_samples": found.hidden_samples,
        "probation": found.tally,
        "contract": version.contract,
    }
    samples = [
        f"{'Better' if s.better else 'Worse'}: {indent(s.asked, '    ').lstrip()}\n"
        f"    Before: {s.before or wording.DECLINED}\n    After:  {s.after or wording.DECLINED}"
        for s in found.samples
    ]
    return value, joined(
        text,
        section("Evidence", (f"{name}: {said}" for name, said in wording.evidence(found))),
        section("What changes", [wording.CLOSED] if found.changes is None else found.changes),
        section("Before and after", samples + [f"More: {wording.CLOSED}"] * bool(found.hidden_samples)),
        section("Receipts", map(wording.receipt, found.receipts)),
        section("Proof", (f"{name}: {said}" for name, said in wording.proof(found))),
    )


def run_line(run: Run, agent: str) -> Described:
    value: dict[str, object] = {
        "id": run.id,
        "status": STATUS.get(run.state, "unfinished"),
        "skill": run.track.skill,
        "domain": run.domain,
        "agent": agent,
        "preset": run.preset,
        "seed": run.seed,
        "began": moment(run.made),
        "seconds": round(run.spent, 1),
        "model_calls": run.calls,
        "release": run.version if run.state is Stage.PROPOSED else None,
        "note": run.note,
    }
    said = {Stage.PROPOSED: f"Proposed {run.version}.", Stage.NO_GAIN: f"No gain. {run.note}"}
    where = f"{moment(run.made):%Y-%m-%d %H:%M}  {run.track.skill} ({wording.whose(agent, run.domain)})"
    return value, f"{run.id}  {where}  {said.get(run.state, f'Unfinished: {run.state}.')}"


def run_result(found: RunReport, version: Report | None) -> Described:
    """Only held-out figures are proof. Without them, it gives those of the search, and says so."""
    figures: dict[str, object] = dict.fromkeys(("measured_on", "parent_fitness", "fitness", "gain_interval"))
    lines = [wording.outcome(found), wording.effort(found)]
    if version and version.version.figures.cases:
        figures |= version.version.figures.model_dump(include={"parent_fitness", "fitness"})
        figures |= {"measured_on": "held-out", "gain_interval": version.seen and version.seen.gain}
        lines += [f"{name}: {said}" for name, said in wording.evidence(version)]
    elif start := found.start:
        best = max(candidate.fitness for candidate in found.kept)
        figures |= {"measured_on": "development", "parent_fitness": start.fitness, "fitness": best}
        lines += [f"On the cases that it practised, which prove nothing: {start.fitness:.1%} → {best:.1%}."]
    if version and version.waits:
        name = version.version.id
        lines += [f"Read it with `psos release show {name}`, and use it with `psos release approve {name}`."]
    elif version:
        lines += [f"Version {version.version.id}: {wording.standing(version).lower()}."]
    return run_line(found.run, found.agent)[0] | figures, "\n".join(lines)


def candidate(run: RunReport, found: Candidate) -> Described:
    fields = {"id", "parents", "operator", "generation", "predicted", "gained", "tried"}
    why = wording.why_dropped(run, found)
    fitness = found.fitness if found.tried and not found.why else None
    value = found.model_dump(include=fields) | {"fate": found.state, "fitness": fitness, "why": why}
    result = why if fitness is None else f"Fitness {fitness:.1%}."
    return value, f"{found.id}  generation {found.generation:<3} {wording.made_by(found)}. {result}"
