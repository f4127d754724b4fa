"""A RoBERTa reader: points at the words of a passage that answer a question, or finds that none do."""

import base64
from collections.abc import Generator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import llama_cpp as lc
import numpy as np

from psos.core.inference.gguf_file import SPAN_HEAD_KEY
from psos.core.inference.jobs import ModelFile, Span
from psos.core.inference.worker.native import Run
from psos.core.inference.worker.tuning import load_quickest

WINDOW, OVERLAP, QUESTION_TOKENS = 384, 96, 64
LONGEST_SPAN = 40


def _configure(settings: Any, trained_tokens: int) -> None:
    settings.n_ctx = settings.n_batch = settings.n_ubatch = WINDOW
    settings.embeddings = True


class Reader:
    def __init__(self, file: ModelFile, folder: Path) -> None:
        self.model = load_quickest(file, _configure, folder)
        self._vocabulary = vocabulary = self.model.vocabulary
        self._start, self._end = lc.llama_vocab_bos(vocabulary.handle), lc.llama_vocab_eos(vocabulary.handle)
        self._head = np.frombuffer(base64.b64decode(self.model.metadata(SPAN_HEAD_KEY)), "<f4").reshape(2, -1)

    def point(self, question: str, texts: Sequence[str]) -> Generator[None, None, list[Span]]:
        opening = [self._start, *self._vocabulary.tokenize(question)[-QUESTION_TOKENS:], self._end, self._end]
        room, spans = WINDOW - len(opening) - 1, []
        for text in texts:
            tokens = self._vocabulary.tokenize(text)
            # Tokens are runs of bytes, so their lengths give each one's place in the text.
            offsets = [0, *accumulate(len(self._vocabulary.piece(token)) for token in tokens)]
            found = []
            for first in range(0, max(1, len(tokens) - OVERLAP), room - OVERLAP):
                yield None
                start, end, margin = self._best(opening, tokens[first : first + room])
                start, end = (
                    len(text.encode()[: offsets[first + at]].decode(errors="ignore")) for at in (start, end)
                )
                found.append(Span(end - len(text[start:end].lstrip()), end, margin))
            spans.append(max(found, key=lambda span: span.margin))
        return spans

    def _best(self, opening: list[int], passage: list[int]) -> tuple[int, int, float]:
        """The likeliest span's first token and the one after its last, with its margin."""
        tokens = [*opening, *passage, self._end]
        self.model.decode([Run(0, 0, tokens, len(tokens))])
        states = np.ctypeslib.as_array(
            lc.llama_get_embeddings(self.model.context), (len(tokens), self._head.shape[1])
        )
        # Not `@`, whose BLAS threads would go on spinning on the cores that llama.cpp needs.
        starts, ends = np.einsum("hw,tw->ht", self._head, states)
        inside = slice(len(opening), -1)
        scores = starts[inside, None] + ends[None, inside]
        lengths = np.arange(len(passage))[None, :] - np.arange(len(passage))[:, None]
        scores[(lengths < 0) | (lengths >= LONGEST_SPAN)] = -np.inf
        first, last = divmod(int(scores.argmax()), len(passage))
        # It says "no answer" by pointing at the first token.
        return first, last + 1, float(scores[first, last] - starts[0] - ends[0])
