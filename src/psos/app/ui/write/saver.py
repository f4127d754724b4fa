"""Takes what is typed into the vault, in order, from whichever thread gets there first."""

import threading
from collections import deque

from psos.app.writing import Writing
from psos.vault.library.library import Scope


class Saver:
    """For one draft, which is created by its first save."""

    def __init__(self, writing: Writing, draft: str | None = None) -> None:
        self.draft = draft
        self._writing, self._lock = writing, threading.Lock()
        self._waiting: deque[tuple[str, Scope | None]] = deque(maxlen=1)

    @property
    def behind(self) -> bool:
        return bool(self._waiting) or self._lock.locked()

    def note(self, text: str, scope: Scope | None) -> None:
        self._waiting.append((text, scope))

    def store(self) -> str | None:
        with self._lock:
            if self._waiting:
                text, scope = noted = self._waiting.pop()
                try:
                    if self.draft:
                        self._writing.set_text(self.draft, text)
                    elif text.strip():
                        self.draft = self._writing.create(text, scope).id
                except BaseException:
                    if not self._waiting:
                        self._waiting.append(noted)  # for the next attempt
                    raise
            return self.draft

    def created(self, scope: Scope | None) -> str:
        """The draft's id, even if nothing has been typed yet."""
        self.store()
        with self._lock:
            self.draft = self.draft or self._writing.create("", scope).id
            return self.draft
