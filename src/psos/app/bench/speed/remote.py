"""How soon Stop ends a request to a model server that says nothing."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor

from psos.app.bench.speed.row import Row
from psos.core.inference.jobs import Sampling
from psos.core.inference.remote import client
from psos.core.inference.remote.server import ModelServer
from psos.errors import Cancelled, PsosError
from psos.progress import Watch


def stopping_a_server(runs: int = 5) -> list[Row]:
    times = [_time_to_stop() * 1000 for _ in range(runs)]
    return [Row.alone("Stopping a request to a silent model server", "ms", times, "under 1,000")]


def _time_to_stop() -> float:
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        listener.settimeout(30)
        server = ModelServer(address=f"http://127.0.0.1:{listener.getsockname()[1]}/v1", model="silent")
        request = pool.submit(client.generate, server, "", client.GREETING, Sampling(), watch := Watch())
        with listener.accept()[0] as connection:
            connection.recv(1)
            began = time.perf_counter()
            watch.cancel()
            if not isinstance(request.exception(), Cancelled):
                raise PsosError("The request ended before it was stopped.")
            return time.perf_counter() - began
