from types import SimpleNamespace

import pytest

from psos.app import model_setup, reindexing
from psos.core.inference import models
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed
from psos.core.inference.shelf import Shelf, Shelved
from psos.errors import Cancelled
from psos.progress import Watch
from psos.text.english import is_english
from psos.vault.library import vectors
from psos.vault.library.library import Library, Scope

GERMAN = "Die Wohnung liegt im zweiten Stock, und die Miete wird immer bis zum dritten Werktag überwiesen."
ENGLISH = "The flat is on the second floor, and the rent must be paid by the third working day of the month."


@pytest.fixture
def wanted(host, add, monkeypatch):
    """A second embedder, with two documents to index one at a time."""
    monkeypatch.setattr(vectors, "BATCH", 1)
    add("flat.txt", ENGLISH)
    add("wohnung.txt", GERMAN, "work")
    (path := host.places.models / "other.gguf").write_text("other")
    host.doors.models.want_searcher(model := Installed.of("other", Role.SEARCH, path))
    return model


def searched_with(host, engine):
    """The model that embeds a query, provided that every passage is compared with it."""
    hits = host.librarian.search("rent Miete", Scope(), 10, Watch())
    assert len(hits) > 1
    assert all(hit.closeness is not None for hit in hits)
    return engine.jobs[-1].model.path.stem


def test_the_old_index_serves_until_the_new_one_is_whole_even_across_a_restart(host, wanted, engine, reopen):
    watch = Watch(lambda progress: watch.cancel())
    with pytest.raises(Cancelled):
        host.librarian.finish(watch)
    host = reopen()
    assert searched_with(host, engine) == "scripted-embedding"
    assert host.librarian.reindexing.standing().passages_left == 1
    engine.jobs.clear()
    host.librarian.finish(Watch())
    assert [job.texts for job in engine.jobs] == [(GERMAN,)]
    assert searched_with(host, engine) == "other"
    assert not host.librarian.unfinished()
    host.doors.open(Scope(), Watch()).embed(["Routing and marking keep their own."])
    assert engine.jobs[-1].model.path.stem == "scripted-embedding"


def test_a_kill_in_the_middle_of_the_switch_leaves_a_whole_index(host, wanted, engine, reopen, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Library, "switch", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            host.librarian.finish(Watch())
    assert searched_with(reopen(), engine) == "other"


def test_a_file_that_comes_meanwhile_is_in_the_new_index_too(host, wanted, engine, add):
    late = []
    host.librarian.reindexing.carry_on(
        Watch(lambda _: late or late.append(add("late.txt", "The rent rises.")))
    )
    assert searched_with(host, engine) == "other"


def test_another_embedder_for_everything_also_takes_over_the_library_last(host, wanted, engine, monkeypatch):
    host.doors.models.want_searcher(None)
    monkeypatch.setattr(Shelf, "obtain", lambda *_: Shelved("other", Role.EMBEDDING, wanted.path))
    monkeypatch.setattr(model_setup, "self_test", lambda door: SimpleNamespace(passed=True, settings={}))
    host.models.on_activated = lambda watch: None
    host.models.add("other", Watch(), Role.EMBEDDING)
    assert searched_with(host, engine) == "scripted-embedding"
    host.librarian.finish(Watch())
    assert (searched_with(host, engine), Role.SEARCH in host.models.active()) == ("other", False)


def test_a_foreign_question_is_matched_by_meaning_and_never_by_its_little_words(
    host, add, engine, ask, search, monkeypatch
):
    embed, meanings = engine._vector, {"Mietzins": GERMAN, "landlady": GERMAN, "Bus": "bus"}
    monkeypatch.setattr(
        engine, "_vector", lambda text: embed(next((m for w, m in meanings.items() if w in text), text))
    )
    add("wohnung.txt", GERMAN)
    add("schule.txt", "Der Bus ist da, wann immer der Fahrer will.")
    question, engine.replies["answer"] = "Wann ist der Mietzins fällig?", "bis zum dritten Werktag"
    assert search(question) == [GERMAN]
    assert ask(question).status == "declined"
    monkeypatch.setattr(models, "MULTILINGUAL", "scripted-embedding")
    assert ask(question).text == "bis zum dritten Werktag"
    across = ask("When does my landlady want her money?")
    assert (across.status, across.nearest.quote) == ("declined", GERMAN)


def test_it_is_offered_for_foreign_prose_until_it_is_declined(host, add, monkeypatch):
    monkeypatch.setattr(reindexing, "ENGLISH", "scripted-embedding")
    add("flat.txt", ENGLISH)
    assert not host.librarian.reindexing.standing().offer
    add("wohnung.txt", GERMAN)
    assert host.librarian.reindexing.standing().offer == reindexing.MULTILINGUAL
    host.librarian.reindexing.decline()
    assert not host.librarian.reindexing.standing().offer


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("El piso está en la segunda planta y el alquiler se paga antes del día cinco de cada mes.", False),
        ("De huur is hoog en de woning was lang leeg, maar nu woont er een gezin met twee kinderen.", False),
        ("家賃は毎月五日までに大家さんの口座へ振り込んでください。敷金は二か月分です。", False),
        ("Date: 2024-03-01; Item: two bags coarse rye flour plus some fresh yeast; Shop: mill\n" * 3, None),
        ("milk\neggs\nflour\n" * 9, None),
    ],
)
def test_only_prose_has_a_language(text, verdict):
    assert is_english(text) is verdict
