import textwrap

import pytest

from psos.vault.library.readers.credits import authors_in
from psos.vault.library.readers.formats import read
from tests import files
from tests.files import draw_lines

TITLE = ("Molecular Structure of Nucleic Acids:", "A Structure for DNA")
PROSE = "We suggest a structure, as others did in 1952, which has features of considerable interest. " * 8


def paper(authors="James D. Watson1,* and Francis Crick2", foot="", abstract="Abstract", **properties):
    def draw(canvas):
        canvas.setTitle(properties.get("title", "Microsoft Word - final3.doc"))
        canvas.setAuthor(properties.get("author", "Windows User"))
        draw_lines(canvas, ["Nature"], y=790, size=24)
        draw_lines(canvas, TITLE, y=740, size=17)
        draw_lines(canvas, [authors, "Cavendish Laboratory", "Cambridge, England"], y=690, size=11)
        draw_lines(canvas, [abstract, *textwrap.wrap(PROSE, 90)], y=620)
        draw_lines(canvas, foot.split("\n"), y=60, size=8)

    content = read("a.pdf", files.drawn_pdf([draw]))
    return content.title, content.authors, content.year, content.doi


def test_a_paper_is_known_by_its_first_page_when_its_properties_are_junk():
    known = (" ".join(TITLE), ("James D. Watson", "Francis Crick"))
    assert paper() == (*known, None, "")
    foot = "Received 2 April 1952\n© 1953 The publisher\nhttps://doi.org/10.1038/171737A0"
    assert paper(foot=foot, abstract="") == (*known, 1953, "10.1038/171737a0")
    assert paper(title="Journal template", author="Marie Curie")[:2] == known


@pytest.mark.parametrize(
    "foot",
    ["arXiv:1706.03762v5 [cs.CL] 6 Dec 2017", "Physics Letters 12 (2017) 1-9", "Vol. 3, No. 2, May 2017"],
)
def test_the_year_is_that_of_publication(foot):
    assert paper(foot=foot)[2] == 2017


def test_nothing_is_guessed_of_what_is_no_paper_or_names_nobody():
    assert paper(abstract="Dear all,", foot="© 2020") == ("", (), None, "")
    assert paper(authors="Anonymous Authors")[1] == ()


@pytest.mark.parametrize(
    ("field", "names"),
    [
        ("Curie, Marie; Curie, Pierre", ("Marie Curie", "Pierre Curie")),
        ("Marie Curie, Pierre Curie", ("Marie Curie", "Pierre Curie")),
        ("Watson, J. D., Crick, F.", ("J. D. Watson", "F. Crick")),
        ("Kurt Gödel, Alan Turing, and John von Neumann", ("Kurt Gödel", "Alan Turing", "John von Neumann")),
        *((junk, ()) for junk in ("", "Admin", "jsmith", "Microsoft Office User", "python-docx", "PC-0042")),
    ],
)
def test_names_are_told_from_accounts_and_programs(field, names):
    assert authors_in([field]) == names
