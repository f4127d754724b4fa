import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from psos.core.inference.catalogue import RemoteFile, fitting
from psos.core.inference.download import download
from psos.errors import PsosError

DATA = random.Random(0).randbytes(300_000)
PINNED = RemoteFile(name="model.gguf", size=len(DATA), sha256=hashlib.sha256(DATA).hexdigest())


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.ranges else 0
        server.starts.append(start)
        self.send_response(server.status or (206 if start else 200))
        self.send_header("Content-Length", len(server.data) - start)
        self.end_headers()
        self.wfile.write(server.data[start:][: server.most])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.data, server.most, server.ranges, server.status, server.starts = DATA, None, True, None, []
        server.target = tmp_path / "model.gguf"
        server.fetch = lambda: download(
            f"http://127.0.0.1:{server.server_port}/m", PINNED, server.target, lambda size: None
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_that_breaks_off_resumes(hub):
    hub.most = 100_000
    hub.fetch()
    assert (hub.target.read_bytes(), hub.starts) == (DATA, [0, 100_000, 200_000])


@pytest.mark.parametrize("name", ["model.gguf.part", "model.gguf"])
def test_half_a_file_from_an_earlier_try_is_completed(hub, name):
    hub.target.with_name(name).write_bytes(DATA[:1234])
    hub.fetch()
    assert (hub.target.read_bytes(), hub.starts) == (DATA, [1234])


@pytest.mark.parametrize(
    ("leftover", "ranges"),
    [(b"x" * 1234, True), (b"x" * len(DATA), True), (DATA[:1234], False)],
    ids=["damaged", "whole but wrong", "no ranges"],
)
def test_a_leftover_that_cannot_be_completed_is_fetched_afresh(hub, leftover, ranges):
    hub.ranges = ranges
    hub.target.with_name("model.gguf.part").write_bytes(leftover)
    hub.fetch()
    assert hub.target.read_bytes() == DATA


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"data": DATA[::-1]}, "wrong checksum"),
        ({"status": 404, "data": b""}, "HTTP 404"),
        ({"most": 0}, "broke off"),
    ],
)
def test_a_bad_download_is_named_and_leaves_no_model(hub, fault, message):
    vars(hub).update(fault)
    with pytest.raises(PsosError, match=message):
        hub.fetch()
    assert not hub.target.exists()


@pytest.mark.parametrize(
    ("memory", "name"), [(16, "gemma-4-e2b"), (6, "smollm2-1.7b"), (3, "smollm2-360m"), (0.5, "smollm2-135m")]
)
def test_the_recommended_model_fits_the_memory(memory, name):
    assert fitting(memory)[0].name == name
