"""One agent's reading of records: whose work it may see, and the traces that this leaves in its own task.

A task that repeats words from another domain's records goes when that domain is shredded.
"""

from collections.abc import Collection

from psos.core.governance.audit import Audit
from psos.core.governance.guard import Guard
from psos.core.identity.contact import obstacle
from psos.core.tasks.records import Records
from psos.core.tasks.task import Task
from psos.vault.vault import Domain, Vault


def barrier(reader: Guard, agent: str) -> str:
    """Why the reader may not see this agent's work, if it may not. A retired agent's stays readable."""
    contacts, name = reader.governance.contacts, reader.agent
    return "" if agent == name else obstacle(agent, contacts.of(agent), name, contacts.of(name))


def note_trace(guard: Guard, domains: Collection[Domain]) -> None:
    if domains and guard.meter:  # only a task keeps what it is told
        guard.record("quote records", part="trace", domains=" ".join(domain.id for domain in domains))


def quoted_by(task: str, audit: Audit, vault: Vault) -> set[str]:
    """The names of the domains whose records it repeats."""
    events = (event for event in audit.stating("task", task) if event.facts.get("part") == "trace")
    quoted = {domain for event in events for domain in event.facts["domains"].split()}
    return {domain.name for domain in vault.domains() if domain.id in quoted}


def may_build_on(former: Task, guard: Guard, records: Records) -> bool:
    """For "it" in the owner's next message, where another agent did the last task."""
    quoted = [
        records.vault.domain(name) for name in quoted_by(former.id, guard.governance.audit, records.vault)
    ]
    allowed = not barrier(guard, former.agent) and all(guard.law().agent.covers(d.name) for d in quoted)
    guard.record("build on", allowed, about=former.id)
    note_trace(guard, quoted if allowed else ())
    return allowed


def remove_traces(audit: Audit, records: Records) -> None:
    if records.vault.damaged:  # a domain that cannot be opened is not gone
        return
    there = {domain.id for domain in records.vault.domains()}
    for event in audit.stating("part", "trace"):
        if not there.issuperset(event.facts["domains"].split()):
            task = records.tasks.find(event.facts["task"])
            while task:  # a part's result is repeated in the task that it was handed over from
                records.tasks.remove(task.id)
                task = records.tasks.find(task.primary)
