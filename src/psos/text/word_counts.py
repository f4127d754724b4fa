"""How often each word of a language is used, by the spelling dictionaries."""

import gzip
import json
import pkgutil
from collections import Counter
from collections.abc import Iterator

PIECE_BYTES = 50_000


def word_counts(code: str) -> Counter[str]:
    """Read in pieces: in one call, it would hold up every other thread for a fifth of a second."""
    counts = Counter[str]()
    packed = pkgutil.get_data("spellchecker", f"resources/{code.lower()}.json.gz") or b""
    for piece in _pieces(gzip.decompress(packed).strip()[1:-1]):
        for word, count in json.loads(b"{%b}" % piece).items():
            counts[word.lower()] += count
    return counts


def _pieces(entries: bytes) -> Iterator[bytes]:
    start = 0
    while (end := entries.find(b",\n", start + PIECE_BYTES)) >= 0:
        yield entries[start:end]
        start = end + 1
    yield entries[start:]
