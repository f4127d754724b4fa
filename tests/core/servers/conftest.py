from contextlib import closing

import pytest

from psos.app.tasks import Brief
from psos.progress import Watch
from tests.servers import Remote


@pytest.fixture
def remote():
    with closing(Remote()) as server:
        yield server


@pytest.fixture
def give(host):
    """Adds a server as "box", and gives the daily agent its tools."""

    def give(**where):
        for tool in host.servers.add("box", Watch(), **where).tools:
            host.servers.allow("box", tool, "daily")

    return give


@pytest.fixture
def call(host):
    def call(text="hello", watch=None, **brief):
        task = host.servers.open_call("box", "echo_text", {"text": text}, Brief(**brief))
        return host.tasks.resume(task.id, watch or Watch())

    return call


@pytest.fixture
def approve(host):
    return lambda watch=None: host.tasks.decide(host.tasks.approvals()[0].id, True, watch or Watch())
