"""Get a wheel of llama-cpp-python: from the cache, else from its makers, else by building it.

Run as a script, this prints the cache folder that holds the wheel for this machine.
"""

import hashlib
import os
import platform
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

import lock
import system_packages
from steps import Progress, SetupError, pip, run, say

PACKAGE = "llama-cpp-python"

# Other flags come and go with kernel and microcode updates, and do not change the build.
INSTRUCTION_SETS = re.compile(r"\b(?:s?sse|avx|amx|fma|f16c|bmi|neon|asimd|fphp|sve|sme|i8mm|bf16)\w*")
# A prebuilt wheel must run on most processors, and so leaves these unused.
BEYOND_PREBUILT = re.compile(r"\b(?:avx512f|avx_vnni|amx_int8|asimddp|i8mm|sve)\b")
NINJA_STEP = re.compile(r"\s*\[(\d+)/([1-9]\d+)\]")  # Shorter counts are CMake's own preliminaries.
MAKE_STEP = re.compile(r"\s*\[ *(\d+)%\]")


class Recipe(NamedTuple):
    """All that makes one wheel differ from another."""

    version: str
    system: str
    machine: str
    libc: str
    cpu: str
    cmake_args: str

    @classmethod
    def read(cls, checkout: Path, cmake_args: str) -> "Recipe":
        return cls(
            version=pinned_version(checkout / "pyproject.toml"),
            system=sys.platform,
            machine=platform.machine().lower(),
            libc="".join(platform.libc_ver()) if sys.platform == "linux" else "",
            cpu=_cpu(),
            cmake_args=cmake_args.strip(),
        )

    @property
    def key(self) -> str:
        digest = hashlib.sha256("\n".join(self).encode()).hexdigest()
        return f"{self.version}-{self.system}-{self.machine}-{digest[:12]}"

    @property
    def folder(self) -> Path:
        return cache_folder() / "wheels" / self.key


def cache_folder() -> Path:
    if chosen := os.environ.get("PSOS_CACHE"):
        return Path(chosen).expanduser().absolute()
    if sys.platform == "win32":
        return Path(os.environ["LOCALAPPDATA"], "psos", "Cache")
    if sys.platform == "darwin":
        return Path.home() / "Library/Caches/psos"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "psos")


def pinned_version(pyproject: Path) -> str:
    try:
        requirements = tomllib.loads(pyproject.read_text(encoding="utf-8"))["project"]["dependencies"]
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"{pyproject} cannot be read: {error}") from error
    for requirement in requirements:
        if pin := re.fullmatch(rf"{PACKAGE}\s*==\s*([\w.]+)", requirement):
            return pin[1]
    raise SetupError(f"{pyproject} must pin {PACKAGE} to one version with ==.")


def instruction_sets(cpuinfo: str) -> str:
    flags = re.search(r"^(?:flags|Features)\s*:(.*)", cpuinfo, re.MULTILINE)
    return " ".join(sorted(INSTRUCTION_SETS.findall(flags[1]))) if flags else ""


def _cpu() -> str:
    if sys.platform == "linux":
        return instruction_sets(Path("/proc/cpuinfo").read_text(errors="replace"))
    if sys.platform == "darwin":
        return subprocess.check_output(["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"], text=True)
    return os.environ.get("PROCESSOR_IDENTIFIER", "")


def obtain(recipe: Recipe, python: Path) -> Path:
    # Imported here because its network and archive modules would slow every start.
    import prebuilt

    with lock.held(recipe.folder / "lock"):
        for cached in recipe.folder.glob("*.whl"):
            if prebuilt.is_whole(cached):
                return cached
            cached.unlink()
        # Beside its final place, so that a wheel enters the cache whole or not at all.
        with tempfile.TemporaryDirectory(dir=recipe.folder) as name:
            scratch = Path(name)
            assets = (
                [] if recipe.cmake_args else prebuilt.assets(recipe.version, recipe.system, recipe.machine)
            )
            wheel = _for_this_processor(recipe, python, scratch / "native") if assets else None
            wheel = wheel or prebuilt.fetch(assets, scratch) or build(recipe, python, scratch / "built")
            return wheel.replace(recipe.folder / wheel.name)


def _for_this_processor(recipe: Recipe, python: Path, folder: Path) -> Path | None:
    """Where that gains vector instructions, and no compiler has to be installed for it."""
    if not BEYOND_PREBUILT.search(recipe.cpu) or system_packages.missing_for_build():
        return None
    try:
        return build(recipe, python, folder)
    except SetupError:
        say("The build for this processor failed. Looking for a prebuilt wheel.")
        return None


def works(recipe: Recipe, python: Path) -> bool:
    """Whether its wheel can be had, and computes correctly here."""
    import prebuilt

    try:
        return prebuilt.runs_here(obtain(recipe, python))
    except SetupError as error:
        say(str(error))
        return False


def build(recipe: Recipe, python: Path, folder: Path) -> Path:
    system_packages.provide(system_packages.missing_for_build)
    say(f"Building {PACKAGE} {recipe.version}. This happens once, and takes about ten minutes on two cores.")
    progress = Progress("Building")

    def follow(line: str) -> None:
        if (percent := percent_built(line)) is not None:
            progress.show(percent)

    variables = {
        "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 1),
        **os.environ,
        "CMAKE_ARGS": f"-DLLAVA_BUILD=OFF {recipe.cmake_args}",
    }
    # pip's own cache of wheels takes no account of CMAKE_ARGS or the processor.
    options = ["--verbose", "--no-deps", "--no-cache-dir", f"--no-binary={PACKAGE}", f"--wheel-dir={folder}"]
    try:
        run(
            *pip(python),
            "wheel",
            *options,
            f"{PACKAGE}=={recipe.version}",
            variables=variables,
            on_line=follow,
        )
    except SetupError as error:
        raise SetupError(f"{error}\nThe build failed. docs/install.md lists what it needs.") from error
    return next(folder.glob("*.whl"))


def percent_built(line: str) -> int | None:
    if step := NINJA_STEP.match(line):
        return 100 * int(step[1]) // int(step[2])
    if step := MAKE_STEP.match(line):
        return int(step[1])
    return None


if __name__ == "__main__":
    print(Recipe.read(Path(__file__).resolve().parent.parent, os.environ.get("CMAKE_ARGS", "")).folder)
