import pytest
from PIL import Image

from psos.errors import PsosError
from psos.progress import Watch
from tests import files


@pytest.fixture
def lease(host, tmp_path):
    (path := tmp_path / "lease.pdf").write_bytes(files.pdf(["Terms:\n- Keys\n- Rent", "Rent is due."]))
    host.librarian.add([path], Watch())
    return host.librarian.library.documents()[0]


def test_a_quote_is_marked_on_each_page_that_it_runs_over(host, lease):
    quoted = host.facsimiles.open(lease, "Keys - Rent Rent")
    assert [len(host.facsimiles.draw(quoted, page, Watch()).marks) for page in (1, 2)] == [3, 1]


def test_no_page_is_drawn_once_an_exam_has_closed_the_document(host, lease):
    quoted = host.facsimiles.open(lease, "")
    host.librarian.library.closed = lambda: {lease.id}
    with pytest.raises(PsosError, match="exam"):
        host.facsimiles.draw(quoted, 1, Watch())


def test_the_command_saves_the_page_of_a_quote_or_says_why_not(host, lease, psos, tmp_path):
    host.close()
    command = ("library", "page", lease.paths[0], target := tmp_path / "page.png")
    assert "no page 3" in psos(*command, "--page", "3").errors[0]
    assert "does not hold that quote" in psos(*command, "--quote", "Rent is free").errors[0]
    assert not target.exists()
    result = psos(*command, "--quote", "is due", "--json").json
    assert (result["page"], result["pages"], len(result["marks"])) == (2, 2, 2)
    with Image.open(target) as picture:
        assert picture.format == "PNG"
    assert psos(*command).status == 1  # it is not written over
