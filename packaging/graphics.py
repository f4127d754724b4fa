"""Find a graphics card that llama.cpp can be built for here. On Apple silicon, every build has Metal."""

import shutil
import subprocess

CUDA, VULKAN = "-DGGML_CUDA=on", "-DGGML_VULKAN=on"
SECONDS_TO_ANSWER = 10


def cmake_args() -> str:
    """Empty unless both a card and its toolkit are there. An integrated one is seldom worth the build."""
    if shutil.which("nvcc") and "GPU 0" in _report("nvidia-smi", "--list-gpus"):
        return CUDA
    if shutil.which("glslc") and "DISCRETE_GPU" in _report("vulkaninfo", "--summary"):
        return VULKAN
    return ""


def _report(*command: str) -> str:
    try:
        return subprocess.check_output(
            command,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            errors="replace",
            timeout=SECONDS_TO_ANSWER,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
