"""Habits, with a box for each day of one week."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QFrame, QGridLayout, QMenu, QWidget

from psos.agents.specialists.development.wording import tally, weeks_before
from psos.app.ui.controls import Choice, pill
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.growth.ability_form import labelled
from psos.app.ui.tabs import work_for
from psos.app.ui.widgets import Button, Label, MenuButton, add_action, clear, column, field, frame, led_by
from psos.core.development.habit import WEEK, Habit, Standing, how_often, spoken
from psos.vault.vault import DEFAULT_DOMAIN

TONES = {Standing.KEPT: "good", Standing.SLIPPING: "wary"}
DAY_WIDTH = 34
CENTRE = Qt.AlignmentFlag.AlignCenter


class HabitsCard(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._desk, self._habits = desk, desk.host.weeks.habits
        self._boxes: dict[tuple[str, date], QCheckBox] = {}
        self._grid, self._advice = QGridLayout(), Label(kind="muted")
        self._grid.setColumnStretch(0, 1)
        self._grid.setVerticalSpacing(10)
        add = Button("Add a habit…", partial(self._edit, None), picture="plus")
        self.setLayout(column(led_by(Label("Habits", "heading"), add), self._advice, self._grid, margin=16))

    def present(self, habits: Sequence[Habit], monday: date, today: date) -> None:
        focused = next((key for key, box in self._boxes.items() if box is QApplication.focusWidget()), None)
        self._advice.say(
            "" if habits else "Name something that you want to do regularly, and tick it off here."
        )
        days = [monday + timedelta(at) for at in range(WEEK.days)]
        self._boxes = {}
        clear(self._grid)
        for at, day in enumerate(days if habits else (), 1):
            name = Label(f"{day:%a}", "strong" if day == today else "small", wrap=False)
            name.setAlignment(CENTRE)
            name.setMinimumWidth(DAY_WIDTH)
            self._grid.addWidget(name, 0, at)
        for line, habit in enumerate(habits, 1):
            standing = habit.standing(monday, today)
            counts = Label(f"{tally(habit, monday)}. {weeks_before(habit, monday)}", "small")
            self._grid.addWidget(frame(column(Label(habit.name), counts, spacing=1)), line, 0)
            for at, day in enumerate(days, 1):
                self._grid.addWidget(self._box(habit, day, today), line, at, CENTRE)
            self._grid.addWidget(pill(standing.capitalize(), TONES.get(standing, "neutral")), line, 8, CENTRE)
            more = MenuButton("", partial(self._offer, habit), "quiet", "dots-three")
            more.setAccessibleName(f"More: {habit.name}")
            self._grid.addWidget(more, line, 9)
        if focused in self._boxes:
            self._boxes[focused].setFocus()

    def _box(self, habit: Habit, day: date, today: date) -> QWidget:
        box = self._boxes[habit.id, day] = QCheckBox()
        box.setAccessibleName(f"{habit.name}, {spoken(day)}")
        box.setChecked(day in habit.days)
        box.setEnabled(day <= today)
        box.clicked.connect(lambda on: self._desk.change(partial(self._habits.tick, habit.id, day, on)))
        return box

    def _offer(self, habit: Habit, menu: QMenu) -> None:
        def changing(work: Callable[[], object]) -> Callable[[], None]:
            return partial(self._desk.change, work)

        words, state = (
            ("Let it rest", "resting") if habit.state == "active" else ("Take it up again", "active")
        )
        delete = closing(changing(partial(self._habits.remove, habit.id)))
        warning = f"“{habit.name}” goes, with all its ticks."
        add_action(menu, "Edit…", partial(self._edit, habit))
        add_action(menu, words, changing(partial(self._habits.change, habit.id, state=state)))
        add_action(
            menu,
            "Delete…",
            lambda: Form(self, "Delete this habit?", [Label(warning)], "Delete", delete, True),
        )

    def _edit(self, former: Habit | None) -> None:
        name = field("What you want to do, such as “Run”")
        often = Choice("How often", {str(days): how_often(days).capitalize() for days in range(1, 8)})
        domains = (domain.name for domain in self._desk.overview.domains if not domain.compartment)
        home = Choice("Domain", {domain: domain.capitalize() for domain in domains})
        name.setText(former.name if former else "")
        often.choose(str(former.per_week if former else 3))
        home.choose(DEFAULT_DOMAIN)

        def save(form: Form) -> None:
            text, days = name.text(), int(often.value())
            work = (
                partial(self._habits.change, former.id, name=text, per_week=days)
                if former
                else partial(self._habits.add, text, days, home.value() or DEFAULT_DOMAIN)
            )
            work_for(self._desk, work, form.finish, form.complain)

        parts = [name, labelled("How often", often), *([] if former else [labelled("Domain", home)])]
        Form(self, "Edit this habit" if former else "Add a habit", parts, "Save", save)
