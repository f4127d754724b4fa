"""How soon a question in Chat gets its quote, first word and whole answer, beside stock document chat."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from psos.agents.answering.answer import Answer, Status
from psos.app.bench import stock
from psos.app.bench.speed.row import Row
from psos.app.bench.squad import Collection, Kind
from psos.app.bench.workbench import workbench
from psos.app.chatting.talk import Setup, Turn
from psos.app.host import Host
from psos.core.inference.ahead import Ahead
from psos.progress import Watch

KEY_SECONDS = 60 / (40 * 5)  # at 40 words a minute
STOCK = "Stock document chat"
METHOD = (
    "Each question goes through Chat's whole path, with routing and saving, and with warm models. Stock "
    "document chat gets the first of the same questions. A typed question has had the time of one keystroke "
    "since its question mark. First word and whole answer count answers only, and the quote refusals too."
)


@dataclass(frozen=True)
class Timed:
    quote: float
    first_word: float
    whole: float
    is_answered: bool


def measure(owner: Host, collection: Collection, count: int, stock_count: int, watch: Watch) -> list[Row]:
    questions = collection.sample({Kind.ANSWERABLE: count, Kind.REMOVED: count // 4}, fitting=False)
    plain, typed = [], []
    with workbench(owner, collection, watch) as host, ThreadPoolExecutor(1) as typist:
        host.dispatch.warm_up(watch)
        for done, question in enumerate(questions):
            watch.report("Answering", done, len(questions))
            plain.append(_timed(host, question.text, watch))
            typist.submit(host.conversations.read_ahead, None, question.text, Setup(), ahead := Ahead())
            time.sleep(KEY_SECONDS)
            ahead.is_overtaken = True
            typed.append(_timed(host, question.text, watch))
        watch.report("Running the stock pipeline")
        compared = [question for question in questions if question.kind is Kind.ANSWERABLE][:stock_count]
        theirs = list(stock.answer_all(host.doors.lineup(watch), collection, compared))
    firsts, wholes = [one.first_token_s for one in theirs], [one.total_s for one in theirs]
    given, after_enter = ([one for one in some if one.is_answered] for some in (plain, typed))
    rows = (
        ("First word of a cited answer", [one.first_word for one in given], firsts, 15),
        ("Whole answer", [one.whole for one in given], wholes, 12),
        (
            "First word after Enter, typed at 40 words a minute",
            [one.first_word for one in after_enter],
            firsts,
            40,
        ),
        ("Source quote, or a refusal", [one.quote for one in plain], firsts, 50),
    )
    return [
        Row.beside(what, "s", ours, STOCK, stocks, f"{times} times sooner", sooner=True)
        for what, ours, stocks, times in rows
    ]


def _timed(host: Host, question: str, watch: Watch) -> Timed:
    began, shown = time.perf_counter(), list[tuple[float, Answer]]()

    def show(turn: Turn) -> None:
        shown.append((time.perf_counter() - began, turn.answer))

    show(last := host.conversations.say(None, question, Setup(), watch.quiet(), show))
    answer, whole = last.answer, shown[-1][0]
    quote = next((at for at, draft in shown if draft.citations), whole)
    # Words that were replaced afterwards do not count.
    first_word = next(at for at, draft in shown if draft.text.split()[:1] == answer.text.split()[:1])
    return Timed(quote, first_word, whole, answer.status is Status.ANSWERED)
