"""One agent's own work, read by index, so that neither its age nor other agents' work makes that slow."""

from collections.abc import Collection, Iterable
from typing import TypeVar

from sqlalchemy import ColumnElement
from sqlmodel import col, func, literal_column, select

from psos.core.memory.memory import Episode
from psos.core.tasks.task import Task
from psos.vault.dossiers import read_from
from psos.vault.rows import DossierRow
from psos.vault.store import among
from psos.vault.vault import Domain

RECENT = 500  # tasks and episodes that an agent judges itself by
Work = TypeVar("Work", Task, Episode)


def work_of(
    agent: str, shape: type[Work], domains: Iterable[Domain], since: float = 0, limit: int = RECENT
) -> list[Work]:
    """The newest, oldest first. What the owner did themselves, as practice, is not the agent's."""
    conditions = (  # spelt out, as SQLite matches an index on an expression by its text
        DossierRow.kind == literal_column(f"'{shape.kind}'"),
        func.json_extract(DossierRow.body, literal_column("'$.agent'")) == agent,
        DossierRow.made >= since,
    )
    found = {
        one.id: one
        for home in sorted(domains, key=lambda home: home.compartment)
        for one in read_from(home, shape, conditions, col(DossierRow.made).desc(), limit)
        if not isinstance(one, Task) or one.is_work_of(agent)
    }
    return sorted(found.values(), key=lambda one: one.made)[-limit:]


def marked_wrong(tasks: Collection[str], domains: Iterable[Domain]) -> frozenset[str]:
    """Those of these tasks that the owner has corrected."""
    return _parents(tasks, domains, "practice case", _field("origin") == "correction")


def ruled_on(tasks: Collection[str], domains: Iterable[Domain]) -> frozenset[str]:
    """Those in which the owner has approved or declined an act."""
    return _parents(tasks, domains, "approval", (_field("approved") != "") | (DossierRow.state == "declined"))


def messages_of(agent: str, domains: Iterable[Domain], since: float) -> list[tuple[str, str]]:
    """The sender and the receiver of each that was delivered to it or for it."""
    sender, receiver = _field("sender"), _field("receiver")
    query = select(sender, receiver).where(
        DossierRow.kind == "message",
        DossierRow.state == "delivered",
        DossierRow.made >= since,
        (sender == agent) | (receiver == agent),
    )
    found: list[tuple[str, str]] = []
    for home in domains:
        with home.store.reading() as session:
            found += session.exec(query)
    return found


def _field(name: str) -> ColumnElement[str]:
    return func.json_extract(DossierRow.body, f"$.{name}")


def _parents(
    tasks: Collection[str], domains: Iterable[Domain], kind: str, condition: ColumnElement[bool]
) -> frozenset[str]:
    query = select(DossierRow.parent).where(
        among(DossierRow.parent, tasks), DossierRow.kind == kind, condition
    )
    found: set[str] = set()
    for home in domains if tasks else ():
        with home.store.reading() as session:
            found.update(filter(None, session.exec(query)))
    return frozenset(found)
