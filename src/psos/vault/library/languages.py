"""How much of the library is not in English."""

from collections import Counter
from collections.abc import Iterable

from psos.text.english import is_english
from psos.vault.vault import Domain

SAMPLE = 200  # passages of each domain, evenly spread
SIZE = "SELECT coalesce(max(passages), 0) FROM keyword_tally WHERE term = ''"
SPREAD = """SELECT text FROM passage WHERE id IN (
    SELECT id FROM (SELECT id, row_number() OVER () AS place FROM passage INDEXED BY passage_by_embedder)
    WHERE place % ? = 0)"""


def foreign_share(domains: Iterable[Domain]) -> float:
    """Of its prose."""
    passages = Counter[bool | None]()
    for domain in domains:
        ((size,),) = domain.store.rows(SIZE)
        step = size // SAMPLE + 1
        for (text,) in domain.store.rows(SPREAD, step):
            passages[is_english(text)] += step
    return passages[False] / (passages[False] + passages[True] or 1)
