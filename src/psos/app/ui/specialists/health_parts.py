"""What the views of the Health tab share."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from psos.app.ui.desk import Desk
from psos.app.ui.tasks.approval import review
from psos.app.ui.widgets import Button, tooltip
from psos.app.wording import shortened
from psos.core.sources import Excerpt
from psos.core.tasks.task import State, Task
from psos.progress import Watch

NAME_CHARS = 32


def source_button(desk: Desk, quote: Excerpt) -> Button:
    """It opens the record at the quote."""
    page = f", page {quote.page}" if quote.page else ""
    show = partial(desk.view_wanted.emit, quote.source.document, quote.start, quote.text)
    button = Button(shortened(quote.source.name, NAME_CHARS) + page, show, "link")
    button.setAccessibleName(f"Open the source {quote.source.name}: {quote.text}")
    button.setToolTip(tooltip(quote.text))
    return button


def start(
    asker: QWidget,
    desk: Desk,
    opened: Callable[[], Task],
    done: Callable[[Task], object],
    refused: Callable[[str], object],
) -> None:
    """A form's own fields take the answer to any question, so the task does not stay to wait for one."""
    tasks = desk.host.tasks

    def work(watch: Watch) -> Task:
        task = tasks.resume(opened().id, watch)
        if task.question:
            tasks.delete(task.id)
        return task

    def ended(task: Task) -> None:
        if task.question or task.state not in (State.DONE, State.WAITING):
            refused(task.summary)
        else:
            done(task)
            if task.state is State.WAITING:
                review(asker, desk, task.id)
        desk.refresh()

    desk.background.run(work, ended, refused)
