"""What the system tells of the watched folders: that a file has changed, or a drive has come or gone."""

import logging
import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import Any

import psutil

from psos.vault.library.library import is_under
from psos.vault.library.readers import kinds


class FolderEvents:
    """`stir` is called on a thread of its own, for a change outside this program's `own` folders."""

    def __init__(self, own: Collection[str], stir: Callable[[], None]) -> None:
        self._own, self._stir = own, stir
        self._roots: Sequence[str] = ()
        self._ground: object = None
        self._observer: Any = None

    def attend_to(self, roots: Sequence[str], away: Sequence[str]) -> bool:
        """Returns whether a folder or a drive has come or gone since the last call."""
        self._roots = roots
        mounts = [disk.mountpoint for disk in psutil.disk_partitions(all=True)] if roots else []
        inside = [mount for mount in mounts if any(is_under(mount, root) for root in roots)]
        ground = [(path, _identity(path)) for path in sorted({*roots, *away, *inside})]
        if ground == self._ground:
            return False
        self._ground = ground
        self.close()
        if roots:
            self._observe()
        return True

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
            self._observer = None

    def dispatch(self, event: Any) -> None:
        """Watchdog calls this."""
        for path in filter(None, (event.src_path, event.dest_path)):
            if self._matters(path, event.is_directory):
                self._stir()

    def _matters(self, path: str, is_folder: bool) -> bool:
        root = max((root for root in self._roots if is_under(path, root)), key=len, default=path)
        is_hidden = any(part.startswith((".", "~$")) for part in PurePath(path).relative_to(root).parts)
        is_document = (suffix := kinds.suffix_of(path)) in kinds.FORMATS or suffix in kinds.NOT_YET
        is_own = any(is_under(path, own) for own in self._own)
        return (is_folder or is_document) and not (is_hidden or is_own)

    def _observe(self) -> None:
        from watchdog import events
        from watchdog.observers import Observer

        logging.getLogger("watchdog").setLevel(logging.CRITICAL + 1)  # it would name the owner's files
        wanted: list[type[events.FileSystemEvent]] = [
            *(events.FileCreatedEvent, events.FileMovedEvent, events.FileDeletedEvent),
            events.FileModifiedEvent,
            *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
        ]
        self._observer = Observer()
        self._observer.start()
        for root in self._roots:
            with suppress(OSError):  # it is away, or the system's watches are used up, and looking must do
                self._observer.schedule(self, root, recursive=True, event_filter=wanted)


def _identity(path: str) -> tuple[int, ...]:
    try:
        status = os.lstat(path)
    except OSError:
        return ()
    return status.st_dev, status.st_ino, status.st_mode
