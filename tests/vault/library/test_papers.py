from contextlib import closing
from datetime import date

import pytest

from psos.progress import Watch
from psos.vault import migrations
from psos.vault.library.content import Content, Reference
from psos.vault.library.documents import Documents, Version
from psos.vault.library.papers import Paper, surnames
from psos.vault.store import Store
from psos.vault.vault import Domain

BIBLIOGRAPHY = r"""
@article{tides, title = {Tides of Shallow Estuaries}, author = {M{\"u}ller, Ida and van Dam, Jo}, year = 2011,
  file = {Full Text PDF:C\:\\Papers\\12\\paper.pdf:application/pdf}}
@article{moss, title = {Moss on North Walls}, author = {Okafor, Ben}, year = 2015, doi = {10.1000/MOSS}}
@article{bees, title = {How {B}ees Choose a Home}, author = {Ito, A and Roy, B and Lind, C and Zeb, D},
  year = 2019}
"""
PAPERS = {
    "/moved/12/paper.pdf": {},
    "/other/13/paper.pdf": {},
    "/a/download.pdf": {"doi": "10.1000/moss", "title": "Microsoft draft"},
    "/a/1901.00001.pdf": {"title": "HOW BEES CHOOSE A HOME."},
    "/a/my notes.md": {"title": "How bees choose a home"},
}


def put(documents, path, **credit):
    content = Content(text=f"The monthly rent of {path} is 940 euros.", **credit)
    return documents.put(Version(path, path, date(2020, 1, 1), b"", content))


@pytest.mark.parametrize(("name", "work"), [("1706.03762v7.pdf", "Ito 2019, Bees"), ("scan 12.pdf", "")])
def test_a_publishers_number_is_name_enough_in_another_folder(host, add, name, work):
    add(
        "refs.bib", f"@article{{a, title={{Bees}}, author={{Ito, A}}, year=2019, file={{storage/X1/{name}}}}}"
    )
    paper = put(Documents(host.vault.domain("personal")), f"/papers/{name}")
    assert host.librarian.library.document(paper).work == work


@pytest.mark.parametrize("bibliography_first", [True, False])
def test_entries_find_their_papers_in_either_order_and_go_with_their_file(host, add, bibliography_first):
    library, documents = host.librarian.library, Documents(host.vault.domain("personal"))
    bibliography = bibliography_first and add("refs.bib", BIBLIOGRAPHY)
    ids = [put(documents, path, **credit) for path, credit in PAPERS.items()]
    bibliography = bibliography or add("refs.bib", BIBLIOGRAPHY)

    def found(query):
        return [
            hit.document.id
            for hit in library.search(query, library.scope_of(documents.all(ids)), None, 9).hits
        ]

    assert [library.document(id).work for id in ids] == [
        "Müller and van Dam 2011, Tides of Shallow Estuaries",
        "",
        "Okafor 2015, Moss on North Walls",
        "Ito et al. 2019, How Bees Choose a Home",
        "",
    ]
    assert [found("muller"), found("2015"), found("Zeb")] == [ids[:1], ids[2:3], ids[3:4]]
    host.librarian.move([bibliography], "health")
    assert [library.document(id).title for id in ids[:3]] == ["paper", "paper", "Microsoft draft"]
    assert found("Okafor") == []
    host.librarian.move([bibliography], "personal")
    assert found("Okafor") == ids[2:3]


def test_a_paper_is_cited_by_its_authors(host, ask, engine):
    put(Documents(host.vault.domain("work")), "/a/b.pdf", title="Rents", authors=("Ida Müller",), year=2011)
    host.librarian.embed(Watch())
    engine.spans = ["940 euros"]
    assert [cited.work for cited in ask("What is the monthly rent?").citations] == ["Müller 2011, Rents"]


def test_a_file_whose_scans_were_not_read_is_read_again(host, add, monkeypatch):
    with monkeypatch.context() as patch:
        unread = Content(text="The first page.", warning="Page 2 is a scan, which was not read.")
        patch.setattr(host.librarian.intake, "_read", lambda *_: unread)
        add("copy.txt", "Both pages.")
        before = add("paper.txt", "Both pages.")
    after = add("paper.txt", "Both pages.")
    assert (after.id, len(after.paths), after.warning) == (before.id, 2, "")


def test_a_clue_that_fits_two_works_is_passed_over():
    paper = Paper(Reference(key="", title="Its own"), ["/x/2011.pdf"])
    rivals = [Reference(key="a", title="One"), Reference(key="b", title="Another")]
    assert paper.described({"file 2011.pdf": rivals}).title == "Its own"
    assert surnames(["World Health Organization"]) == "World Health Organization"
    assert surnames(["Martin Luther King Jr.", "Plato"]) == "King and Plato"


def test_a_document_from_before_keeps_its_title(tmp_path):
    before = next(at for at, script in enumerate(migrations.DOMAIN) if "TABLE reference" in script)
    old = """INSERT INTO document VALUES ('d', 'x', 'Its "own" title', '2020-01-01', 1, '[]', '[]', '');
        INSERT INTO location VALUES ('/a/old.pdf', 'd'), ('/a/copy.pdf', 'd')"""
    scripts = [*migrations.DOMAIN]
    scripts[before - 1] += old
    Store(tmp_path / "d.db", bytes(32), scripts[:before], new=True).close()
    with closing(Store(tmp_path / "d.db", bytes(32), scripts)) as store:
        documents = Documents(Domain("d", "d", False, store, b""))
        documents.unlink("d", "/a/old.pdf")
        assert [(d.title, d.authors, d.deleted) for d in documents.all()] == [('Its "own" title', (), False)]
