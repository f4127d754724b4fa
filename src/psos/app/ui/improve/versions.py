"""The versions that wait or are in use, and those that no longer do."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QWidget

from psos.app.improving import wording
from psos.app.improving.news import Tiding
from psos.app.improving.reports import Report
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.improve.practise import Practise
from psos.app.ui.improve.version_card import version_card
from psos.app.ui.tabs import Loaded, scroll_to
from psos.app.ui.widgets import Button, EmptyState, Label, clear, column, frame, led_by, set_kind
from psos.core.release.ledger import Standing

CURRENT = (Standing.PROPOSED, Standing.UNKNOWN, Standing.ACTIVE)  # in the order in which they are shown
PAST = tuple(standing for standing in Standing if standing not in CURRENT)
AT_FIRST = 10
DOUBTED = "An upgrade has changed the evaluator that tested a version in use. Its proof may no longer hold."


@dataclass(frozen=True)
class Now:
    reports: list[Report]
    news: list[Tiding]  # that no card tells
    is_doubted: bool


class Current(Loaded[Now]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.practise, self._cards, self._news = Practise(desk), column(spacing=16), Label(selectable=True)
        withdraw = Button("Withdraw…", self._withdraw, name="Withdraw the doubted versions")
        self._doubt = frame(led_by(Label(DOUBTED, "caution"), column(withdraw, None), spacing=14))
        self._wanted = ""  # a version, to be shown from its title on
        seen = Button("Got it", self._mark_seen)
        self._notice = frame(led_by(self._news, column(seen, None), spacing=14, margin=20), "notice")
        self._empty = EmptyState(
            "trend-up",
            "Every skill runs as it was shipped",
            "I can practise on your documents and on the mistakes that you mark. A new version shows up "
            "here only if it does better on cases that it never practised.",
        )
        self._empty.setMinimumHeight(240)
        self.setLayout(
            column(
                self.problem,
                self._doubt,
                self._notice,
                self._cards,
                self._empty,
                self.practise,
                spacing=16,
            )
        )
        self._doubt.hide()
        self._notice.hide()
        self._empty.hide()

    def reveal(self, version: str) -> None:
        self._wanted = version
        self.renew()

    def load(self) -> Now:
        host = self.desk.host
        reports = host.versions.reports(*CURRENT)[::-1]
        return Now(
            sorted(reports, key=lambda report: (not report.waits, CURRENT.index(report.standing))),
            [tiding for tiding in host.news.latest() if tiding.what not in ("proposed", "offered")],
            bool(host.ledger.doubted()),
        )

    def present(self, found: Now) -> None:
        self._news.say("\n\n".join(f"{tiding.about}\n{tiding.text}" for tiding in found.news))
        self._doubt.setVisible(found.is_doubted)
        set_kind(self._notice, "notice" if any(tiding.wants_a_look for tiding in found.news) else "card")
        self._notice.setVisible(bool(found.news))
        clear(self._cards)
        for report in found.reports:
            self._cards.addWidget(card := version_card(report, *self._buttons(report)))
            if report.version.id == self._wanted:
                scroll_to(card, top=True)
        self._wanted = ""
        self._empty.setVisible(not found.reports)

    def _mark_seen(self) -> None:
        if self.found:
            self.desk.change(partial(self.desk.host.news.mark_seen, *self.found.news))

    def _buttons(self, report: Report) -> list[QWidget]:
        host, version, title = self.desk.host, report.version.id, report.remit.title
        if report.standing is Standing.ACTIVE:
            return [Button("Roll back…", partial(self._roll_back, report), name=f"Roll back: {title}")]
        if report.standing is not Standing.PROPOSED:
            return []
        reject = Button(
            "Reject", partial(self._decide, partial(host.ledger.reject, version)), name=f"Reject: {title}"
        )
        verb = "Grant and approve" if report.asks_for else "Approve"
        approve = partial(self._decide, partial(host.versions.approve, version, bool(report.asks_for)))
        return (
            [reject, Button(verb, approve, "primary", name=f"{verb}: {title}")] if report.waits else [reject]
        )

    def _roll_back(self, report: Report) -> None:
        version = report.version
        said = Label(
            f"“{report.remit.title}” goes back to {wording.named(version.contract.parent)}. "
            "This version keeps its receipts, but cannot be put into use again."
        )
        back = partial(self._decide, partial(self.desk.host.ledger.roll_back, version.id))
        Form(self, "Roll back this version?", [said], "Roll back", closing(back), danger=True)

    def _withdraw(self) -> None:
        said = Label(
            "Each version that the former evaluator tested is rolled back, with all that were built on it."
        )
        back = partial(self._decide, self.desk.host.ledger.withdraw)
        Form(self, "Withdraw the doubted versions?", [said], "Withdraw", closing(back), danger=True)

    def _decide(self, decision: Callable[[], object]) -> None:
        """A refusal can change a version's standing too."""

        def settle(problem: str = "") -> None:
            self.setEnabled(True)
            scroll_to(self, top=True)  # else another version's Approve could come under the pointer
            self.desk.background.complain(problem)
            self.desk.refresh()

        self.setEnabled(False)
        self.desk.background.run(lambda _: decision(), lambda _: settle(), settle)


class Past(Loaded[list[Report]]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._cards, self._shown = column(spacing=16), AT_FIRST
        self._more = Button("Show older versions", self._extend)
        self._empty = EmptyState(
            "clock-counter-clockwise",
            "No past versions",
            "A version that is rejected, replaced or rolled back is kept here, with the reason and receipts.",
        )
        self._empty.setMinimumHeight(340)
        self.setLayout(column(self.problem, self._cards, self._more, self._empty, spacing=16))
        self._more.hide()
        self._empty.hide()

    def load(self) -> list[Report]:
        return self.desk.host.versions.reports(*PAST)[::-1]

    def present(self, found: list[Report]) -> None:
        clear(self._cards)
        for report in found[: self._shown]:
            self._cards.addWidget(version_card(report))
        self._more.setVisible(len(found) > self._shown)
        self._empty.setVisible(not found)

    def _extend(self) -> None:
        self._shown += AT_FIRST
        self.present(self.found or [])
