"""One version: what it gains, what it changes, and the proof."""

from collections.abc import Iterable

from PySide6.QtWidgets import QFrame, QWidget

from psos.app.improving import wording
from psos.app.improving.changes import ADDED, Changes
from psos.app.improving.reports import Report
from psos.app.ui.controls import Fold, fact, pill
from psos.app.ui.widgets import Label, Part, column, frame, led_by, row
from psos.app.wording import moment, shortened
from psos.core.release.ledger import Standing
from psos.core.release.version import Sample

TONES = {Standing.ACTIVE: "good", Standing.UNKNOWN: "bad"}
SAMPLE_CHARS, SAMPLE_LINES = 400, 20
DIGEST_GROUP = 16


def version_card(report: Report, *buttons: QWidget) -> QFrame:
    """One that waits shows all that a decision needs. The others keep it folded."""
    version = report.version
    state = pill(wording.standing(report), "wary" if report.waits else TONES.get(report.standing, "neutral"))
    about = (wording.whose(report.agent, version.domain.capitalize()), wording.source(report))
    made = Label(" · ".join(filter(None, (*about, f"made {moment(version.made)}"))), "small")
    top = led_by(column(Label(report.remit.title, "heading"), made, spacing=2), column(state, None))
    said = f"It {wording.merit(report)}." if report.standing is Standing.ACTIVE else wording.headline(report)
    parts: list[Part] = [top, Label(said, "answer" if report.waits else "", selectable=True)]
    parts += [Label(" ".join(report.reasons), "caution")]
    evidence, changes = _facts(wording.evidence(report)), changes_view(report.changes)
    samples = [_samples(report)] if report.samples or report.hidden_samples else []
    folds = [Fold("Receipts and digests", _proof(report))]
    if report.waits:
        parts += [evidence, column(Label("What changes", "strong"), changes, spacing=6)]
        parts += [column(Label("Before and after", "strong"), each, spacing=6) for each in samples]
    else:
        parts += [Label(wording.probation(report) if report.standing is Standing.ACTIVE else "", "muted")]
        folds[:0] = [Fold("Evidence and changes", evidence, changes, *samples)]
    parts += [column(*folds, spacing=0), *([row(None, *buttons)] if buttons else [])]
    return frame(column(*parts, spacing=16 if report.waits else 10, margin=20), "card")


def changes_view(changes: Changes | None) -> QFrame:
    if changes is None:
        return frame(column(Label(wording.CLOSED, "muted")))
    lines = [
        Label(f"{sign}  {line}", "added" if sign == ADDED else "dropped", selectable=True)
        for sign, line in changes.lines
    ]
    lines += [Label(setting, selectable=True) for setting in changes.settings]
    return frame(column(*(lines or [Label("No change to show.", "muted")]), spacing=6, margin=12), "code")


def _facts(facts: Iterable[tuple[str, str]]) -> QFrame:
    return frame(column(*(fact(name, Label(said, selectable=True)) for name, said in facts), spacing=6))


def _samples(report: Report) -> QFrame:
    hidden = f"{report.hidden_samples} not shown. {wording.CLOSED}" if report.hidden_samples else ""
    return frame(column(*map(_sample, report.samples), Label(hidden, "muted"), spacing=8))


def _sample(sample: Sample) -> QFrame:
    verdict = pill("Better", "good") if sample.better else pill("Worse", "bad")
    lines = "\n".join(shortened(line, SAMPLE_CHARS) for line in sample.asked.splitlines()[:SAMPLE_LINES])
    asked = led_by(Label(lines, selectable=True), column(verdict, None))
    replies = row(spacing=14)
    for name, reply in (("Before", sample.before), ("After", sample.after), ("Expected", sample.expected)):
        said = Label(
            shortened(reply, SAMPLE_CHARS) or wording.DECLINED, "" if reply else "muted", selectable=True
        )
        replies.addLayout(column(Label(name, "small"), said, None, spacing=2), 1)
    return frame(column(asked, replies, spacing=6, margin=12), "code")


def _proof(report: Report) -> QFrame:
    facts = [
        (name, _grouped(said) if name.endswith("digest") else said) for name, said in wording.proof(report)
    ]
    receipts = "\n".join(map(wording.receipt, report.receipts)) or "None yet. Your decision gets one."
    return _facts([("Receipts", receipts), *facts])


def _grouped(digest: str) -> str:
    """So that it can wrap."""
    return " ".join(digest[at : at + DIGEST_GROUP] for at in range(0, len(digest), DIGEST_GROUP))
