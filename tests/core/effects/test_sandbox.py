import json
import os
import socket
import uuid

import psutil
import pytest

import psos
from psos.app import doctor
from psos.app.places import Places
from psos.core.effects import sandbox, sandbox_pipes, sandbox_walls
from psos.core.effects.sandbox_pipes import File
from psos.core.effects.way_to_test import way_to_test
from psos.errors import PsosError
from psos.progress import Watch
from tests.core.effects.rigs import stopped

real = pytest.mark.skipif(bool(sandbox.unavailable()), reason=str(sandbox.unavailable()))


def sh(script, files=None, watch=None, **options):
    return sandbox.run(["sh", "-c", script], (files or {}).items(), watch or Watch(), **options)


@pytest.fixture
def sleeper():
    """A command that only this test runs, and a way to count its processes."""
    seconds = f"60.{uuid.uuid4().int % 10**9}"

    def count():
        return sum(found.info["cmdline"] == ["sleep", seconds] for found in psutil.process_iter(["cmdline"]))

    return f"setsid sleep {seconds}", count


@real
def test_status_both_streams_and_only_the_changes_come_back():
    files = {name: File(b"old") for name in ("same", "touched", "edited", "a/gone", "mode")}
    files["run me"] = File(b"#!/bin/sh\necho out; echo err >&2", executable=True)
    script = "'./run me'; touch touched; printf new >edited; rm a/gone; chmod +x mode; : >b/c/né; exit 3"
    ran = sh(script, files, folders=["b/c"])
    assert (ran.status, ran.output) == (3, "out\nerr\n")
    assert ran.changed == {
        "edited": File(b"new"),
        "a/gone": None,
        "mode": File(b"old", True),
        "b/c/né": File(b""),
    }


@real
def test_megabytes_pass_both_ways_unharmed():
    data = os.urandom(3_000_000)
    assert sh("cp a b; chmod 0 b .", {"a": File(data)}).changed == {"b": File(data)}


@real
def test_links_pipes_and_caches_never_come_back():
    script = "ln -s a link; ln -s /usr folder; mkfifo pipe; mkdir .pytest_cache; : >.pytest_cache/x"
    assert sh(script, {"a": File(b""), "__pycache__/a.pyc": File(b"")}).changed == {}


@real
def test_the_hosts_files_variables_and_servers_are_out_of_reach(tmp_path, monkeypatch):
    (secret := tmp_path / "secret").write_text("private")
    monkeypatch.setenv("OWNERS_SECRET", "private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"""
import os, socket, sysconfig
libraries = sysconfig.get_path("purelib")
print(os.path.exists({str(secret)!r}), os.path.exists({__file__!r}), "OWNERS_SECRET" in os.environ)
print(socket.socket().connect_ex({server.getsockname()}) == 0, os.isatty(0))
print(*(os.access(path, os.W_OK) for path in ("/", "/usr", "/dev", "/proc/sys", os.__file__, libraries)))
"""
        assert sandbox.run(["python3", "-c", code], [], Watch()).output.split() == ["False"] * 11


@real
def test_an_editable_checkout_is_invisible():
    if "site-packages" in psos.__file__:
        pytest.skip("not an editable install")
    assert sandbox.run(["test", "-e", psos.__file__], [], Watch()).status == 1


@real
def test_long_output_is_cut_visibly_in_the_middle():
    output = sh("seq 100000").output
    assert output.startswith("1\n2\n") and output.endswith("\n100000\n")
    assert "bytes left out" in output and len(output) < 65_000


@real
def test_a_missing_program_is_a_result():
    ran = sandbox.run(["no-such-program"], [], Watch())
    assert (ran.status, ran.output) == (127, "no-such-program: No such file or directory\n")


@real
def test_what_a_command_leaves_running_ends_with_it(sleeper):
    command, count = sleeper
    assert (sh(f"{command} & sleep 0.05").status, count()) == (0, 0)


@real
def test_stop_ends_every_process_at_once(sleeper):
    command, count = sleeper
    with stopped(lambda: count() == 2) as watch:
        sh(f"{command} & {command} & wait", watch=watch)
    assert count() == 0


@real
@pytest.mark.parametrize("seconds", [0, 0.2])
def test_a_command_that_takes_too_long_is_ended(sleeper, seconds):
    command, count = sleeper
    with pytest.raises(PsosError, match="had not finished"):
        sh(f"{command} & wait", seconds=seconds)
    assert count() == 0


@real
def test_memory_and_room_are_limited(monkeypatch):
    monkeypatch.setattr(sandbox_walls, "ROOM", 1 << 20)
    monkeypatch.setattr(sandbox, "MOST_MEMORY", 100_000_000)
    output = sh("python -c 'bytes(200_000_000)'; for n in 1 2; do head -c 900000 /dev/zero >$n; done").output
    assert "MemoryError" in output and "No space left" in output


@real
@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("MOST_COPIED_BYTES", "too large"),
        ("MOST_COPIED_FILES", "too large"),
        ("MOST_CHANGED_BYTES", "nothing was kept"),
        ("MOST_CHANGED_FILES", "nothing was kept"),
    ],
)
def test_too_much_going_in_or_coming_out_is_refused(monkeypatch, limit, words):
    monkeypatch.setattr(sandbox_pipes, limit, 1)
    with pytest.raises(PsosError, match=words):
        sh("cp a c; cp b d", {"a": File(b"123"), "b": File(b"4")})


@real
@pytest.mark.parametrize("path", ["../a", "/a", "a//b", ""])
def test_a_path_outside_the_folder_is_not_copied(path):
    with pytest.raises(PsosError, match="not a path inside"):
        sh("true", {path: File(b"")})


@real
def test_a_name_that_could_mislead_the_owner_is_refused():
    with pytest.raises(PsosError, match="unusable name"):
        sh(": > 'a\nb'")


@pytest.mark.parametrize(
    "entry", [["../a", 0, False], ["/a", 0, False], ["not copied", -1, False], ["a", 99, False], [1, 0, 0], 7]
)
def test_a_report_that_the_driver_cannot_have_written_is_refused(entry):
    with pytest.raises((ValueError, TypeError)):
        sandbox_pipes.read_report(f"{json.dumps(entry)}\n[null, 0, false]\n".encode(), ["a"])


@real
def test_a_projects_pytest_and_unittest_tests_run_and_leave_nothing():
    files = {
        "shop.py": File(b"PRICE = 2"),
        "tests/test_a.py": File(b"import shop\ndef test_price(): assert shop.PRICE == 3"),
        "tests/b_test.py": File(b"import unittest\nclass T(unittest.TestCase):\n def test(self): pass"),
    }
    ran = sandbox.run(way_to_test(files), files.items(), Watch())
    assert (ran.status, ran.changed) == (1, {})
    assert "1 failed, 1 passed" in ran.output


@pytest.mark.parametrize(
    ("paths", "program"),
    [
        ("Makefile a/test_a.py", "python"),
        ("tests.py", "python"),
        ("package.json a.test.js", "npm"),
        ("Makefile tests/a.c", "make"),
        ("Cargo.toml src/lib.rs", "cargo"),
        ("go.mod a_test.go", "go"),
        ("Makefile latest.py .venv/test_a.py", None),
        ("package.json node_modules/a/test.js", None),
    ],
)
def test_the_way_to_test_follows_from_the_file_names(paths, program):
    assert (way_to_test(paths.split()) or [None])[0] == program


@real
def test_without_bubblewrap_nothing_runs_and_the_owner_learns_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(PsosError, match="apt-get install bubblewrap"):
        sh("true")


@real
def test_the_doctor_does_not_take_a_bubblewrap_that_fails_for_a_sandbox(tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: no permission' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(doctor, "PROBE", "print('False AVX2')")
    checkup = doctor.examine(Places(tmp_path, tmp_path, hub=""))
    assert (checkup.sandbox, checkup.problems) == (None, [])
    assert any("sandbox: none. The sandbox failed (bwrap: no permission)" in line for line in checkup.lines())
