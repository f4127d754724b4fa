"""Keeps the last prompt of each program in a sequence of its own, so that only new tokens are read."""

import ctypes
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import llama_cpp as lc

from psos.core.inference.jobs import ON_TRIAL
from psos.core.inference.worker.native import Model

SEQUENCES = 8
KEPT_BYTES = 3_000_000_000
# A job can be paused or cancelled only between batches, so one must take under a second.
CPU_BATCH, GPU_BATCH = 32, 512


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    return next(
        (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b),
        min(len(first), len(second)),
    )


@dataclass
class _Slot:
    sequence: int
    tokens: list[int] = field(default_factory=list)


class Prefixes:
    def __init__(self, model: Model, path: Path, folder: Path) -> None:
        self._model, self._folder = model, folder
        stat = path.stat()
        self._identity = f"{lc.__version__} {path} {stat.st_size} {stat.st_mtime_ns} {model.on_gpu}"
        self._memory = lc.llama_get_memory(model.context)
        self.capacity: int = lc.llama_n_ctx(model.context)
        self._slots: dict[str, _Slot] = {}  # least recently used first

    def read(self, program: str, tokens: Sequence[int]) -> Iterator[int]:
        """Bring the model to the end of `tokens`, yielding the size of each batch before it is read.

        Another job may run at any yield and evict this one, so each round looks at the cache afresh.
        There is no yield after the last batch: when this ends, the logits are those of `tokens`.
        """
        size = GPU_BATCH if self._model.on_gpu else CPU_BATCH
        while True:
            yield min(size, len(tokens) - len(self._trimmed(program, tokens).tokens))
            slot = self._trimmed(program, tokens)
            batch = tokens[len(slot.tokens) : len(slot.tokens) + size]
            self._model.decode([(slot.sequence, len(slot.tokens), batch)])
            slot.tokens += batch
            if len(slot.tokens) == len(tokens):
                return

    def restore(self, program: str, public: Sequence[int]) -> Iterator[int]:
        """Have a prefix that holds none of the owner's text ready, from disk if it was ever read before."""
        slot = self._slots.get(program)
        if not public or (slot and slot.tokens[: len(public)] == public):
            return
        name = hashlib.sha256(f"{self._identity} {public}".encode()).hexdigest()[:32]
        file = self._folder / f"{name}.prefix"
        if self._load(program, public, file):
            return
        yield from self.read(program, public)
        try:
            self._save(self._slots[program], file)
        except OSError:
            return  # a full or read-only model folder costs only time

    def _trimmed(self, program: str, tokens: Sequence[int]) -> _Slot:
        """The program's slot, holding a proper prefix of `tokens`, with room for the rest."""
        slot = self._slots.pop(program, None)
        while self._slots and (
            len(self._slots) >= SEQUENCES
            or len(tokens) + sum(len(other.tokens) for other in self._slots.values()) > self.capacity
        ):
            self._cut(self._slots.pop(min(self._slots, key=lambda name: ON_TRIAL not in name)), 0)
        slot = slot or _Slot(min(set(range(SEQUENCES)) - {other.sequence for other in self._slots.values()}))
        self._slots[program] = slot
        self._cut(slot, min(shared_length(slot.tokens, tokens), len(tokens) - 1))
        return slot

    def _cut(self, slot: _Slot, keep: int) -> None:
        if keep < len(slot.tokens) and not lc.llama_memory_seq_rm(self._memory, slot.sequence, keep, -1):
            keep = 0  # recurrent models cannot step back
            lc.llama_memory_seq_rm(self._memory, slot.sequence, -1, -1)
        del slot.tokens[keep:]

    def _load(self, program: str, public: Sequence[int], file: Path) -> bool:
        if not file.exists():
            return False
        slot = self._trimmed(program, public)
        self._cut(slot, 0)
        tokens, count = (lc.llama_token * len(public))(), ctypes.c_size_t()
        if not lc.llama_state_seq_load_file(
            self._model.context, bytes(file), slot.sequence, tokens, len(public), ctypes.byref(count)
        ):
            lc.llama_memory_seq_rm(self._memory, slot.sequence, -1, -1)
            return False
        slot.tokens = tokens[: count.value]
        return True

    def _save(self, slot: _Slot, file: Path) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(".part")
        tokens = (lc.llama_token * len(slot.tokens))(*slot.tokens)
        if lc.llama_state_seq_save_file(
            self._model.context, bytes(partial), slot.sequence, tokens, len(tokens)
        ):
            partial.replace(file)
        partial.unlink(missing_ok=True)
        kept = 0
        for old in sorted(self._folder.glob("*.prefix"), key=lambda path: -path.stat().st_mtime):
            if (kept := kept + old.stat().st_size) > KEPT_BYTES:
                old.unlink()
