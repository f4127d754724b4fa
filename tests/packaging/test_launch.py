import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import environment
import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")


@pytest.fixture
def launcher(checkout, installer):
    """A launcher whose environment is ready, and holds programs that report how they were started."""
    shutil.copytree(Path(environment.__file__).parent, checkout / "packaging")
    with (checkout / "packaging/system_packages.py").open("a") as module:
        module.write("QT_LIBRARIES = {'libabsent.so.0': 'libabsent0'}\n_apt_get = lambda: None\n")
    ready = environment.Environment(checkout)
    ready.prepare(["test"])
    for program, script in [
        (ready.program("psos"), 'printf "%s\\n" "$@"; pwd; cat; exit 3'),
        (ready.python, 'printf "%s\\n" "$*" "$QT_QPA_PLATFORM" "$PSOS_TEST_MODELS"; pwd'),
    ]:
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
    return checkout / "packaging/launch.py"


def start(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


def test_arguments_streams_folder_and_status_pass_through_even_without_qt(launcher, tmp_path):
    result = start(launcher, "ask", "two words", input="a question", cwd=tmp_path)
    assert result.stdout.splitlines() == ["ask", "two words", str(tmp_path), "a question"]
    assert (result.returncode, result.stderr) == (3, "")


def test_psos_is_told_the_command_that_starts_the_launcher_again(launcher, checkout):
    environment.Environment(checkout).program("psos").write_text('#!/bin/sh\necho "$PSOS_LAUNCHER"\n')
    again = subprocess.run(
        [*shlex.split(start(launcher, "menu").stdout), "menu"], capture_output=True, text=True
    )
    assert shlex.split(again.stdout) == [str(environment.base_python()), str(launcher)]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings its own libraries")
def test_the_window_is_refused_with_the_name_of_the_missing_package(launcher):
    result = start(launcher, input="")
    assert (result.returncode, result.stdout) == (1, "")
    assert "libabsent0" in result.stderr
    assert "Traceback" not in result.stderr


def test_pytest_runs_offscreen_in_the_checkout_with_a_model_folder(launcher, checkout, tmp_path, monkeypatch):
    with launcher.with_name("system_packages.py").open("a") as module:
        module.write("missing_for_window = missing_for_tests = list\n")
    monkeypatch.delenv("QT_QPA_PLATFORM", raising=False)
    monkeypatch.delenv("PSOS_TEST_MODELS", raising=False)
    lines = start(launcher, "test", "-k", "vault", cwd=tmp_path).stdout.splitlines()
    assert lines == ["-m pytest -k vault", "offscreen", str(tmp_path / "cache/test-models"), str(checkout)]


def test_an_old_python_is_told_which_package_to_install(launcher):
    result = start("-c", f"import runpy, sys; sys.version_info = (3, 9); runpy.run_path({str(launcher)!r})")
    assert result.returncode == 1
    assert "python3.11-venv" in result.stderr
