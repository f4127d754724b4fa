"""Where courses are kept, each with its agent."""

import threading

from psos.core.governance.audit import OWNER, Audit
from psos.core.identity.profile import HEALTH, Profiles
from psos.core.learning.closure import Closure
from psos.core.learning.course import Course, Unit
from psos.errors import PsosError
from psos.text.terms import fold
from psos.vault.dossiers import Dossiers
from psos.vault.family import Family
from psos.vault.library.library import IN_AN_EXAM
from psos.vault.vault import Vault

LEARNING_AGENT = "learning"
LEARNING_DOMAIN = "learning"
MOST_NAME_CHARS = 80


class Courses:
    def __init__(self, vault: Vault, profiles: Profiles, audit: Audit) -> None:
        self._vault, self._profiles, self._audit = vault, profiles, audit
        self.kept, self.closure = Dossiers(vault, Course), Closure(vault)
        self.changing = threading.RLock()  # held from reading a course's records to saving them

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

    def is_in_exam(self, course: Course) -> bool:
        """Also if the exam is of another course on the same documents."""
        return any(
            exam.parent == course.id
            or any(unit.sources & exam.sources for unit in self.family(course).all(Unit))
            for exam in self.closure.exams()
        )

    def require_no_exam(self, course: Course) -> None:
        if self.is_in_exam(course):
            raise PsosError(IN_AN_EXAM)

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
        parent = self._profiles.get(LEARNING_AGENT)
        scope = parent.scope.but(domains=self._allowed((home.name, *reads)))
        self._profiles.add(parent.but(name=course.agent, title="Course agent", scope=scope))
        return self.kept.add(course)

    def confine(self, course: Course, domains: tuple[str, ...]) -> None:
        """Its agent follows the documents that the owner moves, within what the learning agent may read."""
        profile = self._profiles.get(course.agent)
        allowed = self._allowed(domains)
        if set(allowed) != set(profile.scope.domains):
            self._profiles.revise(profile.but(scope=profile.scope.but(domains=allowed)))

    def remove(self, course: Course) -> None:
        self._audit.record(OWNER, "delete course", agent=course.agent)
        self.kept.remove(course.id)
        self.retire_idle_agents()

    def retire_idle_agents(self) -> None:
        """Those whose course has gone, as with a domain that was shredded."""
        employed = {course.agent for course in self.all()}
        for agent in self._profiles.all() if not self._vault.damaged else ():
            if agent.is_for_a_course and agent.name not in employed:
                self._profiles.remove(agent.name)

    def _allowed(self, domains: tuple[str, ...]) -> tuple[str, ...]:
        """To make a course of health documents is to consent that its own agent reads them."""
        covers = self._profiles.get(LEARNING_AGENT).covers
        return tuple(name for name in dict.fromkeys(domains) if name == HEALTH or covers(name))
