"""Free chat: its tokens per second beside the bare library, and its first word late in a conversation."""

import itertools
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from psos.agents.answering.follow_up import Exchange
from psos.app.asking import Asked
from psos.app.bench.speed import bare, window
from psos.app.bench.speed.row import Row
from psos.app.bench.workbench import empty_bench
from psos.app.host import Host
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.inference.ahead import Ahead
from psos.core.inference.jobs import Message, Priority, Prompt, Role, Sampling
from psos.core.sources import Labelled
from psos.errors import Cancelled
from psos.progress import Watch
from psos.vault.library.library import Scope

TOKENS, RUNS = 100, 3
BETWEEN_TURNS_SECONDS = 2
CROPS = ("tomatoes", "beans", "leeks", "carrots", "pears", "onions", "radishes")
ASKED = "What should I keep in mind when I plant {} in bed number {} this spring?"
REPLIED = (
    "Give the {} in bed {} loose soil with plenty of compost, and a place that gets sun for most of the day. "
    "Water them deeply once or twice a week, and in the morning, so that the leaves can dry. Leave room "
    "between the plants, pull weeds while they are small, and do not grow the same crop there next year."
)
METHOD = (
    f"Tokens per second are over {TOKENS} tokens of one reply. Each earlier turn of the long chat has about "
    "100 tokens, and has been read. Background work reads and writes new prompts without a pause."
)


def measure(owner: Host, watch: Watch) -> list[Row]:
    lineup = owner.doors.lineup(watch)
    ours = window.tokens_per_second(owner, watch, tokens=TOKENS, runs=RUNS)
    theirs = bare.apart(
        bare.tokens_per_second, lineup.model(Role.CHAT).path, lineup.gpu, window.MESSAGE, TOKENS, RUNS
    )
    with empty_bench(owner, watch) as (host, _):
        early, late = (_first_words(host, turn, watch) for turn in (2, 20))
    return [
        Row.beside(
            "Free chat, through worker and window", "tokens/s", ours, "The bare library", theirs, "0.97"
        ),
        Row.beside("First word in turn 20, with a background job", "s", late, "Turn 2", early, "1.3 at most"),
    ]


def _first_words(host: Host, turn: int, watch: Watch) -> list[float]:
    """In turn 2 nothing else runs."""
    watch.report(f"Turn {turn} of a chat")
    crops = zip(itertools.cycle(CROPS), range(1, turn))
    history = [
        Exchange(ASKED.format(*crop), Labelled(REPLIED.format(*crop), frozenset()), DEFAULT_AGENT)
        for crop in crops
    ]
    host.asking.ask("…", Scope(), Ahead(), history=history, general=True)
    times = []
    with _background(host, is_wanted=turn > 2):
        for opening, crop in zip(("Well", "Now", "And", "Next", "Also"), CROPS, strict=False):
            time.sleep(BETWEEN_TURNS_SECONDS)
            times.append(_first_word(host, f"{opening}: {ASKED.format(crop, turn)}", history))
    return times


def _first_word(host: Host, message: str, history: list[Exchange]) -> float:
    watch, seen = Watch(), list[float]()

    def show(draft: Asked) -> None:
        if draft.answer.text:
            seen.append(draft.timing.first_token_s)
            watch.cancel()

    with suppress(Cancelled):
        host.asking.ask(message, Scope(), watch, show, history, general=True)
    return seen[0]


@contextmanager
def _background(host: Host, is_wanted: bool) -> Iterator[None]:
    lineup = host.doors.lineup(watch := Watch(), Priority.BACKGROUND)

    def work() -> None:
        with suppress(Cancelled):
            for number in itertools.count() if is_wanted else ():
                text = f"{number}. Summarise this. {REPLIED.format('pears', number) * 3}"
                lineup.generate(Prompt("background", (Message("user", text),)), Sampling(40))

    (thread := threading.Thread(target=work)).start()
    try:
        yield
    finally:
        watch.cancel()
        thread.join()
