"""From what a request is to the one agent that takes it: gates first, then the ranking. Pure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from psos.agents.routing.reading import Reading
from psos.agents.routing.settings import Settings
from psos.core.identity.profile import Profile
from psos.core.routing import ranking
from psos.core.routing.gates import Demand, Domains, obstacle
from psos.core.routing.ranking import Settled
from psos.core.routing.route import Contender, Fit, Route

FOLDER = "a folder"
ANY_SUBJECT = 0.5  # how near every request is to an agent that has no subject of its own
MOST_OTHERS = 4


@dataclass(frozen=True)
class Candidate:
    profile: Profile
    nearness: float | None = None  # of the request to its subject, if it has one
    unready: frozenset[str] = frozenset()  # tools that it has, and cannot use just now

    @property
    def is_on_its_subject(self) -> bool:
        return self.nearness is not None and self.nearness > ANY_SUBJECT


@dataclass(frozen=True)
class Choosing:
    reading: Reading
    candidates: Sequence[Candidate]  # of equals, the first wins
    domains: Domains
    settings: Settings
    weights: Fit
    named: str = ""
    has_folder: bool = False
    outcomes: Sequence[Settled] = field(default_factory=tuple)

    def route(self) -> Route:
        lines, reading = self.reading.lines(), self.reading
        sorts = reading.within(line := self._line(lines))
        demand = reading.demands[reading.best(sorts)]
        passed, stopped = self._gated(sorts)
        if not passed and demand.otherwise and (passed := self._gated({demand.otherwise: lines[line]})[0]):
            demand = reading.demands[demand.otherwise]
        nearly = (
            other for other, chance in lines.items() if other != line and chance >= self.settings.nearly
        )
        others = [
            *passed[1:],
            *(one for other in nearly for one in self._gated(reading.within(other))[0][:1]),
        ]
        winner = passed[0] if passed else Contender(name="", title="", kind=demand.kind)
        return Route(
            agent=winner.name,
            title=winner.title,
            kind=winner.kind,
            tool=winner.tool,
            sure=round(lines[line], 3),
            why=self._why(winner, demand, stopped) if passed else self._why_not(demand, stopped),
            others=tuple({one.name: one for one in others if one.name != winner.name}.values())[:MOST_OTHERS],
            ranking=tuple(passed),
            stopped=tuple(one for one in stopped if one not in passed),
            is_named=bool(passed) and winner.name == self.named,
        )

    def _line(self, lines: Mapping[str, float]) -> str:
        """The likeliest, unless the owner named an agent that could serve a less likely one."""
        first = next(iter(lines))
        if not self.named or self.reading.demands[self.reading.best(self.reading.within(first))].refusal:
            return first
        for line, chance in lines.items():
            passed = self._gated(self.reading.within(line))[0] if chance >= self.settings.when_named else ()
            if any(one.name == self.named for one in passed):
                return line
        return first

    def _gated(self, sorts: Mapping[str, float]) -> tuple[list[Contender], list[Contender]]:
        contenders = [self._contender(candidate, sorts) for candidate in self.candidates]
        passed = sorted(
            (one for one in contenders if one.fit), key=lambda c: (c.name != self.named, -c.score)
        )
        return passed, [one for one in contenders if not one.fit]

    def _contender(self, candidate: Candidate, sorts: Mapping[str, float]) -> Contender:
        """It passes if it may take the sorts that make up most of the chance, as one is easily mistaken."""
        agent, demands = candidate.profile, self.reading.demands
        shut = {label: obstacle(agent, demands[label], self.domains) for label in sorts}
        own = {label: chance for label, chance in sorts.items() if not shut[label]}
        listed = Contender(name=agent.name, title=agent.title or agent.name)
        if (share := sum(own.values()) / (sum(sorts.values()) or 1)) <= 0.5:
            label = self.reading.best([label for label in sorts if shut[label]] or sorts)
            return listed.but(kind=demands[label].kind, obstacle=shut[label])
        fit = self._fit(candidate, demand := demands[self.reading.best(own)], share)
        score = round(ranking.score(fit, self.weights), 3)
        return listed.but(kind=demand.kind, tool=demand.tool, fit=fit, score=score)

    def _fit(self, candidate: Candidate, demand: Demand, share: float) -> Fit:
        agent, wanted = candidate.profile, self.domains.wanted(demand)
        covered = sum(map(agent.covers, wanted)) / len(wanted) if self.domains.named else 1
        forms = {*demand.inputs, *demand.outputs, *[FOLDER] * self.has_folder}
        taken = forms.intersection((*agent.scope.inputs, *agent.scope.outputs))
        ready = [tool for tool in demand.tools if agent.has(tool) and tool not in candidate.unready]
        chosen = ranking.preference(self.outcomes, agent.name, demand.kind)
        return Fit(
            domain=round(covered * (ANY_SUBJECT if candidate.nearness is None else candidate.nearness), 3),
            kind=round(share, 3),
            form=round(len(taken) / len(forms), 3) if forms else 1,
            readiness=round(len(ready) / len(demand.tools), 3) if demand.tools else 1,
            success=round(ranking.success(self.outcomes, agent.name, demand.kind), 3),
            preference=1 if agent.name == self.named else round(chosen, 3),
        )

    def _why(self, winner: Contender, demand: Demand, stopped: Sequence[Contender]) -> str:
        if winner.name == self.named:
            return "You asked for this agent."
        is_its_own = any(c.profile.name == winner.name and c.is_on_its_subject for c in self.candidates)
        why = f"This is {demand.says}" + ", and on this agent's own subject" * is_its_own
        for passed_over in (one for one in stopped if one.name == self.named):
            why += f", and the {passed_over.name} agent {passed_over.obstacle}"
        return f"{why}."

    def _why_not(self, demand: Demand, stopped: Sequence[Contender]) -> str:
        meant = {c.profile.name for c in self.candidates if demand.kind in c.profile.scope.task_kinds}
        reasons = (f"the {one.name} agent {one.obstacle}" for one in stopped if one.name in meant)
        return f"No agent covers this: {demand.refusal or next(reasons, f'none is for {demand.kind}')}."
