"""Starting in the tray at login, by an entry in the XDG autostart folder."""

import re
import sys
from pathlib import Path

import platformdirs

from psos.app.desktop import entries
from psos.app.places import Places
from psos.errors import PsosError
from psos.vault.durable import replace_file

# A desktop's own list of startup programs turns an entry off with one of these lines.
TURNED_OFF = re.compile(rb"^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)\s*$", re.MULTILINE)


def entry() -> Path:
    return platformdirs.user_config_path() / "autostart" / entries.FILE_NAME


def is_on() -> bool:
    return entry().is_file() and not TURNED_OFF.search(entry().read_bytes())


def turn(places: Places, on: bool) -> None:
    if not on:
        entry().unlink(missing_ok=True)
    elif sys.platform == "linux":
        entry().parent.mkdir(parents=True, exist_ok=True)
        replace_file(entry(), entries.text(places, "tray").encode())
    else:
        raise PsosError("This works only on Linux. Here, add `psos tray` to the system's login items.")
