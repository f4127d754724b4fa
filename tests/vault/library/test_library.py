from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from psos.app.host import Host
from psos.core.inference.jobs import Embed
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault.library import index, library
from psos.vault.library.library import Scope
from tests import files


def test_a_hit_has_its_page(host, add):
    add("manual.pdf", files.pdf(["The boiler hangs in the cellar.", "The fuse box is under the stairs."]))
    (best, *_) = host.librarian.search("fuse box", Scope(), 5, Watch())
    assert (best.passage.page, best.passage.text) == (2, "The fuse box is under the stairs.")


def test_one_bad_file_is_named_and_the_rest_go_on(host, write):
    write("a.pdf", files.pdf(["Cut short."])[:200])
    folder = write("b.txt", "Fine.").parent
    outcome = host.librarian.add([folder], Watch())
    assert (outcome.added, [problem.path for problem in outcome.failed]) == (
        [str(folder / "b.txt")],
        [str(folder / "a.pdf")],
    )
    assert host.librarian.intake.failures() == outcome.failed


def test_keywords_find_a_file_before_it_is_embedded(host, write, search):
    host.librarian.add([write("a.txt", "The heron nests in May.")], Watch())
    assert host.librarian.unfinished()
    assert search("herons") == ["The heron nests in May."]


@pytest.mark.parametrize(
    ("name", "text", "query"),
    [
        ("Mietvertrag Köln.TXT", "Café Müller, 12 €", "cafe muller"),
        ("契約.md", "東京の家賃は九万円です。", "家賃"),
        ("Boiler manual.txt", "Turn the dial.", "boiler"),
    ],
)
def test_accents_cjk_and_file_names_are_found(add, search, name, text, query):
    add("other.txt", "Nothing of the kind.")
    add(name, text)
    assert search(query) == [text]


@pytest.mark.parametrize(
    ("query", "found"),
    [("AND", "Rock AND roll"), ("C++", "Written in C++"), ("near(", "A near miss"), ('"miss', "A near miss")],
)
def test_search_operators_are_words(add, search, query, found):
    for number, text in enumerate(["Rock AND roll", "Written in C++", "A near miss", "Vitamin C"]):
        add(f"{number}.txt", text)
    assert search(query) == [found]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(alphabet="\"'*^:(){}+-#, ANDORTnear\x00é家", max_size=12))
def test_no_query_finds_what_is_not_there(add, search, query):
    add("a.txt", "A near miss")
    assert search(query) in ([], ["A near miss"])


def test_the_same_file_twice_is_one_document(host, add, search):
    add("a.txt", "The heron nests in May.")
    assert len(add("copy of a.txt", "The heron nests in May.").paths) == 2
    assert len(search("heron")) == 1


def test_adding_removing_and_editing_leave_no_stale_or_doubled_passage(host, add, search):
    document = add("a.txt", "The heron nests in May.")
    assert search("heron") == ["The heron nests in May."]
    host.librarian.forget(host.librarian.custody.loss_of([document]))
    assert search("heron") == []
    for text in ("The heron nests in May.", "The heron nests in June.", "The heron nests in June."):
        add("a.txt", text)
        assert search("heron") == [text]


def test_editing_one_of_two_copies_keeps_the_other(add, search):
    add("a.txt", "The heron nests in May.")
    add("b.txt", "The heron nests in May.")
    add("b.txt", "The heron nests in June.")
    assert sorted(search("heron")) == ["The heron nests in June.", "The heron nests in May."]


def test_an_edit_embeds_only_what_changed(add, engine):
    add("a.md", "# One\n\nFirst part.\n\n# Two\n\nSecond part.")
    engine.jobs.clear()
    add("a.md", "# One\n\nFirst part.\n\n# Two\n\nAnother part.")
    assert [job.texts for job in engine.jobs if isinstance(job, Embed)] == [("# Two\n\nAnother part.",)]


def test_the_old_version_serves_when_indexing_the_new_one_fails(host, add, write, search, monkeypatch):
    add("a.txt", "The heron nests in May.")
    monkeypatch.setattr(index, "_index", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        add("a.txt", "The heron nests in June.")
    assert host.librarian.add([write("a.txt", b"")], Watch()).failed
    assert search("heron") == ["The heron nests in May."]


def test_cancelled_indexing_is_resumed_after_a_restart(places, made, host, write):
    folder = [write(f"{number}.txt", f"Note number {number}.") for number in range(6)][-1].parent
    watch = Watch(lambda progress: progress.done == 2 and watch.cancel())
    with pytest.raises(Cancelled):
        host.librarian.add([folder], watch)
    host.close()
    with closing(Host(places, made[0])) as reopened:
        assert len(reopened.librarian.intake.resume(Watch()).added) == 3
        assert len(reopened.librarian.library.documents()) == 6


def test_all_of_a_huge_single_line_is_searchable(host, write, search):
    filler = "Common filler goes on and on without a break " * 230_000
    host.librarian.add([write("line.txt", f"aardvark {filler} marmoset {filler} zorilla")], Watch())
    assert all(word in search(word)[0] for word in ("aardvark", "marmoset", "zorilla"))


def test_a_scope_keeps_other_documents_out(add, search):
    first = add("a.txt", "A heron.", collection="birds")
    add("b.txt", "Another heron.", "work")
    add("c.txt", "A sick heron.", "health")
    assert sorted(search("heron")) == ["A heron.", "Another heron."]
    assert search("heron", collection="birds") == search("heron", documents=(first.id,)) == ["A heron."]
    assert search("heron", domains=("health",)) == ["A sick heron."]
    assert search("heron", collection="none such") == []


@pytest.mark.parametrize("domain", [None, "work"])
def test_adding_a_folder_again_never_takes_a_file_out_of_its_compartment(host, add, search, domain):
    add("results.txt", "Cholesterol is 5.1.", "health")
    assert add("results.txt", "Cholesterol is 4.8.", domain).domain == "health"
    assert search("cholesterol") == []


def test_adding_a_known_file_to_another_domain_moves_it(host, add, search):
    add("results.txt", "Cholesterol is 5.1.")
    add("results.txt", "Cholesterol is 5.1.", "health")
    assert [document.domain for document in host.librarian.library.documents()] == ["health"]


@pytest.mark.parametrize("domains", [("health", None), (None, "health")])
def test_a_copy_under_another_name_is_as_private_as_its_twin(host, add, domains):
    for name, domain in zip(("lab.txt", "lab (1).txt"), domains, strict=True):
        add(name, "Cholesterol is 5.1.", domain)
    assert [(d.domain, len(d.paths)) for d in host.librarian.library.documents()] == [("health", 2)]


def test_a_file_that_waits_for_a_compartment_goes_there(host, write, add):
    watch = Watch(lambda progress: watch.cancel())
    paths = [write(name, f"About {name}.") for name in ("a.txt", "b.txt")]
    with pytest.raises(Cancelled):
        host.librarian.add(paths, watch, "health")
    assert add("b.txt", "About b.txt.").domain == "health"


def test_nothing_is_added_by_default_while_a_compartment_is_damaged(places, made, host, write):
    health = host.vault.domain("health").store.path
    host.close()
    health.write_bytes(bytes(8192))
    with closing(Host(places, made[0])) as reopened, pytest.raises(PsosError, match="Name the domain"):
        reopened.librarian.add([write("lab.txt", "Cholesterol is 5.1.")], Watch())


def test_a_waiting_file_that_is_dismissed_is_not_read(host, write):
    paths = [write(name, f"About {name}.") for name in ("a.txt", "b.txt")]
    watch = Watch(lambda progress: host.librarian.intake.dismiss([str(paths[1])]))
    assert host.librarian.add(paths, watch).added == [str(paths[0])]


def test_the_far_end_of_a_huge_file_is_embedded_last(host, write, engine, monkeypatch):
    monkeypatch.setattr(library, "FIRST_CHARS", 5)
    host.librarian.add(
        [write("a.md", "# One\n\nStart.\n\n# Two\n\nFar end."), write("b.txt", "Short.")], Watch()
    )
    host.librarian.embed(Watch(), whole=False)
    assert host.librarian.unfinished()
    host.librarian.embed(Watch())
    assert [job.texts for job in engine.jobs] == [("# One\n\nStart.", "Short."), ("# Two\n\nFar end.",)]
