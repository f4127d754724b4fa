"""Where a command reads and writes: this process's terminal, or that of a guest."""

import getpass
import io
import os
import re
import shutil
import sys
import time
import warnings
from pathlib import Path
from typing import Protocol

from psos.errors import PsosError

# A document could otherwise send escape sequences to the terminal.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
SECONDS_BETWEEN_LOGGED_UPDATES = 5


class Console(Protocol):
    def out(self, text: str) -> None: ...

    def err(self, text: str) -> None: ...

    def progress(self, text: str) -> None: ...

    def read_line(self) -> str | None: ...

    def secret(self, what: str, variable: str, twice: bool) -> str:
        """From the file that the environment variable names or else, typed, from the terminal."""


class Terminal:
    def __init__(self) -> None:
        self._progress_shown, self._last_update = False, time.monotonic()
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")

    def out(self, text: str) -> None:
        self._clear()
        print(CONTROLS.sub("�", text), flush=True)

    def err(self, text: str) -> None:
        self._clear()
        print(CONTROLS.sub("�", text), file=sys.stderr, flush=True)

    def progress(self, text: str) -> None:
        waited = time.monotonic() - self._last_update
        if sys.stderr.isatty() and (waited > 0.1 or not self._progress_shown):
            line = CONTROLS.sub("�", text)[: shutil.get_terminal_size().columns - 1]
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
            self._progress_shown, self._last_update = True, time.monotonic()
        elif waited > SECONDS_BETWEEN_LOGGED_UPDATES:
            self.err(text)
            self._last_update = time.monotonic()

    def read_line(self) -> str | None:
        line = sys.stdin.readline()
        return line.lstrip("\ufeff").rstrip("\r\n") if line else None

    def secret(self, what: str, variable: str, twice: bool) -> str:
        if file := os.environ.get(variable):
            return Path(file).read_text("utf-8-sig", "surrogateescape").rstrip("\r\n")
        try:
            with warnings.catch_warnings(action="error", category=getpass.GetPassWarning):
                typed = getpass.getpass(f"{what.capitalize()}: ")
                if twice and typed != getpass.getpass("Once more: "):
                    raise PsosError("The two do not match.")
        except (getpass.GetPassWarning, EOFError):
            raise PsosError(
                f"The {what} is needed. Type it in a terminal, or name a file in {variable}."
            ) from None
        return typed

    def _clear(self) -> None:
        if self._progress_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._progress_shown = False
