"""The fixed part of a shipped program, kept on disk to be read only once. It holds no owner's text."""

import ctypes
import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import llama_cpp as lc

from psos.core.inference.worker.native import Model
from psos.core.inference.worker.prefixes import SEQUENCES, Prefixes, Reading, Slot

KEPT_BYTES = 3_000_000_000


class SavedPrefixes:
    def __init__(self, model: Model, prefixes: Prefixes, path: Path, folder: Path) -> None:
        self._model, self._prefixes, self._folder, stat = model, prefixes, folder, path.stat()
        self._identity = (
            f"{lc.__version__} {path} {stat.st_size} {stat.st_mtime_ns} {model.on_gpu} {SEQUENCES}"
        )

    def restore(self, reading: Reading, public: list[int]) -> Iterator[Reading]:
        if not public or self._prefixes.holds(public):
            return
        name = hashlib.sha256(f"{self._identity} {public}".encode()).hexdigest()[:32]
        if (file := self._folder / f"{name}.prefix").exists() and self._load(reading, public, file):
            return
        yield reading.up_to(public)
        assert reading.slot
        if reading.slot.tokens == public:  # or another job has needed the room
            with suppress(OSError):  # a full or read-only model folder costs only time
                self._save(reading.slot, file)

    def _load(self, reading: Reading, public: list[int], file: Path) -> bool:
        tokens, count = (lc.llama_token * len(public))(), ctypes.c_size_t()
        while True:
            slot = self._prefixes.empty_slot(reading)
            if lc.llama_state_seq_load_file(
                self._model.context, bytes(file), slot.sequence, tokens, len(public), ctypes.byref(count)
            ):
                slot.tokens = tokens[: count.value]
                return True
            if not self._prefixes.make_room([slot]):
                self._prefixes.empty_slot(reading)
                return False

    def _save(self, slot: Slot, file: Path) -> None:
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
