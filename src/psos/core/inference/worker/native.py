"""A thin, typed skin over llama.cpp's C interface."""

import ctypes
import logging
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import llama_cpp as lc
import psutil

from psos.core.inference.jobs import ModelFile
from psos.core.inference.worker import offload
from psos.errors import PsosError

# llama.cpp's messages can quote a grammar, and so the owner's text.
logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)

SHORT_BATCH = 16
NO_CALLBACK = lc.ggml_abort_callback()


class Run(NamedTuple):
    sequence: int
    start: int  # the position of its first token
    tokens: Sequence[int]
    outputs: int  # how many of its last tokens give one


class Decoded(IntEnum):
    DONE = 0
    NO_ROOM = 1
    INTERRUPTED = 2


def cores() -> int:
    """Physical cores that this process may use: a second thread on one core only slows llama.cpp down."""
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
    return int(min(allowed, psutil.cpu_count(logical=False) or allowed))


class Vocabulary:
    def __init__(self, model: Any) -> None:
        self.handle: Any = lc.llama_model_get_vocab(model)
        self.size: int = lc.llama_vocab_n_tokens(self.handle)

    def tokenize(self, text: str) -> list[int]:
        """Plain text only: a control token's spelling comes out as ordinary characters."""
        data = text.encode(errors="replace")
        room = len(data) + 8
        tokens = (lc.llama_token * room)()
        return tokens[: lc.llama_tokenize(self.handle, data, len(data), tokens, room, False, False)]

    def piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(512)
        length = lc.llama_token_to_piece(self.handle, token, buffer, len(buffer), 0, True)
        return buffer.raw[:length]

    def spelling(self, token: int) -> str:
        return lc.llama_vocab_get_text(self.handle, token).decode(errors="replace") if token >= 0 else ""

    def markers(self) -> dict[str, int]:
        """The tokens that give a conversation its structure, by spelling."""
        special = lc.LLAMA_TOKEN_ATTR_CONTROL | lc.LLAMA_TOKEN_ATTR_USER_DEFINED
        tokens = (t for t in range(self.size) if lc.llama_vocab_get_attr(self.handle, t) & special)
        return {text: token for token in tokens if (text := self.spelling(token)).strip()}


class Model:
    """A loaded model and its one context. If the GPU cannot take both, they go to the CPU."""

    def __init__(self, file: ModelFile, configure: Callable[[Any, int], None]) -> None:
        lc.llama_backend_init()
        self.on_gpu = file.gpu and bool(lc.llama_supports_gpu_offload())
        tries = offload.tries(file.path, configure) if self.on_gpu else []
        if not any(self._load(file, configure, layers) for layers in tries):
            self.on_gpu = False
        if not self.on_gpu and not self._load(file, configure):
            raise PsosError(
                f"{file.path.name} could not be loaded. It is damaged, too large for the memory, "
                "or of a kind that this version cannot run."
            )
        self.vocabulary = Vocabulary(self.handle)
        self._batch = lc.llama_batch_init(lc.llama_n_batch(self.context), 0, 1)

    def _load(self, file: ModelFile, configure: Callable[[Any, int], None], layers: int = 0) -> bool:
        options = lc.llama_model_default_params()
        options.n_gpu_layers = layers
        # Weights are repacked for the CPU as they load. With a mapped file, both copies would stay resident.
        options.load_mode = lc.LLAMA_LOAD_MODE_NONE
        self.handle: Any = lc.llama_model_load_from_file(bytes(file.path), options)
        if not self.handle:
            return False
        settings = lc.llama_context_default_params()
        settings.n_threads = settings.n_threads_batch = cores()
        settings.kv_unified = True
        settings.offload_kqv = settings.op_offload = self.on_gpu
        configure(settings, lc.llama_model_n_ctx_train(self.handle))
        self.context: Any = lc.llama_init_from_model(self.handle, settings)
        if not self.context:
            lc.llama_model_free(self.handle)
        return bool(self.context)

    def metadata(self, key: str) -> str:
        buffer = ctypes.create_string_buffer(64 * 1024)
        found = lc.llama_model_meta_val_str(self.handle, key.encode(), buffer, len(buffer))
        return buffer.value.decode(errors="replace") if found >= 0 else ""

    def read(self, runs: Sequence[Run], interrupted: Callable[[], bool] | None = None) -> Decoded:
        batch, count = self._batch, 0
        for run in runs:
            for at, token in enumerate(run.tokens):
                batch.token[count], batch.pos[count] = token, run.start + at
                batch.logits[count] = at >= len(run.tokens) - run.outputs
                batch.n_seq_id[count], batch.seq_id[count][0] = 1, run.sequence
                count += 1
        batch.n_tokens = count
        # It is asked between any two operations, which would slow the writing of single tokens.
        is_watched = interrupted and count > SHORT_BATCH
        callback = (
            lc.ggml_abort_callback(lambda _: interrupted and interrupted()) if is_watched else NO_CALLBACK
        )
        lc.llama_set_abort_callback(self.context, callback, None)
        status = lc.llama_decode(self.context, batch)
        lc.llama_set_abort_callback(self.context, NO_CALLBACK, None)
        if status not in list(Decoded):
            raise PsosError(
                f"The model failed while reading (llama.cpp status {status}). Is the memory full?"
            )
        return Decoded(status)

    def decode(self, runs: Sequence[Run]) -> None:
        if self.read(runs) is not Decoded.DONE:
            raise PsosError("That is more text than the model can read at once.")

    def forget(self) -> None:
        if memory := lc.llama_get_memory(self.context):
            lc.llama_memory_clear(memory, False)

    def close(self) -> None:
        lc.llama_batch_free(self._batch)
        lc.llama_free(self.context)
        lc.llama_model_free(self.handle)
