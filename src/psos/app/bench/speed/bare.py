"""The bare library, as the baseline. Each function runs in a process of its own."""

import multiprocessing
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from typing import TypeVar

from psos.app.bench.stock import loaded
from psos.core.inference.jobs import Prompt, Sampling

T = TypeVar("T")


def apart(work: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def tokens_per_second(path: Path, gpu: bool, message: str, tokens: int, runs: int) -> list[float]:
    """Its quickest loop: the likeliest token each time, with no text made of it."""
    model, rates = loaded(path, gpu), []
    for _ in range(runs):
        written = model.generate(model.tokenize(message.encode()), temp=0)
        next(written)
        began = time.perf_counter()
        rates.append(len(list(islice(written, tokens))) / (time.perf_counter() - began))
    return rates


def completions_per_minute(path: Path, gpu: bool, prompts: Sequence[Prompt], sampling: Sampling) -> float:
    """One after another. The library keeps what each prompt shares with the last."""
    model, began = loaded(path, gpu), time.perf_counter()
    for prompt in prompts:
        messages = [{"role": message.role, "content": message.text} for message in prompt.messages]
        model.create_chat_completion(
            messages, temperature=0, max_tokens=sampling.max_tokens, stop=list(sampling.stop)
        )
    return 60 * len(prompts) / (time.perf_counter() - began)
