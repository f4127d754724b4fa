"""Hybrid search: keywords and meaning each propose passages, and one formula ranks them across domains."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache

from sqlmodel import select

from psos import resources
from psos.text.terms import terms, words
from psos.vault.library import keywords
from psos.vault.library.documents import Document, Documents
from psos.vault.library.nearest import unpack
from psos.vault.library.vectors import Embedder, Vectors
from psos.vault.rows import PassageRow
from psos.vault.sketches import Vector
from psos.vault.store import among
from psos.vault.vault import Domain

CANDIDATES = 40  # from each method in each domain
MAX_TERMS = 64
KEYWORD_SHARE = 0.55
RELATED = 0.25  # the least cosine at which a passage without any of the words is worth showing

Withheld = Callable[[PassageRow], bool]  # as if it were not there


@dataclass(frozen=True)
class Place:
    """Where to look in one domain."""

    domain: Domain
    vectors: Vectors
    only: Collection[str] | None  # documents; None for all


@dataclass(frozen=True)
class Hit:
    document: Document
    passage: PassageRow
    score: float  # from 0 to 1, within one search
    closeness: float | None  # the cosine, once the passage is embedded


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    rarity: dict[str, float]  # of each of the query's terms


@dataclass(frozen=True)
class _Candidate:
    domain: Domain
    passage: PassageRow
    terms: list[str]
    closeness: float | None


def search(
    places: Sequence[Place], query: str, embedder: Embedder | None, limit: int, withheld: Withheld
) -> Results:
    places = [place for place in places if place.only is None or place.only]
    rarity = _rarity(places, list(dict.fromkeys(terms(query))))
    if not rarity:
        return Results([], {})
    meaning = (embedder.name, embedder.embed([query])[0]) if embedder else None
    candidates = [
        found
        for place in places
        for found in _candidates(place, rarity, meaning, max(limit, CANDIDATES))
        if not withheld(found.passage)
    ]
    ranked = _ranked(candidates, rarity, _telling(query, rarity, embedder))[:limit]
    documents = {
        document.id: document
        for domain in {candidate.domain for candidate, _ in ranked}
        for document in Documents(domain).all({candidate.passage.document for candidate, _ in ranked})
    }
    hits = [
        Hit(documents[found.passage.document], found.passage, score, found.closeness)
        for found, score in ranked
        if found.passage.document in documents  # unless it was removed this moment
    ]
    return Results(hits, rarity)


def _rarity(places: Sequence[Place], wanted: list[str]) -> dict[str, float]:
    """Inverse document frequency, scaled from 0 to 1. FTS5's own figure knows only one domain."""
    holding = Counter[str]()
    for place in places:
        with place.domain.store.reading() as session:
            holding += keywords.tallies(session.connection(), wanted)
    total = holding[keywords.EVERY]
    if not total:
        return {}
    kept = sorted(wanted, key=lambda term: holding[term] or math.inf)[:MAX_TERMS]
    return {term: math.log((total + 1) / (holding[term] + 0.5)) / math.log(2 * total + 2) for term in kept}


def _candidates(
    place: Place, wanted: Collection[str], meaning: tuple[str, Vector] | None, limit: int
) -> list[_Candidate]:
    if meaning:
        place.vectors.take_up(meaning[0])
    with place.domain.store.reading() as session:
        connection = session.connection()
        ids = place.vectors.nearest(connection, *meaning, limit, place.only) if meaning else []
        ids += keywords.matching(connection, wanted, place.only, limit)
        if not ids:
            return []
        stored = keywords.terms_of(connection, ids)
        rows = session.exec(select(PassageRow).where(among(PassageRow.id, ids))).all()
    return [_Candidate(place.domain, row, stored[row.id], _closeness(row, meaning)) for row in rows]


def _closeness(passage: PassageRow, meaning: tuple[str, Vector] | None) -> float | None:
    if meaning and passage.vector and passage.embedder == meaning[0]:
        return float(unpack(passage.vector) @ meaning[1])
    return None


@cache
def _little_words() -> tuple[set[str], set[str]]:
    """Those that mark English, and those of several languages that say nothing of a subject."""
    language = resources.load("settings/language")["language"]
    return set(words(language["english"])), set(terms(language["function"]))


def _telling(query: str, wanted: Collection[str], embedder: Embedder | None) -> set[str]:
    """The terms of which a match must hold one. Where languages mix, even "ist" or "the" is rare."""
    english, function = _little_words()
    is_mixed = embedder and (embedder.is_multilingual or english.isdisjoint(words(query)))
    return (set(wanted) - function if is_mixed else None) or set(wanted)


def _ranked(
    candidates: Sequence[_Candidate], rarity: dict[str, float], telling: set[str]
) -> list[tuple[_Candidate, float]]:
    if not candidates:
        return []
    keyword_scores = [
        0 if telling.isdisjoint(candidate.terms) else score
        for candidate, score in zip(
            candidates, keywords.bm25([c.terms for c in candidates], rarity), strict=True
        )
    ]
    best_keywords = max(keyword_scores) or 1
    best_closeness = max(RELATED, *(candidate.closeness or 0 for candidate in candidates))
    scored = []
    for candidate, score in zip(candidates, keyword_scores, strict=True):
        by_words = score / best_keywords
        by_meaning = by_words if candidate.closeness is None else max(0, candidate.closeness) / best_closeness
        if score or (candidate.closeness or 0) >= RELATED:
            scored.append((candidate, KEYWORD_SHARE * by_words + (1 - KEYWORD_SHARE) * by_meaning))
    return sorted(scored, key=lambda pair: -pair[1])
