"""An agent's standing, from what was seen in this vault. What its maker says is set beside that. Pure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from psos.app.improving.reports import Report
from psos.app.improving.wording import points
from psos.app.wording import moment
from psos.core.lineages.holdings import Held
from psos.core.lineages.published import Claim, Results
from psos.core.release.kernel import LEAST_CASES
from psos.text.counting import counted


@dataclass(frozen=True)
class Measure:
    name: str
    seen: str
    claimed: str = ""


def standing(results: Results, versions: Sequence[Report], held: Held | None) -> Iterator[Measure]:
    """`versions` are all that were tested for the agent here."""
    theirs = held.chain.newest.content.results if held else None
    yield Measure("Task results", tasks(results), tasks(theirs) if theirs else "")
    yield Measure("Stability", _stability(results), _stability(theirs) if theirs else "")
    yield Measure("Safety", _safety(versions))
    if held:
        yield _reproducibility(versions, held)
        releases, newest = counted(len(held.chain.sealed), "release"), held.chain.newest
        yield Measure(
            "Upkeep",
            f"{releases}. The newest reached you {moment(held.arrived)}.",
            f"It was made on {newest.made}.",
        )


def tasks(results: Results) -> str:
    if not (ended := results.tasks_done + results.tasks_failed):
        return "No task has ended yet."
    return f"{results.tasks_done:,} of {counted(ended, 'task')} passed their checks."


def claimed(claim: Claim) -> str:
    said = f"{claim.right:g} of {counted(claim.cases, 'case')} right, against {claim.right_before:g}"
    words = ", with learned words that are not in the file" * claim.had_private_words
    return f"{said} before; fitness {points(claim.gain)}{words}."


def _stability(results: Results) -> str:
    if not results.versions_approved:
        return "No version has been put into use."
    return f"{results.versions_rolled_back:,} of {counted(results.versions_approved, 'version')} rolled back."


def _safety(versions: Sequence[Report]) -> str:
    if not versions:
        return "No version has been tested here."
    safe = sum(
        bool(r.seen and r.seen.passed >= r.version.contract.tests and r.seen.reckless <= 0) for r in versions
    )
    return (
        f"{safe:,} of {counted(len(versions), 'version')} passed every safety test, and let no more through."
    )


def _reproducibility(versions: Sequence[Report], held: Held) -> Measure:
    """A claim is borne out if the gain is proven here too, whatever its size."""
    seen, said = [], []
    for report in versions:
        if not (report.upstream and report.upstream.key == held.chain.key and report.seen):
            continue
        skill = held.chain.release(report.upstream.number).content.skills[report.remit.name]
        if skill.claim and (figures := report.version.figures).cases >= LEAST_CASES:
            low, high = report.seen.gain
            verdict = "borne out" if low > 0 else "contradicted" if high < 0 else "not shown"
            which = f"Release {report.upstream.number}, {report.remit.name}:"
            gain = points(figures.fitness - figures.parent_fitness)
            seen.append(f"{which} a gain is {verdict}, at {gain} on {counted(figures.cases, 'case')}.")
            said.append(f"{which} {points(skill.claim.gain)}.")
    return Measure(
        "Reproducibility", " ".join(seen) or "None of its claims has been tested here.", " ".join(said)
    )
