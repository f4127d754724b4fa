"""How many of a model's layers go to the GPU. llama.cpp's own fitting is not part of its C interface."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import llama_cpp as lc

ALL_LAYERS = 999
SPARE_BYTES = 768 * 2**20  # on each GPU: for sums in progress, the driver and the screen
CACHE_BYTES = 2 * 2  # a key and a value, at 16 bits
SHARES = (1.0, 0.75, 0.5, 0.25)  # of the layers that should fit, tried in turn
DEDICATED, INTEGRATED = 1, 2  # ggml's kinds of device


@dataclass(frozen=True)
class Needs:
    layers: int
    weights: int  # bytes, in all
    cache: int  # bytes for one layer, with the context full

    def fitting(self, free: list[int]) -> int:
        """The output counts as a layer, as it does for llama.cpp."""
        room = sum(max(0, each - SPARE_BYTES) for each in free)
        if room >= self.weights + self.layers * self.cache:
            return self.layers + 1
        return min(self.layers, room // (-(-self.weights // self.layers) + self.cache))


def steps(fitting: int) -> list[int]:
    """Fewer and fewer, since the sum is an estimate and other programs take memory too."""
    return sorted({int(fitting * share) for share in SHARES} - {0}, reverse=True)


def tries(path: Path, configure: Callable[[Any, int], None]) -> list[int]:
    """The numbers of layers to try before the CPU. Where the memory is not known, all of them."""
    needs = needs_of(path, configure) if (free := free_bytes()) else None
    return steps(needs.fitting(free)) if needs else [ALL_LAYERS]


def free_bytes() -> list[int]:
    """Of each GPU that llama.cpp would use: an integrated one only if there is no other."""
    return _free_on(DEDICATED) or _free_on(INTEGRATED)


def needs_of(path: Path, configure: Callable[[Any, int], None]) -> Needs | None:
    options = lc.llama_model_default_params()
    options.no_alloc, options.n_gpu_layers, options.load_mode = True, 0, lc.LLAMA_LOAD_MODE_NONE
    if not (model := lc.llama_model_load_from_file(bytes(path), options)):
        return None
    try:
        configure(settings := lc.llama_context_default_params(), lc.llama_model_n_ctx_train(model))
        head = lc.llama_model_n_embd(model) // max(1, lc.llama_model_n_head(model))
        cache = settings.n_ctx * head * lc.llama_model_n_head_kv(model) * CACHE_BYTES
        return Needs(max(1, lc.llama_model_n_layer(model)), lc.llama_model_size(model), cache)
    finally:
        lc.llama_model_free(model)


def _free_on(kind: int) -> list[int]:
    size, handle, found = ctypes.c_size_t, ctypes.c_void_p, []
    try:
        count, device_at = _ggml("dev_count", size), _ggml("dev_get", handle, size)
        kind_of = _ggml("dev_type", ctypes.c_int, handle)
        measure = _ggml("dev_memory", None, handle, handle, handle)
    except (AttributeError, OSError):
        return []
    for device in map(device_at, range(count())):
        if kind_of(device) == kind:
            measure(device, ctypes.byref(free := size()), ctypes.byref(total := size()))
            found += [free.value] * bool(total.value)
    return found


def _ggml(name: str, result: Any, *arguments: Any) -> Any:
    """Through libllama, as a second copy of ggml would know no devices. Windows needs the DLL itself."""
    prototype, symbol = ctypes.CFUNCTYPE(result, *arguments), f"ggml_backend_{name}"
    try:
        return prototype((symbol, lc.llama_cpp._lib))
    except AttributeError:
        holder = "ggml" if name in ("dev_count", "dev_get") else "ggml-base"
        return prototype((symbol, ctypes.CDLL(str(Path(lc.llama_cpp._base_path, f"{holder}.dll")))))
