"""How long the window takes to open, from the start of its process to its first paint."""

import subprocess
import sys
import time
from statistics import median

from psos.errors import PsosError

RUNS = 7
METHOD = f"Median of {RUNS} starts, from launching the process to the window's first paint."
# The real entry point, with a window that leaves as soon as it is painted.
PROBE = """
import os
from psos.app.cli.main import main
from psos.app.ui.window import Window
Window.paintEvent = lambda self, event: os._exit(0)
main()
"""


def seconds_to_open() -> float:
    times = []
    for _ in range(RUNS):
        began = time.perf_counter()
        if subprocess.run([sys.executable, "-c", PROBE], timeout=60, check=False).returncode:
            raise PsosError("The window could not be opened.")
        times.append(time.perf_counter() - began)
    return round(median(times), 2)
