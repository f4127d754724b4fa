import json
import os
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import platformdirs
import pytest
from filelock import FileLock
from hypothesis import settings

from psos.app import host as host_module
from psos.app.cli import dispatch
from psos.app.host import Host, create_vault
from psos.app.places import Places
from psos.app.tasks import Brief
from psos.core.governance.constitution import Constitution
from psos.core.inference.shelf import Shelf
from psos.progress import Watch
from psos.vault import keys, system_keyring
from psos.vault.library.library import Scope
from psos.vault.library.readers import formats
from tests.scripted import ScriptedEngine, install_models

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

PASSPHRASE = "correct horse battery"


class ReaderInThisProcess:
    def read(self, name, data, watch):
        return formats.read(name, data)

    def run(self, job, name, data, watch):
        return job(name, data)

    def close(self):
        pass


@pytest.fixture(autouse=True)
def quick_and_private(monkeypatch, request, tmp_path_factory):
    """No test waits for Argon2, and none sees the real keyring, vault or desktop."""
    monkeypatch.setattr(keys, "MEMORY_KIB", 64)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    for name in ("PSOS_HOME", "PSOS_MODELS", "PSOS_PASSPHRASE_FILE", "PSOS_LAUNCHER"):
        monkeypatch.delenv(name, raising=False)
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path_factory.getbasetemp() / "desktop" / uuid4().hex))
    if "real_model" not in request.keywords:
        monkeypatch.setattr(host_module, "ReaderProcess", ReaderInThisProcess)


@pytest.fixture
def keyring(monkeypatch):
    class Keyring(dict):
        name = "test keyring"

        def get_password(self, service, user):
            return self.get(user)

        def set_password(self, service, user, secret):
            self[user] = secret

        def delete_password(self, service, user):
            del self[user]

        def __bool__(self):
            return True

    monkeypatch.setattr(system_keyring, "backend", lambda kept=Keyring(): kept)  # noqa: B008
    return system_keyring.backend()


@pytest.fixture
def places(tmp_path):
    return Places(tmp_path / "home", tmp_path / "models", hub="http://127.0.0.1:1")


@pytest.fixture
def made(places):
    """A new vault's keys and its recovery key."""
    return create_vault(places, PASSPHRASE)


@pytest.fixture
def engine(monkeypatch):
    scripted = ScriptedEngine()
    monkeypatch.setattr(host_module, "WorkerEngine", lambda *_: scripted)
    return scripted


@pytest.fixture
def host(places, made, engine):
    with closing(Host(places, made[0])) as opened:
        install_models(opened)
        yield opened


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / "documents" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def add(host, write):
    def add(name, content, domain=None, collection=""):
        path = write(name, content)
        outcome = host.librarian.add([path], Watch(), domain, collection)
        assert not outcome.failed
        host.librarian.embed(Watch())
        return host.librarian.library.under([str(path)])[0]

    return add


@pytest.fixture
def ask(host):
    return lambda question, **scope: host.asking.ask(question, Scope(**scope), Watch()).answer


@pytest.fixture
def search(host):
    return lambda query, **scope: [
        hit.passage.text for hit in host.librarian.search(query, Scope(**scope), 10, Watch())
    ]


@pytest.fixture
def folder(write):
    """A task's workspace. `write` puts more files into it."""
    return write("a.txt", "old words\n").parent


@pytest.fixture
def do(host, folder):
    def do(request, level=None, show=None, **brief):
        if level is not None:
            host.rulebook.set_level("daily", level)
        return host.tasks.start(request, Brief(str(folder), **brief), Watch(), show)

    return do


@pytest.fixture
def amend(host):
    """Enacts the default constitution with these rules."""
    return lambda consent=None, **rules: host.rulebook.enact(
        Constitution.of({"rules": rules, "consent": consent or {}})
    )


@pytest.fixture
def reopen(host, places, made):
    """Seals the vault, and gives a new host for it."""
    hosts = [host]

    def reopen():
        hosts[-1].close()
        hosts.append(Host(places, made[0]))
        return hosts[-1]

    yield reopen
    hosts[-1].close()


@dataclass
class Run:
    """A console that records a command's output."""

    lines: list = field(default_factory=list)
    secrets: dict = field(default_factory=dict)
    output: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    status: int | None = None

    def out(self, text):
        self.output.append(text)

    def err(self, text):
        self.errors.append(text)

    def progress(self, text):
        pass

    def read_line(self):
        return self.lines.pop(0) if self.lines else None

    def secret(self, what, variable, twice):
        return self.secrets.get(what, PASSPHRASE)

    @property
    def json(self):
        (value,) = map(json.loads, self.output)
        return value


@pytest.fixture
def psos(places, engine):
    def psos(*argv, lines=(), secrets=None):
        run = Run(list(lines), secrets or {})
        run.status = dispatch.run(list(map(str, argv)), places, run)
        return run

    return psos


@pytest.fixture(scope="session")
def model_folder():
    """Holds the real 135M model and its helpers, fetched once and kept between runs."""
    folder = Path(os.environ.get("PSOS_TEST_MODELS") or platformdirs.user_cache_path("psos") / "test-models")
    return folder.resolve()


@pytest.fixture(scope="session")
def real(model_folder):
    shelf, found = Shelf(model_folder, Places.from_environment().hub), {}
    model_folder.mkdir(parents=True, exist_ok=True)
    with FileLock(model_folder / ".tests.lock"):  # the suite runs in two processes
        for name in ("smollm2-135m", "minilm-embedder", "minilm-reranker", "tinyroberta-reader"):
            shelved = shelf.obtain(name, Watch())
            found[shelved.role] = shelved.path
    return found
