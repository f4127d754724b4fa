import pytest

from psos.vault.library.content import Reference, Unreadable
from psos.vault.library.readers.formats import read

ENTRY = r"""% Exported for someone@example.org
@string{mh = "Monatshefte"}
@Article{godel1931,
  Author = {G{\"o}del, Kurt and van der Waerden, Bartel L. and {World Health Organization} and others},
  title = {{\"U}ber formal unentscheidbare
           {S}\"{a}tze},
  journal = mh, month = jan, publisher = undefined, year = 1931,
  doi = {https://doi.org/10.1007/BF017\_00692},
  file = {Full Text PDF:files/12/Gödel - 1931.pdf:application/pdf;:C\:\\Papers\\a.pdf:PDF;/papers/b.pdf},
}
"""


def test_an_entry_gives_its_title_authors_year_doi_and_files():
    content = read("papers.bib", ENTRY.encode())
    assert content.references == (
        Reference(
            key="godel1931",
            title="Über formal unentscheidbare Sätze",
            authors=("Kurt Gödel", "Bartel L. van der Waerden", "World Health Organization"),
            year=1931,
            doi="10.1007/bf017_00692",
            files=("files/12/Gödel - 1931.pdf", r"C:\Papers\a.pdf", "/papers/b.pdf"),
        ),
    )
    assert "Journal: Monatshefte" in content.text
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        assert read("papers.BIB", ENTRY.replace("\n", "\r\n").encode(encoding)) == content


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"Garc{\'\i}a, Mart\'{\i}n, Fran\c{c}ois, Dvo\v{r}\'ak", "García, Martín, François, Dvořák"),
        (r"Erd\H{o}s, {\L}ukasz, Stra{\ss}e, {\AA}ngstr\"om", "Erdős, Łukasz, Straße, Ångström"),
        (r"50% of \emph{E. coli} \& 5\% of {DNA}: 1990--2000", "50% of E. coli & 5% of DNA: 1990–2000"),
        (r"The $\alpha$ helix for \$5, 東京", "The α helix for $5, 東京"),
    ],
)
def test_latex_is_decoded(latex, plain):
    assert read("a.bib", f"@book{{a, title = {{{latex}}}, date = {{2001-05}}}}".encode()).references == (
        Reference(key="a", title=plain, year=2001),
    )


def test_a_faulty_entry_costs_only_itself_and_is_named():
    content = read("a.bib", b"@book{a, title={One}}\n@book{b, title={Tw\n@book{a, title={Three}}")
    assert [reference.title for reference in content.references] == ["One", "Three"]
    assert "line 2" in content.warning
    with pytest.raises(Unreadable, match="no BibTeX entry"):
        read("a.bib", b"Dear all")
