"""A BERT-like model: embeds texts, or scores them against a query."""

from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

import llama_cpp as lc
import numpy as np
from numpy.typing import NDArray

from psos.core.inference.gguf_file import SECOND_SEGMENT_KEY, WINDOW_KEY
from psos.core.inference.jobs import ModelFile
from psos.core.inference.worker.native import Run
from psos.core.inference.worker.tuning import load_quickest

WINDOW = 256  # tokens in one sequence: what the small encoders were trained on
QUERY_TOKENS = 64
SEQUENCES = 32

Vectors = NDArray[np.float32]


def _configure(settings: Any, trained_tokens: int) -> None:
    # Attention spans the whole batch, so a larger one is slower for each token.
    settings.n_ctx = settings.n_batch = settings.n_ubatch = WINDOW
    settings.n_seq_max = SEQUENCES
    settings.embeddings = True


class Encoder:
    def __init__(self, file: ModelFile, folder: Path) -> None:
        self.model = load_quickest(file, _configure, folder)
        vocabulary = self.model.vocabulary
        self._tokenize = vocabulary.tokenize
        self._start = lc.llama_vocab_bos(vocabulary.handle)
        separator = lc.llama_vocab_sep(vocabulary.handle)
        self._end = separator if separator >= 0 else lc.llama_vocab_eos(vocabulary.handle)
        self._second_segment = int(self.model.metadata(SECOND_SEGMENT_KEY) or 0)
        self._window = min(WINDOW, int(self.model.metadata(WINDOW_KEY) or WINDOW))

    def embed(self, texts: Sequence[str]) -> Generator[None, None, Vectors]:
        """A unit vector for each text. A text longer than the window gets the mean over its windows."""
        owners, windows = self._windows(texts, self._window - 2)
        width = lc.llama_model_n_embd(self.model.handle)
        pooled = yield from self._run([[self._start, *window, self._end] for window in windows], width)
        vectors = np.zeros((len(texts), width), np.float32)
        np.add.at(vectors, owners, pooled * np.array([len(window) + 2 for window in windows])[:, None])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def rerank(self, query: str, texts: Sequence[str]) -> Generator[None, None, Vectors]:
        """A logit for each text. A text longer than the window gets that of its best window."""
        head = [self._start, *self._tokenize(query)[-QUERY_TOKENS:], self._end]
        owners, windows = self._windows(texts, WINDOW - len(head) - 1)
        pairs = [
            head + [token + self._second_segment for token in (*window, self._end)] for window in windows
        ]
        logits = yield from self._run(pairs, 1)
        scores = np.full(len(texts), -np.inf, np.float32)
        np.maximum.at(scores, owners, logits[:, 0])
        return scores

    def _windows(self, texts: Sequence[str], size: int) -> tuple[list[int], list[list[int]]]:
        owners, windows = [], []
        for index, text in enumerate(texts):
            tokens = self._tokenize(text)
            for start in range(0, len(tokens) or 1, size):
                owners.append(index)
                windows.append(tokens[start : start + size])
        return owners, windows

    def _run(self, sequences: Sequence[list[int]], width: int) -> Generator[None, None, Vectors]:
        batches: list[list[list[int]]] = []
        for tokens in sequences:
            if (
                not batches
                or len(batches[-1]) == SEQUENCES
                or sum(map(len, batches[-1])) + len(tokens) > WINDOW
            ):
                batches.append([])
            batches[-1].append(tokens)
        outputs = []
        for batch in batches:
            yield None
            self.model.forget()
            self.model.decode([Run(number, 0, tokens, len(tokens)) for number, tokens in enumerate(batch)])
            for number in range(len(batch)):
                pointer = lc.llama_get_embeddings_seq(self.model.context, number)
                outputs.append(np.ctypeslib.as_array(pointer, (width,)).copy())
        return np.array(outputs, np.float32).reshape(-1, width)
