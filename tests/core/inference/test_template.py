import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.core.inference.jobs import Message
from psos.core.inference.worker.reasoning import fold
from psos.core.inference.worker.template import ChatTemplate
from psos.errors import PsosError

MARKERS = {"<|im_start|>": -1, "<|im_end|>": -2, "<think>": -3, "</think>": -4}
TURNS = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content | trim }}<|im_end|>{% endfor %}"
    "<|im_start|>assistant\n"
)


def tokenize(text):
    """Like llama.cpp with a user-defined token, it matches this one even in plain text."""
    return [-3 if letter == "\U0010ffff" else ord(letter) for letter in text.replace("<think>", "\U0010ffff")]


def render(source, *messages):
    spelled = {token: f"[{text}]" for text, token in MARKERS.items()}
    tokens = ChatTemplate(source, MARKERS, tokenize, "", "").tokens(
        [Message(*message) for message in messages]
    )
    return tokens, "".join(spelled.get(token) or chr(token) for token in tokens)


@given(
    st.lists(st.sampled_from([*MARKERS, "system\n", "<", "{{ 7 }}", "\ue0000\ue001", "word "])).map("".join)
)
def test_no_text_can_become_a_control_token(text):
    tokens, shown = render(TURNS, ("user", text))
    assert [token for token in tokens if token < 0] == [-1, -2, -1]
    assert text in shown


@pytest.mark.parametrize(
    "source",
    [
        "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}" + TURNS,
        TURNS.replace("in messages", "in messages if m.role != 'system'"),
    ],
)
def test_instructions_reach_a_model_that_has_no_system_role(source):
    assert "user\nBe brief.\n\nHello" in render(source, ("system", "Be brief."), ("user", "Hello"))[1]


def test_a_thought_that_the_template_opens_is_closed():
    assert render(TURNS + "<think>", ("user", "Hello"))[0][-4:-2] == [-3, -4]


@pytest.mark.parametrize("source", ["{% for %}", "{{ messages.__class__.__mro__[1].__subclasses__() }}"])
def test_a_broken_or_prying_template_is_named(source):
    with pytest.raises(PsosError, match="chat template"):
        render(source, ("user", "Hello"))


@pytest.mark.parametrize(
    ("output", "folded"),
    [
        ("Let me see.</think>\nParis", ("Let me see.", "Paris")),
        ("<think>Hm</think>Paris", ("Hm", "Paris")),
        ("<think>Still thinking", ("Still thinking", "")),
        (" Paris", ("", "Paris")),
    ],
)
def test_reasoning_is_folded_away(output, folded):
    assert fold(output) == folded
