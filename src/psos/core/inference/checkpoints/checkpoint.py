"""A checkpoint folder, and the tensors to be made from it."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  Teaches NumPy the bfloat16 type, in which most checkpoints are saved.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from psos.errors import PsosError

Weights = NDArray[np.float32]


@dataclass(frozen=True)
class Tensor:
    """One tensor of the GGUF file. It is loaded only when its turn comes, so memory holds one at a time."""

    name: str
    shape: tuple[int, ...]
    load: Callable[[], Weights]
    full_precision: bool = False


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config = self.json("config.json")
        self.tokenizer = self.json("tokenizer.json")
        self._files: dict[str, Path] = {}
        self.shapes: dict[str, tuple[int, ...]] = {}
        for file in sorted(folder.glob("*.safetensors")):
            with safe_open(file, "np") as weights:
                for name in weights.keys():  # noqa: SIM118  It is no dictionary.
                    self._files[name] = file
                    self.shapes[name] = tuple(weights.get_slice(name).get_shape())
        if not self._files:
            raise PsosError(f"{folder} holds no .safetensors file.")

    def json(self, name: str, optional: bool = False) -> Any:
        file = self.folder / name
        if file.is_file():
            return json.loads(file.read_bytes())
        if optional:
            return {}
        raise PsosError(f"{self.folder} is not a model checkpoint: it has no {name}.")

    def load(self, name: str) -> Weights:
        with safe_open(self._files[name], "np") as weights:
            return np.asarray(weights.get_tensor(name), np.float32)

    def copied(self, source: str, name: str, full_precision: bool = False) -> Tensor:
        return Tensor(name, self.shapes[source], lambda: self.load(source), full_precision)
