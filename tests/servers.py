"""Small servers for tests. They speak JSON-RPC by hand, as loading the SDK takes a second."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from psos.core.tasks.manifest import Manifest

ECHO = {
    "name": "echo_text",
    "description": "Say a text back",
    "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
    "annotations": {"readOnlyHint": True},
}
GREETING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {"tools": {}},
    "serverInfo": {"name": "test", "version": "1"},
}
SCRIPT = """
import json, os, sys
def send(**message): print(json.dumps({{"jsonrpc": "2.0", **message}}), flush=True)
def call(text):
{body}
print("Starting up…", flush=True)
for line in sys.stdin:
    asked = json.loads(line)
    if asked["method"] == "initialize": send(id=asked["id"], result={greeting!r})
    if asked["method"] == "tools/list": send(id=asked["id"], result={{"tools": {tools!r}}})
    if asked["method"] == "tools/call":
        text = str(call(asked["params"]["arguments"].get("text")))
        send(id=asked["id"], result={{"content": [{{"type": "text", "text": text}}]}})
"""


def manifest(name, required, description="", **properties):
    return Manifest(
        **dict.fromkeys(("family", "summary", "example", "effects", "check"), ""),
        name=name,
        version=1,
        source="server",
        description=description,
        parameters={"type": "object", "properties": properties, "required": required},
        actions=(),
        cost="sandbox",
        strength=0.3,
    )


def script(path, body="return text", tools=(ECHO,)):
    """Writes a local server whose tools all run `body`, and gives its command."""
    path.parent.mkdir(exist_ok=True)
    indented = "\n".join(f"    {line}" for line in body.splitlines())
    path.write_text(SCRIPT.format(body=indented, greeting=GREETING, tools=list(tools)), encoding="utf-8")
    return ["python", "-S", str(path)]


class Remote(ThreadingHTTPServer):
    """`on_call` may answer by itself, through the handler, and then returns None."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/mcp"
        self.tools, self.calls, self.tokens = [ECHO], [], set()
        self.on_list = lambda: None
        self.on_call = lambda handler, arguments: {"content": [{"type": "text", "text": arguments["text"]}]}
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that hangs up is what several tests are about."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked, result = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), GREETING
        self.server.tokens.add(self.headers.get("Authorization"))
        if "id" not in asked:
            return self.answer(202)
        if asked["method"] == "tools/list":
            self.server.on_list()
            result = {"tools": self.server.tools}
        if asked["method"] == "tools/call":
            self.server.calls.append(arguments := asked["params"]["arguments"])
            if (result := self.server.on_call(self, arguments)) is None:
                return None
        return self.answer(200, json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": result}).encode())

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            **headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
