import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import bundle
import bundle_base
import pytest
from llama_wheel import Recipe

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="the bundle is for Linux on x86-64"
)


@pytest.fixture
def start(tmp_path):
    """Starts a bundle through a link and with no environment. Its Python reports how it was started."""
    root = tmp_path / "Zoë's apps" / "psos"
    (python := bundle_base.python_of(root)).parent.mkdir(parents=True)
    python.write_text('#!/bin/sh\nprintf "%s\\n" "$PSOS_LAUNCHER" "${PATH##*:}" "$PYTHONPATH" "$@"\n')
    python.chmod(0o755)
    shutil.copy(bundle.CHECKOUT / "packaging/linux/psos", root)
    (tmp_path / "link").symlink_to(root / "psos")

    def start(*arguments, instructions="sse2", glibc=17):
        (root / "needs").write_text(f"INSTRUCTIONS='{instructions}'\nGLIBC_MINOR={glibc}\n")
        command = [tmp_path / "link", *arguments]
        return subprocess.run(command, env={"PYTHONPATH": "/elsewhere"}, capture_output=True, text=True)

    return start


def test_it_starts_its_own_python_with_its_tesseract_wherever_it_lies(start, tmp_path):
    launcher, last_on_path, python_path, *arguments = start("ask", "two words").stdout.splitlines()
    root = tmp_path / "Zoë's apps" / "psos"
    assert (shlex.split(launcher), Path(last_on_path)) == ([str(root / "psos")], root / "tesseract")
    assert (python_path, arguments) == ("", ["-P", "-m", "psos", "ask", "two words"])


@pytest.mark.parametrize(
    ("needs", "named"),
    [({"instructions": "sse2 avx9 ss2"}, "lacks: avx9 ss2."), ({"glibc": 999}, "needs glibc 2.999")],
)
def test_a_machine_that_cannot_run_it_is_told_what_it_lacks(start, needs, named):
    result = start("doctor", **needs)
    assert (result.returncode, result.stdout) == (1, "")
    assert named in result.stderr


def test_only_a_native_bundle_needs_the_builders_instructions():
    native = Recipe("9.9", "linux", "x86_64", "glibc", "avx2 avx512f smep", "")
    assert bundle.instructions_for(native) == "avx2 avx512f"
    portable = bundle.instructions_for(native._replace(cmake_args=bundle.PORTABLE_BUILD)).split()
    assert "avx2" in portable
    assert "avx512f" not in portable


def test_the_glibc_that_it_needs_is_the_newest_that_a_binary_asks_for(tmp_path):
    (tmp_path / "a.so").write_bytes(b"\0GLIBC_2.9\0GLIBC_2.2.5\0")
    (tmp_path / "b.so.1").write_bytes(b"\0GLIBC_2.34\0GLIBCXX_2.99\0")
    assert bundle_base.oldest_glibc(tmp_path) == 34


def test_the_files_that_it_takes_from_the_checkout_are_there_and_its_scripts_can_run():
    sources = [bundle.CHECKOUT / name for name in bundle.OUR_FILES]
    assert all(os.access(file, os.X_OK) == file.read_bytes().startswith(b"#!") for file in sources)
