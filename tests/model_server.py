"""A stand-in for the owner's model server, on loopback."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from psos.core.inference.remote.server import ModelServer


def event(text="", ending=None, logprob=None):
    logprobs = None if logprob is None else {"content": [{"token": text, "logprob": logprob}]}
    choice = {"delta": {"content": text}, "logprobs": logprobs, "finish_reason": ending}
    return f"data: {json.dumps({'choices': [choice]})}\n\n".encode()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        fake, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        fake.requests.append(body)
        fake.keys.append(self.headers["Authorization"])
        with suppress(ConnectionError):
            self.send_response(400 if fake.refused & set(body) else fake.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            for data in fake.events(body) if fake.raw is None else fake.raw:
                self.wfile.write(data)
            if fake.stalls:
                self.rfile.read(1)
                fake.hung_up.set()

    def log_message(self, *_):
        pass


class FakeServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        self.record = ModelServer(address=self.address, model="big", gives_probabilities=True)
        self.requests, self.keys, self.refused = [], [], set()
        self.reply, self.logprob, self.raw, self.status = lambda said: "From afar", -0.05, None, 200
        self.stalls, self.hung_up = False, threading.Event()

    def events(self, body):
        for word in re.findall(r"\s*\S+|\s+", self.reply(body["messages"][-1]["content"])):
            yield event(word, logprob=self.logprob)
        yield event(ending="stop")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.005]).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
