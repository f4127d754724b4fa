"""Tells whether a Git repository has moved on, since undoing part of its history would break the rest."""

import hashlib
import struct
from collections.abc import Callable, Sequence

from psos.core.effects.changes import Change, version_of
from psos.core.effects.workspace import GIT, Entry, Workspace

INDEX = f"{GIT}/index"
_STAT_BYTES, _FIXED_BYTES, _EXTENDED = 40, 62, 0x4000


def is_inside(path: str) -> bool:
    return GIT in path.casefold().split("/")


def surroundings(workspace: Workspace, changes: Sequence[Change]) -> str:
    """A digest of the branches and the staging that `changes` do not touch. It holds from first to last."""
    touched = {change.path for change in changes}

    def is_cache(entry: Entry) -> bool:
        is_history = entry.path.split("/")[1] in ("HEAD", "index", "packed-refs", "refs", "worktrees")
        return not is_history or entry.name.startswith(".")  # no branch's name does, and the journal's do

    digest = hashlib.sha256()
    for entry in workspace.entries(is_cache, GIT) if workspace.locate(GIT).is_dir() else ():
        if not entry.is_folder and entry.path not in touched:
            data = workspace.read(entry.path)
            digest.update(repr((entry.path, _staged(data) if entry.path == INDEX else data)).encode())
    return digest.hexdigest()


def refreshed(workspace: Workspace, change: Change, copy_of: Callable[[str], bytes]) -> Change:
    """`git status` rewrites the index's timestamps, which is no edit of the owner's."""
    if change.path == INDEX and (now := version_of(workspace, INDEX)):
        known = [version for version in (change.before, change.after) if version]
        if _staged(workspace.read(INDEX)) in [_staged(copy_of(version.digest)) for version in known]:
            return change.but(after=now)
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
