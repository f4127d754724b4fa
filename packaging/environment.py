"""Keep the checkout's `.venv` in step with pyproject.toml.

A stamp records what the environment was made from. It is blank while anything is being changed,
so an environment with a blank stamp may be half made, and is made again.
"""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import graphics
import llama_wheel
import lock
import system_packages
from steps import SetupError, StepKilled, pip, run, say


class Stamp(NamedTuple):
    python: str
    checkout: str
    pyproject: str
    extras: list[str]
    cmake_args: str
    llama: str

    def can_grow_into(self, wanted: "Stamp") -> bool:
        """An environment's scripts hold the absolute paths of its Python and of itself."""
        return (self.python, self.checkout) == (wanted.python, wanted.checkout)


class Environment:
    def __init__(self, checkout: Path) -> None:
        self._checkout = checkout
        self._folder = checkout / ".venv"
        self._stamp_file = self._folder / "launcher-stamp.json"
        self._lock_file = self._folder / "launcher.lock"
        self.python = self.program("python")

    def program(self, name: str) -> Path:
        return self._folder / (f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}")

    def prepare(self, extras: Sequence[str] = ()) -> None:
        found = self._found()
        if found == self._wanted(found, extras):
            return
        with lock.held(self._lock_file):
            found = self._found()  # Another launcher may have done the work meanwhile.
            wanted = self._wanted(found, extras)
            if found != wanted:
                is_open = not (found or extras or "CMAKE_ARGS" in os.environ)  # tests need no graphics card
                self._change(found, wanted, graphics.cmake_args() if is_open else "")

    def _found(self) -> Stamp | None:
        try:
            stamp = Stamp(**json.loads(self._stamp_file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        return stamp if self.python.exists() and self.program("psos").exists() else None

    def _wanted(self, found: Stamp | None, extras: Sequence[str]) -> Stamp:
        pyproject = (self._checkout / "pyproject.toml").read_bytes()
        # The last choice stands, or a start from the desktop would undo a GPU build.
        cmake_args = os.environ.get("CMAKE_ARGS", found.cmake_args if found else "")
        return Stamp(
            python=f"{base_python()} {sys.version_info.major}.{sys.version_info.minor}",
            checkout=str(self._checkout),
            pyproject=hashlib.sha256(pyproject).hexdigest(),
            extras=sorted({*extras, *(found.extras if found else ())}),
            cmake_args=cmake_args,
            llama=llama_wheel.Recipe.read(self._checkout, cmake_args).key,
        )

    def _change(self, found: Stamp | None, wanted: Stamp, for_graphics: str) -> None:
        kept = found if found and found.can_grow_into(wanted) else None
        made_by_hand = self.python.exists() and not self._stamp_file.exists()
        if made_by_hand:
            run(self.python, "-I", "-m", "ensurepip")
        elif not kept:
            self._create()

        if for_graphics:
            wanted = self._for_graphics(wanted, for_graphics)
        if not kept or kept.llama != wanted.llama:
            wheel = llama_wheel.obtain(
                llama_wheel.Recipe.read(self._checkout, wanted.cmake_args), self.python
            )
            self._write(None)
            run(*pip(self.python), "install", "--no-deps", "--force-reinstall", wheel)
            kept = kept and kept._replace(cmake_args=wanted.cmake_args, llama=wanted.llama)

        say("Installing psos and its libraries")
        extras = f"[{','.join(wanted.extras)}]" if wanted.extras else ""
        self._write(None)
        try:
            run(*pip(self.python), "install", "--editable", f"{self._checkout}{extras}")
        except SetupError as error:
            # pip downloads everything before it changes anything: being offline must not cost the owner
            # an environment that worked.
            if not isinstance(error, StepKilled):
                self._write(kept)
            raise
        self._write(wanted)

    def _for_graphics(self, wanted: Stamp, cmake_args: str) -> Stamp:
        say(f"Found a graphics card, so using {cmake_args}. To go without it, set CMAKE_ARGS empty.")
        recipe = llama_wheel.Recipe.read(self._checkout, cmake_args)
        if llama_wheel.works(recipe, self.python):
            return wanted._replace(cmake_args=cmake_args, llama=recipe.key)
        say("The build for the graphics card does not work here. The processor is used instead.")
        return wanted

    def _create(self) -> None:
        system_packages.provide(system_packages.missing_for_venv)
        say(f"Making a Python environment in {self._folder}")
        self._write(None)
        for entry in set(self._folder.iterdir()) - {self._lock_file, self._stamp_file}:
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        run(base_python(), "-I", "-m", "venv", self._folder)

    def _write(self, stamp: Stamp | None) -> None:
        self._stamp_file.write_text(json.dumps(stamp._asdict(), indent=2) if stamp else "", encoding="utf-8")


def base_python() -> Path:
    """The real interpreter, even if the launcher was started from inside a virtual environment."""
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()
