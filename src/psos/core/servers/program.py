"""What a local server must see in order to run: its code and what that runs on, and no folder of data."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from psos.errors import PsosError

OWN_PYTHON = ("python", "python3")  # in the sandbox, these are this program's, which has the SDK
SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/proc", "/dev", "/sys")
SCRIPTS = {".py": (".py",), **dict.fromkeys((".js", ".mjs", ".cjs", ".ts"), (".js", ".mjs", ".cjs", ".ts"))}
NODE_PARTS = ("package.json", "node_modules", "dist", "build", "lib", "src")
MOST_NEIGHBOURS = 200
MOST_LINKS = 10


def whole_word(word: str) -> str:
    """A file by its whole path. A folder stays as it is, since "." means the task's."""
    if word in OWN_PYTHON:
        return word
    path = os.path.expanduser(word)  # noqa: PTH111 (pathlib's raises for a user that there is not)
    return os.path.abspath(path) if os.path.isfile(path) else word  # noqa: PTH100, PTH113 (links stay)


def settled(command: Sequence[str]) -> tuple[str, ...]:
    """So that it means the same wherever it is run from."""
    if not command or any("\0" in word for word in command):
        raise PsosError("That is not a command that can be run.")
    first, *rest = command
    if first not in OWN_PYTHON:
        if not (found := shutil.which(whole_word(first) if "/" in first else first)):
            raise PsosError(f"There is no program “{first}” to run.")
        # Python finds its environment from the path that it was started by.
        first = found if _environment(Path(found)) else os.path.realpath(found)
    return (first, *(os.path.realpath(word) if _is_file(word) else word for word in rest))


def named_files(command: Sequence[str]) -> list[Path]:
    return [Path(word) for word in command if _is_file(word)]


def parts(command: Sequence[str]) -> tuple[Path, ...]:
    """None lies inside another, or in what the sandbox shows anyway."""
    kept: list[Path] = []
    for path in sorted({part for file in named_files(command) for part in _needed_by(file)}):
        is_shown = path == Path(sys.executable) or any(map(path.is_relative_to, [*map(Path, SYSTEM), *kept]))
        if not is_shown and path.exists() and not Path.home().is_relative_to(path):
            kept.append(path)
    return tuple(kept)


def _is_file(word: str) -> bool:
    return word.startswith("/") and os.path.isfile(word)  # noqa: PTH113 (pathlib's raises for a long word)


def _environment(program: Path) -> Path | None:
    root = program.parent.parent
    return root if (root / "pyvenv.cfg").is_file() or (root / "conda-meta").is_dir() else None


def _needed_by(file: Path) -> Iterator[Path]:
    yield file
    if root := _environment(file):
        yield from (root / name for name in ("bin", "lib", "lib64", "pyvenv.cfg"))
        yield from _interpreter(root / "bin" / "python")
    elif file.name.startswith("python") and not file.suffix[1:].isalpha():
        yield from _interpreter(file)
    elif modules := [folder for folder in file.parents if folder.name == "node_modules"]:
        yield modules[-1]
    elif file.suffix in SCRIPTS:
        yield from _code_beside(file)


def _interpreter(python: Path) -> Iterator[Path]:
    """Each link on the way to it, and its library."""
    for _ in range(MOST_LINKS):
        yield python
        if any((python.parent.parent / "lib").glob("python3*")):
            yield python.parent.parent / "lib"
        if not python.is_symlink():
            return
        python = Path(os.path.normpath(python.parent / python.readlink()))


def _code_beside(script: Path) -> Iterator[Path]:
    """What it may import. A script in the home folder itself has nothing beside it."""
    if script.parent == Path.home():
        return
    near = [
        path
        for path in sorted(script.parent.iterdir())
        if (path.suffix in SCRIPTS[script.suffix] and os.path.isfile(path))  # noqa: PTH113
        or (script.suffix == ".py" and os.path.isfile(path / "__init__.py"))  # noqa: PTH113
    ][:MOST_NEIGHBOURS]
    projects = (folder for folder in script.parents[:3] if (folder / "package.json").is_file())
    if script.suffix != ".py" and (project := next(projects, None)) and project != Path.home():
        near += [project / name for name in NODE_PARTS]
    yield from (path for path in near if not path.is_symlink())
