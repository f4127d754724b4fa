"""The baseline: document chat as it is commonly built, on the library's own high-level interface."""

import multiprocessing
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from psos.app.bench.squad import Collection, Question
from psos.core.inference.jobs import Role
from psos.core.inference.models import Lineup

PARAGRAPHS = 4
# It is told to be brief and to decline, as those are what it is marked on.
INSTRUCTION = (
    "Answer the question from the context, in as few words as you can. "
    'If the context does not hold the answer, say "I don\'t know".'
)


@dataclass(frozen=True)
class StockAnswer:
    text: str
    first_token_s: float
    total_s: float

    @property
    def declined(self) -> bool:
        return any(
            sign in self.text.lower() for sign in ("don't know", "do not know", "not mention", "not provide")
        )


@cache
def loaded(path: Path, gpu: bool) -> Any:
    from llama_cpp import Llama

    from psos.core.inference.worker.native import cores

    return Llama(
        str(path), n_ctx=4096, n_threads=cores(), n_threads_batch=cores(), n_gpu_layers=-gpu, verbose=False
    )


def _complete(path: Path, gpu: bool, context: str, question: str) -> tuple[str, float, float]:
    model = loaded(path, gpu)  # loading is not timed
    messages = [
        {"role": "system", "content": INSTRUCTION},
        {"role": "user", "content": f"Context:\n{context}\n\nQuestion: {question}"},
    ]
    began, first, text = time.perf_counter(), 0.0, ""
    for chunk in model.create_chat_completion(messages, temperature=0, max_tokens=96, stream=True):
        text += chunk["choices"][0]["delta"].get("content") or ""
        if text.strip() and not first:
            first = time.perf_counter() - began
    return text.strip(), first, time.perf_counter() - began


def answer_all(
    lineup: Lineup, collection: Collection, questions: Sequence[Question]
) -> Iterator[StockAnswer]:
    paragraphs, embed = (
        [text for article in collection.articles.values() for text in article],
        lineup.embedder().embed,
    )
    vectors = embed(paragraphs)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        for question in questions:
            began = time.perf_counter()
            nearest = (vectors * embed([question.text])[0]).sum(axis=1).argsort()[::-1][:PARAGRAPHS]
            context, searching = (
                "\n\n".join(paragraphs[index] for index in nearest),
                time.perf_counter() - began,
            )
            text, first, total = process.submit(
                _complete, lineup.model(Role.CHAT).path, lineup.gpu, context, question.text
            ).result()
            yield StockAnswer(text, searching + first, searching + total)
