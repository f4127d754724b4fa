"""Starts and resumes runs of practice, one at a time."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from psos.agents.evolution.search import evolve
from psos.agents.evolution.skills.registry import SKILLS
from psos.app.doors import Doors
from psos.core.evaluation.case import Case
from psos.core.evaluation.door import Rig
from psos.core.evaluation.fitness import preset_named
from psos.core.evaluation.laboratory import Search
from psos.core.evaluation.practice import Means, Practice
from psos.core.evaluation.run import Candidate, Run, Stage
from psos.core.identity.profile import DEFAULT_AGENT, Life, Profile, Profiles
from psos.core.inference.jobs import Priority, Role
from psos.core.release.genome import Genome
from psos.core.release.kernel import LEAST_CASES, Approver, approver
from psos.core.release.ledger import Ledger
from psos.core.release.pins import Upstream
from psos.core.release.remit import Remit, remit_of, skills_of
from psos.core.release.version import Track
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.chats import Chats
from psos.vault.dossiers import Dossiers
from psos.vault.vault import DEFAULT_DOMAIN, Domain

MOST_MINUTES = 24 * 60
CANARY_CASES = 6
KEPT_RUNS = 30  # that proposed nothing


@dataclass(frozen=True)
class Wish:
    skill: str = "answer"
    minutes: float = 30
    seed: int = 0
    domain: str = ""  # the usual one or, if the agent may not use that, the first that it may
    preset: str = ""  # the skill's own
    most_calls: int | None = None
    agent: str = ""  # the first that has the skill and may read the domain


def practising(profiles: Profiles) -> list[Profile]:
    """The active agents that have skills, and tracks of their own for them."""
    return [a for a in profiles.all() if a.life is Life.ACTIVE and not a.is_for_a_course and skills_of(a)]


class Evolving:
    def __init__(self, doors: Doors, ledger: Ledger, chats: Chats) -> None:
        self.runs = Dossiers(doors.records.vault, Run)
        self._doors, self._ledger, self._chats, self._vault = doors, ledger, chats, doors.records.vault
        self._busy, self._in_hand, self._watch = threading.Lock(), "", Watch()
        self.make_way: Callable[[Watch], None] = lambda watch: None  # ends a run that began unasked

    @property
    def is_busy(self) -> bool:
        return self._busy.locked()

    def in_hand(self) -> Run | None:
        """The run that is going on, wherever it was started, as it was last saved."""
        return self.runs.find(self._in_hand) if self.is_busy else None

    def stop(self) -> None:
        if self.is_busy:
            self._watch.cancel()

    def start(self, wish: Wish, watch: Watch, search: Search = evolve) -> Run:
        self.make_way(watch)
        self._require_idle()
        return self.carry_on(self.open(wish, watch), watch, search)

    def open(self, wish: Wish, watch: Watch) -> Run:
        if not 0 < wish.minutes <= MOST_MINUTES:
            raise PsosError(f"A run takes more than 0 and up to {MOST_MINUTES:,} minutes.")
        remit, lineage = remit_of(wish.skill), self._ledger.lineage
        home = self._vault.domain(wish.domain or self.usual_domain(wish.agent or remit.agent))
        preset_named(preset := wish.preset or remit.preset)
        agent = self._practiser(wish.agent, remit, home.name)
        track = Track.of(agent, remit, self._doors.lineup(watch).model(Role.CHAT).fingerprint, home.id)
        for old in self.runs.all(Stage.NO_GAIN)[:-KEPT_RUNS]:
            self.runs.remove(old.id)
        return self.runs.add(
            Run(
                domain=home.name,
                track=track,
                preset=preset,
                seed=wish.seed,
                seconds=60 * wish.minutes,
                most_calls=wish.most_calls,
                start=lineage.running(track)[1].key,
                is_upgrade=self.awaits_upgrade(track),
            )
        )

    def usual_domain(self, agent: str) -> str:
        covers = self._ledger.lineage.holder(agent).covers
        names = (DEFAULT_DOMAIN, *(domain.name for domain in self._vault.domains()))
        return next(filter(covers, names), DEFAULT_DOMAIN)

    def prove(self, wish: Wish, genome: Genome, upstream: Upstream, watch: Watch) -> Run:
        """A run that searches for nothing, and tests a version from a lineage."""
        self.make_way(watch)
        self._require_idle()
        run, given = self.open(wish, watch), Candidate(genome=genome, operator="upstream")
        Dossiers(self._vault, Candidate).add(given.but(parent=run.id))
        run = self.runs.save(run.but(is_upgrade=True, upstream=upstream, finalist=given.id))
        return self.carry_on(run, watch)

    def awaits_upgrade(self, track: Track) -> bool:
        """Whether the program came with a version of this skill that has not been put to the owner yet."""
        lineage, remit = self._ledger.lineage, remit_of(track.skill)
        installed = Genome.of(lineage.releases.base, remit)
        if lineage.root(remit) == installed:
            return False
        tried = (version for version in lineage.versions.all() if version.figures.cases >= LEAST_CASES)
        return not any(version.artefact.genome == installed for version in tried)

    def carry_on(self, run: Run, watch: Watch, search: Search = evolve) -> Run:
        if self._doors.library.closed():
            raise PsosError("Practice waits until your exam is over.")
        self.make_way(watch)
        if not self._busy.acquire(blocking=False):
            self._require_idle()
        try:
            self._in_hand, self._watch = run.id, watch
            run = self.runs.get(run.id)
            run = Practice(run, self.means(run, watch, search)).carry_on()
        finally:
            self._busy.release()
        if run.state is Stage.PROPOSED and self._is_left_to_policy(run):
            self._ledger.approve(run.version, Approver.POLICY)
        return run

    def means(self, run: Run, watch: Watch, search: Search = evolve) -> Means:
        doors, home, remit = self._doors, self._vault.domain(run.domain), remit_of(run.track.skill)
        lineup = doors.lineup(watch, Priority.BACKGROUND)
        if (lineup.model(Role.CHAT).fingerprint, home.id) != (run.track.model, run.track.home):
            note = "The model was changed meanwhile, or a document moved into a compartment."
            self.runs.save(run.but(state=Stage.NO_GAIN, note=note, marks={}, ended=time.time()))
            raise PsosError(f"{note} Start a new run.")
        agent = self._ledger.lineage.agent_of(run.track)
        rig = Rig(doors.governance, doors.library, lineup, doors.records.memories, agent.name, home)
        has_a_procedure = any(skill.judge == "descendant" for skill in skills_of(agent))
        procedure = self._ledger.lineage.release(
            agent.name if has_a_procedure else DEFAULT_AGENT, run.track.model, [home]
        )
        return Means(
            rig, self._ledger, SKILLS[remit.name], search, procedure, lambda: self._recent(run, home), SKILLS
        )

    def _practiser(self, name: str, remit: Remit, domain: str) -> Profile:
        lineage = self._ledger.lineage
        if not name:
            able = (a for a in practising(lineage.profiles) if remit in skills_of(a) and a.covers(domain))
            if not (agent := min(able, key=lambda a: a.name != remit.agent, default=None)):
                raise PsosError(
                    f"No active agent has the {remit.name} skill and may use the {domain} domain."
                )
            return agent
        if remit not in (skills := skills_of(agent := lineage.holder(name))):
            has = ", ".join(skill.name for skill in skills) or "none that can be practised"
            raise PsosError(f"The {agent.name} agent does not have the {remit.name} skill. It has: {has}.")
        if agent.life is not Life.ACTIVE:
            raise PsosError(
                f"The {agent.name} agent is {agent.life}, and can do nothing until you activate it."
            )
        if not agent.covers(domain):
            raise PsosError(f"The {agent.name} agent may not use the {domain} domain.")
        return agent

    def _recent(self, run: Run, home: Domain) -> list[Case]:
        if run.track.skill != "answer":
            return []
        chats = [chat for chat in self._chats.find() if chat.domain == home.name][:CANARY_CASES]
        firsts = [turn for chat in chats for turn in self._chats.turns(chat.id, stop=1)]
        asked = [turn.question for turn in firsts if not turn.imported]
        return [Case(skill="answer", origin="recent", given={"question": text[:500]}) for text in asked]

    def _is_left_to_policy(self, run: Run) -> bool:
        version = self._ledger.lineage.versions.get(run.version)
        left = self._doors.preferences.current.approve_prompts and not self._ledger.asks_for(version)
        return approver(self._ledger.kind(version), left_to_policy=left) is Approver.POLICY

    def _require_idle(self) -> None:
        if self.is_busy:
            raise PsosError("A run of practice is going on already.")
