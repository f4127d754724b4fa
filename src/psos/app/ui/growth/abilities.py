"""The capability graph, with the chosen ability beside it."""

from dataclasses import dataclass

from PySide6.QtCore import Qt, QTimer

from psos.app.ui.controls import Choice
from psos.app.ui.desk import Desk
from psos.app.ui.growth.ability_form import edit_ability
from psos.app.ui.growth.detail import Detail
from psos.app.ui.growth.picture import Picture, group_of
from psos.app.ui.tabs import LAYOUT_MS, Loaded
from psos.app.ui.widgets import Button, EmptyState, Label, column, frame, row, scrolling
from psos.app.wording import shortened
from psos.core.growth.goals import Goal
from psos.core.growth.node import Node

GRAPH_HEIGHT, DETAIL_WIDTH = 470, 264
LEGEND = (
    "An arrow leads to what builds on an ability. The tick on a bar is your target, "
    "and a dashed outline means that you are forgetting it."
)


@dataclass(frozen=True)
class Outlook:
    nodes: list[Node]
    goals: list[Goal]


class GrowthTab(Loaded[Outlook]):
    def load(self) -> Outlook:
        return Outlook(self.desk.host.growth.nodes(), self.desk.host.growth.goals.all())


class AbilitiesTab(GrowthTab):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._wanted = ""
        self._picture, self._detail, self._group = Picture(), Detail(desk, self._edit), Choice("Show")
        self._picture.picked.connect(self._describe)
        self._picture.opened.connect(self._detail.edit.setFocus)
        self._group.activated.connect(self._draw)
        self._detail.setFixedWidth(DETAIL_WIDTH)
        self._area = scrolling(column(self._picture))
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area.setAccessibleName("Graph of your abilities")
        self._area.setFixedHeight(GRAPH_HEIGHT)
        tools = row(self._group, None, Button("Add an ability…", self._add, picture="plus"))
        graph = column(tools, frame(column(self._area, margin=2), "card"), Label(LEGEND, "small"), None)
        self._filled = frame(row(graph, self._detail, spacing=20))
        self._empty = EmptyState(
            "tree-structure",
            "What do you want to be able to do?",
            "Name an ability to see where you stand, alone and with help. "
            "The units of your courses appear here by themselves.",
            Button("Add an ability…", self._add, "primary"),
        )
        self._empty.setMinimumHeight(360)
        self._waiting = Label("Reading your results…", "muted")
        self._filled.hide()
        self._empty.hide()
        self.setLayout(column(self.problem, self._waiting, self._empty, self._filled, None))

    def present(self, found: Outlook) -> None:
        self._waiting.hide()
        self._empty.setVisible(not found.nodes)
        self._filled.setVisible(bool(found.nodes))
        groups = {group_of(node): shortened(group_of(node), 26) for node in found.nodes}
        self._group.offer({"": "Everything", **groups})
        self._group.setVisible(len(groups) > 1)
        if any(self._wanted == one.ability.id and not self._shows(one) for one in found.nodes):
            self._group.choose("")
        self._draw()

    def _shows(self, node: Node) -> bool:
        return self._group.value() in ("", group_of(node))

    def _draw(self) -> None:
        self._picture.hold(list(filter(self._shows, self.found.nodes if self.found else ())))
        self._picture.choose(self._wanted or self._picture.chosen)
        self._wanted = ""
        if self._picture.chosen:
            self._describe(self._picture.chosen)

    def _describe(self, ability: str) -> None:
        assert self.found
        tile = self._picture.tiles[ability]
        self._detail.present(tile.node, self.found.nodes, self.found.goals)
        QTimer.singleShot(LAYOUT_MS, tile, lambda: self._area.ensureWidgetVisible(tile, 0, 44))

    def _add(self) -> None:
        edit_ability(self, self.desk, self.found.nodes if self.found else (), None, self._want)

    def _edit(self) -> None:
        assert self.found
        former = self._picture.tiles[self._picture.chosen].node.ability
        edit_ability(self, self.desk, self.found.nodes, former, lambda _: None)

    def _want(self, ability: str) -> None:
        self._wanted = ability
