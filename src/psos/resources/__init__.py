"""Data that ships with the product: prompt programs, the policy, agent profiles, the catalogue, icons."""

import tomllib
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


def load(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def load_all(folder: str) -> dict[str, dict[str, Any]]:
    return {file.stem: load(f"{folder}/{file.stem}") for file in sorted((FOLDER / folder).glob("*.toml"))}
