"""How long a large ChatGPT export takes to import, in how much memory, and how quick its chats then are."""

import json
import random
import secrets
import string
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

import psutil

from psos.app.host import Host, create_vault
from psos.app.places import Places
from psos.progress import Watch

VOCABULARY, LISTED, SAMPLE_SECONDS = 30_000, 200, 0.02
METHOD = (
    "A generated export goes into a new vault. Each conversation has 1 to 9 exchanges of about 30 and 220 "
    "words, drawn by Zipf's law from 30,000. Times are wall times, and include the keyword index but no "
    "embedding. Memory is the whole process's, sampled every 20 ms."
)


@dataclass(frozen=True)
class Report:
    conversations: int
    messages: int
    json_mb: int
    import_s: float
    import_cpu_s: float
    peak_memory_mb: int
    second_import_s: float
    list_of_chats_ms: float
    search_of_every_chat_s: float
    method: str = METHOD


def measure(places: Places, conversations: int, seed: int, watch: Watch) -> Report:
    with tempfile.TemporaryDirectory() as scratch:
        size = _write(export := Path(scratch) / "export.zip", conversations, random.Random(seed), watch)
        places = replace(places, home=Path(scratch) / "vault")
        with closing(Host(places, create_vault(places, secrets.token_hex())[0])) as host:
            with _sampling_memory() as samples:
                began, cpu = time.perf_counter(), time.process_time()
                outcome = host.chat_import.chatgpt(export, watch)
                took, cpu = time.perf_counter() - began, time.process_time() - cpu
            return Report(
                outcome.conversations,
                outcome.messages,
                size // 10**6,
                round(took, 1),
                round(cpu, 1),
                max(samples) // 10**6,
                round(_seconds(lambda: host.chat_import.chatgpt(export, watch)), 1),
                round(1000 * _seconds(lambda: host.conversations.find("", LISTED)), 1),
                round(_seconds(lambda: host.conversations.find("no0such0word", LISTED)), 2),
            )


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


@contextmanager
def _sampling_memory() -> Iterator[list[int]]:
    process, ended = psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def sample() -> None:
        while not ended.wait(SAMPLE_SECONDS):
            samples.append(process.memory_info().rss)

    threading.Thread(target=sample, name="memory", daemon=True).start()
    try:
        yield samples
    finally:
        ended.set()


def _write(export: Path, count: int, chance: random.Random, watch: Watch) -> int:
    """Returns the size of its JSON."""
    words = [
        "".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 9))) for _ in range(VOCABULARY)
    ]
    weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

    def sentence() -> str:
        return (
            " ".join(chance.choices(words, cum_weights=weights, k=chance.randint(8, 22))).capitalize() + "."
        )

    def prose(paragraphs: int, sentences: int) -> str:
        return "\n\n".join(" ".join(sentence() for _ in range(sentences)) for _ in range(paragraphs))

    def exchange() -> tuple[str, str]:
        return prose(1, 2), f"Here’s how — {prose(5, 3)}"

    with zipfile.ZipFile(export, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("conversations.json", "w", force_zip64=True) as file:
            for number in range(count):
                watch.report("Making an export", number, count)
                texts = [text for _ in range(chance.randint(1, 9)) for text in exchange()]
                file.write((b"," if number else b"[") + json.dumps(_conversation(number, texts)).encode())
            file.write(b"]")
        return archive.getinfo("conversations.json").file_size


def _conversation(number: int, texts: list[str]) -> dict[str, object]:
    began, ids = 1.7e9 + 3600 * number, [secrets.token_hex(18) for _ in texts]
    nodes = {
        key: {
            "id": key,
            "parent": ids[at - 1] if at else None,
            "children": ids[at + 1 : at + 2],
            "message": {
                "id": key,
                "author": {"role": "assistant" if at % 2 else "user", "name": None, "metadata": {}},
                "create_time": began + at,
                "content": {"content_type": "text", "parts": [text]},
                "status": "finished_successfully",
                "metadata": {"finish_details": {"type": "stop"}, "citations": [], "request_id": key},
                "recipient": "all",
            },
        }
        for at, (key, text) in enumerate(zip(ids, texts, strict=True))
    }
    named = {"id": secrets.token_hex(18), "title": texts[0][:30]}
    return named | {"create_time": began, "mapping": nodes, "current_node": ids[-1]}
