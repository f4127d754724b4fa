"""Adding files, from reading them to the last stored vector, beside the embedder alone."""

import random
import time
from contextlib import closing
from functools import cache
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from psos.app.bench.speed.library import PASSPHRASE
from psos.app.bench.speed.row import Row
from psos.app.host import Host, create_vault
from psos.app.librarian import Librarian
from psos.app.places import Places
from psos.core.inference.jobs import Priority
from psos.progress import Watch
from psos.vault.library.vectors import Embedder

PARAGRAPHS = 16  # in a file


def measure(host: Host, watch: Watch, files: int = 8, rounds: int = 3) -> list[Row]:
    """It uses the host's embedder and worker, and a vault of its own."""
    embedder, dice = host.doors.lineup(watch, Priority.BACKGROUND).searcher(), random.Random(0)
    with TemporaryDirectory(prefix="psos-bench-") as name:
        folder = Path(name).resolve()
        places = Places(folder / "vault", folder / "models")
        with closing(Host(places, create_vault(places, PASSPHRASE)[0], host.engine)) as scratch:
            _, *paces = (  # the first round only loads the model and the file reader
                _paces(scratch.librarian, embedder, _write(folder / str(number), count, dice), watch)
                for number, count in enumerate([1, *[files] * rounds])
            )
    ours, theirs = zip(*paces, strict=True)
    return [Row.beside("Indexing", "passages/s", ours, "The bare embedder, in one job", theirs, "0.9")]


def _paces(librarian: Librarian, embedder: Embedder, folder: Path, watch: Watch) -> tuple[float, float]:
    library, began = librarian.library, time.perf_counter()
    librarian.add([folder], watch)
    library.embed_backlog(embedder, watch, whole=True)
    ours = time.perf_counter() - began
    texts = [
        row.text for one in library.added_from(str(folder)) for row in library.home(one).passages(one.id)
    ]
    began = time.perf_counter()
    embedder.embed(texts)
    return len(texts) / ours, len(texts) / (time.perf_counter() - began)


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
