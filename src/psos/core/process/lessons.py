"""A lesson from a task. It reaches Learn through the broker, and becomes a unit of one course per domain."""

from collections.abc import Sequence

from psos.core.broker.broker import MOST_CHARS, Broker
from psos.core.broker.message import Fate, Message
from psos.core.governance.constitution import Purpose
from psos.core.governance.guard import Guard
from psos.core.identity.profile import Action
from psos.core.learning.card import POSITIONS_PER_UNIT, Card
from psos.core.learning.course import Course, Lesson, Outline, Unit
from psos.core.learning.courses import LEARNING_AGENT, Courses
from psos.core.learning.exercise import Exercise
from psos.core.tasks.task import Task
from psos.errors import PsosError
from psos.vault.dossiers import Dossiers
from psos.vault.vault import Vault


def hand_to_learn(
    guard: Guard, vault: Vault, task: Task, outline: Outline, text: str, exercises: Sequence[Exercise]
) -> tuple[Course, bool]:
    """The course, and whether the lesson is new. One that is there stays as the owner has studied it."""
    governance, home = guard.governance, vault.domain(task.domain)
    if Purpose.LEARNING not in guard.law().constitution.purposes(home.name, home.compartment):
        why = f"Your constitution does not let the {home.name} domain be used for learning."
        raise guard.refusal(Action.READ, why)
    courses = Courses(vault, governance.profiles, governance.audit)
    if there := Dossiers(vault, Unit).find(unit_id := f"lesson-{task.id}"):
        return courses.get(there.parent or ""), False
    lesson = Message(
        type="lesson",
        parent=task.id,
        sender=guard.agent,
        receiver=LEARNING_AGENT,
        text=text[:MOST_CHARS],
        carries=frozenset({home.name}),
        sources=task.sources,
    )
    if (posted := Broker(governance, vault).post(lesson)).state is not Fate.DELIVERED:
        raise PsosError(f"The lesson did not reach Learn. {posted.reason}")
    course = _course_in(courses, home.name)
    position = len(course.units)
    unit = Unit(
        id=unit_id, state="ready", position=position, outline=outline, lesson=Lesson(text=posted.text)
    )
    cards = (
        Card(unit=unit.id, position=position * POSITIONS_PER_UNIT + at, exercise=one, sources=task.sources)
        for at, one in enumerate(exercises)
    )
    courses.family(course).put(course := course.but(units=(*course.units, unit.id)), unit, *cards)
    return course, True


def _course_in(courses: Courses, domain: str) -> Course:
    if found := next((one for one in courses.all() if (one.origin, one.domain) == ("tasks", domain)), None):
        return found
    aim = "Do by hand what agents have done for you"
    return courses.add(Course(name=f"Lessons from {domain} tasks", aim=aim, origin="tasks", domain=domain))
