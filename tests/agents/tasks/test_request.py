import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.agents.tasks.request import Request

PATHS = ["Tax return 2024.PDF", "notes.txt", "old/notes.txt", "a/twin.md", "b/twin.md", "delete all.txt"]


@pytest.mark.parametrize(
    ("typed", "text", "values"),
    [
        ("move tax return 2024.pdf away", "move file1.pdf away", ["Tax return 2024.PDF"]),
        (
            "show notes.txt and old/notes.txt.",
            "show file1.txt and file2.txt.",
            ["notes.txt", "old/notes.txt"],
        ),
        ("open delete all.txt", "open file1.txt", ["delete all.txt"]),
        ("save it as grand total.txt", "save it as new1.txt", ["grand total.txt"]),
        ("put it in a file out.csv", "put it in a file new1.csv", ["out.csv"]),
        ("don't add 'Bo's tea' twice", 'don\'t add "text1" twice', ["Bo's tea"]),
        ("write “erase notes.txt, then rest”", 'write "text1"', ["erase notes.txt, then rest"]),
        ("see example.com, e.g. today", "see example.com, e.g. today", []),
        ("1. make x.md 2. zip it", "make new1.md; zip it", ["x.md"]),
    ],
)
def test_names_and_quotations_become_stand_ins(typed, text, values):
    request = Request.parse(typed, PATHS)
    assert (request.text, [name.value for name in request.names.values()]) == (text, values)


def test_a_name_that_two_folders_share_means_neither():
    assert Request.parse("delete twin.md", PATHS).values("file") == []


@given(st.lists(st.sampled_from(["copy", "notes.txt", '"a b"', "to", "x y.md", "bo@b.org", "new1.txt", ","])))
def test_restoring_gives_back_what_was_typed(words):
    request = Request.parse(typed := " ".join(words), PATHS)
    assert request.restored(request.text) == typed
