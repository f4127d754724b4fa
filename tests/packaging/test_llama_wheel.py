import importlib.util
import io
import socket
import sys
import tarfile
import threading
import time
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from unittest.mock import Mock

import llama_wheel
import prebuilt
import pytest
from llama_wheel import Recipe, instruction_sets, obtain, percent_built, pinned_version
from steps import SetupError, succeeds

PYTHON = Path(sys.executable)
RECIPE = Recipe("9.9", "linux", "x86_64", "glibc2.36", "avx avx2", cmake_args="")
ASSETS = prebuilt.assets("9.9", "linux", "x86_64")

STAND_IN_PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
STAND_IN_BACKEND = """
import os, zipfile

def build_wheel(folder, config_settings=None, metadata_directory=None):
    print("[5/10] c++ one.cpp", "[10/10] c++ two.cpp", sep="\\n")
    name, info = "llama_cpp_python-9.9-py3-none-any.whl", "llama_cpp_python-9.9.dist-info"
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        wheel.writestr("origin", os.environ["CMAKE_ARGS"])
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\\nName: llama_cpp_python\\nVersion: 9.9\\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nTag: py3-none-any\\n")
    return name
"""


def write_wheel(path, origin):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr("origin", origin)
    return path


def origin(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return archive.read("origin").decode()


@pytest.fixture
def build(monkeypatch):
    build = Mock(side_effect=lambda recipe, python, folder: write_wheel(folder / "built.whl", "built"))
    monkeypatch.setattr(llama_wheel, "build", build)
    return build


@pytest.fixture
def releases(tmp_path, monkeypatch):
    folder = tmp_path / "releases"
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("PSOS_PREBUILT_URL", f"http://127.0.0.1:{server.server_port}")
        yield folder
        server.shutdown()


@pytest.fixture
def every_wheel_runs(monkeypatch):
    monkeypatch.setattr(prebuilt, "runs_here", lambda wheel: True)


@pytest.mark.parametrize("asset", ASSETS)
def test_a_prebuilt_wheel_spares_the_build(releases, every_wheel_runs, build, asset):
    write_wheel(releases / asset, "prebuilt")
    wheel = obtain(RECIPE, PYTHON)
    assert (wheel.parent, origin(wheel)) == (RECIPE.folder, "prebuilt")


def test_a_release_without_a_wheel_leads_to_a_build(releases, build):
    assert origin(obtain(RECIPE, PYTHON)) == "built"


def test_a_prebuilt_wheel_that_does_not_load_leads_to_a_build(releases, build, capsys):
    write_wheel(releases / ASSETS[0], "prebuilt")
    assert origin(obtain(RECIPE, PYTHON)) == "built"
    assert "does not run on this machine" in capsys.readouterr().err


def test_a_download_that_is_no_wheel_leads_to_a_build(releases, every_wheel_runs, build):
    write_wheel(releases / ASSETS[0], "prebuilt").write_text("<h1>Sign in to this network</h1>")
    assert origin(obtain(RECIPE, PYTHON)) == "built"


def test_the_owners_cmake_args_rule_out_a_prebuilt_wheel(releases, every_wheel_runs, build):
    write_wheel(releases / ASSETS[0], "prebuilt")
    assert origin(obtain(RECIPE._replace(cmake_args="-DGGML_CUDA=on"), PYTHON)) == "built"


def test_a_silent_host_leads_to_a_build_without_a_long_wait(build, monkeypatch):
    monkeypatch.setattr(prebuilt, "SECONDS_TO_ANSWER", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("PSOS_PREBUILT_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        started = time.monotonic()
        assert origin(obtain(RECIPE, PYTHON)) == "built"
        assert time.monotonic() - started < prebuilt.SECONDS_TO_STALL / 2


def test_an_empty_url_means_that_no_download_is_tried(build, monkeypatch):
    monkeypatch.setattr(prebuilt, "urlopen", urlopen := Mock())
    obtain(RECIPE, PYTHON)
    urlopen.assert_not_called()


def test_a_wheel_is_built_once(build):
    assert obtain(RECIPE, PYTHON) == obtain(RECIPE, PYTHON)
    assert build.call_count == 1


def test_a_damaged_wheel_in_the_cache_is_replaced(build):
    wheel = obtain(RECIPE, PYTHON)
    wheel.write_bytes(wheel.read_bytes()[:40])
    assert origin(obtain(RECIPE, PYTHON)) == "built"


@pytest.mark.parametrize("field", Recipe._fields)
def test_every_part_of_the_recipe_separates_wheels(field):
    assert RECIPE._replace(**{field: "other"}).folder != RECIPE.folder


def test_only_instruction_sets_count_as_processor_features():
    assert instruction_sets("model : 7\nflags : fpu sse4_2 md_clear avx2 ibrs\n") == "avx2 sse4_2"
    assert instruction_sets("Features : fp asimd evtstrm i8mm\n") == "asimd i8mm"


def test_the_version_comes_from_an_exact_pin(checkout):
    pyproject = checkout / "pyproject.toml"
    assert pinned_version(pyproject) == "9.9"
    pyproject.write_text(pyproject.read_text().replace("==", ">="))
    with pytest.raises(SetupError, match="must pin"):
        pinned_version(pyproject)


@pytest.mark.parametrize(
    ("line", "percent"),
    [("  [108/151] g++ -c a.cpp", 71), ("[ 7%] Building", 7), ("[1/1] Checking", None), ("a[10/20]", None)],
)
def test_progress_is_read_from_ninja_and_make(line, percent):
    assert percent_built(line) == percent


def test_pip_builds_with_the_owners_cmake_args_and_shows_progress(tmp_path, monkeypatch, capfd):
    with tarfile.open(tmp_path / "llama_cpp_python-9.9.tar.gz", "w:gz") as source:
        for name, text in [("pyproject.toml", STAND_IN_PROJECT), ("backend.py", STAND_IN_BACKEND)]:
            entry = tarfile.TarInfo(f"llama_cpp_python-9.9/{name}")
            entry.size = len(text)
            source.addfile(entry, io.BytesIO(text.encode()))
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setattr(llama_wheel.system_packages, "missing_for_build", list)
    wheel = obtain(RECIPE._replace(cmake_args="-DGGML_VULKAN=on"), PYTHON)
    assert origin(wheel).endswith("-DGGML_VULKAN=on")
    out, err = capfd.readouterr()
    assert out == ""
    assert err.splitlines()[-2:] == ["psos: Building: 50%", "psos: Building: 100%"]


def test_the_probe_accepts_the_installed_libraries():
    package = Path(importlib.util.find_spec("llama_cpp").origin).parent
    assert succeeds([PYTHON, "-I", prebuilt.PROBE, package])
