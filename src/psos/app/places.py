"""Where things are kept, from the environment."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs


@dataclass(frozen=True)
class Places:
    home: Path  # the vault
    models: Path
    hub: str = "https://huggingface.co"

    @classmethod
    def from_environment(cls) -> Self:
        usual = platformdirs.user_data_path("psos", appauthor=False)
        return cls(
            Path(os.environ.get("PSOS_HOME") or usual / "vault").expanduser().resolve(),
            Path(os.environ.get("PSOS_MODELS") or usual / "models").expanduser().resolve(),
            (os.environ.get("HF_ENDPOINT") or cls.hub).rstrip("/"),
        )
