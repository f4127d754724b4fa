"""The owner's abilities, goals and progress, and the watch on their dependence."""

import time
from collections.abc import Sequence
from operator import attrgetter

from psos.core.growth import dependence
from psos.core.growth.ability import Ability
from psos.core.growth.dependence import PERIOD, SNOOZE, Offer
from psos.core.growth.fading import retention
from psos.core.growth.goals import Portfolio
from psos.core.growth.graph import Graph
from psos.core.growth.histories import Histories
from psos.core.growth.node import Node
from psos.core.growth.progress import CourseProgress
from psos.core.growth.results import Result, handed_over, practice_in
from psos.core.growth.standing import standing
from psos.core.identity.profile import Profiles
from psos.core.learning.courses import Courses
from psos.core.tasks.records import Records
from psos.core.tasks.task import Task

__all__ = ["Growth", "Offer"]


class Growth:
    def __init__(self, records: Records, courses: Courses, profiles: Profiles) -> None:
        self.tools, self._tasks, self._courses, self._profiles = (
            records.tools.parsed,
            records.tasks,
            courses,
            profiles,
        )
        self.abilities, self.goals = Graph(records.vault, courses, self.tools), Portfolio(records.vault)
        self._histories = Histories(records.vault)

    def nodes(self, now: float | None = None) -> list[Node]:
        now, abilities, goals = now or time.time(), self.abilities.all(), self.goals.all()
        names = {one.id: one.name for one in abilities} | {one.id: one.name for one in self._courses.all()}
        histories = {one: self._histories.whole(one, now) for one in {a.course for a in abilities} if one}
        tasks = self._tasks.all() if any(one.tools for one in abilities) else []
        profiles = [agent for agent in self._profiles.all() if agent.takes_requests]
        nodes = []
        for ability in abilities:
            history, delegated = histories.get(ability.course), handed_over(tasks, ability.tools)
            results = _merged(history.results.get(ability.unit, []) if history else [], tasks, ability)
            course = names.get(ability.course, "")
            unit = (
                f", unit “{names[ability.unit]}”" if ability.unit in names and not ability.automatic else ""
            )
            agents = [
                a.title for a in profiles if a.covers(ability.domain) and any(map(a.has, ability.tools))
            ]
            kinds = [self.tools[tool].summary for tool in ability.tools if tool in self.tools]
            nodes.append(
                Node(
                    ability,
                    standing(results, now),
                    retention(history.traces.get(ability.unit, []), now) if history else None,
                    dependence.dependence(results, delegated, now),
                    dependence.offer(ability, results, delegated, now),
                    course,
                    (*([f"The course “{course}”{unit}"] if course else []), *kinds),
                    tuple(names[need] for need in ability.prerequisites),
                    tuple(goal for goal in goals if ability.id in goal.abilities),
                    (*([f"The agent of “{course}”"] if course else []), *agents),
                )
            )
        return nodes

    def node(self, name: str) -> Node:
        wanted = self.abilities.get(name).id
        return next(node for node in self.nodes() if node.ability.id == wanted)

    def progress(self, course: str, now: float | None = None) -> CourseProgress:
        return self._histories.whole(self._courses.get(course).id, now or time.time()).progress

    def offers(self, now: float | None = None) -> list[Offer]:
        """Quick, as it reads only what is recent, and only for critical abilities."""
        if not self.abilities.has_critical():
            return []
        now, abilities = now or time.time(), self.abilities.all()
        watched = [one for one in abilities if one.critical and one.snoozed_until <= now]
        reviews = {one: self._histories.recent(one, now) for one in {a.course for a in watched} if one}
        tasks = self._tasks.all(since=now - 2 * PERIOD) if any(one.tools for one in watched) else []
        units, offers = {one.id for one in abilities}, []
        for ability in watched:
            answers = [one for one in reviews.get(ability.course, ()) if ability.unit in ("", one.unit)]
            results, delegated = _merged(answers, tasks, ability), handed_over(tasks, ability.tools)
            teachable = ability if ability.unit in units else ability.but(unit="")
            if offer := dependence.offer(teachable, results, delegated, now):
                offers.append(offer)
        return offers

    def dismiss(self, offer_id: str, now: float | None = None) -> None:
        """For a week."""
        self.abilities.change(offer_id, snoozed_until=(now or time.time()) + SNOOZE)


def _merged(answers: Sequence[Result], tasks: Sequence[Task], ability: Ability) -> list[Result]:
    return sorted((*answers, *practice_in(tasks, ability.tools)), key=attrgetter("at"))
