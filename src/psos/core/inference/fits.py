"""Small models that are fitted to a release's own examples. They hold none of the owner's text, so they are
kept on disk, and fitted only once."""

import threading
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from psos.text.chains import Chain
from psos.vault.durable import replace_file

KEPT = 8


class Fits:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock, self._loaded = folder, threading.Lock(), dict[str, Chain]()

    def get(self, name: str, fit: Callable[[], Chain]) -> Chain:
        """`name` must change whenever what is fitted does."""
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = self._read(name) or self._keep(name, fit())
            return self._loaded[name]

    def _read(self, name: str) -> Chain | None:
        with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return Chain.from_bytes((self._folder / f"{name}.fit").read_bytes())
        return None

    def _keep(self, name: str, chain: Chain) -> Chain:
        with suppress(OSError):  # a full or read-only model folder costs only time
            self._folder.mkdir(parents=True, exist_ok=True)
            replace_file(self._folder / f"{name}.fit", chain.as_bytes())
            for old in sorted(self._folder.glob("*.fit"), key=lambda path: -path.stat().st_mtime)[KEPT:]:
                old.unlink()
        return chain
