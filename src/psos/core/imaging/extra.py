"""The libraries that imaging needs, which are installed only if the owner asks."""

import importlib
import importlib.util
import queue
import re
import subprocess
import sys
import threading
from importlib.metadata import version

from psos.errors import PsosError
from psos.progress import Watch

REQUIREMENTS = ("scikit-image>=0.25", "scipy>=1.14", "tifffile>=2024.8")  # the extra in pyproject.toml
MODULES = ("scipy", "skimage", "tifffile")
LOADED = ("numpy", "pillow")  # in use, so they must not be replaced
MISSING = (
    "Imaging needs SciPy and scikit-image, which are not installed yet. "
    "Install them under Specialists › Imaging, or with `psos imaging install`."
)
UNPACKING = "Installing collected packages"


def is_installed() -> bool:
    return all(map(importlib.util.find_spec, MODULES))


def require() -> None:
    if not is_installed():
        raise PsosError(MISSING)


def libraries() -> str:
    return ", ".join(f"{name} {version(name.lower())}" for name in ("NumPy", "SciPy", "Pillow"))


def pip_command() -> list[str]:
    """Wheels only, so that nothing which is fetched runs while it is installed."""
    kept = [f"{name}=={version(name)}" for name in LOADED]
    pip = [sys.executable, "-I", "-u", "-m", "pip", "--disable-pip-version-check", "--no-input"]
    return [*pip, "install", "--only-binary=:all:", "--progress-bar=off", *REQUIREMENTS, *kept]


def install(watch: Watch) -> None:
    """pip fetches everything before it changes anything. Until then, stopping it costs nothing."""
    watch.report(stage := "Looking for the imaging libraries")
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    pip = subprocess.Popen(
        pip_command(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        start_new_session=True,  # or Ctrl-C would reach it in mid-change
    )
    threading.Thread(target=_relay, args=(pip, lines), name="pip", daemon=True).start()
    last, is_unpacking = "", False
    try:
        while (line := _next(lines)) is not None:
            last, is_unpacking = line or last, is_unpacking or line.startswith(UNPACKING)
            if collecting := re.match(r"Collecting ([\w-]+)", line):
                stage = f"Fetching {collecting[1]}"
            watch.report("Unpacking" if is_unpacking else stage)
    except BaseException:
        if not is_unpacking:  # half a library is worse than a whole one, so from then on it is left to finish
            pip.kill()
        raise
    importlib.invalidate_caches()
    if pip.returncode or not is_installed():
        raise PsosError(
            f"The imaging libraries could not be installed. Is the network up? pip said: {last[:300]}"
        )


def _relay(pip: "subprocess.Popen[str]", lines: "queue.SimpleQueue[str | None]") -> None:
    with pip:
        for line in pip.stdout or ():
            lines.put(line.strip())
    lines.put(None)


def _next(lines: "queue.SimpleQueue[str | None]") -> str | None:
    try:
        return lines.get(timeout=0.2)
    except queue.Empty:
        return ""
