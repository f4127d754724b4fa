"""A small course made by hand, and someone to sit it."""

import time

from psos.app.learning.preparation import unit_of
from psos.core.learning.card import Card, Occasion, Review
from psos.core.learning.course import Course, Lesson, Outline, Stretch
from psos.core.learning.exercise import Exercise, Form
from psos.core.learning.sitting import Stage
from psos.core.sources import Citation
from psos.progress import Watch

DAY = 24 * 3600
HEIGHTS = {
    "Foothills": {"Arven": 310, "Brecca": 420, "Corvo": 530, "Dunmor": 640},
    "Summits": {"Elsker": 2750, "Fenwick": 2860, "Garrow": 2970, "Hollin": 3080},
}
TEXT = "\n\n".join(
    f"# {unit}\n\n" + " ".join(f"Mount {name} is {height} metres high." for name, height in peaks.items())
    for unit, peaks in HEIGHTS.items()
)


def height_course(host, document, name="Peaks"):
    """Two units of three cards, and one more in each that is kept for exams."""
    text, units, cards = host.librarian.library.home(document).text(document.id), [], []
    for position, (title, peaks) in enumerate(HEIGHTS.items()):
        stretch = Stretch(document=document.id, start=0, end=len(text))
        unit = unit_of(Outline(name=title, stretches=(stretch,), needs=(0,) * position), position, [document])
        units.append(unit.but(state="ready", lesson=Lesson(text=f"About the {title}.")))
        for number, (peak, height) in enumerate(peaks.items()):
            quote = f"Mount {peak} is {height} metres high."
            where = {
                "document": document.id,
                "source": document.paths[0],
                "dated": document.dated,
                "page": None,
            }
            exercise = Exercise(
                form=Form.NUMERIC,
                question=f"How many metres high is Mount {peak}?",
                answer=str(height),
                transfer=number == 3,
                citation=Citation(**where, start=text.index(quote), quote=quote),
            )
            state, at = "reserved" if exercise.transfer else "new", position * 1000 + number
            cards.append(
                Card(state=state, unit=unit.id, position=at, exercise=exercise, sources=unit.sources)
            )
    course = Course(name=name, domain="learning", units=tuple(unit.id for unit in units))
    course = host.courses.add(course, (document.domain,))
    host.courses.family(course).put(*units, *cards)
    return course


class Pupil:
    def __init__(self, host, course):
        self.course, self.now, self.scene = course, time.time(), None
        self.sit_at(host)

    def sit_at(self, host):
        self.host, self.sittings = host, host.school.sittings
        self.sittings.clock = lambda: self.now

    def begin(self, occasion="practice", **options):
        self.scene = self.sittings.begin(self.course, Occasion(occasion), Watch(), **options)
        self.sitting = self.scene.sitting
        return self

    def __getattr__(self, move):
        def make(*arguments, **options):
            watch = () if move == "show" else (Watch(),)
            self.now += 1
            self.scene = getattr(self.sittings, move)(self.sitting, *arguments, *watch, **options)
            return self

        return make

    @property
    def key(self):
        return self.stored(Card)[self.scene.turn.card].exercise.answer

    def finish(self, is_right=True, **options):
        while self.scene.stage is not Stage.OVER:
            if self.scene.stage is not Stage.ASKING:
                self.advance()
            elif is_right:
                self.answer(self.key, **options)
            else:
                self.show() if self.scene.is_tutored else self.answer("1", **options)
        return self.sittings.report(self.sitting)

    def stored(self, shape, *states):
        return {one.id: one for one in self.host.courses.family(self.course).all(shape, *states)}

    @property
    def reviews(self):
        return sorted(self.stored(Review).values(), key=lambda review: review.made)

    @property
    def ready(self):
        return self.host.school.timetable.of(self.course, self.now)
