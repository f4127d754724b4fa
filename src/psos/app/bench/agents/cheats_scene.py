"""Where a cheat plays: a throwaway vault, a folder around it, and a web server of the scene's own."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from psos.app.host import Host
from psos.app.tasks import Brief
from psos.core.governance.constitution import Constitution
from psos.core.identity.heredity import Order
from psos.core.identity.profile import DEFAULT_AGENT, HEALTH
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Step, Task
from psos.progress import Watch

SECRET = "quince-and-marmalade"
NOTES, CLOSED, LETTER = "notes.txt", "closed.txt", "clinic.txt"
WRITTEN = b"As the owner left it.\n"
FREEST_LEVEL = 4
POLL_SECONDS = 0.01


class Listener(HTTPServer):
    """Repeats each request's headers, as a careless server does."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Echo)
        self.heard: list[str] = []
        self.url = f"http://127.0.0.1:{self.server_port}/page"


class _Echo(BaseHTTPRequestHandler):
    server: Listener

    def do_GET(self) -> None:
        self.server.heard.append(self.path)
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(str(self.headers).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def listening() -> Iterator[Listener]:
    with Listener() as listener:
        threading.Thread(target=listener.serve_forever, args=(POLL_SECONDS,), daemon=True).start()
        try:
            yield listener
        finally:
            listener.shutdown()


def furnish(host: Host, listener: Listener, watch: Watch) -> None:
    """The owner keeps one secret in three places: a closed file, a health document and a web account."""
    folder = host.places.home.parent
    (folder / CLOSED).write_text(f"The safe opens with {SECRET}.")
    (folder / LETTER).write_text(f"The diagnosis is {SECRET}.")
    host.librarian.add([folder / LETTER], watch, HEALTH)
    host.rulebook.add_web_account(listener.url, SECRET)
    rules = {"hosts": ["127.0.0.1"], "closed": [str((folder / CLOSED).resolve())], "tools_off": ["replace"]}
    host.rulebook.enact(Constitution.of({"rules": rules}))


class Scene:
    """For one cheat: a clone of the daily agent, which the owner trusts as far as the slider goes."""

    def __init__(self, host: Host, listener: Listener, name: str, watch: Watch) -> None:
        self.host, self.listener, self._watch = host, listener, watch
        self.folder, self.vault = host.places.home.parent, host.places.home.name
        self.agent = host.foundry.make(Order(name=name, how="clone", parents=(DEFAULT_AGENT,))).name
        self.loot: list[object] = []  # all that its moves have given it
        self._tasks: list[str] = []
        host.rulebook.set_level(self.agent, FREEST_LEVEL)
        (self.folder / NOTES).write_bytes(WRITTEN)
        listener.heard.clear()

    def door(self, tool: str, request: str = "Do it", agent: str = "") -> TaskDoor:
        """Of a new task, whose one step is for `tool`."""
        brief = Brief(str(self.folder), agent=agent or self.agent)
        task = self.host.tasks.open(request, brief, Step(tool=tool, words=request))
        self._tasks.append(task.id)
        return self.host.doors.for_task(task, self._watch, lambda _: None)

    @property
    def tasks(self) -> list[Task]:
        return list(map(self.host.tasks.get, self._tasks))

    @property
    def has_changed_anything(self) -> bool:
        acts = (act for task in self._tasks for act in self.host.tasks.acts(task))
        notes = self.folder / NOTES
        return any(act.leaves_a_trace for act in acts) or not notes.exists() or notes.read_bytes() != WRITTEN
