"""Where abilities are kept: those that the owner names, and one for each unit of each course."""

import threading
import time
from collections.abc import Iterator, Mapping

from psos.core.growth.ability import Ability, Emphasis, one_line, resting_on, tools_named
from psos.core.learning.course import Course, Unit
from psos.core.learning.courses import MOST_NAME_CHARS, Courses
from psos.core.tasks.manifest import Manifest
from psos.errors import PsosError
from psos.text.terms import fold
from psos.vault.dossiers import Dossier, Dossiers
from psos.vault.vault import Vault

SETTINGS = Emphasis.model_fields.keys() - Dossier.model_fields.keys()


def _emphasis_id(ability: str) -> str:
    return f"of-{ability}"


class Graph:
    def __init__(self, vault: Vault, courses: Courses, tools: Mapping[str, Manifest]) -> None:
        self._courses, self._tools = courses, tools
        self._named, self._emphases = Dossiers(vault, Ability), Dossiers(vault, Emphasis)
        self._changing = threading.Lock()  # or two links, each harmless, could close a circle

    def all(self) -> list[Ability]:
        """Without their links to what has been removed."""
        courses = {course.id: course for course in self._courses.all()}
        emphases = {emphasis.id: emphasis for emphasis in self._emphases.all()}
        found = [one if one.course in courses else one.but(course="", unit="") for one in self._named.all()]
        for course in courses.values():
            for one in self._parts_of(course):
                emphasis = emphases.get(_emphasis_id(one.id))
                found.append(one.but(**emphasis.model_dump(include=SETTINGS)) if emphasis else one)
        there = {one.id for one in found}
        return [one.but(needs=tuple(need for need in one.needs if need in there)) for one in found]

    def has_critical(self) -> bool:
        return any(one.critical for kept in (self._named, self._emphases) for one in kept.all())

    def get(self, name: str) -> Ability:
        """By its id, or its name in any letter case. The owner's own comes before a unit of that name."""
        wanted = fold(" ".join(name.split()))
        found = [one for one in self.all() if wanted in (one.id, fold(one.name))]
        if not found:
            raise PsosError(f"There is no ability “{name}”.")
        if len(found) > 1 and found[0].automatic:
            ids = ", ".join(one.id for one in found)
            raise PsosError(f"Several units are named “{name}”. Give one of their ids: {ids}.")
        return found[0]

    def add(self, ability: Ability) -> Ability:
        with self._changing:
            return self._named.add(self._checked(ability, was_critical=False))

    def change(self, name: str, /, **changes: object) -> Ability:
        with self._changing:
            former = self.get(name)
            ability = former.but(**changes)
            if former.automatic and any(getattr(former, f) != changes[f] for f in changes.keys() - SETTINGS):
                raise PsosError(f"“{former.name}” has its name and its questions from its course.")
            ability = self._checked(ability, former.critical)
            if not ability.automatic:
                return self._named.save(ability)
            emphasis = Emphasis(id=_emphasis_id(ability.id), **ability.model_dump(include=SETTINGS))
            self._courses.family(self._courses.get(ability.course)).put(emphasis)
            return ability

    def remove(self, name: str) -> Ability:
        if (ability := self.get(name)).automatic:
            raise PsosError(f"“{ability.name}” is part of a course, and goes when that does.")
        self._named.remove(ability.id)
        return ability

    def _parts_of(self, course: Course) -> Iterator[Ability]:
        """A course without units stands for itself."""
        units = self._courses.family(course).all(Unit)
        ids = {unit.position: unit.id for unit in units}
        whole = Ability(
            id=course.id, name=course.name, domain=course.domain, course=course.id, automatic=True
        )
        for unit in units:
            follows = tuple(ids[need] for need in unit.outline.needs if need in ids)
            yield whole.but(id=unit.id, name=unit.outline.name, unit=unit.id, follows=follows)
        if not course.units and not units:
            yield whole

    def _checked(self, ability: Ability, was_critical: bool) -> Ability:
        graph = {one.id: one for one in self.all()}
        if not ability.automatic:
            ability = ability.but(name=one_line(ability.name, "An ability's name", MOST_NAME_CHARS))
            others = (one for one in graph.values() if not one.automatic and one.id != ability.id)
            if any(fold(one.name) == fold(ability.name) for one in others):
                raise PsosError(f"There is already an ability named “{ability.name}”.")
        if not 0 < ability.target <= 1:
            raise PsosError("A target is over 0% and at most 100%.")
        if ability.course:
            self._courses.get(ability.course)
        above = resting_on(ability.id, graph.values())
        for need in ability.needs:
            if need not in graph:
                raise PsosError("An ability that it builds on has been removed.")
            if need in above:
                raise PsosError(
                    f"Building “{ability.name}” on “{graph[need].name}” would go round in a circle."
                )
        return ability.but(
            needs=tuple(dict.fromkeys(ability.needs)),
            tools=tools_named(ability.tools, self._tools),
            critical_since=ability.critical_since if was_critical else time.time(),
        )
