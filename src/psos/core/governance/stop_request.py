"""Asking all agents to stop. It needs no key and imports next to nothing, since it must be quick."""

from pathlib import Path

REQUEST_FILE = "stop.request"


def request(home: Path) -> None:
    (home / REQUEST_FILE).touch()
