import pytest

from psos.agents.tools import spelling
from psos.core.effects import sandbox
from tests.files import docx

needs_sandbox = pytest.mark.skipif(bool(sandbox.unavailable()), reason="there is no sandbox here")
TEST = "from sums import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n"


def fix(desk, name, text, words="Fix the typos in"):
    return desk.put({name: text}).do("fix", f"{words} {name}", files=name)


def test_all_typos_are_fixed_or_only_the_one(desk):
    text = "We will definately meet at the station tomorow.\r\n"
    fix(desk, "a.txt", text, "Fix the typo in")
    assert desk.changes() == {"a.txt": text.replace("tomorow", "tomorrow").encode()}
    assert "“definately”" in desk.outcome.assumed[0]
    fix(desk, "a.docx", docx([text]))
    assert desk.read("a.docx").text == "We will definitely meet at the station tomorrow."


def test_code_and_links_in_prose_keep_their_spelling(desk):
    code = "`seperate` at https://a.example/seperate\n\n```\nseperate = untill\n```\n\n    tomorow()\n"
    fix(desk, "a.md", f"Keep them seperate from {code}")
    assert desk.changes() == {"a.md": f"Keep them separate from {code}".encode()}


def test_names_and_keys_in_code_keep_their_spelling(desk):
    code = 'seperate = row["seperate"]\nprint(f"All of {tomorow} is here")\n'
    fix(desk, "a.py", f"# Keep them seperate\n{code}")
    assert desk.changes() == {"a.py": f"# Keep them separate\n{code}".encode()}


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("My favourite podcasts are about aluminium, and the colour of the async backend.", "no misspelt"),
        (
            "The note on the door of the old house by the river was short, and we read it twice.\n"
            "Wir kommen morgen etwas spaeter nach hause.",
            "no misspelt",
        ),
        ("Wij gaan morgen met onze kinderen naar het strand omdat het mooi weer wordt.", "English, German"),
    ],
)
def test_right_words_and_other_languages_are_left_alone(desk, text, why):
    fix(desk, "a.txt", text)
    assert why in desk.refusal()


def test_the_model_picks_among_suggestions_and_cannot_add_its_own(desk, engine):
    engine.replies["respell"] = ["password", "address"]
    fix(desk, "a.txt", "Send it to my home adress.")
    assert "no misspelt" in desk.refusal()
    fix(desk, "a.txt", "Send it to my home adress.")
    assert desk.changes() == {"a.txt": b"Send it to my home address."}


def test_words_beyond_the_limit_are_said_to_be_unchecked(desk, monkeypatch):
    monkeypatch.setattr(spelling, "MOST_SUSPECTS", 1)
    fix(desk, "a.txt", "We will definately meet at the station tomorow.")
    assert "1 more" in desk.outcome.assumed[0]


@needs_sandbox
def test_a_typo_in_code_is_fixed_once_the_tests_pass_with_it(desk):
    source = "def add(a, b):\n    total = a + b\n    return totl\n"
    desk.put({"sums.py": source, "test_sums.py": TEST}).do("fix", "Fix the typo in the code")
    assert desk.changes() == {"sums.py": source.replace("totl", "total").encode()}


@needs_sandbox
def test_a_rewrite_by_the_model_counts_only_if_it_is_that_function_alone(desk, engine):
    right = "def add(a, b):\n    return a + b"
    engine.replies["repair_code"] = [f"{right}\nprint(1)", right]
    desk.put({"sums.py": right.replace("+", "-"), "test_sums.py": TEST}).do("fix", "Fix the bug")
    assert "changed nothing" in desk.refusal()
    desk.do("fix", "Fix the bug")
    assert desk.changes() == {"sums.py": f"{right}\n".encode()}
