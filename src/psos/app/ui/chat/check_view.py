"""What “Check this” found, under its answer."""

from functools import partial

import shiboken6
from PySide6.QtWidgets import QFrame, QWidget

from psos.agents.answering.fact_check import Verdict
from psos.agents.evolution.tower import Checked, Tower
from psos.app.chatting.talk import Turn
from psos.app.improving.checking import HEADLINES, check_turn
from psos.app.ui.desk import Desk
from psos.app.ui.quote_card import QuoteCard
from psos.app.ui.widgets import Label, ProgressRow, clear, column, frame, row
from psos.progress import Progress, Watch

TONES = {Verdict.CONFIRMED: "good", Verdict.REFUTED: "bad", Verdict.INCONCLUSIVE: "wary"}
LEADS = {Verdict.CONFIRMED: "Confirmed", Verdict.REFUTED: "Refuted", Verdict.INCONCLUSIVE: "Not established"}


class CheckView(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._desk, self._watch, self._cited = desk, Watch(), set[str]()
        self._progress, self._found = ProgressRow(self.drop), column(spacing=12)
        self.setLayout(column(self._progress, self._found, spacing=0, margin=16))
        self.hide()
        desk.changed.connect(self._drop_if_forgotten)

    def check(self, turn: Turn) -> None:
        host = self._desk.host

        def work(watch: Watch) -> Tower:
            return check_turn(host.doors, turn, host.conversations.setup(turn.chat).scope, watch)

        def is_wanted() -> bool:
            return shiboken6.isValid(self) and self._watch is watch

        self.drop()
        self._progress.report(Progress("Checking"))
        self.show()
        self._watch = watch = self._desk.background.run(
            work,
            lambda tower: self._present(tower) if is_wanted() else None,
            lambda problem: self._fail(problem) if is_wanted() else None,
            lambda progress: self._progress.report(progress) if is_wanted() else None,
        )

    def drop(self) -> None:
        self._watch.cancel()
        self._watch, self._cited = Watch(), set()
        clear(self._found)
        self.hide()

    def _drop_if_forgotten(self) -> None:
        if not self._cited <= {document.id for document in self._desk.overview.documents}:
            self.drop()

    def _fail(self, problem: str) -> None:
        self.drop()
        self._desk.background.complain(problem)

    def _present(self, tower: Tower) -> None:
        self._progress.hide()
        self._cited = {cited.document for one in tower.claims for cited in one.citations}
        parts = [frame(row(Label(HEADLINES[tower.verdict], TONES[tower.verdict], wrap=False), None))]
        parts += map(self._claim, tower.claims)
        parts += [Label(f"{tower.gap.why} {tower.gap.needs}", "caution")] if tower.gap else []
        for part in (*parts, Label(tower.description, "small")):
            self._found.addWidget(part)

    def _claim(self, one: Checked) -> QFrame:
        parts: list[QWidget] = [Label(f"{LEADS[one.verdict]}: {one.claim}", selectable=True)]
        if one.correction and not one.correction.startswith("“"):  # a quote is shown below
            parts.append(Label(f"Instead: {one.correction}", selectable=True))
        if one.rival:
            parts.append(Label(f"It could be: {one.rival}", selectable=True))
        for cited in one.citations:
            show = partial(self._desk.view_wanted.emit, cited.document, cited.start, cited.quote)
            parts.append(
                QuoteCard(cited.source, cited.page, cited.dated, f"“{cited.quote}”", show, work=cited.work)
            )
        return frame(column(*parts, spacing=6))
