"""How an agent has done in a period: seven measures, each with its counts and its definition."""

from functools import partial

from PySide6.QtWidgets import QFrame, QGridLayout, QMenu, QProgressBar

from psos.app.dashboards import USUAL_DAYS, Dashboard
from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.controls import Choice
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Label, MenuButton, add_action, clear, column, frame, led_by, row
from psos.core.identity.dashboard import Measure

PERIODS = {"7": "Last 7 days", "30": "Last 30 days", "90": "Last 90 days", "365": "Last year"}
# Each row of tiles. Coverage stands beside completion, as either means little without the other.
ROWS = (
    ("completion", "coverage"),
    ("recovery", "tool_first_rate"),
    ("interventions", "regressions"),
    ("cost",),
)
BAR_STEPS = 1000


class DashboardTab(AgentTab[Dashboard]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._days, self._period = USUAL_DAYS, Choice("Period", PERIODS)
        self._period.choose(str(self._days))
        self._period.currentIndexChanged.connect(self._turn_to_period)
        self._note, self._tiles = Label(kind="muted"), QGridLayout()
        self._tiles.setSpacing(14)
        for at in range(2):
            self._tiles.setColumnStretch(at, 1)
        top = led_by(column(self._note), self._period, spacing=16)
        self.setLayout(column(self.problem, top, self._tiles, spacing=16))

    def load(self) -> Dashboard:
        return self.desk.host.dashboards.of(self.agent, self._days)

    def present(self, found: Dashboard) -> None:
        has_any = any(measure.value is not None for measure in found.measures.values())
        usual = "Counted from this agent's own tasks and answers."
        empty = "This agent has had no task or question in this period. Give it one in Chat."
        self._note.say(found.note or (usual if has_any else empty))
        clear(self._tiles)
        for down, names in enumerate(ROWS):
            for across, name in enumerate(names):
                self._tiles.addWidget(self._tile(found.measures[name]), down, across, 1, 2 // len(names))

    def _turn_to_period(self) -> None:
        self._days = int(self._period.value())
        self.refresh()

    def _tile(self, measure: Measure) -> QFrame:
        top = row(Label(measure.name, "strong", wrap=False), None)
        if measure.links:
            behind = MenuButton("Tasks", partial(self._offer_tasks, measure), "quiet")
            behind.setAccessibleName(f"The latest tasks that count against {measure.name.lower()}")
            top.addWidget(behind)
        top.addStrut(28)
        figure = Label(measure.figure, "muted" if measure.value is None else "figure", wrap=False)
        parts = column(
            top, row(figure, None, Label(measure.beside, "muted", wrap=False)), spacing=6, margin=18
        )
        if measure.value is not None and measure.figure.endswith("%"):
            bar = QProgressBar(textVisible=False, maximum=BAR_STEPS, value=round(measure.value * BAR_STEPS))
            bar.setAccessibleName(measure.name)
            parts.addWidget(bar)
        parts.addWidget(Label(measure.detail, selectable=True))
        parts.addStretch(1)
        parts.addWidget(Label(measure.definition, "small"))
        return frame(parts, "card")

    def _offer_tasks(self, measure: Measure, menu: QMenu) -> None:
        for link in reversed(measure.links):
            add_action(menu, link.label.capitalize(), partial(self.desk.link_wanted.emit, link))
