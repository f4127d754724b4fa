"""Calendars in the window: adding and removing them, and the events of a day."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from psos.app.ui.controls import Choice
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing, file_kinds, pick_files
from psos.app.ui.tabs import scroll_to
from psos.app.ui.widgets import Button, Label, card, column, frame, led_by, row, scrolling, tooltip
from psos.app.wording import shortened
from psos.core.calendars.calendars import SUFFIXES, Calendar
from psos.core.calendars.events import Meeting
from psos.core.schedule.scheduler import local_now
from psos.progress import Watch
from psos.text.counting import counted
from psos.vault.vault import DEFAULT_DOMAIN

MOST_MEETINGS = 200
Meetings = list[tuple[Meeting, Calendar]]


def pick_calendars(parent: QWidget, desk: Desk) -> None:
    pick_files(
        parent, "Add a calendar", partial(offer_calendars, parent, desk), file_kinds("Calendars", SUFFIXES)
    )


def offer_calendars(parent: QWidget, desk: Desk, paths: list[Path]) -> None:
    """Ask where these belong, then add them."""
    domain = Choice("Domain", {domain.name: domain.name for domain in desk.overview.domains})
    domain.choose(DEFAULT_DOMAIN)
    advice = "Its events show on Today, and follow the file. An encrypted copy is kept in this domain:"
    reading = Label(kind="small")

    def add(form: Form) -> None:
        def work(watch: Watch) -> None:
            for path in paths:
                desk.host.calendars.add(path, local_now().date(), watch, chosen)

        def added(_: object) -> None:
            form.finish()
            desk.page_wanted.emit("Today")
            desk.look_at_day()

        def refused(problem: str) -> None:
            if not watch.cancelled:
                reading.say("")
            form.complain(problem)
            desk.look_at_day()  # those before it are there

        # The default leaves a calendar that is already there in its domain.
        chosen = "" if domain.value() == DEFAULT_DOMAIN else domain.value()
        form.agree.setEnabled(False)
        reading.say("Reading…")
        watch = desk.background.run(work, added, refused)
        form.rejected.connect(lambda: watch.cancel())

    what = (
        f"the calendar “{shortened(paths[0].name, 60)}”"
        if len(paths) == 1
        else counted(len(paths), "calendar")
    )
    Form(parent.window(), f"Add {what}", [Label(advice, "muted"), domain, reading], "Add", add)


def show_day(parent: QWidget, desk: Desk, day: date, title: str = "") -> None:
    """With all that its events say. `title` names one to point out."""

    def load(watch: Watch) -> Meetings:
        zone = local_now().tzinfo
        assert zone
        return desk.host.calendars.meetings(day, 1, zone, watch)

    def show(meetings: Meetings) -> None:
        if not parent.isVisible():  # it has been locked meanwhile
            return
        shown = (
            meetings[:MOST_MEETINGS] + [m for m in meetings[MOST_MEETINGS:] if m[0].event.title == title][:1]
        )
        lines = [meeting_line(*pair, day, in_full=True) for pair in shown]
        for (meeting, _), line in zip(shown, lines, strict=True):
            if meeting.event.title == title:
                line.setProperty("kind", "pointed")
                scroll_to(line)
        area = scrolling(column(*lines, Label("" if lines else "No events.", "muted"), None, spacing=2))
        area.setAccessibleName("Events")
        area.setMinimumWidth(560)
        area.setFixedHeight(min(380, 60 + 70 * len(lines)))
        Form(parent.window(), f"{day:%A}, {day.day} {day:%B %Y}", [area], "Close", cancellable=False)

    desk.background.run(load, show)


def meeting_line(meeting: Meeting, calendar: Calendar, day: date, in_full: bool = False) -> QFrame:
    event, last = meeting.event, meeting.last_day
    hours = Label(meeting.hours_on(day), "muted", wrap=False)
    hours.setFixedWidth(hours.fontMetrics().horizontalAdvance("00:00–00:00") + 8)
    hours.setAlignment(Qt.AlignmentFlag.AlignTop)
    facts = (event.place, f"until {last:%a} {last.day} {last:%b}" * (last > day), calendar.name * in_full)
    words = column(
        Label(event.title, selectable=True),
        Label(" · ".join(filter(None, facts)), "small", selectable=True),
        Label(event.notes * in_full, "small", selectable=True),
        spacing=2,
    )
    layout = row(hours, words, spacing=12, margin=8 * in_full)
    layout.setStretch(1, 1)
    return frame(layout)


def calendar_card(parent: QWidget, desk: Desk, calendars: list[Calendar]) -> QFrame:
    def line(calendar: Calendar) -> QFrame:
        name = Label(shortened(calendar.name, 80))
        name.setToolTip(tooltip(calendar.path))
        facts = f"{counted(calendar.events, 'event')} · {Path(calendar.path).name} · {calendar.domain}"
        words = column(name, Label(facts, "small"), Label(" ".join(calendar.notes), "caution"), spacing=2)
        remove = _remover(parent, desk, calendar)
        return frame(led_by(words, Button("", remove, "quiet", "x", f"Remove the calendar: {name.text()}")))

    return card("Calendars", *map(line, calendars))


def _remover(parent: QWidget, desk: Desk, calendar: Calendar) -> Callable[[], object]:
    fate = (
        "Its file is away, so this may be the only copy." if calendar.is_away else "Its file stays as it is."
    )
    remove = closing(partial(desk.change, partial(desk.host.calendars.remove, calendar)))
    title = f"Remove the calendar “{shortened(calendar.name, 60)}”?"
    return lambda: Form(parent.window(), title, [Label(fate, "muted")], "Remove", remove, danger=True)
