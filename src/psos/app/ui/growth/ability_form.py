"""The dialog that adds an ability, or edits one."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from psos.app.ui.controls import Choice
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.growth.checklist import Checklist
from psos.app.ui.tabs import work_for
from psos.app.ui.widgets import Label, Part, column, field, frame, row
from psos.app.wording import shortened
from psos.core.growth.ability import Ability, Area, suggested_tools
from psos.core.growth.node import Node
from psos.core.learning.courses import LEARNING_DOMAIN


def domain_choice(desk: Desk) -> Choice:
    names = [domain.name for domain in desk.overview.domains] or [LEARNING_DOMAIN]
    choice = Choice("Keep it in this domain", {name: name for name in names})
    choice.choose(LEARNING_DOMAIN)
    return choice


def labelled(name: str, control: Part) -> QWidget:
    label = Label(name, "muted", wrap=False)
    label.setFixedSize(110, 34)  # level with the control's first line
    layout = row(column(label, None), control)
    layout.setStretch(1, 1)
    return frame(layout)


def _feeds(nodes: Sequence[Node], ability: Ability) -> dict[str, str]:
    """By "course/unit"."""
    options = {"/": "No course"}
    for node in nodes:
        if node.course:
            options.setdefault(f"{node.ability.course}/", f"All of {shortened(node.course, 40)}")
        if node.ability.automatic and node.ability.unit:
            words = f"{shortened(node.course, 20)}: {shortened(node.ability.name, 28)}"
            options[f"{node.ability.course}/{node.ability.unit}"] = words
    options.setdefault(f"{ability.course}/{ability.unit}", "A unit that has been removed")
    return options


def edit_ability(
    parent: QWidget, desk: Desk, nodes: Sequence[Node], former: Ability | None, saved: Callable[[str], object]
) -> None:
    """Without a `former` one, it adds one."""
    growth, ability = desk.host.growth, former or Ability(name="", area=Area.SKILL)
    name, domain = field("What you want to be able to do"), domain_choice(desk)
    name.setText(ability.name)
    area, feed = (
        Choice("Area", {one: one.capitalize() for one in Area}),
        Choice("Course", _feeds(nodes, ability)),
    )
    area.choose(ability.area)
    feed.choose(f"{ability.course}/{ability.unit}")
    target = QSpinBox(minimum=1, maximum=100, suffix="%", value=round(ability.target * 100))
    target.setAccessibleName("Target")
    target.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    critical = QCheckBox("Critical: tell me if I come to depend on help")
    critical.setChecked(ability.critical)
    tools = Checklist(
        "Kinds of task", {one.name: one.summary for one in growth.tools.values()}, ability.tools
    )
    suggested: set[str] = set()

    def suggest(typed: str) -> None:
        nonlocal suggested
        if not former and set(tools.ticked()) == suggested:  # the owner's own ticks stay
            tools.tick(suggested := set(suggested_tools(typed, growth.tools)))

    def save(form: Form) -> None:
        changes: dict[str, object] = {
            "area": Area(area.value()),
            "target": target.value() / 100,
            "critical": critical.isChecked(),
            "tools": tools.ticked(),
        }
        if not ability.automatic:
            course, unit = feed.value().split("/")
            changes |= {"name": name.text(), "course": course, "unit": unit}
        if former:
            work = partial(growth.abilities.change, former.id, **changes)
        else:
            work = partial(growth.abilities.add, ability.but(**changes, domain=domain.value()))
        work_for(desk, work, partial(finish, form), form.complain)

    def finish(form: Form) -> None:
        form.finish()
        saved(ability.id)

    name.textChanged.connect(suggest)
    parts = [
        Label(ability.name, "strong") if ability.automatic else name,
        labelled("Area", area),
        labelled("Target", row(target, Label("right, without help", "muted", wrap=False), None)),
        *([] if ability.automatic else [labelled("Course", feed)]),
        labelled("Kinds of task", tools),
        *([] if former else [labelled("Domain", domain)]),
        critical,
    ]
    Form(parent, "Edit this ability" if former else "Add an ability", parts, "Save", save)
