from hypothesis import given
from hypothesis import strategies as st

from psos.app.bench.speed.growth_stock import Stock
from psos.app.chatting.talk import REMEMBERED_TURNS, Setup, first_remembered
from psos.progress import Watch

GENERAL = Setup(general=True)


@given(st.integers(0, 5000))
def test_a_few_dozen_turns_are_remembered_and_their_start_seldom_moves(turns):
    assert min(turns, REMEMBERED_TURNS) <= turns - first_remembered(turns) < 2 * REMEMBERED_TURNS
    assert len({first_remembered(later) for later in range(turns, turns + REMEMBERED_TURNS)}) <= 2


def test_in_a_long_chat_each_prompt_goes_on_from_the_last_and_a_retry_repeats_it(host, add, engine):
    chats, engine.replies["chat"] = host.conversations, "Yes."
    chat = Stock(host).chat(4 * REMEMBERED_TURNS - 2, add("a.txt", "Words"), GENERAL)
    for message in ("Go on", "And then"):
        chats.say(chat, message, GENERAL, Watch())
    chats.retry(chat, GENERAL, Watch())
    first, second, again = (prompt.messages for prompt in engine.prompts("chat"))
    assert first[1].text == chats.turns(chat)[2 * REMEMBERED_TURNS].question
    assert second[: len(first)] == first
    assert again == second


def test_any_stretch_of_a_chat_is_read_and_a_search_stops_at_its_limit(host, add):
    chats, stock, document = host.conversations, Stock(host), add("a.txt", "Words")
    oldest, older, newest = (stock.chat(6, document, GENERAL) for _ in range(3))
    assert chats.turns(older, 2, 5) == chats.turns(older)[2:5]
    assert (chats.length(older), chats.length("gone")) == (6, 0)
    assert [chat.id for chat in chats.find("NUMBER python", limit=2)] == [newest, older]
    assert [chat.id for chat in chats.find(chats.turns(oldest)[0].question, limit=1)] == [oldest]
