"""Lends the owner's model worker to other processes, so that no model is loaded anew after a kill."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from typing import Any

from psos.core.inference.client import Engine, OnPartial
from psos.core.inference.fits import Fits
from psos.core.inference.jobs import Job, Priority
from psos.errors import PsosError, explain
from psos.progress import Watch

LOOK_EVERY_SECONDS = 0.05


@dataclass(frozen=True)
class Loan:
    address: str
    key: bytes
    fits: Path


class Borrowed:
    """An engine with a connection for each job, so a process that dies in mid-message spoils no other's."""

    together, is_loaded = 1, True

    def __init__(self, loan: Loan) -> None:
        self._loan, self.fits = loan, Fits(loan.fits)

    def run(
        self, job: Job, watch: Watch, priority: Priority = Priority.OWNER, on_partial: OnPartial | None = None
    ) -> Any:
        with Client(self._loan.address, authkey=self._loan.key) as lender:
            lender.send(job)
            while True:
                watch.check()
                match lender.recv() if lender.poll(LOOK_EVERY_SECONDS) else None:
                    case "result", result:
                        return result
                    case "error", message:
                        raise PsosError(message)
                    case "partial", reply if on_partial:
                        on_partial(reply)

    def close(self) -> None:
        pass


@contextmanager
def lent(engine: Engine, socket: Path) -> Iterator[Loan]:
    loan, ended = Loan(str(socket), secrets.token_bytes(32), engine.fits.folder), threading.Event()

    def accept() -> None:
        while not ended.is_set():
            with suppress(AuthenticationError, EOFError, OSError):
                threading.Thread(target=_serve, args=(engine, listener.accept()), daemon=True).start()

    with Listener(loan.address, backlog=16, authkey=loan.key) as listener:
        (acceptor := threading.Thread(target=accept, name="loan", daemon=True)).start()
        try:
            yield loan
        finally:
            ended.set()
            Client(loan.address).close()  # wakes the acceptor
            acceptor.join()


def _serve(engine: Engine, borrower: Connection) -> None:
    """A borrower that is gone ends its job at the next words."""
    with borrower, suppress(EOFError, OSError):
        job = borrower.recv()
        try:
            result = engine.run(job, Watch(), Priority.OWNER, lambda reply: borrower.send(("partial", reply)))
        except Exception as error:
            borrower.send(("error", explain(error)))
        else:
            borrower.send(("result", result))
