"""One domain's keyword index. A large one is read rarest term first, and only so far."""

import json
import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain

import numpy as np
from sqlalchemy import Connection, text

from psos.vault.library.spans import Spans, ids_in
from psos.vault.sketches import Ids

EVERY = ""  # the term that all passages hold
TALLY = "tally"  # under which a connection holds the counts that it has yet to write
K1, B = 1.2, 0.75  # BM25's usual constants
RANKED_WHOLE = 5000  # up to so many matches, FTS5 ranks them all
READ = 60_000  # past so many matches, a further term is read only if the search needs it
MOST_USES = 200_000  # that are read of one term
NEEDED_TERMS, COMMON_SHARE = 4, 0.2  # the rarest few are needed, unless such a share of passages holds them
SHORTLIST = 6  # times as many as are wanted are scored by all their terms

TALLIES = text("SELECT term, passages FROM keyword_tally WHERE term IN (SELECT value FROM json_each(:terms))")
COUNT_UP = text("""
    INSERT INTO keyword_tally SELECT key, value FROM json_each(:counts) WHERE true
    ON CONFLICT DO UPDATE SET passages = passages + excluded.passages""")
TERMS = text("SELECT rowid, terms FROM keyword WHERE rowid IN (SELECT value FROM json_each(:ids))")
RANKED = text("""
    SELECT rowid FROM keyword WHERE keyword MATCH :query AND (:only IS NULL OR +rowid IN
        (SELECT id FROM passage WHERE document IN (SELECT value FROM json_each(:only))))
    ORDER BY rank LIMIT :limit""")
USES = text("SELECT group_concat(doc) FROM (SELECT doc FROM keyword_use WHERE term = :term LIMIT :most)")
BETWEEN = text(
    "SELECT group_concat(rowid) FROM keyword WHERE keyword MATCH :query AND rowid >= :first AND rowid < :end"
)


def add(connection: Connection, terms: Mapping[int, Sequence[str]]) -> None:
    """Index new passages, given by id. A trigger undoes this when one is deleted."""
    rows = [(number, " ".join(held)) for number, held in terms.items()]
    connection.exec_driver_sql("INSERT INTO keyword (rowid, terms) VALUES (?, ?)", rows)
    with tallying(connection) as counts:
        counts.update(chain.from_iterable(map(set, terms.values())))
        counts[EVERY] += len(rows)


@contextmanager
def tallying(connection: Connection) -> Iterator[Counter[str]]:
    """Documents that are added inside it have their terms counted up together, when it ends.

    None of them may be deleted or searched before that.
    """
    if TALLY in connection.info:
        yield connection.info[TALLY]
        return
    connection.info[TALLY] = counts = Counter[str]()
    try:
        yield counts
    finally:
        del connection.info[TALLY]
    connection.execute(COUNT_UP, {"counts": json.dumps(counts)})


def tallies(connection: Connection, terms: Collection[str]) -> Counter[str]:
    """How many passages hold each of these terms, and `EVERY`."""
    rows = connection.execute(TALLIES, {"terms": json.dumps([EVERY, *terms])})
    return Counter({row.term: row.passages for row in rows})


def terms_of(connection: Connection, ids: Sequence[int]) -> dict[int, list[str]]:
    return {row.rowid: row.terms.split() for row in connection.execute(TERMS, {"ids": json.dumps(ids)})}


def bm25(passages: Collection[Sequence[str]], weights: Mapping[str, float]) -> list[float]:
    usual_length = sum(map(len, passages)) / (len(passages) or 1) or 1
    scores = []
    for terms in passages:
        counts = Counter(filter(weights.__contains__, terms))
        damping = K1 * (1 - B + B * len(terms) / usual_length)
        scores.append(sum(w * counts[t] / (counts[t] + damping) for t, w in weights.items() if t in counts))
    return scores


def matching(
    connection: Connection, wanted: Collection[str], only: Collection[str] | None, limit: int
) -> list[int]:
    holding = tallies(connection, wanted)
    total = holding.pop(EVERY, 0)
    if not holding:
        return []
    if min(total, holding.total()) <= RANKED_WHOLE:
        query = " OR ".join(f'"{term}"' for term in wanted)  # quoted, a term is never an operator
        values = {"query": query, "only": None if only is None else json.dumps(list(only)), "limit": limit}
        return list(connection.scalars(RANKED, values))
    spans = None if only is None else Spans.of(connection, only)
    if spans and not len(spans.edges):
        return []
    weights = {term: math.log((total + 1) / (count + 0.5)) for term, count in holding.items()}
    uses = _rarest_uses(connection, holding, total, spans, limit)
    shortlist = terms_of(connection, _promising(uses, weights, SHORTLIST * limit))
    scores = dict(zip(shortlist, bm25(shortlist.values(), weights), strict=True))
    return sorted(scores, key=lambda number: -scores[number])[:limit]


def _rarest_uses(
    connection: Connection, holding: Mapping[str, int], total: int, spans: Spans | None, limit: int
) -> dict[str, Ids]:
    reach = min(1, (spans.edges[-1] - spans.edges[0]) / total) if spans else 1
    uses: dict[str, Ids] = {}
    read = 0.0
    for term in sorted(holding, key=holding.__getitem__):
        read += holding[term] * reach
        needed = len(uses) < NEEDED_TERMS and holding[term] < COMMON_SHARE * total
        if read > READ and not needed and sum(map(len, uses.values())) >= limit:
            break
        uses[term] = _uses(connection, term, spans)
    return uses


def _uses(connection: Connection, term: str, spans: Spans | None) -> Ids:
    """The passage of each use of the term. Within spans, a passage comes once, but none is left out."""
    if not spans:
        return ids_in(connection.scalar(USES, {"term": term, "most": MOST_USES}))
    values = {"query": f'"{term}"', "first": int(spans.edges[0]), "end": int(spans.edges[-1])}
    ids = ids_in(connection.scalar(BETWEEN, values))
    return ids[spans.hold(ids)]


def _promising(uses: Mapping[str, Ids], weights: Mapping[str, float], count: int) -> list[int]:
    """The best by BM25, as if all passages were of one length."""
    scores = np.zeros(1 + max(ids.max(initial=0) for ids in uses.values()), np.float32)
    for term, ids in uses.items():
        passages, times = np.unique(ids, return_counts=True)
        scores[passages] += weights[term] * times / (times + K1)
    found = np.flatnonzero(scores > 0)
    best = found if len(found) <= count else found[np.argpartition(-scores[found], count)[:count]]
    return list(best.tolist())
