"""Follows the watched folders while the vault is open. An event only says that it is time to look."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache

from psos.app.folder_events import FolderEvents
from psos.app.librarian import Librarian
from psos.core.governance.stop import Stop
from psos.errors import Cancelled, explain
from psos.progress import Progress, Watch
from psos.vault.library.intake import READING
from psos.vault.library.mirror import Changes

POLL_SECONDS = 3.0  # for drives that come and go, of which no event tells
LOOK_ANYWAY_SECONDS = 300.0  # a network folder gives no events at all
GATHER_SECONDS = 0.2  # one save is several events
PATIENCE_SECONDS = 1.5  # after which long work gives way to a new edit
CLOSING_SECONDS = 10


class Follower:
    def __init__(
        self, librarian: Librarian, stop: Stop, working: Callable[[Watch], AbstractContextManager[object]]
    ) -> None:
        self.listeners: list[Callable[[Changes], object]] = []  # they are called on its thread
        self.problem = ""  # that ended the last pass
        self._librarian, self._watching = librarian, librarian.watching
        self._stop, self._working = stop, working
        self._thread = threading.Thread(target=self._run, name="follower", daemon=True)
        self._stirred, self._closed, self._starting = threading.Event(), threading.Event(), threading.Lock()
        self._watch, self._embedding = Watch(), Watch()
        self._events = FolderEvents(self._watching.mirror.own, self._stir)
        self._patience = PATIENCE_SECONDS
        self._unembedded: set[str] = set()
        self._watching.on_listed = self._stir

    def start(self) -> None:
        """It begins by catching up."""
        with self._starting:
            if not (self._thread.ident or self._closed.is_set()):
                self._stir()
                self._thread.start()

    def close(self) -> None:
        with self._starting:
            self._closed.set()
        self._watch.cancel()
        self._stir()
        if self._thread.ident:
            self._thread.join(CLOSING_SECONDS)

    def _stir(self) -> None:
        self._stirred.set()
        self._embedding.cancel()

    def _run(self) -> None:
        looked, is_due = 0.0, True
        while not self._closed.is_set():
            if self._stirred.wait(POLL_SECONDS):
                self._closed.wait(GATHER_SECONDS)
                self._stirred.clear()
                is_due = True
            if self._closed.is_set() or self._stop.halted:
                is_due = True
                continue
            changes, before = Changes(), (self.problem, self._watching.away)
            try:
                roots = [folder.path for folder in self._watching.mirror.folders()]
                is_due |= self._events.attend_to(roots, self._watching.away)
                if roots and (is_due or time.monotonic() - looked > LOOK_ANYWAY_SECONDS):
                    looked, is_due = time.monotonic(), False
                    self._catch_up(changes)
                    self.problem = ""
            except Cancelled:
                is_due = True
            except Exception as error:  # such as a full disk. The next event or look tries again.
                self.problem = explain(error)
            if changes.is_news or before != (self.problem, self._watching.away):
                for listener in tuple(self.listeners):
                    listener(changes)
            self._embed(changes)
        self._events.close()

    def _catch_up(self, changes: Changes) -> None:
        began = cache(time.monotonic)  # with the first file

        def give_way(progress: Progress) -> None:
            """A scan that is cut short starts again, so each such try gets twice as long."""
            is_between_files = progress.stage == READING
            patience = PATIENCE_SECONDS if is_between_files else self._patience
            if time.monotonic() - began() > patience and self._stirred.is_set():
                self._patience *= 1 if is_between_files else 2
                raise Cancelled

        self._watch = Watch(give_way)
        with self._working(self._watch):
            self._watching.catch_up(self._watch, changes=changes)
        self._patience = PATIENCE_SECONDS
        if changes.waiting:
            self._stir()

    def _embed(self, changes: Changes) -> None:
        self._unembedded.update(changes.added, changes.unchanged)
        self._embedding = watch = Watch()
        if not self._unembedded or self._stirred.is_set() or self._stop.halted:
            return
        try:
            with self._working(watch):
                documents = self._librarian.library.at(self._unembedded)
                self._librarian.embed(watch, only=[document.id for document in documents])
        except Cancelled:
            return
        except Exception as error:
            self.problem = explain(error)
        self._unembedded.clear()
