"""A vault takes longer to open than a tool takes to run, so the tests of one module share theirs."""

from contextlib import closing

import pytest

from psos.app import host as host_module
from psos.app.host import Host, create_vault
from psos.app.places import Places
from psos.vault import keys
from tests.agents.tools.desk import Desk
from tests.conftest import PASSPHRASE, ReaderInThisProcess
from tests.scripted import ScriptedEngine, install_models


@pytest.fixture(scope="module")
def shared_engine():
    return ScriptedEngine()


@pytest.fixture
def engine(shared_engine):
    vars(shared_engine).update(vars(ScriptedEngine()))
    return shared_engine


@pytest.fixture(scope="module")
def host(tmp_path_factory, shared_engine):
    root = tmp_path_factory.mktemp("vault")
    places = Places(root / "home", root / "models", hub="http://127.0.0.1:1")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
        patch.setattr(keys, "MEMORY_KIB", 64)
        patch.setattr(host_module, "ReaderProcess", ReaderInThisProcess)
        patch.setattr(host_module, "WorkerEngine", lambda *_: shared_engine)
        with closing(Host(places, create_vault(places, PASSPHRASE)[0])) as opened:
            install_models(opened)
            opened.rulebook.set_level("daily", 4)
            yield opened


@pytest.fixture
def desk(host, engine, tmp_path):
    """Whatever a test had done is undone at its end, and must leave every byte as it was."""
    desk = Desk(host, tmp_path / "Desk")
    yield desk
    desk.undo_all()
