"""Tells whether a Git repository has moved on, since undoing part of its history would break the rest."""

import hashlib
import struct

from psos.core.effects.changes import Change, Kind, version_of
from psos.core.effects.workspace import GIT, Entry, Workspace

INDEX = f"{GIT}/index"
_STAT_BYTES, _FIXED_BYTES, _EXTENDED = 40, 62, 0x4000


def is_inside(path: str) -> bool:
    return GIT in path.casefold().split("/")


def state(workspace: Workspace) -> str:
    """A digest of its branches, and of what is staged."""

    def is_cache(entry: Entry) -> bool:
        return entry.path.split("/")[1] not in ("HEAD", "index", "packed-refs", "refs", "worktrees")

    digest = hashlib.sha256()
    for entry in workspace.entries(is_cache, GIT) if workspace.locate(GIT).is_dir() else ():
        if not entry.is_folder:
            data = workspace.read(entry.path)
            digest.update(repr((entry.path, _staged(data) if entry.path == INDEX else data)).encode())
    return digest.hexdigest()


def refreshed(workspace: Workspace, change: Change) -> Change:
    """`git status` rewrites the index's timestamps, which is no edit of the owner's."""
    if change.path == INDEX and change.kind is Kind.WRITE:
        return change.but(after=version_of(workspace, INDEX))
    return change


def _staged(index: bytes) -> object:
    """Each entry's object and name, from versions 2 and 3 of the format. Others count by their bytes."""
    try:
        signature, version, count = struct.unpack_from(">4sII", index)
        entries, at = [], 12
        for _ in range(count if signature == b"DIRC" and version < 4 else 0):
            (flags,) = struct.unpack_from(">H", index, at + _FIXED_BYTES - 2)
            end = index.index(b"\0", at + _FIXED_BYTES + 2 * bool(flags & _EXTENDED))
            entries.append(index[at + _STAT_BYTES : end])
            at += (end - at) // 8 * 8 + 8
    except (struct.error, ValueError):
        return index
    return entries or index
