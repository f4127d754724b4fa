"""Gathers what the records say of one agent, and of no other."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version

from psos.app.doors import Doors
from psos.core.effects import sandbox
from psos.core.governance.credentials import MAIL
from psos.core.identity.profile import Action, Life
from psos.core.identity.selves.footing import Footing, Relations, Runtime
from psos.core.identity.selves.witness import DISTRIBUTION
from psos.core.identity.signing import Forged
from psos.core.identity.worklog import marked_wrong, messages_of, work_of
from psos.core.imaging import extra
from psos.core.inference.jobs import Role
from psos.core.memory.memory import Episode
from psos.core.release.release import base_of, versions_in
from psos.core.tasks.task import Task

LATELY_SECONDS = 30 * 24 * 3600


def footing_of(doors: Doors, name: str) -> Footing:
    governance, records = doors.governance, doors.records
    agent = governance.profiles.get(name).name
    law, domains = governance.law(agent), records.vault.domains()
    tasks, episodes = work_of(agent, Task, domains), work_of(agent, Episode, domains)
    return Footing(
        law=law,
        constitution=governance.charter.current().version,
        is_stopped=governance.stop.halted,
        runtime=_runtime(doors, agent),
        tools={name: tool for name, tool in records.tools.items() if name in law.agent.scope.tools},
        lacking=_lacking(doors, agent),
        uninstalled={} if extra.is_installed() else {"imaging": extra.MISSING},
        accounts=tuple(governance.credentials.accounts(agent)),
        tasks=tasks,
        episodes=episodes,
        corrected=marked_wrong([task.id for task in tasks], domains),
        scheduled=tuple(i.id for i in records.agenda.open() if i.what == "task" and i.agent == agent),
        habits=[m for m in records.memories.all() if m.habit and m.keeper == agent],
        relations=_relations(doors, agent),
    )


def _runtime(doors: Doors, agent: str) -> Runtime:
    lineage, models = doors.lineage, doors.models.active()
    runtime = Runtime(version(DISTRIBUTION), doors.releases.base.id, models)
    if not (chat := models.get(Role.CHAT)):
        return runtime
    profile = doors.governance.profiles.get(agent)
    usual = [domain for domain in doors.records.vault.chosen(()) if profile.covers(domain.name)]
    release = lineage.release(agent, chat.fingerprint, usual).id
    versions = filter(None, map(lineage.versions.find, versions_in(release)))
    good = doors.governance.known_good.of(agent, chat.fingerprint)
    return replace(
        runtime,
        release=base_of(release),
        versions=tuple((approved.track.skill, approved.id) for approved in versions),
        known_good=good.release if good else "",
    )


def _lacking(doors: Doors, agent: str) -> dict[Action, str]:
    credentials, lacking = doors.governance.credentials, {Action.TEST: sandbox.unavailable() or ""}
    if MAIL not in credentials.accounts():
        lacking[Action.MESSAGE] = "There is no mail account yet."
    elif MAIL not in credentials.accounts(agent):
        lacking[Action.MESSAGE] = "You have not lent me the mail account."
    return lacking


def _relations(doors: Doors, agent: str) -> Relations:
    peers = {}
    for peer in doors.governance.profiles.all():
        if peer.name != agent and peer.life is Life.ACTIVE and not peer.is_for_a_course:
            with suppress(Forged):  # one that may do nothing is no peer
                peers[peer.name] = doors.governance.contacts.of(peer.name)
    delivered = messages_of(agent, doors.records.vault.domains(), time.time() - LATELY_SECONDS)
    return Relations(
        peers,
        sent=Counter(receiver for sender, receiver in delivered if sender == agent),
        received=Counter(sender for sender, receiver in delivered if receiver == agent),
    )
