"""What the owner does with courses: make, look into, change and delete them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from psos.agents.learning.authoring import author
from psos.agents.learning.authoring.wish import Wish
from psos.app.learning.preparation import Preparation, unit_of
from psos.app.learning.sources import Sources
from psos.app.learning.staff import Staff
from psos.app.librarian import Librarian
from psos.core.learning.card import Card, Overruling
from psos.core.learning.course import Course, Unit
from psos.core.learning.courses import LEARNING_AGENT, LEARNING_DOMAIN
from psos.core.learning.exercise import BLANK, MOST_ANSWER_CHARS, Exercise, Form, Mark
from psos.core.schedule.agenda import Item
from psos.core.schedule.scheduler import local_now
from psos.core.sources import Source
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.terms import fold
from psos.text.times import find_when
from psos.vault.library.documents import Document
from psos.vault.library.library import Scope
from psos.vault.vault import home_for

MOST_AIM_CHARS = 400
MOST_DOCUMENTS = 500
MOST_NEW_PER_DAY = 500
SHOWN = ("new", "seen", "suspended", "rejected", "stale")  # exam questions stay unseen


@dataclass(frozen=True)
class Part:
    """A unit, with how far the owner is in it."""

    unit: Unit
    cards: int
    seen: int
    reserved: int
    needs: list[str]  # by name


class Curriculum:
    def __init__(
        self, staff: Staff, librarian: Librarian, sources: Sources, preparation: Preparation
    ) -> None:
        self._staff, self._courses, self._doors = staff, staff.courses, staff.doors
        self._librarian, self._sources, self._preparation = librarian, sources, preparation

    def create(self, wish: Wish, documents: Sequence[Document], watch: Watch, domain: str = "") -> Course:
        """Its outline alone: `Preparation` writes the rest. Without documents, the name is the topic."""
        name, library = self._courses.free_name(wish.name), self._doors.library
        if (
            len(wish.aim) > MOST_AIM_CHARS
            or len(wish.language) > MOST_AIM_CHARS
            or len(documents) > MOST_DOCUMENTS
        ):
            raise PsosError(
                f"A course has an aim of up to {MOST_AIM_CHARS} characters, and {MOST_DOCUMENTS} documents."
            )
        named = library.domains(Scope(domains=(domain or LEARNING_DOMAIN, *(d.domain for d in documents))))
        home = found if (found := home_for("course", named)).compartment else named[0]
        scope = library.scope_of(documents, tuple(one.name for one in named))
        watch.report("Laying out the course")
        read = scope.but(domains=tuple(dict.fromkeys(d.domain for d in documents)) or scope.domains)
        outlines = author.outline(
            self._doors.for_study(read, watch, self._doors.reader(read, LEARNING_AGENT)),
            wish,
            [Source.of(d) for d in documents],
        )
        units = [unit_of(outline, position, documents) for position, outline in enumerate(outlines)]
        course = Course(
            name=name,
            aim=wish.aim.strip(),
            language=wish.language.strip(),
            origin="documents" if documents else "topic",
            domain=home.name,
            units=tuple(unit.id for unit in units),
        )
        course = self._courses.add(course, scope.domains)
        try:
            self._courses.family(course).put(*units)
        except PsosError:
            self._courses.remove(course)
            raise
        return course

    def documents_at(self, paths: Sequence[Path], watch: Watch, domain: str = "") -> list[Document]:
        """Adds them to the library first, or reads them again. What is new goes to the learning domain."""
        library, found = self._doors.library, list[Document]()
        for path in paths:
            held = library.added_from(str(path), (domain,) if domain else ())
            if path.exists() or not held:
                outcome = self._librarian.add([path], watch, domain or (None if held else LEARNING_DOMAIN))
                if outcome.failed and not (outcome.added or outcome.unchanged):
                    raise PsosError(f"{outcome.failed[0].path}: {outcome.failed[0].reason}")
            found += library.under([str(path)], (domain,) if domain else ())
        return list({document.id: document for document in found}.values())

    def update(self, course: Course, watch: Watch) -> str:
        """Reads its files again, rewrites what has changed, and says what was set aside."""
        self._courses.require_no_exam(course)
        paths = (Path(path) for document in self._sources.of(course) for path in document.paths)
        self._librarian.add([path for path in paths if path.is_file()], watch)
        self._preparation.draft(course, watch)
        return self._sources.note_changes(course)

    def parts(self, course: Course) -> list[Part]:
        self._courses.require_no_exam(course)
        family = self._courses.family(course)
        units, counts = (
            family.all(Unit),
            Counter(family.fields(Card, ("unit", "state"), "new", "seen", "reserved")),
        )
        names = {unit.position: unit.outline.name for unit in units}
        return [
            Part(
                unit,
                counts[unit.id, "new"] + counts[unit.id, "seen"],
                counts[unit.id, "seen"],
                counts[unit.id, "reserved"],
                [names[position] for position in unit.outline.needs if position in names],
            )
            for unit in units
        ]

    def cards(self, course: Course, query: str = "", limit: int = 500) -> list[Card]:
        """The first that hold `query`, in the course's order."""
        self._courses.require_no_exam(course)
        family, wanted = self._courses.family(course), fold(query.strip())
        rows = family.fields(Card, ("position", "id", "exercise.question", "exercise.answer"), *SHOWN)
        ids = [row[1] for row in sorted(rows) if wanted in fold(f"{row[2]} {row[3]}")][:limit]
        found = family.among(Card, ids)
        return [found[card] for card in ids if card in found]

    def edit(self, course: Course, card: str, **changes: object) -> Card:
        """`changes` are fields of its exercise. Its schedule and history stay."""
        with self._courses.changing:
            found = self._card(course, card)
            exercise = found.exercise.but(**changes)
            if exercise.answer != found.exercise.answer:  # what went with the old answer is no longer true
                choices = tuple(
                    exercise.answer if c == found.exercise.answer else c for c in exercise.choices
                )
                stays = exercise.answer in exercise.choices
                exercise = exercise.but(also=(), solution="", choices=exercise.choices if stays else choices)
            _require_whole(exercise)
            edited = found.but(exercise=exercise, edited=True)
            return self._put(course, _in_use(edited) if found.state == "stale" else edited)

    def reject(self, course: Course, card: str, rejected: bool = True) -> Card:
        """It is never asked again, nor written again, unless it is taken back."""
        with self._courses.changing:
            found = self._card(course, card)
            return self._put(course, found.but(state="rejected") if rejected else _in_use(found))

    def image(self, course: Course, digest: str) -> bytes:
        return self._courses.kept.attachment(course.id, digest)

    def configure(
        self,
        course: Course,
        name: str | None = None,
        new_per_day: int | None = None,
        paused: bool | None = None,
    ) -> Course:
        with self._courses.changing:
            course = self._courses.get(course.id)
            if name is not None:
                is_own = self._courses.find(name) == course
                course = course.but(name=" ".join(name.split()) if is_own else self._courses.free_name(name))
            if new_per_day is not None:
                if not 0 <= new_per_day <= MOST_NEW_PER_DAY:
                    raise PsosError(f"A day has from 0 to {MOST_NEW_PER_DAY} new cards.")
                course = course.but(new_per_day=new_per_day)
            if paused is not None:
                course = course.but(state="paused" if paused else "active")
            return self._courses.kept.save(course)

    def reminder(self, course: Course) -> Item | None:
        return next(iter(self._doors.records.agenda.items.all("open", "ringing", parent=course.id)), None)

    def remind(self, course: Course, words: str) -> Item | None:
        """Such as "every day at 8". No words end the reminder."""
        items, found = self._doors.records.agenda.items, find_when(words[:200], local_now())
        if words.strip() and not found:
            raise PsosError("Say when, such as “every day at 8” or “weekdays at 18:30”.")
        if earlier := self.reminder(course):
            items.remove(earlier.id)
        if not found:
            return None
        return items.add(Item(parent=course.id, what="reminder", text=f"Study {course.name}", when=found[0]))

    def recheck(self, course: Course, watch: Watch) -> list[tuple[Overruling, Mark]]:
        """How today's marker judges each answer whose mark the owner has corrected."""
        self._courses.require_no_exam(course)
        cases = self._courses.family(course).all(Overruling)
        return [(case, self._staff.mark_afresh(course, case.exercise, case.answer, watch)) for case in cases]

    def _card(self, course: Course, card: str) -> Card:
        self._courses.require_no_exam(course)
        found = self._courses.family(course).among(Card, [card]).get(card)
        if not found or found.state == "reserved":
            raise PsosError(f"“{course.name}” has no card “{card}”.")
        return found

    def _put(self, course: Course, card: Card) -> Card:
        self._courses.family(course).put(card)
        return card


def _in_use(card: Card) -> Card:
    return card.but(state="seen" if card.recall.last else "new")


def _require_whole(exercise: Exercise) -> None:
    texts = (exercise.question, exercise.answer)
    if not all(0 < len(text.strip()) <= MOST_ANSWER_CHARS for text in texts):
        raise PsosError(f"A question and its answer each have 1 to {MOST_ANSWER_CHARS:,} characters.")
    if exercise.form is Form.CLOZE and BLANK not in exercise.question:
        raise PsosError(f"This question needs a gap, written {BLANK}.")
    if exercise.form is Form.CHOICE and (
        exercise.answer not in exercise.choices or len(set(exercise.choices)) < 2
    ):
        raise PsosError("This question needs two choices or more, and the answer must be one of them.")
    if exercise.form is Form.PYTHON and "assert" not in exercise.tests:
        raise PsosError("This question needs at least one `assert` to test it.")
