"""Finds documents while their words are typed: by name, or by a passage that holds them all."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from psos.progress import Watch
from psos.text.sought import Sought
from psos.text.terms import terms
from psos.vault.library.documents import Document, Documents
from psos.vault.vault import Domain

RANKED = 3000  # matching passages that are ranked at a time, newest first
COMPLETIONS = 12  # of a word that may be unfinished
COMPLETE = """SELECT term FROM keyword_tally WHERE term >= ?1 AND term < ?1 || char(1114111)
    ORDER BY term != ?1, passages DESC LIMIT ?2"""
MATCHES = "SELECT rowid, rank FROM keyword WHERE keyword MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ?"
BEST = """SELECT document, passage.id, min(found.value ->> 1) AS score
    FROM json_each(?) found CROSS JOIN passage ON passage.id = found.value ->> 0
    GROUP BY document ORDER BY score"""


@dataclass(frozen=True)
class Sighting:
    """Without a passage, the document was found by its name."""

    document: Document
    text: str = ""
    start: int = 0
    page: int | None = None


def look_up(
    domains: Sequence[Domain], sought: Sought, wanted: Callable[[Document], bool], watch: Watch
) -> Iterator[Sighting]:
    """Each document once. The domains take turns, as their scores cannot be compared."""
    listed = [one for domain in domains for one in Documents(domain).all() if not one.deleted and wanted(one)]
    left = {}
    for document in sorted(listed, key=lambda document: document.dated, reverse=True):
        if sought.is_in(" ".join((document.name, document.title, *document.authors))):
            yield Sighting(document)
        else:
            left[document.id] = document
    holding = {document.domain for document in left.values()}
    turns = zip_longest(*(_passages(domain, sought, watch) for domain in domains if domain.name in holding))
    for domain, holder, passage in filter(None, chain.from_iterable(turns)):
        if held := left.pop(holder, None):
            for row in domain.store.rows("SELECT text, start, page FROM passage WHERE id = ?", passage):
                yield Sighting(held, *row)


def _passages(domain: Domain, sought: Sought, watch: Watch) -> Iterator[tuple[Domain, str, int]]:
    choices = [
        [f'"{term}"' for (term,) in domain.store.rows(COMPLETE, begun, COMPLETIONS)]  # so, never an operator
        for begun in dict.fromkeys(terms(" ".join(sought.words)))
    ]
    query, before = " AND ".join(f"({' OR '.join(one)})" for one in choices), 2**62
    while choices and all(choices) and (matches := domain.store.rows(MATCHES, query, before, RANKED)):
        for document, passage, _ in domain.store.rows(BEST, json.dumps(matches)):
            yield domain, document, passage
        before = matches[-1][0]
        watch.check()
