"""One window for each data folder, and a bell by which any other `psos` reaches it.

The bell works while the vault is sealed, so it proves nothing and carries nothing: one of a few fixed words
in, and what is in the way, if anything, out. The lock alone says whether there is a window. The system frees
it after a crash, so an address that is left behind does no harm. This imports little, as a key waits for it.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from enum import StrEnum
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path

from psos.errors import PsosError
from psos.vault.durable import replace_file

LOCK_FILE, ADDRESS_FILE = "window.lock", "window.address"
PATIENCE_SECONDS = 20  # a window that is starting or sealing holds the lock, but does not answer
WORD_SECONDS, WORD_BYTES = 1, 16
SILENT = "The window for this vault does not answer. Try again, or end its process."


class Wish(StrEnum):
    OPEN = "open"
    QUICK = "quick"
    TRAY = "tray"  # only that it runs
    KEY = "key"  # hold the global key that is now chosen
    QUIT = "quit"


def ring(home: Path, wish: Wish) -> str | None:
    """What kept the window from doing it, which is "" if nothing did. None if no window is there."""
    try:
        with Client((home / ADDRESS_FILE).read_text("utf-8")) as connection:
            connection.send_bytes(wish.encode())
            if not connection.poll(PATIENCE_SECONDS):
                raise PsosError(SILENT)
            return connection.recv_bytes().decode()
    except (OSError, EOFError, ValueError):
        return None


@contextmanager
def sole_window(home: Path, wish: Wish) -> Iterator[bool]:
    """True if this process is to be the window. Otherwise the one that is has been given the wish."""
    deadline, is_first = time.monotonic() + PATIENCE_SECONDS, False
    with ExitStack() as held:
        while not is_first and ring(home, wish) is None:
            try:
                held.enter_context(_lock(home, seconds=0.1))
                is_first = True
            except TimeoutError:
                if time.monotonic() > deadline:
                    raise PsosError(SILENT) from None
            except OSError:  # a read-only folder, say. The window will show why the vault does not open.
                is_first = True
        yield is_first


def end_window(home: Path) -> bool:
    """Returns once the vault is sealed. False if no window was there."""
    if ring(home, Wish.QUIT) is None:
        return False
    try:
        with _lock(home, PATIENCE_SECONDS):
            return True
    except TimeoutError:
        raise PsosError(SILENT) from None


def _lock(home: Path, seconds: float) -> AbstractContextManager[object]:
    from filelock import FileLock

    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(home / LOCK_FILE, timeout=seconds)


class Bell:
    """For the process that holds the lock. `answer` is called on a thread of the bell's."""

    def __init__(self, home: Path, answer: Callable[[Wish], str]) -> None:
        self._address_file, self._answer, self._open = home / ADDRESS_FILE, answer, True
        with ExitStack() as parts:
            # A socket in a folder that only the owner can enter, or a named pipe
            self._listener = parts.enter_context(closing(Listener(backlog=16)))
            replace_file(self._address_file, str(self._listener.address).encode())
            parts.pop_all()
        self._hearing = threading.Thread(target=self._listen, name="bell", daemon=True)
        self._hearing.start()

    def close(self) -> None:
        self._open = False
        with suppress(OSError):
            self._address_file.unlink()
        with suppress(OSError):
            Client(self._listener.address).close()  # wakes the thread
        self._hearing.join(1)
        self._listener.close()

    def _listen(self) -> None:
        while self._open:
            with suppress(OSError, EOFError, ValueError), self._listener.accept() as connection:
                self._hear(connection)

    def _hear(self, connection: Connection) -> None:
        if self._open and connection.poll(WORD_SECONDS):
            wish = Wish(connection.recv_bytes(WORD_BYTES).decode())
            connection.send_bytes(self._answer(wish).encode())
