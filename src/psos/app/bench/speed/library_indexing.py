"""Adding files, from reading them to the last stored vector, beside the bare embedder on the same passages."""

import multiprocessing
import random
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import cache
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from psos.app.bench.speed.library import PASSPHRASE
from psos.app.bench.speed.row import Row
from psos.app.host import Host, create_vault
from psos.app.places import Places
from psos.core.inference.jobs import Priority, Role
from psos.progress import Watch

PARAGRAPHS = 16  # in a file


def measure(host: Host, watch: Watch, files: int = 8, rounds: int = 3) -> list[Row]:
    """It uses the host's embedder and worker, and a vault of its own."""
    lineup, dice = host.doors.lineup(watch, Priority.BACKGROUND), random.Random(0)
    model, ours, theirs = lineup.model(Role.EMBEDDING).path, [], []
    with (
        TemporaryDirectory(prefix="psos-bench-") as folder,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as bare,
    ):
        places = Places(Path(folder, "vault"), Path(folder, "models"))
        with closing(Host(places, create_vault(places, PASSPHRASE)[0], host.engine)) as scratch:
            library = scratch.librarian.library
            for number, count in enumerate([1, *[files] * rounds]):
                written = _write(Path(folder, str(number)), count, dice)
                began = time.perf_counter()
                scratch.librarian.add([written], watch)
                library.embed_backlog(lineup.embedder(), watch, whole=True)
                took = time.perf_counter() - began
                added = library.added_from(str(written.resolve()))
                texts = [passage.text for one in added for passage in library.home(one).passages(one.id)]
                ours.append(len(texts) / took)
                theirs.append(len(texts) / bare.submit(_embed, model, lineup.gpu, texts).result())
    # The first round only loads the model on both sides.
    return [Row.beside("Indexing", "passages/s", ours[1:], "The bare embedder", theirs[1:], "0.9")]


def _write(folder: Path, files: int, dice: random.Random) -> Path:
    words, weights = _english()

    def sentence() -> str:
        return " ".join(dice.choices(words, cum_weights=weights, k=dice.randint(12, 28))).capitalize() + "."

    folder.mkdir()
    for number in range(files):
        paragraphs = (" ".join(sentence() for _ in range(dice.randint(4, 8))) for _ in range(PARAGRAPHS))
        (folder / f"{number}.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
    return folder


@cache
def _english() -> tuple[list[str], list[int]]:
    from spellchecker import SpellChecker

    counts = SpellChecker().word_frequency.dictionary
    return list(counts), list(accumulate(counts.values()))


@cache
def _model(path: Path, gpu: bool) -> Any:
    from llama_cpp import Llama

    from psos.core.inference.worker.encoder import WINDOW
    from psos.core.inference.worker.native import cores

    sizes: dict[str, Any] = {"n_ctx": WINDOW, "n_batch": WINDOW, "n_ubatch": WINDOW}  # its fastest
    return Llama(
        str(path), embedding=True, n_threads_batch=cores(), n_gpu_layers=-gpu, verbose=False, **sizes
    )


def _embed(path: Path, gpu: bool, texts: Sequence[str]) -> float:
    model, began = _model(path, gpu), time.perf_counter()
    model.embed(list(texts), normalize=True)
    return time.perf_counter() - began
