"""Files that are dragged onto the window."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent


def dragged(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def accept_as_copy(event: QDropEvent) -> None:
    """A move would let the file manager delete them."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def is_chat_export(paths: Sequence[Path]) -> bool:
    return [path.suffix.lower() for path in paths] == [".zip"]
