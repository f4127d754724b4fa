"""How one run of practice went: its fitness over the generations, its family tree, and what it dropped."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame

from psos.app.improving import wording
from psos.app.improving.reports import RunReport
from psos.app.learning.growth_charts import Chart, Series
from psos.app.ui.controls import Choice, fact
from psos.app.ui.desk import Desk
from psos.app.ui.growth.plot import Plot
from psos.app.ui.improve.family import Family
from psos.app.ui.tabs import Loaded
from psos.app.ui.widgets import EmptyState, Label, card, clear, column
from psos.app.wording import moment
from psos.core.evaluation.run import Fate
from psos.core.release.remit import remits

MOST_POINTS = 40
MOST_DROPPED = 30
TICKS = 25  # the axis ends at multiples of 4%, so that its quarters are whole


@dataclass(frozen=True)
class Practised:
    titles: dict[str, str]  # of the runs, newest first
    chosen: RunReport | None


class Runs(Loaded[Practised]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._wanted = ""  # the newest when it comes into sight, unless the owner has picked one
        self._choice, self._cards = Choice("Run of practice"), column(spacing=16)
        self._choice.setMinimumWidth(150)
        self._choice.activated.connect(lambda: self.reveal(self._choice.value()))
        self._empty = EmptyState(
            "barbell",
            "No practice yet",
            "Press “Practise now” under Now. Each variant that I try shows up here, the failures too.",
        )
        self._empty.setMinimumHeight(340)
        self.setLayout(column(self.problem, self._choice, self._cards, self._empty, spacing=16))
        self._choice.hide()
        self._empty.hide()

    def reveal(self, run: str) -> None:
        self._wanted = run
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._wanted = ""

    def load(self) -> Practised:
        versions = self.desk.host.versions
        titles = {
            run.id: f"{remits()[run.track.skill].title} · "
            f"{wording.whose(versions.agent_of(run.track), run.domain)} · {moment(run.made)}"
            for run in reversed(versions.runs())
        }
        chosen = self._wanted if self._wanted in titles else next(iter(titles), "")
        return Practised(titles, versions.run(chosen) if chosen else None)

    def present(self, found: Practised) -> None:
        clear(self._cards)
        self._choice.offer(found.titles)
        self._choice.setVisible(bool(found.chosen))
        self._empty.setVisible(not found.chosen)
        if report := found.chosen:
            self._choice.choose(report.run.id)
            self._wanted = self._wanted or report.run.id
            for made in _cards(report):
                self._cards.addWidget(made)


def fitness_chart(report: RunReport) -> Chart | None:
    if len(generations := report.generations()) < 2:
        return None
    step = ceil(len(generations) / MOST_POINTS)
    numbers, best, means = zip(*generations[:-1:step], generations[-1], strict=True)
    low = floor(min(means) * TICKS)
    return Chart(
        "Fitness over the generations",
        "On the cases that it practised. This guides the search, and proves nothing.",
        across="Generation",
        up="Fitness",
        labels=tuple(map(str, numbers)),
        series=(Series("Best so far", best), Series("Mean of the generation", means)),
        span=(low / TICKS, max(low + 1, ceil(max(best) * TICKS)) / TICKS),
    )


def _cards(report: RunReport) -> Iterator[QFrame]:
    state = f" {wording.standing(report.proposal)}." if report.proposal else ""
    said = Label(wording.outcome(report), selectable=True)
    yield card("Outcome", said, Label(wording.effort(report) + state, "muted"))
    if chart := fitness_chart(report):
        yield card(chart.title, Label(chart.summary, "muted"), Plot(chart))
    if len(report.kept) > 1:
        yield card("Family tree", Family(report))
    if dropped := [c for c in report.candidates if c.state is not Fate.KEPT]:
        lines = [
            fact(
                f"Generation {c.generation}", Label(f"{wording.made_by(c)}. {wording.why_dropped(report, c)}")
            )
            for c in dropped[:MOST_DROPPED]
        ]
        more = f"… and {len(dropped) - MOST_DROPPED:,} more" if len(dropped) > MOST_DROPPED else ""
        yield card("Dropped or refused", *lines, Label(more, "small"))
