from collections import Counter
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import text

from psos.app.bench.speed.library_stocking import EMBEDDER, TOP, Stock
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault import migrations, sketches
from psos.vault.library import keywords, nearest
from psos.vault.library.documents import Documents
from psos.vault.library.spans import Spans
from psos.vault.library.vectors import Embedder, Vectors, pack
from psos.vault.sketches import Block, likely_nearest, sketch_of
from psos.vault.store import Store
from psos.vault.vault import Domain

KEY = bytes(range(32))


def rows(store, query):
    with store.reading() as session:
        return [tuple(row) for row in session.connection().execute(text(query))]


def assert_in_step(store):
    vectors = rows(store, "SELECT id, embedder, vector FROM passage WHERE vector NOT NULL ORDER BY id")
    assert rows(store, "SELECT * FROM sketch") == [(id, by, sketch_of(v)) for id, by, v in vectors]
    held = [{keywords.EVERY, *terms.split()} for (terms,) in rows(store, "SELECT terms FROM keyword")]
    assert dict(rows(store, "SELECT * FROM keyword_tally")) == Counter(t for terms in held for t in terms)


def near(store, vectors, embedder, vector, limit=TOP, only=None):
    with store.reading() as session:
        return vectors.nearest(session.connection(), embedder, vector, limit, only)


def matching(store, words, only=None, limit=TOP):
    with store.reading() as session:
        return keywords.matching(session.connection(), words, only, limit)


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    with closing(Store(tmp_path_factory.mktemp("stocked") / "a.db", KEY, migrations.DOMAIN, True)) as store:
        stock = Stock(questions=10)
        stock.fill(domain := Domain("a", "a", False, store, KEY), 1200, Watch())
        yield domain, stock


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(nearest, "COMPARED_WHOLE", 0)
    monkeypatch.setattr(nearest, "SPARE", 30)
    monkeypatch.setattr(sketches, "ROUGHLY_NEAR", 4)
    monkeypatch.setattr(keywords, "RANKED_WHOLE", 0)
    monkeypatch.setattr(keywords, "READ", 300)


@given(st.integers(1, 200), st.lists(st.integers(1, 9), min_size=1, max_size=4), st.integers(1, 40))
def test_a_vector_of_any_width_is_among_those_likely_nearest_to_itself(width, sizes, count):
    vector = np.resize(np.float32([1, -1, -1]), width) / np.float32(width**0.5)
    blocks = [
        Block.of(np.arange(size) + 10 * number, sketch_of(pack(-vector)) * size)
        for number, size in enumerate(sizes)
    ]
    blocks.insert(1, Block.of(np.array([99]), sketch_of(pack(vector))))
    found = likely_nearest(blocks, vector, count).tolist()
    assert (found[0], len(set(found))) == (99, min(count, sum(sizes) + 1))


def test_the_stored_form_of_a_sketch_stays_as_it_is():
    sketch = sketch_of(pack(np.float32([0.7, 0.1, -0.1, -0.7])))
    assert sketch == bytes([0b11000000, *[0] * 7, 0b10100000, *[0] * 7])


def test_spans_hold_their_ends_and_nothing_between_them():
    assert np.flatnonzero(Spans(np.array([1, 3, 3, 4, 6, 7])).hold(np.arange(9))).tolist() == [1, 2, 3, 6]


def recall(domain, stock):
    vectors = Vectors(domain.store)
    found = [near(domain.store, vectors, EMBEDDER, question.vector) for question in stock.questions]
    return np.mean([np.isin(truth, ours) for truth, ours in zip(stock.nearest, found, strict=True)])


def test_a_small_library_is_searched_exactly(stocked):
    assert recall(*stocked) == 1


def test_sketches_find_nearly_all_of_the_nearest(stocked, as_if_large):
    assert recall(*stocked) >= 0.95


def test_the_rarest_terms_find_the_best_match_without_the_commonest_being_read(stocked, request, monkeypatch):
    domain, stock = stocked
    asked = [["w1", *question.text.split()] for question in stock.questions[::2]]
    best = [matching(domain.store, words)[0] for words in asked]
    request.getfixturevalue("as_if_large")
    read, uses = [], keywords._uses
    monkeypatch.setattr(keywords, "_uses", lambda at, term, spans: read.append(term) or uses(at, term, spans))
    assert [matching(domain.store, words)[0] for words in asked] == best
    assert "w1" not in read
    assert len(matching(domain.store, ["w1", "absent"])) == TOP


def test_a_search_within_documents_finds_them_however_far_they_are(stocked, as_if_large):
    domain, stock = stocked
    question, store = stock.questions[0], domain.store
    for document in Documents(domain).all():
        own = {
            number for (number,) in rows(store, f"SELECT id FROM passage WHERE document = '{document.id}'")
        }
        for found in (
            near(store, Vectors(store), EMBEDDER, question.vector, only=[document.id, "gone"]),
            matching(store, ["w1", *question.text.split()], [document.id, "gone"]),
        ):
            assert len(own.intersection(found)) == TOP
    assert near(store, Vectors(store), EMBEDDER, question.vector, only=["gone"]) == []
    assert matching(store, ["w1"], ["gone"]) == []


def test_the_index_follows_edits_and_moves_and_keeps_nothing_forgotten(host, add, search, as_if_large):
    personal, work = (host.vault.domain(name).store for name in ("personal", "work"))
    add("b.txt", "Crème brûlée in C++, 東京.")
    for month in ("May", "June"):
        heron = add("a.md", f"# Birds\n\nThe heron nests in {month}.\n\n# Fish\n\nPike, pike and perch.")
        assert [month in found for found in search("heron")] == [True]
        assert_in_step(personal)
    host.librarian.move([heron], "work")
    assert len(search("heron")) == len(search("heron", domains=("work",))) == 1
    assert_in_step(personal)
    assert_in_step(work)
    host.librarian.forget(host.librarian.custody.loss_of(host.librarian.library.documents()))
    for domain in host.vault.domains():
        assert rows(domain.store, "SELECT 1 FROM sketch UNION SELECT 1 FROM keyword_tally") == []
        in_memory = host.librarian.library.vectors(domain)._nearest
        assert not in_memory._vectors
        assert not any(in_memory._blocks.values())


@pytest.fixture
def upgraded(tmp_path):
    """Passages in two blocks and one without a vector, stored before there were sketches or tallies."""
    with (
        closing(Store(tmp_path / "a.db", KEY, migrations.DOMAIN[:4], new=True)) as old,
        old.writing() as session,
    ):
        run = session.connection().exec_driver_sql
        run("INSERT INTO document VALUES ('d', 'd', '', '2020-01-01', 0, '[]', '[]', '')")
        for number, words, vector in [
            (1, "a heron", [1, 0]),
            (20_000, "a pike", [0, 1]),
            (20_001, "a", None),
        ]:
            made = ("old", pack(np.float32(vector))) if vector else ("", None)
            run("INSERT INTO passage VALUES (?, 'd', 0, NULL, '', ?, ?, ?)", (number, words, *made))
            run("INSERT INTO keyword (rowid, terms) VALUES (?, ?)", (number, words))
    with closing(Store(tmp_path / "a.db", KEY, migrations.DOMAIN)) as store:
        yield store


def test_an_older_store_is_indexed_without_being_embedded_again(upgraded, as_if_large):
    assert_in_step(upgraded)
    assert near(upgraded, Vectors(upgraded), "old", np.float32([0, 1])) == [20_000, 1]
    assert matching(upgraded, ["heron"]) == [1]


def alike(name):
    return Embedder(name, lambda texts: np.float32([[0.6, 0.8]] * len(texts)))


def test_only_a_changed_block_is_read_again_and_embedders_are_kept_apart(upgraded, monkeypatch):
    vectors, up, read, of = Vectors(upgraded), np.float32([0, 1]), [], Block.of
    near(upgraded, vectors, "old", up)
    monkeypatch.setattr(Block, "of", lambda ids, joined: read.extend(ids) or of(ids, joined))
    vectors.embed_some(alike("old"), reach=1)
    assert (near(upgraded, vectors, "old", up), read) == ([20_000, 20_001, 1], [20_000, 20_001])
    assert near(upgraded, vectors, "new", up) == []
    vectors.embed_some(alike("new"), reach=1)
    assert (len(near(upgraded, vectors, "new", up)), near(upgraded, vectors, "old", up)) == (3, [])
    assert_in_step(upgraded)


def test_a_full_disk_leaves_no_vector_without_its_sketch(upgraded):
    with upgraded.reading() as session:  # the pool's one connection
        session.connection().exec_driver_sql("PRAGMA max_page_count = 1")
    wide = Embedder("new", lambda texts: np.ones((len(texts), 4096), np.float32) / 64)
    with pytest.raises(PsosError, match="disk is full"):
        Vectors(upgraded).embed_some(wide, reach=1)
    assert_in_step(upgraded)
    assert near(upgraded, Vectors(upgraded), "old", np.float32([1, 0])) == [1, 20_000]
