"""Choices that are made by a short measurement on this machine."""

import ctypes
import hashlib
import os
import platform
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import llama_cpp as lc
from filelock import FileLock

from psos.core.inference.jobs import ModelFile
from psos.core.inference.worker.native import Model, Run, cores
from psos.errors import PsosError

WORTH_IT = 0.8  # of the time that the usual choice takes
FEWEST_THREADS = 4
TRIES, TOKENS = 4, 128
MOST_CONVERTED_BYTES = 400_000_000


def load_quickest(file: ModelFile, configure: Callable[[Any, int], None], folder: Path) -> Model:
    """A small model, or a copy in 16-bit brain floats, which some processors multiply much faster."""
    features, stat = lc.llama_print_system_info(), file.path.stat()
    on_gpu = file.gpu and lc.llama_supports_gpu_offload()
    if on_gpu or b"BF16 = 1" not in features or stat.st_size > MOST_CONVERTED_BYTES:
        return Model(file, configure)
    identity = (
        f"{lc.__version__} {platform.processor()} {features!r} {file.path} {stat.st_size} {stat.st_mtime_ns}"
    )
    name = hashlib.sha256(identity.encode()).hexdigest()[:32]
    copy, slower = replace(file, path=folder / f"{name}.bf16"), folder / f"{name}.slower"
    # A full or read-only model folder, or a damaged copy, costs only time.
    with suppress(OSError, PsosError):
        if not (copy.path.exists() or slower.exists()):
            _try_a_copy(file, copy.path, slower, configure)
        if copy.path.exists():
            return Model(copy, configure)
    return Model(file, configure)


def _try_a_copy(file: ModelFile, copy: Path, slower: Path, configure: Callable[[Any, int], None]) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    trial = replace(file, path=copy.with_suffix(".trial"))
    options = lc.llama_model_quantize_default_params()
    options.ftype, options.allow_requantize = lc.LLAMA_FTYPE_MOSTLY_BF16, True
    with FileLock(copy.with_suffix(".lock"), timeout=0):  # another vault's worker may be at it
        try:
            is_made = not lc.llama_model_quantize(bytes(file.path), bytes(trial.path), ctypes.byref(options))
            if is_made and _cost(trial, configure) < WORTH_IT * _cost(file, configure):
                with trial.path.open("rb+") as written:
                    os.fsync(written.fileno())
                trial.path.replace(copy)
        finally:
            trial.path.unlink(missing_ok=True)
            if not copy.exists():
                slower.touch()


def _cost(file: ModelFile, configure: Callable[[Any, int], None]) -> float:
    """On one thread and in its own time, so that a busy machine does not sway the choice."""
    model = Model(file, configure)
    try:
        lc.llama_set_n_threads(model.context, 1, 1)
        return _least(lambda: model.decode([Run(0, 0, [1] * TOKENS, TOKENS)]), model, time.thread_time)
    finally:
        model.close()


def tune_threads(model: Model) -> None:
    """Writing is bound by memory, so with many cores fewer threads can be quicker. Reading gets them all."""
    counts = [count for count in (cores(), cores() * 3 // 4, cores() // 2) if count >= FEWEST_THREADS]
    if len(counts) < 2 or model.on_gpu:
        return
    costs = {}
    for count in counts:
        lc.llama_set_n_threads(model.context, count, cores())
        costs[count] = _least(lambda: model.decode([Run(0, 0, [1], 1)]), model, time.perf_counter)
    best = min(costs, key=costs.__getitem__)
    lc.llama_set_n_threads(
        model.context, best if costs[best] < WORTH_IT * costs[counts[0]] else counts[0], cores()
    )


def _least(work: Callable[[], None], model: Model, clock: Callable[[], float]) -> float:
    times = []
    for _ in range(TRIES):
        began = clock()
        work()
        times.append(clock() - began)
        model.forget()
    return min(times)
