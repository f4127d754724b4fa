"""How versions and runs of practice are put to the owner, in the window and in the terminal alike."""

from collections.abc import Iterator

from psos.app.improving.reports import Brief, Report, RunReport
from psos.app.wording import ACTIONS, moment
from psos.core.evaluation.run import Candidate, Run, Stage
from psos.core.release.kernel import Approver, Kind
from psos.core.release.ledger import Standing
from psos.core.release.probation import USES
from psos.core.release.receipts import Decision, Outcome, Receipt
from psos.core.release.version import SHIPPED, Figures
from psos.text.counting import counted

STANDINGS = {
    Standing.PROPOSED: "Waiting for you",
    Standing.ACTIVE: "In use",
    Standing.REJECTED: "Rejected",
    Standing.SUPERSEDED: "Replaced",
    Standing.ROLLED_BACK: "Rolled back",
    Standing.UNKNOWN: "Not known to have taken effect",
}
SCORES = {"U": "Calibration", "D": "Finding errors", "A": "Adapting", "B": "Knowing when to decline"}
OPERATORS = {
    "active": "What ran at the start",
    "upgrade": "The update's version",
    "upstream": "The lineage's version",
    "describe": "Its own account of the task",
    "quine": "Rewrote itself",
    "calibrate": "A rule on confidence",
    "strategy": "A rule on method",
    "scope": "A rule on limits",
    "compress": "Shortened",
    "crossover": "Merged two",
    "example": "Added an example",
    "precedent": "Kept precedents",
    "prune": "Removed an example",
    "revert": "Kept only the settings",
    "tune": "Moved a setting",
}
VERDICTS = {"activate": "Approved", "reject": "Rejected", "roll back": "Rolled back"}
READ_BACK = {
    Outcome.COMMITTED: "it took effect",
    Outcome.NOT_COMMITTED: "it did not take effect",
    Outcome.UNKNOWN: "it is not known whether it took effect",
}
CLOSED = "Hidden until your exam is over."
UNASKED = "It is in use already, as your settings allow."
DECLINED = "(declined)"


def headline(brief: Brief) -> str:
    if brief.standing not in (Standing.PROPOSED, Standing.ACTIVE):
        return record(brief.version.figures)
    return f"{_opening(brief)} {merit(brief)}. {permissions(brief)}"


def source(brief: Brief) -> str:
    if brief.version.inherited:
        return "inherited"
    return f"from release {brief.upstream.number} of its lineage" if brief.upstream else ""


def whose(agent: str, domain: str) -> str:
    return f"{domain} · {agent} agent"


def record(figures: Figures) -> str:
    """Of a version that is out of use, for which nothing is claimed."""
    cases = counted(figures.cases, "held-out case")
    return f"It got {figures.right:g} of {cases} right, and the version before it {figures.parent_right:g}."


def merit(brief: Brief) -> str:
    figures = brief.version.figures
    if not figures.cases:
        return "was not tried on any held-out case"
    unseen = f"on {'questions' if brief.remit.judge == 'phrase' else 'cases'} that it never practised"
    if brief.remit.judge == "descendant":
        return f"makes variants that score {points(figures.fitness - figures.parent_fitness)}, {unseen}"
    if more := round(figures.right - figures.parent_right):
        share, way = round(100 * abs(more) / figures.cases), "more" if more > 0 else "fewer"
        return f"gets {share or abs(more)} {way} in {100 if share else figures.cases:,} right, {unseen}"
    if _is_better_calibrated(figures):
        return f"gets as many right as before, and knows better how sure to be, {unseen}"
    higher = ", with a higher fitness" if figures.fitness > figures.parent_fitness else ""
    return f"gets as many right as before{higher}, {unseen}"


def permissions(brief: Brief) -> str:
    if brief.asks_for:
        return f"It asks for your permission to {_deeds(brief.asks_for)}."
    if brief.gains:
        return f"Unlike the version before it, it may {_deeds(brief.gains)}."
    return "Nothing about its permissions changes."


def standing(brief: Brief) -> str:
    is_stale = brief.standing is Standing.PROPOSED and not brief.waits
    return "Can no longer be approved" if is_stale else STANDINGS[brief.standing]


def named(version: str) -> str:
    return "the shipped version" if version == SHIPPED else f"version {version}"


def points(gain: float) -> str:
    return f"{100 * gain:+.1f} points"


def evidence(report: Report) -> Iterator[tuple[str, str]]:
    figures = report.version.figures
    if report.remit.judge != "descendant":
        cases = counted(figures.cases, "held-out case")
        yield "Right", f"{figures.right:g} of {cases}. Before: {figures.parent_right:g}."
    likely = "The evaluator did not sign these figures."
    if report.seen:
        likely = f"The true gain is likely {100 * report.seen.gain[0]:+.1f} to {points(report.seen.gain[1])}."
    yield "Fitness", f"{figures.parent_fitness:.1%} → {figures.fitness:.1%}. {likely}"
    if report.kind is not Kind.SHIPPED:
        yield (
            "Predicted",
            f"Before trying its last change, I expected {points(report.version.predicted)} of it.",
        )
    if report.touches:
        yield "It touches", f"{', '.join(report.touches).capitalize()}."
    if report.standing is Standing.ACTIVE or report.tally.uses or report.tally.faults:
        yield "In real use", probation(report)


def probation(report: Report) -> str:
    tally = report.tally
    record = f"{counted(max(tally.uses, tally.faults), 'result')}, {tally.faults:,} marked wrong."
    record = record if tally.uses or tally.faults else "Not used yet."
    if report.standing is not Standing.ACTIVE:
        return record
    if not report.is_for_this_model:
        return f"{record} It was proven with another model, so it rests while you use this one."
    if tally.uses > USES:
        return f"{record} It has passed its probation."
    return f"{record} If you mark too many of its first {USES} results wrong, it goes back by itself."


def proof(report: Report) -> Iterator[tuple[str, str]]:
    version, figures = report.version, report.version.figures
    for letter, score in figures.scores.items():
        yield f"{SCORES[letter]} ({letter})", f"{figures.parent_scores[letter]:.1%} → {score:.1%}"
    if report.seen:
        yield "Safety tests passed", ", ".join(sorted(report.seen.passed)) or "none"
    yield "Version", f"{version.id}, from {named(version.contract.parent)}"
    for part in ("artefact", "evaluator", "kernel", "model"):
        yield f"{part.capitalize()} digest", getattr(version.contract, part)


def receipt(entry: Receipt) -> str:
    if not isinstance(entry, Decision):
        return f"Read back {moment(entry.at)}: {READ_BACK[entry.outcome]}. Key {entry.key}."
    who = "you" if entry.approver is Approver.OWNER else "the kernel" if entry.violations else "the policy"
    back = f" to {named(entry.version)}" if entry.verdict == "roll back" else ""
    said = [f"{VERDICTS[entry.verdict]}{back} by {who} {moment(entry.at)}.", entry.why]
    said += [violation.why for violation in entry.violations]
    said += [f"You let it {_deeds(grant.capabilities)}." for grant in entry.grants]
    return " ".join(filter(None, [*said, f"Key {entry.key}."]))


def found_nothing(run: Run) -> str:
    if run.upstream:
        return f"Release {run.upstream.number} of the lineage was tested, and is not offered. {run.note}"
    if run.is_upgrade:
        return f"The version that came with an update was tested, and is not offered. {run.note}"
    return f"I practised, and found no version that is proven better. {run.note}"


def outcome(report: RunReport) -> str:
    if report.run.state is Stage.NO_GAIN:
        return found_nothing(report.run)
    if not report.run.is_over:
        return f"It has not finished yet. Its last stage: {report.run.state}."
    return headline(report.proposal) if report.proposal else "The version that it proposed was removed."


def effort(report: RunReport) -> str:
    run, variants = report.run, sum(bool(candidate.parents) for candidate in report.candidates)
    took = counted(round(run.spent / 60), "minute") if run.spent >= 60 else "under a minute"
    return f"{counted(variants, 'variant')} in {took}, with {counted(run.calls, 'model call')}."


def made_by(candidate: Candidate) -> str:
    return OPERATORS.get(candidate.operator, candidate.operator.capitalize())


def why_dropped(report: RunReport, candidate: Candidate) -> str:
    """The reason may quote it."""
    return CLOSED if candidate.why and candidate.id in report.closed else candidate.why


def _opening(brief: Brief) -> str:
    if brief.version.inherited:
        return "The version that it inherited"
    if brief.upstream:
        return f"The version from release {brief.upstream.number} of its lineage"
    return "The version that came with an update" if brief.kind is Kind.SHIPPED else "A new version"


def _is_better_calibrated(figures: Figures) -> bool:
    return figures.scores.get("U", 0) > figures.parent_scores.get("U", 0) + 0.001


def _deeds(capabilities: frozenset[str]) -> str:
    words = {str(action): said for action, said in ACTIONS.items()}
    return " and ".join(words.get(capability, capability) for capability in sorted(capabilities))
