"""Gathers one agent's work in a period for its dashboard. Compartments add to the counts, and no text."""

import time
from collections.abc import Sequence

from sqlmodel import col, func, select

from psos.agents.answering.answer import Status
from psos.app.doors import Doors
from psos.app.improving.corrections import correction_of
from psos.core.identity.dashboard import Measure, Work, measures
from psos.core.identity.profile import DEFAULT_AGENT, Profile
from psos.core.identity.worklog import marked_wrong, ruled_on, work_of
from psos.core.memory.memory import Episode
from psos.core.release.receipts import Outcome
from psos.core.release.version import Track
from psos.core.tasks.task import Task
from psos.errors import PsosError
from psos.records import Record
from psos.vault.rows import DossierRow, TurnRow
from psos.vault.store import among
from psos.vault.vault import Domain

USUAL_DAYS, MOST_DAYS = 30, 3660
MOST_TASKS = 2000
DAY_SECONDS = 24 * 3600


class Dashboard(Record):
    agent: str
    days: int
    measures: dict[str, Measure]
    note: str = ""


class Dashboards:
    def __init__(self, doors: Doors) -> None:
        self._doors = doors

    def of(self, name: str, days: int = USUAL_DAYS) -> Dashboard:
        if not 1 <= days <= MOST_DAYS:
            raise PsosError(f"The period is from 1 to {MOST_DAYS:,} days.")
        agent, domains = self._doors.governance.profiles.get(name), self._doors.records.vault.domains()
        since, note = time.time() - days * DAY_SECONDS, ""
        tasks = work_of(agent.name, Task, domains, since, MOST_TASKS)
        if len(tasks) == MOST_TASKS:
            since, note = tasks[0].made, f"It counts only the time of its last {MOST_TASKS:,} tasks."
        ids, answers = [task.id for task in tasks], _answers(agent.name, domains, since)
        statuses, verdicts = list(answers.values()), self._verdicts(agent, since)
        work = Work(
            tasks=tasks,
            episodes=work_of(agent.name, Episode, domains, since, MOST_TASKS),
            ruled_on=ruled_on(ids, domains),
            corrected=marked_wrong(ids, domains),
            answered=statuses.count(Status.ANSWERED),
            declined=statuses.count(Status.DECLINED),
            answers_corrected=_corrected(list(answers), domains),
            activated=verdicts.count("activate"),
            rolled_back=verdicts.count("roll back"),
        )
        return Dashboard(agent=agent.name, days=days, measures=measures(work), note=note)

    def _verdicts(self, agent: Profile, since: float) -> list[str]:
        return [
            decision.verdict
            for decision, outcome in self._doors.lineage.receipts.outcomes()
            if outcome is Outcome.COMMITTED
            and decision.at >= since
            and Track.named(decision.track).is_of(agent)
        ]


def _answers(agent: str, domains: Sequence[Domain], since: float) -> dict[str, str]:
    """The status of each answer from documents, and each refusal to give one, by its turn."""
    status, by = (func.json_extract(TurnRow.details, f"$.{name}") for name in ("status", "agent"))
    query = select(col(TurnRow.id), status).where(
        TurnRow.asked >= since,
        among(status, (Status.ANSWERED, Status.DECLINED)),
        func.coalesce(func.nullif(by, ""), DEFAULT_AGENT) == agent,
    )
    found: dict[str, str] = {}
    for home in domains:
        with home.store.reading() as session:
            found.update(session.exec(query).all())
    return found


def _corrected(turns: Sequence[str], domains: Sequence[Domain]) -> int:
    query, found = select(DossierRow.id).where(among(DossierRow.id, map(correction_of, turns))), set[str]()
    for home in domains if turns else ():
        with home.store.reading() as session:
            found.update(session.exec(query))
    return len(found)
