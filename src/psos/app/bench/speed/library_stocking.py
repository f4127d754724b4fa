"""Fills a vault with made-up articles, and keeps each question's truly nearest passages as it goes."""

import secrets
from collections.abc import Sequence
from datetime import date
from itertools import count

import numpy as np
from sqlmodel import Session

from psos.app.bench.speed.library_synthetic import PASSAGES, Article, Author
from psos.progress import Watch
from psos.vault.library import keywords
from psos.vault.library.nearest import unpack
from psos.vault.library.vectors import pack
from psos.vault.rows import DocumentRow, LocationRow
from psos.vault.sketches import Ids
from psos.vault.vault import Domain

EMBEDDER = "made up by a set of dice"
TOP = 10
ARTICLES_AT_ONCE = 100


class Stock:
    """Half of the questions are about an article of the library, and half about one that it lacks."""

    def __init__(self, questions: int) -> None:
        self._author = Author()
        about = [self._author.article() for _ in range(questions)]
        self.questions = [self._author.question(article) for article in about]
        self._unshelved = about[::2]
        self._passages = 0
        self._cosines = np.full((questions, TOP), -np.inf, np.float32)
        self.nearest: Ids = np.zeros((questions, TOP), np.int64)

    def fill(self, domain: Domain, passages: int, watch: Watch) -> None:
        """Reading files and embedding are left out. The store indexes the passages as it does any others."""
        while (lacking := (passages - self._passages) // PASSAGES) > 0:
            watch.report("Making up a library", self._passages, passages)
            articles = [self._article() for _ in range(min(lacking, ARTICLES_AT_ONCE))]
            with domain.store.writing() as session:
                self._shelve(session, articles)

    def _article(self) -> Article:
        return self._unshelved.pop() if self._unshelved else self._author.article()

    def _shelve(self, session: Session, articles: Sequence[Article]) -> None:
        numbers, rows, terms = count(self._passages + 1), [], {}
        for article, document in zip(articles, _documents(session, len(articles)), strict=True):
            for words, vector in zip(article.terms, article.vectors, strict=True):
                terms[number := next(numbers)] = words
                rows.append((number, document, " ".join(words), EMBEDDER, pack(vector)))
        session.connection().exec_driver_sql("INSERT INTO passage VALUES (?, ?, 0, NULL, '', ?, ?, ?)", rows)
        keywords.add(session.connection(), terms)
        self._compare(np.array(list(terms)), b"".join(row[-1] for row in rows))
        self._passages += len(rows)

    def _compare(self, ids: Ids, stored: bytes) -> None:
        asked = np.array([question.vector for question in self.questions])
        cosines = np.hstack([self._cosines, asked @ unpack(stored).reshape(len(ids), -1).T])
        ids = np.hstack([self.nearest, np.tile(ids, (len(asked), 1))])
        best = np.argpartition(-cosines, TOP)[:, :TOP]
        self._cosines, self.nearest = np.take_along_axis(cosines, best, 1), np.take_along_axis(ids, best, 1)


def _documents(session: Session, number: int) -> list[str]:
    ids, day = [secrets.token_hex(8) for _ in range(number)], date(2020, 1, 1)
    session.add_all(
        DocumentRow(id=id, digest=id, title=id, dated=day, size=0, pages=[], columns=[], warning="")
        for id in ids
    )
    session.flush()
    session.add_all(LocationRow(path=f"/made-up/{id}.txt", document=id) for id in ids)
    session.flush()
    return ids
