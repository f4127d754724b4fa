"""The digests of the kernel and the evaluator, taken from the code that is running."""

import hashlib
from functools import cache
from importlib.resources import files

from psos import resources


@cache
def kernel_digest() -> str:
    return hashlib.sha256(files("psos.core.release").joinpath("kernel.py").read_bytes()).hexdigest()[:16]


@cache
def evaluator_digest() -> str:
    """With the weights of its fitness."""
    code = sorted((f for f in files("psos.core.evaluation").iterdir() if f.name.endswith(".py")), key=str)
    parts = [*(file.read_bytes() for file in code), (resources.FOLDER / "presets.toml").read_bytes()]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]
