"""Keeps a document's title, authors and passages in step with its files and with the bibliographies."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from sqlalchemy import Connection

from psos.text.terms import terms
from psos.vault.library import keywords
from psos.vault.library.content import Reference
from psos.vault.library.papers import Paper, entries_for
from psos.vault.library.passages import cut

LEADING_AUTHORS = 3  # name every passage; the others only the first
PAPERS = """SELECT id, credit, title, authors, year,
    (SELECT json_group_array(path ORDER BY rowid) FROM location WHERE location.document = id) FROM document"""
PASSAGES = "SELECT start, page, heading, text, embedder, vector FROM passage WHERE document = ? ORDER BY id"
ADD = "INSERT INTO passage (document, start, page, heading, text, embedder, vector) VALUES (?,?,?,?,?,?,?)"


class Passage(NamedTuple):
    start: int
    page: int | None
    heading: str
    text: str
    embedder: str = ""
    vector: bytes | None = None


def name_in_words(path: str) -> str:
    return re.sub(r"[\s_-]+", " ", PurePath(path).stem).strip()


def stored(connection: Connection, document: str) -> list[Passage]:
    return [Passage(*row) for row in connection.exec_driver_sql(PASSAGES, (document,))]


def of_text(text: str, pages: Sequence[int], former: Iterable[Passage] = ()) -> list[Passage]:
    """Those that have not changed keep their vectors."""
    embedded = {(old.heading, old.text): (old.embedder, old.vector) for old in former}
    return [
        Passage(
            new.start, new.page, new.heading, new.text, *embedded.get((new.heading, new.text), ("", None))
        )
        for new in cut(text, pages)
    ]


def write(connection: Connection, document: str, passages: Sequence[Passage]) -> None:
    """In place of those that it had, and under its names as they are now."""
    _describe(connection, document, passages)


def review(connection: Connection) -> None:
    """After a bibliography has come, changed or gone. Only the papers that it bears on are written."""
    _describe(connection, None, None)


def _describe(connection: Connection, only: str | None, passages: Sequence[Passage] | None) -> None:
    run = connection.exec_driver_sql
    rows = (run(f"{PAPERS} WHERE id = ?", (only,)) if only else run(PAPERS)).all()
    papers = [Paper(Reference.model_validate_json(row.credit), json.loads(row[-1])) for row in rows]
    entries = entries_for(connection, papers)
    for row, paper in zip(rows, papers, strict=True):
        work = paper.described(entries)
        work = work.but(title=work.title or name_in_words(paper.paths[0]))
        before = row.title, json.loads(row.authors), row.year
        is_news = (work.title, list(work.authors), work.year) != before
        if is_news:
            run(
                "UPDATE document SET title = ?, authors = ?, year = ? WHERE id = ?",
                (work.title, json.dumps(work.authors), work.year, row.id),
            )
        if is_news or passages is not None:
            kept = stored(connection, row.id) if passages is None else passages
            _index(connection, row.id, kept, work, paper.paths[0])


def _index(
    connection: Connection, document: str, passages: Collection[Passage], work: Reference, path: str
) -> None:
    """Each passage is also found by its heading, and by its document's title, authors, year and file name."""
    run = connection.exec_driver_sql
    run("DELETE FROM passage WHERE document = ?", (document,))
    if not passages:
        return
    run(ADD, [(document, *passage) for passage in passages])
    ids = run("SELECT id FROM passage WHERE document = ? ORDER BY id", (document,)).scalars().all()
    leading, others = work.authors[:LEADING_AUTHORS], work.authors[LEADING_AUTHORS:]
    names = terms(" ".join((work.title, name_in_words(path), *leading, str(work.year or ""))))
    held = [[*dict.fromkeys(names + terms(passage.heading)), *terms(passage.text)] for passage in passages]
    held[0] += terms(" ".join(others))
    keywords.add(connection, dict(zip(ids, held, strict=True)))
