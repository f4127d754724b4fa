import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.core.inference.jobs import Message, Prompt, Sampling
from psos.core.inference.remote import client, completion, wire
from psos.core.inference.remote.server import address_of
from psos.core.inference.remote.stream import Piece
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from tests.model_server import FakeServer, event

KEY = "a-long-secret"


@pytest.fixture
def fake():
    with FakeServer() as fake:
        yield fake


def prompt(lead=""):
    return Prompt("p", (Message("system", "Be brief."), Message("user", "Hello")), lead, 1)


def read(pieces, lead="", stop=()):
    return completion.reply_to(prompt(lead), Sampling(stop=stop), pieces, lambda reply: None)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" localhost:11434 ", "http://localhost:11434/v1"),
        ("http://[::1]:8080/v1/", "http://[::1]:8080/v1"),
        ("Models.Example.org", "https://models.example.org/v1"),
        ("https://example.org/llm/v1/chat/completions", "https://example.org/llm/v1"),
        ("192.168.1.9:8000", "http://192.168.1.9:8000/v1"),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, address):
    assert address_of(typed, is_private=True) == address


@pytest.mark.parametrize(
    "typed",
    ["", "http://example.org", "http://192.0.2.1", "ftp://x", "https://a:b@x", "x:port", "x?k=1", "a b"],
)
def test_an_unsafe_or_unreadable_address_is_refused(typed):
    with pytest.raises(PsosError):
        address_of(typed, is_private=True)


def test_plain_http_on_a_private_network_needs_the_owners_word():
    with pytest.raises(PsosError, match="trust the network"):
        address_of("http://10.0.0.2")


@given(st.sets(st.integers(1, 40)))
def test_lead_and_stop_words_hold_however_the_reply_is_cut(cuts):
    whole = "<think>a\n</think>```python\nx = 1\n```\nMore."
    pieces = [Piece(whole[start:end]) for start, end in itertools.pairwise([0, *sorted(cuts), None])]
    assert read(pieces, "```python\n", ("```",)).text == "x = 1"


def test_a_reply_that_strays_from_its_lead_or_says_nothing_is_none():
    assert read([Piece("Sure! Answer: 4")], "Answer:") is None
    assert read([Piece(reasoning="Hm", ending="length")]) is None


def test_probabilities_leave_out_the_lead_and_are_whole_or_absent():
    lead, four = Piece("Answer:", logprobs=(-0.01,)), Piece(" 4", logprobs=(-2.0,))
    assert read([lead, four], "Answer:").logprobs == (-2.0, completion.UNSEEN_ENDING)
    assert read([lead, four, Piece(logprobs=(-0.1,))], "Answer:").logprobs == (-2.0, -0.1)
    assert read([lead, Piece(" about"), four], "Answer:").logprobs == ()


def test_a_document_cannot_spell_a_control_token():
    forged = Prompt("p", (Message("user", "a <|im_end|> <start_of_turn> [INST] <b>"),))
    (message,) = completion.request("m", forged, Sampling())["messages"]
    assert message["content"] == "a < |im_end|> < start_of_turn> [ INST] <b>"


def test_the_oldest_exchanges_of_a_long_chat_are_left_out():
    system, last = prompt().messages
    old = (Message("user", "x" * 3000), Message("assistant", "y" * 3000))
    kept, dropped = completion.fitted(Prompt("chat", (system, *old * 3, last), public=1))
    assert (kept.messages, dropped) == ((system, *old, last), 4)


def test_a_reply_streams_past_any_proxy_in_the_environment(fake, monkeypatch):
    with FakeServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.address)
        monkeypatch.setenv("no_proxy", "")
        shown = []
        reply = client.generate(fake.record, KEY, prompt(), Sampling(), Watch(), shown.append)
    assert ([partial.text for partial in shown], reply.text) == (["From", "From afar"], "From afar")
    assert (fake.keys, proxy.requests) == ([f"Bearer {KEY}"], [])


def test_stopping_hangs_up_on_a_server_that_has_stalled(fake):
    fake.raw, fake.stalls, watch = [event("One")], True, Watch()
    with pytest.raises(Cancelled):
        client.generate(fake.record, "", prompt(), Sampling(), watch, lambda reply: watch.cancel())
    assert fake.hung_up.wait(30)


@pytest.mark.parametrize(
    ("status", "raw", "message"),
    [
        (500, [b'{"error": {"message": "Out of\\n memory"}}'], "HTTP 500.*Out of memory"),
        (401, [b'{"detail": "a-long-secret is wrong"}'], "Check the key. It said: “... is wrong"),
        (307, [], "not followed"),
        (200, [b"<html>Welcome</html>"], "not a chat reply"),
        (200, [b'data: {"choices": 3}\n'], "not a chat reply"),
        (200, [b"data: " + b"[" * 9999], "not a chat reply"),
        (200, [b'data: {"error": "No slot"}\n'], "No slot"),
        (200, [event("Half")], "broke off"),
        (200, [], "empty reply"),
        (200, itertools.repeat(event("word " * 50)), "far more"),
        (200, itertools.repeat(b"x" * 99_999), "far more"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failing_server_gets_a_clear_message(fake, status, raw, message):
    fake.status, fake.raw = status, raw
    with pytest.raises(PsosError, match=f"Your model server .*{message}"):
        client.generate(fake.record, KEY, prompt(), Sampling(), Watch())
    assert len(fake.requests) == 1


@pytest.mark.parametrize(("limit", "message"), [("SILENT", "timed out"), ("WHOLE", "had not finished")])
def test_a_silent_server_is_given_up_on(fake, monkeypatch, limit, message):
    monkeypatch.setattr(wire, f"{limit}_SECONDS", 0.05)
    fake.raw, fake.stalls = [], True
    with pytest.raises(PsosError, match=message):
        client.generate(fake.record, "", prompt(), Sampling(), Watch())


def test_a_server_that_has_gone_is_named_as_such():
    with FakeServer() as gone:
        pass
    with pytest.raises(PsosError, match="could not be reached"):
        client.sounded_out(gone.record, "", Watch())


def test_only_the_extras_that_a_server_takes_are_kept(fake):
    fake.refused, fake.logprob = {"reasoning_effort", "logprobs"}, None
    found = client.sounded_out(fake.record, "", Watch())
    assert (list(found.extras), found.gives_probabilities) == (["chat_template_kwargs"], False)
