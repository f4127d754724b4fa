import os

import pytest

from psos.app.cli import dispatch
from psos.core.identity.heredity import Order
from tests.practice import Hesitant, with_skill


@pytest.fixture(autouse=True)
def ready(host, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda file: None)
    with_skill(monkeypatch, Hesitant(64))


@pytest.fixture
def psos(host, psos):
    dispatch.serve(host)
    return psos


@pytest.fixture
def clone(host):
    return lambda name, of="daily", **rest: host.foundry.make(
        Order(name=name, how="clone", parents=(of,), **rest)
    )
