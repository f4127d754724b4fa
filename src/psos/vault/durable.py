"""Small files that must survive a crash whole: the old content or the new, never a mix."""

import os
import sys
from pathlib import Path

from psos.errors import naming


def for_owner_only(name: str, flags: int) -> int:
    """An opener, for `open`."""
    return os.open(name, flags, 0o600)


def replace_file(path: Path, data: bytes) -> None:
    fresh = path.with_name(f"{path.name}.new")
    try:
        with naming(path), open(fresh, "wb", opener=for_owner_only) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        fresh.replace(path)
    finally:
        fresh.unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Puts its names on the disk, so that a renaming outlasts a power cut."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
