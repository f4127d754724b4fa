"""The dossiers, of any kind, that were made from certain documents, and so must follow them or go."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlmodel import col, select, update

from psos.vault.dossiers import delete_from, follow
from psos.vault.rows import DossierRow, DossierSourceRow
from psos.vault.store import among
from psos.vault.vault import Domain, Vault


@dataclass(frozen=True)
class Derivative:
    id: str
    kind: str
    title: str


class Derivatives:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def of(self, documents: Collection[str]) -> list[Derivative]:
        linked = select(DossierSourceRow.dossier).where(among(DossierSourceRow.document, documents))
        return [one for home in self._vault.domains() for one in _list(home, col(DossierRow.id).in_(linked))]

    def kept_in(self, domain: Domain) -> list[Derivative]:
        return _list(domain, col(DossierRow.parent).is_(None))

    def all_sources(self) -> set[str]:
        found: set[str] = set()
        for domain in self._vault.domains():
            with domain.store.reading() as session:
                found.update(session.exec(select(DossierSourceRow.document).distinct()))
        return found

    def inherit(self, former: str, heir: str) -> None:
        change = update(DossierSourceRow).prefix_with("OR REPLACE")
        for domain in self._vault.domains() if former != heir else ():
            with domain.store.writing() as session:
                session.exec(change.where(col(DossierSourceRow.document) == former).values(document=heir))

    def erase(self, derivatives: Collection[Derivative]) -> None:
        for domain in self._vault.domains() if derivatives else ():
            delete_from(domain, [derivative.id for derivative in derivatives])

    def follow(self, dossier: str, compartment: Domain) -> None:
        follow(self._vault, dossier, compartment)


def _list(domain: Domain, condition: object) -> list[Derivative]:
    query = select(DossierRow.id, DossierRow.kind, DossierRow.title).where(condition)  # type: ignore[arg-type]
    with domain.store.reading() as session:
        return [Derivative(*row) for row in session.exec(query)]
