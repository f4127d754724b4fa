"""What there is to study today, and the offers that come from the watch on dependence."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from psos.app.learning.curriculum import Part
from psos.app.learning.growth import Offer
from psos.app.learning.timetable import Ready
from psos.app.tasks import Brief
from psos.app.ui.controls import Flow
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.learn.keys import keeping_focus
from psos.app.ui.learn.pane import Pane
from psos.app.ui.learn.steps import EXAM, STUDY_MORE, next_step
from psos.app.ui.widgets import Button, Label, MenuButton, add_action, card, clear, column, frame, led_by
from psos.app.wording import MODES, shortened
from psos.core.learning.card import Occasion
from psos.core.learning.course import Course
from psos.core.tasks.task import Mode, Task
from psos.vault.vault import DEFAULT_DOMAIN


@dataclass(frozen=True)
class Homework:
    ready: list[Ready]
    offers: list[tuple[Offer, Course | None]]


class Learning(Pane[Homework]):
    presented = Signal()

    def __init__(self, classroom: Classroom) -> None:
        super().__init__(classroom)
        self._cards = column()
        self.setLayout(column(self.problem, self._cards))
        self.desk.day_changed.connect(self.refresh)

    @property
    def is_clear(self) -> bool:
        return self.found == Homework([], [])

    def load(self) -> Homework:
        everything = self.classroom.school.timetable.all(time.time())
        courses = {ready.course.id: ready.course for ready in everything}
        offers = [(offer, courses.get(offer.course)) for offer in self.desk.host.growth.offers()]
        return Homework([ready for ready in everything if ready.has_work], offers)

    def present(self, found: Homework) -> None:
        with keeping_focus(self):
            clear(self._cards)
            if lines := [*map(self._course, found.ready), *(self._offer(*offer) for offer in found.offers)]:
                self._cards.addWidget(section := card("Learning", *lines))
                section.show()
        self.presented.emit()

    def _course(self, ready: Ready) -> QWidget:
        course, step, detail = ready.course, next_step(ready), str(ready)
        if step.resumes and step.occasion is Occasion.EXAM:
            detail += ". Chat and Library are closed on this subject."
        sit = Button(step.name, partial(self.classroom.sit, course, step), name=f"{step.name}: {course.name}")
        return frame(led_by(column(Label(course.name), Label(detail, "small"), spacing=2), sit))

    def _offer(self, offer: Offer, course: Course | None) -> QWidget:
        dismiss = partial(self.desk.change, partial(self.desk.host.growth.dismiss, offer.id))
        buttons = [*self._remedies(offer, course), Button("Not now", dismiss, "quiet")]
        for button in buttons:
            button.setAccessibleDescription(offer.text)
        latest = f"The latest: {shortened(offer.request, 140)}" if offer.request and not course else ""
        words = column(Label(offer.text, selectable=True), Label(latest, "small"), spacing=2)
        return frame(column(words, Flow(buttons), margin=12), "theirs")

    def _remedies(self, offer: Offer, course: Course | None) -> Iterator[Button]:
        if course:
            yield Button("Lesson", partial(self._teach, course, offer.unit))
            yield Button(EXAM.name, partial(self.classroom.sit, course, EXAM))
        elif offer.request:
            yield MenuButton("Do it myself", partial(self._offer_modes, offer))
        else:
            yield Button("Go to Learn", partial(self.desk.page_wanted.emit, "Learn"))

    def _teach(self, course: Course, unit: str) -> None:
        def begin(parts: list[Part]) -> None:
            if found := next((p.unit for p in parts if p.unit.id == unit and p.unit.lesson.text), None):
                self.classroom.read(course, found)
            else:
                self.classroom.sit(course, STUDY_MORE)

        self.desk.background.run(lambda _: self.classroom.school.curriculum.parts(course), begin)

    def _offer_modes(self, offer: Offer, menu: QMenu) -> None:
        for mode in (Mode.TUTOR, Mode.EXAMINER):
            add_action(menu, ": ".join(MODES[mode]), partial(self._take_over, offer, mode))

    def _take_over(self, offer: Offer, mode: Mode) -> None:
        def opened(task: Task) -> None:
            self.desk.errands.run(task.id, partial(tasks.resume, task.id))
            self.desk.look_at_day()

        tasks, brief = (
            self.desk.host.tasks,
            Brief(offer.workspace, mode, domain=offer.domain or DEFAULT_DOMAIN),
        )
        self.desk.background.run(lambda _: tasks.open(offer.request, brief), opened)
