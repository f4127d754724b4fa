"""The models that can be fetched by name."""

import psutil

from psos import resources
from psos.core.inference.jobs import Role
from psos.records import Record

ENGLISH, MULTILINGUAL = "minilm-embedder", "multilingual-embedder"


class RemoteFile(Record):
    name: str
    size: int
    sha256: str


class Entry(Record):
    name: str
    title: str
    role: Role
    note: str
    memory_gb: int  # of a machine on which it runs comfortably
    repository: str
    revision: str
    files: tuple[RemoteFile, ...]
    quantisation: str | None = None  # for a checkpoint that is converted here

    @property
    def download_bytes(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def download_size(self) -> str:
        return f"{self.download_bytes / 1e9:.1f} GB"


def catalogue() -> dict[str, Entry]:
    return {entry["name"]: Entry(**entry) for entry in resources.load("catalogue")["model"]}


def memory_gb() -> float:
    return float(psutil.virtual_memory().total / 1e9)


def fitting(memory: float) -> list[Entry]:
    """The chat models that fit a machine, best first. The smallest is offered to any."""
    chat = [entry for entry in catalogue().values() if entry.role is Role.CHAT]
    return [entry for entry in chat if entry.memory_gb <= memory] or chat[-1:]
