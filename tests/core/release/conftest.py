import os

import pytest


@pytest.fixture(autouse=True)
def without_waiting_for_the_disk(monkeypatch):
    """A kill is no power cut, and these tests write many receipts."""
    monkeypatch.setattr(os, "fsync", lambda file: None)
