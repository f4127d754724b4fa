"""The goal portfolio: goals in the owner's order, each with the gaps in the abilities that it needs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication, QFrame, QWidget

from psos.app.learning import growth_wording as wording
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.growth.abilities import GrowthTab, Outlook
from psos.app.ui.growth.ability_form import domain_choice, labelled
from psos.app.ui.growth.checklist import Checklist
from psos.app.ui.growth.levels import Level
from psos.app.ui.tabs import work_for
from psos.app.ui.widgets import Button, EmptyState, Label, clear, column, field, frame, led_by, row
from psos.core.growth.goals import Goal, day_typed
from psos.core.growth.node import Node
from psos.core.schedule.scheduler import local_now


class GoalsTab(GrowthTab):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._goals, self._cards = desk.host.growth.goals, column(spacing=12)
        self._buttons: dict[tuple[str, str], Button] = {}
        add = partial(self._edit, None)
        advice = Label("Your goals, most important first, with how far you are from each target.", "muted")
        self._top = frame(led_by(advice, Button("Add a goal…", add, picture="plus")))
        self._empty = EmptyState(
            "flag",
            "What are you working towards?",
            "Add a goal and tick the abilities that it needs, to see how far you are from each.",
            Button("Add a goal…", add, "primary"),
        )
        self._empty.setMinimumHeight(360)
        self._top.hide()
        self._empty.hide()
        self.setLayout(column(self.problem, self._empty, self._top, self._cards, None, spacing=14))

    def present(self, found: Outlook) -> None:
        focused = next((key for key, one in self._buttons.items() if one is QApplication.focusWidget()), None)
        self._empty.setVisible(not found.goals)
        self._top.setVisible(bool(found.goals))
        self._buttons = {}
        clear(self._cards)
        for goal in found.goals:
            self._cards.addWidget(self._card(goal, found))
        if focused and (heir := self._buttons.get(focused) or self._buttons.get((focused[0], "Edit"))):
            heir.setFocus()

    def _card(self, goal: Goal, found: Outlook) -> QFrame:
        def button(words: str, picture: str, action: Callable[[], object]) -> Button:
            made = self._buttons[goal.id, words] = Button(
                "", action, "quiet", picture, f"{words}: {goal.text}"
            )
            return made

        def change(**changes: object) -> Callable[[], None]:
            return partial(self.desk.change, partial(self._goals.change, goal.id, **changes))

        is_open, last = goal.state == "open", max(one.priority for one in found.goals)
        buttons = []
        if goal.priority > 1:
            buttons.append(button("Move up", "arrow-up", change(priority=goal.priority - 1)))
        if is_open and goal.priority < last:
            buttons.append(button("Move down", "arrow-down", change(priority=goal.priority + 1)))
        buttons += [
            button("Mark as done", "check", change(state="done"))
            if is_open
            else button("Reopen", "arrow-counter-clockwise", change(state="open")),
            button("Edit", "pencil-simple", partial(self._edit, goal)),
            button("Delete", "trash", partial(self._delete, goal)),
        ]
        late = is_open and goal.by and goal.by < wording.today()
        title = Label(
            f"{goal.priority}. {goal.text}" if is_open else goal.text, "heading" if is_open else "muted"
        )
        heading = column(title, Label(wording.deadline(goal), "caution" if late else "small"), spacing=2)
        gaps = [_gap(node) for node in found.nodes if is_open and node.ability.id in goal.abilities]
        if is_open and not gaps:
            gaps = [Label("No ability is linked yet. Edit this goal to tick those that it needs.", "muted")]
        return frame(column(led_by(heading, *buttons, spacing=0), *gaps, spacing=12, margin=16), "card")

    def _edit(self, former: Goal | None) -> None:
        goal, nodes = former or Goal(text=""), self.found.nodes if self.found else ()
        text, by = field("What you want to achieve"), field("A date, if it has one, such as “in 3 weeks”")
        text.setText(goal.text)
        by.setText(f"{goal.by.day} {goal.by:%B %Y}" if goal.by else "")
        names = {
            n.ability.id: n.ability.name + (f" ({n.course})" if n.ability.automatic else "") for n in nodes
        }
        abilities, domain = (
            Checklist("Abilities that it needs", names, goal.abilities),
            domain_choice(self.desk),
        )

        def save(form: Form) -> None:
            changes, day, home = (
                {"text": text.text(), "abilities": abilities.ticked()},
                by.text(),
                domain.value(),
            )

            def work() -> Goal:
                if former:
                    return self._goals.change(former.id, **changes, by=day_typed(day, local_now()))
                return self._goals.add(goal.but(**changes, by=day_typed(day, local_now()), domain=home))

            work_for(self.desk, work, form.finish, form.complain)

        parts = [
            text,
            labelled("By", by),
            labelled("It needs", abilities if nodes else Label("Add some under Abilities.", "muted")),
            *([] if former else [labelled("Domain", domain)]),
        ]
        Form(self, "Edit this goal" if former else "Add a goal", parts, "Save", save)

    def _delete(self, goal: Goal) -> None:
        delete = closing(partial(self.desk.change, partial(self._goals.remove, goal.id)))
        Form(self, "Delete this goal?", [Label(goal.text)], "Delete", delete, danger=True)


def _gap(node: Node) -> QWidget:
    level = Level(node.standing.alone, node.ability.target)
    level.setFixedWidth(220)
    fading = " It is fading." if node.is_fading else ""
    words = column(Label(node.ability.name), Label(wording.shortfall(node) + fading, "small"), spacing=1)
    return frame(led_by(words, row(level, margin=6), spacing=16))
