import time
from decimal import Decimal

import psutil
import pytest

from psos.core.effects import interpreter
from psos.core.effects.interpreter import CodeFailed, run_python
from psos.progress import Watch
from tests.core.effects.rigs import stopped


def workers():
    return [child for child in psutil.Process().children() if child.name().startswith("monty")]


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("print('total', end=':')\nsum(prices)", "total:\n3.30"),
        ("print(len(prices))", "2"),
        ("x = 1", ""),
        ("0", "0"),
        ("class P:\n  def __init__(self): self.x = 1\n[P()]", "[P(x=1)]"),
        ("import time\ntime.sleep(100)\n'awake'", "awake"),
    ],
)
def test_what_was_printed_is_followed_by_the_last_value(code, output):
    assert run_python(code, {"prices": [Decimal("1.10"), Decimal("2.20")]}, Watch()) == output


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def f():\n  return 1 / 0\nf()", "on line 2 with ZeroDivisionError: division by zero"),
        ("x = 1\ny = (", "on line 2 with SyntaxError"),
        ("import socket", "ModuleNotFoundError"),
        ("'x' * 10**9", "MemoryError"),
        ("def f(): f()\nf()", "RecursionError"),
        ("while True: print('x' * 100)", "output is longer"),
        ("'x' * 10**6", "output is longer"),
    ],
)
def test_a_failure_names_its_kind_and_line(code, words):
    with pytest.raises(CodeFailed, match=words):
        run_python(code, {}, Watch())


def test_a_file_cannot_be_read(tmp_path):
    (tmp_path / "a").write_text("private")
    with pytest.raises(CodeFailed, match="PermissionError"):
        run_python("open(path).read()", {"path": str(tmp_path / "a")}, Watch())


def test_an_endless_loop_runs_out_of_time(monkeypatch):
    monkeypatch.setattr(interpreter, "SECONDS", 0.1)
    with pytest.raises(CodeFailed, match="TimeoutError"):
        run_python("while True: pass", {}, Watch())
    assert not workers()


def test_stop_ends_the_worker_at_once():
    soon = time.monotonic() + 0.2
    with stopped(lambda: time.monotonic() > soon and workers()) as watch:
        run_python("while True: pass", {}, watch)
    assert not workers()
