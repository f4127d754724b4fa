"""Writes a checkpoint as a GGUF file, and quantises it."""

import ctypes
import logging
import math
import multiprocessing
from pathlib import Path

import gguf
import numpy as np
from safetensors import SafetensorError

from psos.core.inference.checkpoints import bert, llama
from psos.core.inference.checkpoints.checkpoint import Checkpoint
from psos.errors import PsosError
from psos.progress import Watch

logging.getLogger("gguf").setLevel(logging.ERROR)  # it warns of special tokens that llama.cpp has no use for

ARCHITECTURES = {"llama": "llama", "bert": "bert", "roberta": "bert"}  # GGUF's name, by the checkpoint's
DESCRIBERS = {"llama": llama.describe, "bert": bert.describe}
BITS_PER_WEIGHT = {"Q4_0": 4.9, "Q4_K_M": 5.0, "Q5_K_M": 5.8, "Q8_0": 8.5, "F16": 16.0}
USUAL_QUANTISATION = {"llama": "Q4_K_M", "bert": "F16"}


def convert(folder: Path, target: Path, quantisation: str | None, watch: Watch) -> None:
    """`target` appears only when it is whole."""
    wide, narrow = target.with_suffix(".f16.part"), target.with_suffix(".part")
    try:
        checkpoint = Checkpoint(folder)
        kind = checkpoint.config.get("model_type")
        if not (architecture := ARCHITECTURES.get(kind)):
            raise PsosError(f"Only Llama and BERT checkpoints can be imported, and this one is “{kind}”.")
        _write(checkpoint, architecture, wide, watch)
        quantisation = quantisation or USUAL_QUANTISATION[architecture]
        if quantisation != "F16":
            _quantise(wide, narrow, quantisation, watch)
        (wide if quantisation == "F16" else narrow).replace(target)
    except (SafetensorError, ValueError, KeyError) as error:
        raise PsosError(f"The checkpoint in {folder} is damaged or incomplete: {error}") from error
    finally:
        wide.unlink(missing_ok=True)
        narrow.unlink(missing_ok=True)


def _write(checkpoint: Checkpoint, architecture: str, target: Path, watch: Watch) -> None:
    writer = gguf.GGUFWriter(target, architecture)
    tensors = DESCRIBERS[architecture](checkpoint, writer)
    types = [np.dtype(np.float32 if t.full_precision or len(t.shape) == 1 else np.float16) for t in tensors]
    for tensor, dtype in zip(tensors, types, strict=True):
        writer.add_tensor_info(tensor.name, tensor.shape, dtype, math.prod(tensor.shape) * dtype.itemsize)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (tensor, dtype) in enumerate(zip(tensors, types, strict=True)):
            watch.report("Converting", done, len(tensors))
            writer.write_tensor_data(tensor.load().astype(dtype))
    finally:
        writer.close()


def _quantise(source: Path, target: Path, quantisation: str, watch: Watch) -> None:
    """In a process of its own, since llama.cpp's quantiser cannot be cancelled, and may abort."""
    expected = int(source.stat().st_size * BITS_PER_WEIGHT[quantisation] / 16)
    spawn = multiprocessing.get_context("spawn")
    process = spawn.Process(target=_run_quantiser, args=(source, target, quantisation), daemon=True)
    process.start()
    try:
        while process.is_alive():
            written = target.stat().st_size if target.exists() else 0
            watch.report("Compressing", min(written, expected), expected)
            process.join(0.25)
    finally:
        process.kill()
        process.join()
    if process.exitcode:
        raise PsosError("The model could not be compressed. Is the disk full?")


def _run_quantiser(source: Path, target: Path, quantisation: str) -> None:
    import llama_cpp as lc

    from psos.core.inference.worker.native import cores

    options = lc.llama_model_quantize_default_params()
    options.ftype, options.nthread = getattr(lc, f"LLAMA_FTYPE_MOSTLY_{quantisation}"), cores()
    raise SystemExit(lc.llama_model_quantize(bytes(source), bytes(target), ctypes.byref(options)))
