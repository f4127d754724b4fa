import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.agents.workshop.reading import examples_in, name_in, split_request
from psos.agents.workshop.writer import rounded, tidied
from psos.core.workshop.design import Example, Unfit

INITIALS = [(("Ada Lovelace",), "AL"), (("Alan Turing",), "AT"), (("Plato",), "P")]


def pairs(text, *kinds):
    return [(example.given, example.gives) for example in examples_in(text, kinds)]


@pytest.mark.parametrize(
    "words",
    [
        "Make a tool that shortens names: Ada Lovelace -> AL, Alan Turing -> AT, Plato -> P",
        "Please write me a tool which shortens names, e.g. Ada Lovelace → AL; Alan Turing → AT; Plato → P.",
        "Make a tool that shortens names.\r\n- Ada Lovelace => AL\r\n- Alan Turing => AT\r\n- Plato => P\r\n",
        "A tool that shortens names. For example: “Ada Lovelace” -> “AL”, 'Alan Turing' -> 'AT' and Plato->P",
        "Make a tool called short that shortens names: Ada Lovelace becomes AL, Alan Turing becomes AT, and"
        " Plato becomes P",
        "New tool: shortens names\nExamples:\n1. Ada Lovelace\tAL\n2. Alan Turing\tAT\n3. Plato\tP",
        "Make a tool that shortens names (for example Ada Lovelace -> AL, Alan Turing -> AT, Plato -> P)",
    ],
)
def test_a_request_is_read_however_it_is_typed(words):
    description, examples = split_request(words)
    assert (description, pairs(examples)) == ("shortens names", INITIALS)


def test_a_verb_in_the_description_is_no_arrow():
    description, examples = split_request("Make a tool that gives the square: 2 gives 4, 3 gives 9")
    assert (description, pairs(examples)) == ("gives the square", [((2,), "4"), ((3,), "9")])


def test_a_request_may_lack_its_examples_or_its_description_and_may_name_the_tool():
    assert split_request("Make a tool that gives a name's initials.") == ("gives a name's initials", "")
    assert split_request("Write a new tool for me") == ("", "")
    assert name_in("Make a tool called “slug” for titles") == "slug"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("70, 1.75 -> 22.9, 90, 1.8 -> 27.8", [((70, 1.75), "22.9"), ((90, 1.8), "27.8")]),
        ("Li, Na -> Na Li, Wu, Bo -> Bo Wu", [(("Li, Na",), "Na Li"), (("Wu, Bo",), "Bo Wu")]),
        ("ab | 2 -> abab\nc | 1 -> c", [(("ab", 2), "abab"), (("c", 1), "c")]),
        ("007 -> 7, 12 -> 12", [(("007",), "7"), (("12",), "12")]),
        ("14:30 -> 2:30 p.m., 09:00 -> 9:00 a.m.", [(("14:30",), "2:30 p.m."), (("09:00",), "9:00 a.m.")]),
        ('"a -> b" -> "b, a"; "" -> ""', [(("a -> b",), "b, a"), (("",), "")]),
        ("1, 2, 3 -> 6\n4, 5 -> 9", [(("1, 2, 3",), "6"), (("4, 5",), "9")]),
    ],
)
def test_inputs_are_numbers_or_text_as_all_the_examples_suggest(text, wanted):
    assert pairs(text) == wanted


def test_a_later_version_takes_what_the_first_did():
    assert pairs("12 -> 21", True) == [(("12",), "21")]
    with pytest.raises(Unfit, match="takes a number"):
        pairs("twelve -> 21", False)


@given(st.text(alphabet="ab1 ,;|\n\"'->.:", max_size=30))
def test_any_text_is_read_or_refused_with_a_sentence(text):
    try:
        examples_in(split_request(text)[1] or text)
    except Unfit as unfit:
        assert str(unfit)


@given(st.lists(st.tuples(*[st.text(alphabet="ab1 ,;|->.", max_size=8)] * 2), min_size=1, max_size=4))
def test_examples_that_are_put_into_the_form_again_mean_the_same(rows):
    examples = tuple(Example(given=(given,), gives=gives) for given, gives in rows)
    assert examples_in("\n".join(map(str, examples))) == examples


def test_a_models_demonstration_is_dropped_and_its_figures_are_rounded_as_the_owners_are():
    code = tidied("def third(n):\n    return round(n / 3, 3)\n\nx = third(1)\nprint(x)")
    assert rounded(code, examples_in("1 -> 0.33, 3 -> 1")) == "def third(n):\n    return round(n / 3, 2)"
