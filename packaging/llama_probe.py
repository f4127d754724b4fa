"""Exit with status 0 if the libraries of the `llama_cpp` folder in the argument compute correctly.

Loading them is not enough: one built for a newer processor loads, then dies in its first vector
instruction. So this multiplies two matrices, in a process of its own.
"""

import os
import sys
from ctypes import CDLL, Structure, c_bool, c_float, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path

GGML_TYPE_F32 = 0
SIDE = 64
THREADS = 2


class InitParams(Structure):
    _fields_ = (("mem_size", c_size_t), ("mem_buffer", c_void_p), ("no_alloc", c_bool))


class Handle(c_void_p):
    """ctypes turns a plain pointer result into an int, and would then pass it on cut to 32 bits."""


def load(folder: Path, name: str) -> CDLL:
    if sys.platform == "win32":
        os.add_dll_directory(str(folder))
        return CDLL(str(folder / f"{name}.dll"))
    # Symbols are found through libllama's own dependencies. A wheel holds copies where the build had
    # links, so loading one by name could bring in a second instance.
    return CDLL(str(folder / ("libllama.dylib" if sys.platform == "darwin" else "libllama.so")))


def multiplies_correctly(folder: Path) -> bool:
    llama, ggml, cpu = (load(folder, name) for name in ("llama", "ggml-base", "ggml-cpu"))
    for function in (ggml.ggml_init, ggml.ggml_new_tensor_2d, ggml.ggml_mul_mat, ggml.ggml_new_graph):
        function.restype = Handle
    cpu.ggml_get_f32_1d.restype = c_float

    llama.llama_backend_init()
    context = ggml.ggml_init(InitParams(mem_size=16 << 20))
    twos = ggml.ggml_new_tensor_2d(context, GGML_TYPE_F32, c_int64(SIDE), c_int64(SIDE))
    cpu.ggml_set_f32(twos, c_float(2))
    product = ggml.ggml_mul_mat(context, twos, twos)
    graph = ggml.ggml_new_graph(context)
    ggml.ggml_build_forward_expand(graph, product)
    cpu.ggml_graph_compute_with_ctx(context, graph, c_int(THREADS))
    return bool(cpu.ggml_get_f32_1d(product, 0) == 2 * 2 * SIDE)


if __name__ == "__main__":
    sys.exit(0 if multiplies_correctly(Path(sys.argv[1]).absolute() / "lib") else 1)
