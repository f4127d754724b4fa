"""The children of one dossier, where there may be very many: a course's cards and reviews."""

import math
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any

from sqlalchemy.dialects.sqlite import insert
from sqlmodel import col, func, select

from psos.errors import PsosError
from psos.vault.dossiers import D, Dossier, as_row, compartment_of, follow, home_of, read_from
from psos.vault.rows import DossierRow, DossierSourceRow
from psos.vault.store import among
from psos.vault.vault import Domain, Vault

ROWS_AT_ONCE = 2000


class Family:
    def __init__(self, vault: Vault, parent: str) -> None:
        self._vault, self.parent = vault, parent

    def put(self, *dossiers: Dossier) -> None:
        """Adds or replaces all in one transaction. Each is the parent, or becomes its child."""
        sources = {document for dossier in dossiers for document in dossier.sources}
        if compartment := compartment_of(self._vault, sources, "course"):
            follow(self._vault, self.parent, compartment)
        rows = (as_row(d if d.id == self.parent else d.but(parent=self.parent)) for d in dossiers)
        links = [{"dossier": d.id, "document": document} for d in dossiers for document in d.sources]
        statement = insert(DossierRow)
        changing = {name: statement.excluded[name] for name in ("state", "title", "body", "rank")}
        with (home := self._home()).store.writing() as session:
            if is_there := session.exec(select(DossierRow.id).where(DossierRow.id == self.parent)).first():
                while batch := list(islice(rows, ROWS_AT_ONCE)):
                    session.exec(statement.on_conflict_do_update(["id"], set_=changing), params=batch)
                if links:
                    session.exec(insert(DossierSourceRow).on_conflict_do_nothing(), params=links)
        if not is_there and home != self._home():  # another thread has just moved it
            self.put(*dossiers)

    def all(self, shape: type[D], *states: str, upto: float = math.inf, limit: int | None = None) -> list[D]:
        """Lowest rank first. With one state, a `limit` makes it quick however many there are."""
        conditions = self._conditions(shape, states, upto)
        return read_from(self._home(), shape, conditions, col(DossierRow.rank), limit)

    def among(self, shape: type[D], ids: Collection[str]) -> dict[str, D]:
        # Compared as an expression, or SQLite would go through all of that kind by its index.
        found = read_from(
            self._home(), shape, [among(DossierRow.id, ids), DossierRow.kind + "" == shape.kind]
        )
        return {child.id: child for child in found if child.parent == self.parent}

    def count(self, shape: type[Dossier], *states: str, upto: float = math.inf) -> int:
        query = select(func.count()).where(*self._conditions(shape, states, upto))
        with self._home().store.reading() as session:
            return session.exec(query).one()

    def fields(
        self,
        shape: type[Dossier],
        names: Sequence[str],
        *states: str,
        upto: float = math.inf,
        since: float | None = None,
    ) -> list[tuple[Any, ...]]:
        """Some values of each, as JSON has them, without building records. A name may be "recall.due"."""
        values = [func.json_extract(DossierRow.body, f"$.{name}") for name in names]
        query = select(DossierRow.id, *values).where(*self._conditions(shape, states, upto))
        query = query if since is None else query.where(DossierRow.rank >= since)
        with self._home().store.reading() as session:
            return [tuple(row[1:]) for row in session.exec(query)]

    def _conditions(self, shape: type[Dossier], states: Sequence[str], upto: float) -> list[Any]:
        conditions: list[Any] = [DossierRow.parent == self.parent, DossierRow.kind == shape.kind]
        conditions += [col(DossierRow.state).in_(states)] if states else []
        return conditions + ([DossierRow.rank <= upto] if upto < math.inf else [])

    def _home(self) -> Domain:
        if home := home_of(self._vault, self.parent):
            return home
        raise PsosError("That course has been removed.")
