"""Lets a command run in the process that already is the host, over a local socket.

Each side proves, by challenge and response, that it holds a key derived from the master key. After that
the guest sends its arguments, and the host calls the guest's console. Messages are JSON, never pickles.
"""

import json
import queue
import threading
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener, answer_challenge, deliver_challenge
from typing import Any

from psos.app.cli.command import FAILED
from psos.app.cli.terminal import Console
from psos.errors import Cancelled, PsosError, explain
from psos.progress import Watch
from psos.vault.durable import replace_file
from psos.vault.keys import Keys

ADDRESS_FILE = "host.address"
PURPOSE = "host socket"
Execute = Callable[[Namespace, Console, Watch], int]


def _send(connection: Connection, *message: object) -> None:
    connection.send_bytes(json.dumps(message).encode())


def hand_over(keys: Keys, args: Namespace, console: Console) -> int | None:
    """The command's exit status, or None if no host took it."""
    try:
        connection = Client((keys.home / ADDRESS_FILE).read_text("utf-8"), authkey=keys.derived(PURPOSE))
    except (OSError, EOFError, AuthenticationError):
        return None
    calls: dict[str, Callable[..., object]] = {
        "out": console.out,
        "err": console.err,
        "progress": console.progress,
    }
    questions: dict[str, Callable[..., object]] = {"read_line": console.read_line, "secret": console.secret}
    with connection:
        try:
            _send(connection, vars(args))
            while True:
                name, *values = json.loads(connection.recv_bytes())
                if name == "exit":
                    return int(values[0])
                if name in questions:
                    _send(connection, questions[name](*values))
                else:
                    calls[name](*values)
        except (EOFError, ConnectionResetError):
            raise PsosError("The window was closed or sealed before the command had ended.") from None


class _GuestConsole:
    """If the guest goes away, its work is cancelled."""

    def __init__(self, connection: Connection, watch: Watch) -> None:
        self._connection, self._watch = connection, watch
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.listener = threading.Thread(target=self._listen, name="guest-replies", daemon=True)
        self.listener.start()

    def out(self, text: str) -> None:
        self.tell("out", text)

    def err(self, text: str) -> None:
        self.tell("err", text)

    def progress(self, text: str) -> None:
        self.tell("progress", text)

    def read_line(self) -> str | None:
        line: str | None = self._ask("read_line")
        return line

    def secret(self, what: str, variable: str, twice: bool) -> str:
        return str(self._ask("secret", what, variable, twice))

    def tell(self, *message: object) -> None:
        try:
            _send(self._connection, *message)
        except OSError:
            raise Cancelled from None

    def _ask(self, *message: object) -> Any:
        self.tell(*message)
        while True:
            with suppress(queue.Empty):
                return self._replies.get(timeout=0.1)
            self._watch.check()

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._replies.put(json.loads(self._connection.recv_bytes())[0])
        self._watch.cancel()


class Server:
    def __init__(self, keys: Keys, execute: Execute) -> None:
        self._key, self._execute = keys.derived(PURPOSE), execute
        self._address_file = keys.home / ADDRESS_FILE
        self._listener = Listener(
            backlog=16
        )  # a socket in a folder that only the owner can enter, or a named pipe
        self._guests = 0
        self._open = True
        self._quiet = threading.Condition()
        replace_file(self._address_file, str(self._listener.address).encode())
        self._acceptor = threading.Thread(target=self._accept, name="guests", daemon=True)
        self._acceptor.start()

    def finish_guests(self) -> None:
        """Take no more guests, and wait for those that are here."""
        self.close()
        with self._quiet:
            self._quiet.wait_for(lambda: not self._guests)

    def close(self) -> None:
        with self._quiet:
            was_open, self._open = self._open, False
        if was_open:
            self._address_file.unlink(missing_ok=True)
            with suppress(OSError):
                Client(self._listener.address).close()  # wakes the acceptor
            self._acceptor.join(1)
            self._listener.close()

    def _accept(self) -> None:
        while True:
            connection = self._listener.accept()
            with self._quiet:
                if not self._open:
                    return connection.close()
                self._guests += 1
            threading.Thread(target=self._entertain, args=(connection,), name="guest", daemon=True).start()

    def _entertain(self, connection: Connection) -> None:
        try:
            with connection, suppress(AuthenticationError, EOFError, OSError, Cancelled):
                deliver_challenge(connection, self._key)
                answer_challenge(connection, self._key)
                self._run(Namespace(**json.loads(connection.recv_bytes())[0]), connection)
        finally:
            with self._quiet:
                self._guests -= 1
                self._quiet.notify_all()

    def _run(self, args: Namespace, connection: Connection) -> None:
        watch = Watch()
        console = _GuestConsole(connection, watch)
        try:
            status = self._execute(args, console, watch)
        except Exception as error:
            console.err(explain(error))
            status = FAILED
        console.tell("exit", status)
        console.listener.join()  # until the guest hangs up
