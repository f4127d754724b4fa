"""The state of this machine, and of the vault."""

import importlib.metadata
import platform
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from psos.app.places import Places
from psos.core.effects import sandbox
from psos.core.governance.audit import Audit
from psos.core.inference.catalogue import fitting, memory_gb
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault import keys, system_keyring
from psos.vault.library.readers.ocr import tesseract
from psos.vault.vault import Vault

# In a process of its own, since a build for another processor dies as it loads.
PROBE = "import llama_cpp as l; print(l.llama_supports_gpu_offload(), l.llama_print_system_info().decode())"
NO_OCR = "Scans and photos need Tesseract (on Debian and Ubuntu: sudo apt-get install tesseract-ocr)."


@dataclass(frozen=True)
class Hardware:
    system: str
    cores: int
    memory_gb: float
    free_disk_gb: float
    llama_cpp: str
    gpu_offload: bool
    features: str


@dataclass(frozen=True)
class Checkup:
    version: str
    hardware: Hardware
    vault: str | None
    model_folder: str
    models: list[str]
    recommended_model: str
    keyring: str | None
    sandbox: str | None
    sandbox_unavailable: str | None  # Not among the problems, since all else works without it.
    ocr_languages: list[str]
    problems: list[str]

    def lines(self) -> list[str]:
        facts = asdict(self)
        facts = facts.pop("hardware") | facts
        if reason := facts.pop("sandbox_unavailable"):
            facts["sandbox"] = f"none. {reason}"
        facts["ocr_languages"] = self.ocr_languages or f"none. {NO_OCR}"
        shown = {
            name: ", ".join(value) if isinstance(value, list) else value for name, value in facts.items()
        }
        return [
            f"{name.replace('_', ' ')}: {'none' if value in (None, '') else value}"
            for name, value in shown.items()
        ]


@dataclass(frozen=True)
class VaultCheckup:
    problems: list[str]

    def lines(self) -> list[str]:
        return self.problems or ["Every page of the vault, and its audit log, are intact."]


def version() -> str:
    return importlib.metadata.version("personal-singularity")


def examine(places: Places) -> Checkup:
    probe = subprocess.run(
        [sys.executable, "-P", "-c", PROBE], capture_output=True, text=True, timeout=60, check=False
    )
    gpu, _, features = probe.stdout.strip().partition(" ")
    hardware = Hardware(
        system=f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
        cores=psutil.cpu_count(logical=False) or 1,
        memory_gb=round(memory_gb(), 1),
        free_disk_gb=round(shutil.disk_usage(_nearest_folder(places.models)).free / 1e9, 1),
        llama_cpp=importlib.metadata.version("llama-cpp-python"),
        gpu_offload=gpu == "True",
        features=" ".join(features.replace(" = 1 |", "").split()),
    )
    problems = []
    if probe.returncode:
        problems.append("llama-cpp-python does not run on this machine. Install it again, to build it here.")
    languages = []
    try:
        languages = tesseract.languages()
    except tesseract.Failed as error:
        problems.append(str(error))
    keyring, no_sandbox = system_keyring.backend(), sandbox.unavailable()
    return Checkup(
        version=version(),
        hardware=hardware,
        vault=str(places.home) if keys.exists(places.home) else None,
        model_folder=str(places.models),
        models=sorted(file.name for file in places.models.glob("*.gguf")),
        recommended_model=fitting(memory_gb())[0].name,
        keyring=keyring.name if keyring else None,
        sandbox=None if no_sandbox else shutil.which("bwrap"),
        sandbox_unavailable=no_sandbox,
        ocr_languages=languages,
        problems=problems,
    )


def examine_vault(vault: Vault, audit: Audit, watch: Watch) -> VaultCheckup:
    problems, stores = (
        list(vault.damaged.values()),
        [vault.system, *(domain.store for domain in vault.domains())],
    )
    for done, store in enumerate(stores):
        watch.report("Checking the vault", done, len(stores))
        try:
            store.verify()
        except PsosError as error:
            problems.append(str(error))
    return VaultCheckup([*problems, *filter(None, [audit.verify().problem])])


def _nearest_folder(path: Path) -> Path:
    return next(folder for folder in (path, *path.parents) if folder.exists())
