"""All that is known of the chosen ability, with the ways to change it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from psos.app.learning import growth_wording as wording
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.growth.levels import Level
from psos.app.ui.growth.picture import group_of
from psos.app.ui.widgets import (
    Button,
    Label,
    MenuButton,
    add_action,
    clear,
    column,
    frame,
    led_by,
    literal,
    row,
)
from psos.app.wording import shortened
from psos.core.growth.ability import resting_on
from psos.core.growth.goals import Goal
from psos.core.growth.node import Node
from psos.core.growth.standing import Estimate

MENU_CHARS = 60


class Detail(QWidget):
    _node: Node

    def __init__(self, desk: Desk, edit: Callable[[], object]) -> None:
        super().__init__()
        self._desk, self._growth = desk, desk.host.growth
        self._nodes: Sequence[Node] = ()
        self._goals: Sequence[Goal] = ()
        self._name, self._kind, self._facts = Label(kind="heading"), Label(kind="small"), column(spacing=10)
        self.edit = Button("Edit…", edit, name="Edit this ability")
        self._delete = Button("", self._confirm_deleting, "quiet", "trash", "Delete this ability")
        actions = row(self.edit, MenuButton("Link", self._fill_links), None, self._delete, spacing=6)
        self.setLayout(
            column(column(self._name, self._kind, spacing=2), actions, self._facts, None, spacing=12)
        )

    def present(self, node: Node, nodes: Sequence[Node], goals: Sequence[Goal]) -> None:
        self._node, self._nodes, self._goals = node, nodes, goals
        self._name.say(node.ability.name)
        self._kind.say(" · ".join(word.capitalize() for word in (node.ability.area, *wording.marks(node))))
        self._delete.setVisible(not node.ability.automatic)
        clear(self._facts)
        for part in self._parts(node):
            self._facts.addWidget(part)

    def _parts(self, node: Node) -> Iterator[QWidget]:
        if node.offer:
            yield frame(column(Label(node.offer.text, "caution"), margin=10), "notice")
        yield _level("Alone", node.standing.alone, node.ability.target)
        yield _level("With help", node.standing.helped, None)
        for heading, words in wording.facts(node):
            yield frame(column(Label(heading, "small"), Label(words, selectable=True), spacing=1))

    def _fill_links(self, menu: QMenu) -> None:
        ability = self._node.ability
        barred = resting_on(ability.id, [node.ability for node in self._nodes]) | {*ability.follows}
        groups: dict[str, QMenu] = {}
        for node in self._nodes:
            if (other := node.ability.id) not in barred:
                if (group := group_of(node)) not in groups:
                    groups[group] = QMenu(literal(f"Builds on: {shortened(group, MENU_CHARS)}"), menu)
                    menu.addMenu(groups[group])
                linked = other in ability.needs
                needs = tuple(one for one in ability.needs if one != other) + (other,) * (not linked)
                link = partial(self._growth.abilities.change, ability.id, needs=needs)
                self._offer(groups[group], node.ability.name, link, linked)
        menu.addSeparator()
        for goal in self._goals:
            serves = ability.id in goal.abilities
            link_goal = partial(self._growth.goals.serve, goal.id, ability.id, not serves)
            self._offer(menu, f"Goal: {goal.text}", link_goal, serves)
        if not groups and not self._goals:
            menu.addAction("Add another ability, or a goal, to link this to").setEnabled(False)

    def _offer(self, menu: QMenu, words: str, change: Callable[[], object], checked: bool) -> None:
        add_action(menu, shortened(words, MENU_CHARS), partial(self._desk.change, change), checked)

    def _confirm_deleting(self) -> None:
        ability = self._node.ability
        delete = closing(partial(self._desk.change, partial(self._growth.abilities.remove, ability.id)))
        parts = [Label(ability.name), Label("Your courses, tasks and results are kept.", "muted")]
        Form(self, "Delete this ability?", parts, "Delete", delete, danger=True)


def _level(side: str, estimate: Estimate | None, target: float | None) -> QWidget:
    heading = led_by(
        Label(side, "strong"), Label(wording.level(estimate), "" if estimate else "muted", wrap=False)
    )
    beneath = (Level(estimate, target), Label(wording.evidence(estimate), "small")) if estimate else ()
    return frame(column(heading, *beneath, spacing=2))
