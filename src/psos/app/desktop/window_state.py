"""What the window must know before the vault is open. The file is plain, so it holds nothing private."""

import threading
from pathlib import Path

from pydantic import ValidationError

from psos.records import Record
from psos.vault.durable import replace_file

FILE = "window.json"
_changing = threading.Lock()


class WindowState(Record):
    geometry: bytes = b""  # size, position, screen and whether it is maximised, as Qt packs them
    page: str = "Chat"
    key: str = "Ctrl+Alt+Space"  # for the quick question, or "" for none
    knows_the_tray: bool = False  # the owner has been told that closing does not quit


def read(home: Path) -> WindowState:
    """A file that is missing or damaged gives the defaults: none of this is worth a refusal to open."""
    try:
        return WindowState.model_validate_json((home / FILE).read_bytes(), extra="ignore")
    except (OSError, ValidationError):
        return WindowState()


def change(home: Path, **changes: object) -> None:
    with _changing:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(home / FILE, read(home).but(**changes).model_dump_json().encode())
