import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.app.chatting import chatgpt_files
from psos.app.chatting.chatgpt_files import Damaged, conversations, listings
from psos.app.chatting.chatgpt_format import Malformed
from psos.app.chatting.chatgpt_format import conversation as read
from psos.errors import PsosError
from tests.chatgpt_exports import conversation, export, message

ONE = conversation("Café", "Où?", "Là 🙂")


def said(raw):
    return [[m.text for m in (one.question, *one.replies)] for one in read(raw).exchanges]


def everything(path):
    with listings(path) as found:
        return [raw for listing in found for raw in conversations(listing, lambda _: None)]


def test_only_what_a_person_saw_is_read():
    raw = conversation(
        "Trip",
        message("system", "Be nice"),
        message("user", "My settings", metadata={"is_visually_hidden_from_conversation": True}),
        message("user", {"asset_pointer": "file-1"}, "Where is this?", None, kind="multimodal_text"),
        message("assistant", "Hmm", kind="thoughts"),
        message("assistant", "Thought for 2 s", kind="reasoning_recap"),
        message("assistant", "Let me see", channel="analysis"),
        message("assistant", "search('tower')", recipient="browser"),
        message("tool", "Results"),
        message("assistant", ""),
        message("assistant", "Lisbon.", recipient="all", metadata=None),
        message("assistant", {"content_type": "audio_transcription", "text": "By the river."}),
        message("user", {"asset_pointer": "file-2"}, kind="multimodal_text"),
        message("assistant", "Porto."),
    )
    assert said(raw) == [["Where is this?", "Lisbon.", "By the river."], ["", "Porto."]]


@pytest.mark.parametrize(
    "written",
    [
        "See Lisbon \ue200cite\ue202turn0search1\ue202turn0news2\ue201.",
        "See Lisbon【12†source】【3:1†a.pdf†L1-L4】.",
        'See \ue200entity\ue202["city", "Lisbon", 0]\ue201.',
        "\ue203See Lisbon\ue204 :contentReference[oaicite:0]{index=0}.\ue206",
        "See Lisbon citeturn0search0turn0search1.",
    ],
)
def test_citation_markers_are_stripped_and_other_brackets_stay(written):
    assert said(conversation("A", "Q", f"{written} 【注】 [1]")) == [["Q", "See Lisbon. 【注】 [1]"]]


def test_the_branch_that_was_in_sight_is_read_or_else_the_newest():
    raw = conversation("A", "Q", "Old")
    raw["mapping"]["new"] = {"parent": "Q", "message": message("assistant", "New", create_time=2e9)}
    assert (said(raw), said(raw | {"current_node": None})) == ([["Q", "Old"]], [["Q", "New"]])


def test_a_title_a_date_and_even_the_messages_may_be_lacking():
    bare = read(conversation("A", "First words", title=None, create_time=None, conversation_id=None))
    assert (bare.title, bare.began) == ("First words", 1_700_000_000.5)
    assert read(conversation("A", "Q", create_time=1_600_000_000_000)).began == 1_600_000_000
    assert read({"title": "Empty"}) is None


NAMES = [
    "mapping",
    "current_node",
    "message",
    "parent",
    "author",
    "role",
    "content",
    "parts",
    "user",
    "title",
]
JUNK = st.recursive(
    st.none() | st.floats() | st.sampled_from(NAMES),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=2),
    max_leaves=4,
)


@given(st.data(), JUNK)
def test_junk_at_any_place_is_passed_over_or_named(data, junk):
    raw = place = json.loads(json.dumps(ONE))
    while isinstance(place[key := data.draw(st.sampled_from(list(place)))], dict) and data.draw(
        st.integers(0, 4)
    ):
        place = place[key]
    place[key] = junk
    try:
        found = read(raw)
    except Malformed:
        return
    assert found is None or (found.title and found.exchanges)


@pytest.mark.parametrize(
    "files",
    [
        {"conversations.json": {"user": {"conversations": []}, "conversations": [ONE, ONE]}},
        {"conversations-001.json": [ONE], "conversations-000.json": [ONE], "shared_conversations.json": [1]},
        {"Export/conversations.json": [ONE, ONE], "__MACOSX/Export/._conversations.json": b"\0"},
        {"conversations.json": json.dumps([ONE, ONE], ensure_ascii=False, indent=1).encode("utf-8-sig")},
    ],
    ids=["in an object", "in parts", "packed again", "with a byte order mark"],
)
def test_each_layout_of_an_export_is_read_packed_or_unpacked(tmp_path, files):
    path = export(tmp_path / "e.zip", files=files)
    assert everything(path) == [ONE, ONE]
    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path / "out")
    assert everything(next(tmp_path.glob("out/**/conv*.json")).parent) == [ONE, ONE]


@pytest.mark.parametrize("size", range(20, 33))
def test_half_an_emoji_spoils_nothing_wherever_a_read_ends(tmp_path, monkeypatch, size):
    monkeypatch.setattr(chatgpt_files, "MIB", size)
    path = export(tmp_path / "e.zip", "an emoji, 🙂🙂, \ud83d cut, \ude42 and \\ud83d\0")
    assert everything(path) == ["an emoji, 🙂🙂, \ufffd cut, \ufffd and \\ud83d\ufffd"]


def test_deep_nesting_is_passed_over(tmp_path):
    text = b'[{"deep":' + b"[" * 50_000 + b"]" * 50_000 + b',"title":"A"}]'
    assert everything(export(tmp_path / "e.zip", files={"conversations.json": text}))[0]["title"] == "A"


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        ({"ANY_RATIO_BYTES": 0, "MAX_RATIO": 20}, "unpacks to over 20 times"),
        ({"MAX_BYTES": 1000}, "are over the limit"),
        ({"MAX_CONVERSATION_CHARS": 1000}, "A conversation is over the limit"),
        ({"MAX_CONVERSATION_VALUES": 1000}, "limit of 1,000 parts"),
    ],
)
def test_each_limit_is_refused(tmp_path, monkeypatch, limits, cause):
    for name, value in limits.items():
        monkeypatch.setattr(chatgpt_files, name, value)
    with pytest.raises(PsosError, match=cause):
        everything(export(tmp_path / "e.zip", [0] * 50_000))


def test_what_is_no_export_is_named(tmp_path):
    whole = export(path := tmp_path / "e.zip", ONE).read_bytes()
    for content, cause in ((whole[:-30], "cut short"), (whole[:60] + b"xx" + whole[62:], "damaged")):
        path.write_bytes(content)
        with pytest.raises(PsosError, match=cause):
            everything(path)
    with pytest.raises(PsosError, match="not a ChatGPT export"):
        everything(export(path, files={"photo.png": b""}))
    for content in (b"", b"7", b'{"other": []}'):
        with pytest.raises(Damaged):
            everything(export(path, files={"conversations.json": content}))
