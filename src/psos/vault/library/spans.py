"""The passages of some documents, as runs of ids. A document's passages are always stored in one go."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, text

from psos.vault.sketches import Ids

ENDS = text("""
    SELECT (SELECT min(id) FROM passage WHERE document = value) AS first,
           (SELECT max(id) FROM passage WHERE document = value)
    FROM json_each(:documents) WHERE first ORDER BY first""")


@dataclass(frozen=True)
class Spans:
    edges: Ids  # of each run in turn, its first id and the one after its last

    @classmethod
    def of(cls, connection: Connection, documents: Collection[str]) -> Self:
        ends = connection.execute(ENDS, {"documents": json.dumps(list(set(documents)))})
        return cls(np.array([(first, last + 1) for first, last in ends], np.int64).ravel())

    def hold(self, ids: Ids) -> NDArray[np.bool_]:
        return (np.searchsorted(self.edges, ids, side="right") & 1).astype(bool)


def ids_in(listed: str | None) -> Ids:
    """From SQL's `group_concat`, which is many times faster than a row for each."""
    return np.fromstring(listed or "", np.int64, sep=",")
