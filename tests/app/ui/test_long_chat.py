from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtWidgets import QAbstractButton

from psos.app.bench.speed.growth_stock import Stock
from psos.app.chatting.talk import Setup
from psos.app.ui.chat import reading, transcript
from psos.app.ui.chat.markdown import STYLE, Draft, blocks
from psos.progress import Watch

LINES = ["", "", "Some words", "# Title", "1. one", "2. two", "- item", "  more", "> said", "```", "---"]


def bare(found):
    return (
        "".join(block.code or block.html * (block.code is None) for block in found).replace(STYLE, "").split()
    )


@settings(max_examples=40)
@given(st.lists(st.sampled_from(LINES), max_size=10).map("\n".join))
def test_a_reply_read_letter_by_letter_comes_to_what_it_is_as_a_whole(qapp, text):
    draft = Draft()
    for end in range(len(text) + 1):
        draft = draft.grown(text[:end])
    assert "".join(bare([*draft.done, *draft.rest])) == "".join(bare(blocks(text)))


def test_finished_paragraphs_are_not_read_again_unless_the_draft_is_withdrawn():
    draft = Draft().grown("One.\n\nTwo.\n\nThr")
    assert draft.grown("One.\n\nTwo.\n\nThree.").done[0] is draft.done[0]
    assert draft.grown("Other") == Draft().grown("Other")


def test_a_long_chat_opens_at_its_end_and_scrolls_to_its_start_with_few_views(owner, engine, monkeypatch):
    monkeypatch.setattr(reading, "TURNS_AT_ONCE", 10)
    monkeypatch.setattr(transcript, "USUAL_VIEWS", 4)
    host, page, engine.replies["chat"] = owner.window.host, owner.workspace.chat, "The newest reply."
    (stock := Stock(host)).documents(1, Watch())
    chat = stock.chat(24, host.librarian.library.documents()[0], Setup(general=True))
    turns, shown = host.conversations.turns(chat), page.transcript
    page.chats.refresh()
    owner.wait(page.chats.list.count)
    page.chats.list.setCurrentRow(0)
    owner.sees(turns[-1].question)
    assert turns[0] not in shown.turns

    owner.wait(lambda: shown.bar.value() >= shown.height())
    shown.bar.setValue(0)
    top = next(iter(shown.views.values()))
    height = top.y() - shown.bar.value()
    owner.wait(lambda: next(iter(shown.views.values())) is not top)
    assert top.y() - shown.bar.value() == height

    owner.wait(
        lambda: shown.bar.setValue(0) or (turns[0].id in shown.views and turns[-1].id not in shown.views)
    )
    assert list(shown.views) == [turn.id for turn in turns[: len(shown.views)]]
    owner.find(QAbstractButton, "Go to the latest")
    owner.ask("And now?")
    owner.sees("The newest reply.")
    assert shown.bar.value() == shown.bar.maximum()
