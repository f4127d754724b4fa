"""The reminders that are set, and the instructions on record that could be."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from psos.agents.specialists.health.instructions import Instruction
from psos.app.specialists.health import Chart
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.specialists.health_parts import source_button, start
from psos.app.ui.widgets import Button, Label, card, clear, column, field, frame, led_by, row
from psos.core.schedule.agenda import Item
from psos.core.schedule.scheduler import local_now

MOST_SHOWN = 40
HOW = "A reminder here is always a clinician's, and you confirm it. I never choose a dose or a schedule."
WHEN = "When, such as “every day at 8am and 8pm”"


class RemindersView(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._cards = desk, column(spacing=12)
        told = Button("My clinician told me…", self._ask_what_was_said, picture="plus")
        self.setLayout(column(led_by(Label(HOW, "small"), told, spacing=14), self._cards, spacing=12))

    def present(self, chart: Chart) -> None:
        clear(self._cards)
        lines = list(map(self._set, chart.reminders)) or [Label("None yet. They ring on Today.", "muted")]
        self._cards.addWidget(card("Your reminders", *lines))
        if offered := chart.instructions:
            more = Label(
                f"… and {len(offered) - MOST_SHOWN:,} older ones" * (len(offered) > MOST_SHOWN), "small"
            )
            self._cards.addWidget(card("In your records", *map(self._offered, offered[:MOST_SHOWN]), more))

    def _set(self, item: Item) -> QFrame:
        when = item.when.described(local_now()) if item.when else ""
        words = column(
            Label(item.text, selectable=True), Label(when[:1].upper() + when[1:], "small"), spacing=2
        )
        remove = partial(self._desk.change, partial(self._desk.host.health.remove, item.id))
        return frame(led_by(words, Button("", remove, "quiet", "x", f"Remove: {item.text}")))

    def _offered(self, one: Instruction) -> QFrame:
        dates = (("Given", one.given), ("due", one.due), ("until", one.ends))
        detail = Label(", ".join(f"{name} {day}" for name, day in dates if day), "small", wrap=False)
        under = row(detail, source_button(self._desk, one.quote), None)
        remind = Button("Remind me…", partial(self._ask_when, one), name=f"Remind me: {one.text}")
        return frame(led_by(column(Label(f"“{one.text}”", selectable=True), under, spacing=0), remind))

    def _ask_when(self, one: Instruction) -> None:
        when = field(WHEN if one.kind != "follow-up" else "When, or leave this empty for the record's date")
        parts = [Label(f"“{one.text}”"), when]
        Form(self, "Set a reminder", parts, "Go on", lambda form: self._start(form, "", one.key, when.text()))

    def _ask_what_was_said(self) -> None:
        who, what, when = (
            field("Who, such as “Dr Lee” or “my physio”"),
            field("What they told you"),
            field(WHEN),
        )

        def submit(form: Form) -> None:
            if who.text().strip() and what.text().strip():
                self._start(
                    form, f"My clinician said ({who.text().strip()}): {what.text().strip()}", "", when.text()
                )
            else:
                form.complain("Say who told you, and what.")

        Form(self, "A reminder from your clinician", [who, what, when], "Go on", submit)

    def _start(self, form: Form, words: str, instruction: str, when: str) -> None:
        form.agree.setEnabled(False)
        opened = partial(
            self._desk.host.health.open_reminder, words, instruction=instruction, when=when.strip()
        )
        start(self, self._desk, opened, lambda _: form.finish(), form.complain)
