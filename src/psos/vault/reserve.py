"""Room that is set aside on the disk, so that the vault still opens when something else has filled it."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from psos.vault.durable import replace_file

RESERVE_FILE, RESERVE_BYTES = "reserve", 2**20
PLENTY_BYTES = 8 * RESERVE_BYTES


def make_room(home: Path) -> None:
    """Gives the reserve up on a full disk, and lays it by again once there is plenty of room."""
    reserve, free = home / RESERVE_FILE, shutil.disk_usage(home).free
    with suppress(OSError):  # whatever is wrong with the folder, opening its stores will say
        if free < RESERVE_BYTES:
            reserve.unlink()
        elif free > PLENTY_BYTES and not reserve.exists():
            replace_file(reserve, os.urandom(RESERVE_BYTES))  # zeros take no room on a disk that compresses
