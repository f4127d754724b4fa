"""Where courses are kept, each with its agent."""

from psos.core.governance.audit import OWNER, Audit
from psos.core.identity.profile import Profiles
from psos.core.learning.course import Course
from psos.errors import PsosError
from psos.text.terms import fold
from psos.vault.dossiers import Dossiers
from psos.vault.family import Family
from psos.vault.vault import Vault

LEARNING_AGENT = "learning"
LEARNING_DOMAIN = "learning"
MOST_NAME_CHARS = 80


class Courses:
    def __init__(self, vault: Vault, profiles: Profiles, audit: Audit) -> None:
        self._vault, self._profiles, self._audit = vault, profiles, audit
        self.kept = Dossiers(vault, Course)

    def all(self) -> list[Course]:
        return self.kept.all()

    def find(self, name: str) -> Course | None:
        """By its name, in any letter case, or its id."""
        wanted = fold(" ".join(name.split()))
        return next((course for course in self.all() if wanted in (fold(course.name), course.id)), None)

    def get(self, name: str) -> Course:
        if course := self.find(name):
            return course
        there = ", ".join(course.name for course in self.all())
        raise PsosError(f"There is no course named “{name}”." + f" There is: {there}." * bool(there))

    def family(self, course: Course) -> Family:
        return Family(self._vault, course.id)

    def free_name(self, typed: str) -> str:
        name = " ".join(typed.split())
        if not 0 < len(name) <= MOST_NAME_CHARS:
            raise PsosError(f"A course's name has 1 to {MOST_NAME_CHARS} characters.")
        if self.find(name):
            raise PsosError(f"There is already a course named “{name}”.")
        return name

    def add(self, course: Course, reads: tuple[str, ...] = ()) -> Course:
        """Its agent may use the course's own domain and those that it `reads`."""
        course = course.but(name=self.free_name(course.name))
        home = self._vault.domain(course.domain)
        self._audit.record(OWNER, "create course", agent=course.agent, domains=home.id)
        self._profiles.derive(course.agent, "Course agent", LEARNING_AGENT, (home.name, *reads))
        return self.kept.add(course)

    def remove(self, course: Course) -> None:
        self._audit.record(OWNER, "delete course", agent=course.agent)
        self.kept.remove(course.id)
        self.retire_idle_agents()

    def retire_idle_agents(self) -> None:
        """Those whose course has gone, as with a domain that was shredded."""
        employed = {course.agent for course in self.all()}
        for name in self._profiles.derived_from(LEARNING_AGENT) if not self._vault.damaged else ():
            if name not in employed:
                self._profiles.retire(name)
