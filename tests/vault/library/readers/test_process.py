import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress

import psutil
import pytest

from psos.errors import Cancelled
from psos.progress import Watch
from psos.vault.library.content import Unreadable
from psos.vault.library.readers.process import ReaderProcess
from tests import files
from tests.vault.library.readers import unruly


@pytest.fixture
def reader():
    # An empty file gets little time, so that only the test of the time limit depends on speed.
    with closing(ReaderProcess(unruly.read, lambda size: 60 if size else 0.5, 200 * 2**20)) as process:
        yield process


def child_id(reader):
    return int(reader.read("good", b"x", Watch()).text)


def test_real_files_are_read_or_named():
    with closing(ReaderProcess()) as process:
        with pytest.raises(Unreadable, match="empty"):
            process.read("a.txt", b"", Watch())
        assert process.read("a.pdf", files.pdf(["Rent is due."]), Watch()).text == "Rent is due."


def test_one_child_serves_every_file_until_it_is_closed(reader):
    first = child_id(reader)
    assert first == child_id(reader) != os.getpid()
    reader.close()
    assert not psutil.pid_exists(first)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [("hang", b"", "longer than the limit"), ("crash", b"x", "crashed"), ("eat", b"x", "200 MiB of memory")],
)
def test_a_parser_that_runs_wild_costs_only_its_file(reader, name, data, cause):
    first = child_id(reader)
    with pytest.raises(Unreadable, match=cause):
        reader.read(name, data, Watch())
    assert not psutil.pid_exists(first)
    assert child_id(reader)


def test_cancelling_ends_the_reading_at_once(reader):
    first, watch = child_id(reader), Watch()
    threading.Timer(0.1, watch.cancel).start()
    start = time.monotonic()
    with pytest.raises(Cancelled):
        reader.read("hang", b"x", watch)
    assert time.monotonic() - start < 5
    assert not psutil.pid_exists(first)


def test_the_child_prints_nothing_of_a_file(reader, capfd):
    with pytest.raises(Unreadable) as refusal:
        reader.read("tell", b"my secret", Watch())
    assert "secret" not in f"{capfd.readouterr()} {refusal.value}"


@pytest.mark.skipif(sys.platform != "linux", reason="asks Linux for the limits of another process")
def test_the_child_ignores_ctrl_c_and_dumps_no_core(reader):
    first = child_id(reader)
    os.kill(first, signal.SIGINT)
    assert child_id(reader) == first
    assert psutil.Process(first).rlimit(psutil.RLIMIT_CORE) == (0, 0)


def test_the_child_ends_when_its_parent_is_killed(pytestconfig):
    code = """
from psos.progress import Watch
from psos.vault.library.readers.process import ReaderProcess
from tests.vault.library.readers import unruly
reader = ReaderProcess(unruly.read)
print(reader.read("good", b"x", Watch()).text, flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=pytestconfig.rootpath, **pipes) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    deadline = time.monotonic() + 10
    with suppress(psutil.NoSuchProcess):
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)
