import json
import sys
from pathlib import Path
from unittest.mock import Mock

import graphics
import llama_wheel
import prebuilt
import pytest
from environment import Environment
from steps import SetupError


@pytest.mark.parametrize(
    ("programs", "report", "found"),
    [
        (["nvcc", "glslc"], "GPU 0: A card", graphics.CUDA),
        ([], "GPU 0: A card", ""),
        (["nvcc"], "", ""),
        (["glslc"], "deviceType = PHYSICAL_DEVICE_TYPE_DISCRETE_GPU", graphics.VULKAN),
        (["glslc"], "deviceType = PHYSICAL_DEVICE_TYPE_CPU", ""),
    ],
)
def test_a_card_counts_only_with_its_toolkit(monkeypatch, programs, report, found):
    monkeypatch.setattr(graphics.shutil, "which", programs.__contains__)
    monkeypatch.setattr(graphics, "_report", lambda *command: report)
    assert graphics.cmake_args() == found


@pytest.mark.parametrize(
    ("runs", "variables", "chosen"),
    [
        (Mock(return_value=True), {}, graphics.CUDA),
        (Mock(return_value=False), {}, ""),
        (Mock(side_effect=SetupError("no build")), {}, ""),
        (Mock(return_value=True), {"CMAKE_ARGS": ""}, ""),
    ],
)
def test_a_first_start_tries_the_card_once(checkout, installer, monkeypatch, runs, variables, chosen):
    monkeypatch.setattr(graphics, "cmake_args", lambda: graphics.CUDA)
    monkeypatch.setattr(prebuilt, "runs_here", runs)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    for _ in range(2):
        Environment(checkout).prepare()
    assert installer.steps == ["create", "llama", "install"]
    assert json.loads((checkout / ".venv/launcher-stamp.json").read_text())["cmake_args"] == chosen


@pytest.mark.parametrize(
    ("cpu", "missing", "fails", "origin"),
    [
        ("avx2 avx512f", [], False, "built"),
        ("avx2 avx512f", [], True, "prebuilt"),
        ("avx2 avx512f", ["a compiler"], False, "prebuilt"),
        ("avx2", [], False, "prebuilt"),
    ],
)
def test_a_processor_with_wider_vectors_gets_its_own_build(
    tmp_path, monkeypatch, cpu, missing, fails, origin
):
    built, fetched = tmp_path / "built.whl", tmp_path / "prebuilt.whl"
    built.touch()
    fetched.touch()
    monkeypatch.setattr(llama_wheel.system_packages, "missing_for_build", lambda: missing)
    monkeypatch.setattr(llama_wheel, "build", Mock(side_effect=[SetupError("no") if fails else built]))
    monkeypatch.setattr(prebuilt, "fetch", lambda assets, folder: fetched)
    recipe = llama_wheel.Recipe("9.9", "linux", "x86_64", "glibc2.36", cpu, "")
    assert llama_wheel.obtain(recipe, Path(sys.executable)).stem == origin
