"""How often answers are right, declined and well calibrated, and how soon they come, beside the baseline."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

import psutil

from psos.agents.answering.answer import Status
from psos.app.asking import Asked
from psos.app.bench import stock
from psos.app.bench.squad import Collection, Kind, Question, is_right, token_f1
from psos.app.host import Host
from psos.progress import Watch
from psos.vault.library.library import Scope

BINS = 10
METHOD = (
    "One paragraph in five is removed. Right: holds a reference's words, in at most 40 words. "
    "A declined answerable question counts as wrong, with an F1 of 0. Calibration error: in 10 bins, "
    "over the answers given to answerable and removed-paragraph questions. "
    "Times are medians over answers given, with warm models. "
    "Stock: the four nearest paragraphs in one chat completion, on the first of the same questions."
)


@dataclass(frozen=True)
class Share:
    hits: int
    of: int

    def __str__(self) -> str:
        if not self.of:
            return "not measured"
        share = self.hits / self.of
        return (
            f"{share:.1%} ± {1.96 * math.sqrt(share * (1 - share) / self.of):.1%} ({self.hits} of {self.of})"
        )


def share(outcomes: Iterable[object]) -> Share:
    hits = list(map(bool, outcomes))
    return Share(sum(hits), len(hits))


@dataclass(frozen=True)
class Marked:
    question: Question
    text: str
    declined: bool
    first_token_s: float
    total_s: float
    confidence: float = 0.0

    @property
    def right(self) -> bool:
        return (
            self.question.kind is Kind.ANSWERABLE
            and not self.declined
            and is_right(self.text, self.question.references)
        )


@dataclass(frozen=True)
class Scores:
    right: Share
    token_f1: float
    declined_removed: Share
    declined_adversarial: Share
    first_token_s: float
    total_s: float


@dataclass(frozen=True)
class Report:
    ours: Scores
    right_when_answering: Share
    calibration_error: float
    quotes_in_source: Share
    peak_memory_mb: int
    stock: Scores | None
    ours_on_stock_questions: Scores | None
    first_word_sooner: float | None
    method: str = METHOD


def measure(
    host: Host, collection: Collection, questions: Sequence[Question], stock_count: int, watch: Watch
) -> Report:
    ours, quotes, memory = [], [], 0
    for done, question in enumerate(questions):
        watch.report("Answering", done, len(questions))
        asked = host.asking.ask(question.text, Scope(), watch)
        ours.append(_marked(question, asked))
        quotes += [
            citation.quote in Path(citation.source).read_text("utf-8") for citation in asked.answer.citations
        ]
        memory = max(memory, _memory())
    compared, theirs = (
        [marked for marked in ours if marked.question.kind is not Kind.ADVERSARIAL][:stock_count],
        [],
    )
    replies = stock.answer_all(host.doors.lineup(watch), collection, [marked.question for marked in compared])
    for marked, reply in zip(compared, replies, strict=False):
        theirs.append(Marked(marked.question, reply.text, reply.declined, reply.first_token_s, reply.total_s))
        watch.report("Running the stock pipeline", len(theirs), len(compared))
    given = [
        marked for marked in ours if not marked.declined and marked.question.kind is not Kind.ADVERSARIAL
    ]
    baseline, beside = (scores(theirs), scores(compared)) if theirs else (None, None)
    return Report(
        ours=scores(ours),
        right_when_answering=share([marked.right for marked in given]),
        calibration_error=round(
            calibration_error([(marked.confidence, marked.right) for marked in given]), 3
        ),
        quotes_in_source=share(quotes),
        peak_memory_mb=memory // 10**6,
        stock=baseline,
        ours_on_stock_questions=beside,
        first_word_sooner=round(baseline.first_token_s / beside.first_token_s, 1)
        if baseline and beside and beside.first_token_s
        else None,
    )


def scores(marks: Sequence[Marked]) -> Scores:
    of_kind = {kind: [marked for marked in marks if marked.question.kind is kind] for kind in Kind}
    given = [marked for marked in marks if not marked.declined]
    f1 = [0.0 if m.declined else token_f1(m.text, m.question.references) for m in of_kind[Kind.ANSWERABLE]]
    return Scores(
        right=share([marked.right for marked in of_kind[Kind.ANSWERABLE]]),
        token_f1=round(fmean(f1 or [0]), 3),
        declined_removed=share([marked.declined for marked in of_kind[Kind.REMOVED]]),
        declined_adversarial=share([marked.declined for marked in of_kind[Kind.ADVERSARIAL]]),
        first_token_s=round(median([marked.first_token_s for marked in given] or [0]), 2),
        total_s=round(median([marked.total_s for marked in given] or [0]), 2),
    )


def calibration_error(outcomes: Sequence[tuple[float, bool]]) -> float:
    gaps = [0.0] * BINS
    for confidence, right in outcomes:
        gaps[min(BINS - 1, int(confidence * BINS))] += confidence - right
    return sum(map(abs, gaps)) / (len(outcomes) or 1)


def _marked(question: Question, asked: Asked) -> Marked:
    answer, timing = asked.answer, asked.timing
    declined = answer.status is Status.DECLINED
    return Marked(question, answer.text, declined, timing.first_token_s, timing.total_s, answer.confidence)


def _memory() -> int:
    """Resident bytes of this process and all that it started."""
    me = psutil.Process()
    return sum(process.memory_info().rss for process in (me, *me.children(recursive=True)))
