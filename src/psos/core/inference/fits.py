"""Small models that are fitted to a release's own examples. They hold none of the owner's text, so they are
kept on disk, and fitted only once."""

import gc
import io
import threading
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from psos.text.chains import Chain, Matrix
from psos.vault.durable import replace_file

KEPT = 8


def _undisturbed(fit: Callable[[], Chain]) -> Chain:
    """Fitting holds millions of lists. Each search of them for cycles would stall the window."""
    gc.disable()
    try:
        return fit()
    finally:
        gc.enable()


class Fits:
    def __init__(self, folder: Path) -> None:
        self.folder, self._lock, self._loaded = folder, threading.Lock(), dict[str, Chain]()
        self._matrices, self._fitting = dict[str, Matrix](), dict[str, threading.Lock]()

    def get(self, name: str, fit: Callable[[], Chain]) -> Chain:
        """`name` must change whenever what is fitted does."""
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = self._read(name) or self._keep(name, _undisturbed(fit))
            return self._loaded[name]

    def matrix(self, name: str, fit: Callable[[], Matrix]) -> Matrix:
        """With a lock of its own, as no message should wait for a parser to be fitted."""
        with self._fitting.setdefault(name, threading.Lock()):
            if name not in self._matrices:
                try:
                    self._matrices[name] = np.load(self.folder / f"{name}.npy")
                except (OSError, ValueError, EOFError):
                    self._matrices[name] = fit()
                    np.save(data := io.BytesIO(), self._matrices[name])
                    self._write(f"{name}.npy", data.getvalue())
            return self._matrices[name]

    def _read(self, name: str) -> Chain | None:
        with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return Chain.from_bytes((self.folder / f"{name}.fit").read_bytes())
        return None

    def _keep(self, name: str, chain: Chain) -> Chain:
        self._write(f"{name}.fit", chain.as_bytes())
        return chain

    def _write(self, name: str, data: bytes) -> None:
        with suppress(OSError):  # a full or read-only model folder costs only time
            self.folder.mkdir(parents=True, exist_ok=True)
            replace_file(file := self.folder / name, data)
            alike = self.folder.glob(f"*{file.suffix}")
            for old in sorted(alike, key=lambda path: -path.stat().st_mtime)[KEPT:]:
                old.unlink()
