"""The door for a task that the owner does. A tool's changes are worked out here, and kept as a key."""

import time
from collections.abc import Iterator, Sequence
from itertools import chain

from psos.core.effects import changes
from psos.core.effects.changes import Change, Edit, Kind
from psos.core.effects.workspace import Entry
from psos.core.tasks.assignment import Assignment, Way
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.files import workspace_of
from psos.core.tasks.key import Key, Seen, Since
from psos.core.tasks.task import Outcome, Practice
from psos.errors import PsosError
from psos.text.plain import Undecodable, decoded
from psos.vault.dossiers import digest_of
from psos.vault.library.content import Content

MOST_COPIES, MOST_COPY_BYTES, MOST_COPIED_BYTES = 300, 2_000_000, 20_000_000
MOST_DIGESTED_BYTES = 20_000_000  # a larger file is known by its size


class PracticeDoor(TaskDoor):
    _changes: Sequence[Change] = ()
    _edits: Sequence[Edit] = ()

    def propose_edits(self, edits: Sequence[Edit], described: str = "") -> str:
        """There is no act to approve or to make. `Deeds` would refuse one."""
        self._changes, self._edits = self._drafted(edits), edits
        return ""

    @property
    def has_changes(self) -> bool:
        return bool(self._changes)

    def keep_key(self, way: Way, tool: str, outcome: Outcome | None) -> Key:
        """With the changes that were last proposed, and the folder as it is now."""
        held, edits = (self._changes, self._edits) if outcome else ((), ())
        self._changes = self._edits = ()
        self.docket.hold(None)  # stores the task's sources, so that it is in their compartment first
        self._drop_keys()
        key = Key(parent=self.docket.task.id, way=way, tool=tool, outcome=outcome, changes=tuple(held))
        files = self._survey(key)
        copies = dict(self._texts(files)) if way in (Way.JUDGED, Way.TESTS) else {}
        for path, data in copies.items():
            files[path] = files[path].but(digest=digest_of(data), copy_kept=True)
        for path in (change.path for change in held if change.kind is Kind.MOVE and change.path in files):
            files[path] = files[path].but(digest=self.digest(path, files[path]))
        key = self._records.keys.add(key.but(files=files))
        writes = [e for e in edits if e.kind is Kind.WRITE], [c for c in held if c.kind is Kind.WRITE]
        versions = changes.contents(workspace_of(self.docket.task), *writes) if held else ()
        self._records.keys.attach(key.id, chain(copies.values(), versions))
        return key

    def key(self) -> Key:
        if keys := self._records.keys.all(parent=self.docket.task.id):
            return keys[-1]
        raise PsosError("I no longer have what this step is checked against. End the task, and ask again.")

    def kept(self, key: Key, digest: str) -> bytes:
        return self._records.keys.attachment(key.id, digest)

    def content_of(self, name: str, data: bytes) -> Content:
        return self._records.read(name, data, self.watch)

    def since(self, key: Key) -> Since:
        return Since.of(key.files, self._survey(key))

    def digest(self, path: str, seen: Seen) -> str:
        return digest_of(self.files.data(path)) if seen.size <= MOST_DIGESTED_BYTES else ""

    def settle(self, key: Key, finished: Assignment, outcome: Outcome | None) -> None:
        """`outcome` is for later steps to go on from."""
        helped = finished.hints or finished.plan or finished.shown
        practice = Practice(
            tool=key.tool,
            right=bool(finished.right),
            alone=bool(finished.right) and not (helped or finished.misses),
            hints=len(finished.hints),
            shown=finished.shown,
            confidence=finished.confidence,
            self_marked=finished.self_marked,
            at=time.time(),
        )
        self.docket.credit(finished, practice, outcome.but(act="", checks=()) if outcome else None)
        self._drop_keys()

    def _drop_keys(self) -> None:
        for key in self._records.keys.all(parent=self.docket.task.id):
            self._records.keys.remove(key.id)

    def _survey(self, key: Key) -> dict[str, Seen]:
        """Hidden files count only if the step is about them."""
        if not self.files.given:
            return {}
        listed: dict[str, Entry | None] = {entry.path: entry for entry in self.files.entries()}
        unlisted = {path for change in key.changes for path in change.paths if "/." in f"/{path}"}
        listed |= {path: self.files.find(path) for path in unlisted}
        return {p: Seen(size=e.size, modified=e.modified) for p, e in listed.items() if e and not e.is_folder}

    def _texts(self, files: dict[str, Seen]) -> Iterator[tuple[str, bytes]]:
        """Of the files last worked on, as those are the likeliest to be worked on next."""
        small = [path for path, seen in files.items() if seen.size <= MOST_COPY_BYTES]
        room = MOST_COPIED_BYTES
        for path in sorted(small, key=lambda path: -files[path].modified)[:MOST_COPIES]:
            try:
                data = self.files.data(path)
                if not path.lower().endswith(".docx"):
                    decoded(path, data)
            except (Undecodable, OSError):
                continue
            if (room := room - len(data)) < 0:
                return
            yield path, data
