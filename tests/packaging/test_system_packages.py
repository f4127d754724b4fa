import os
import sys

import pytest
import system_packages
from steps import SetupError
from system_packages import Need, provide, qt_libraries

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="apt-get and these libraries are Linux's")


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Puts a PATH in place that holds only the given scripts, so the real apt-get is out of reach."""
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "env").symlink_to("/usr/bin/env")

    def add(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return add


@pytest.fixture
def apt_log(programs, tmp_path):
    log = tmp_path / "apt.log"
    programs("apt-get", f'echo "$*" >> "{log}"')
    return log


def egl_until(log):
    return lambda: [] if log.exists() else [Need("libEGL.so.1", "libegl1")]


@pytest.mark.parametrize(("user", "sudo"), [(0, "exit 1"), (1000, 'shift; [ "$1" = true ] || exec "$@"')])
def test_root_or_passwordless_sudo_installs_what_is_missing(programs, apt_log, monkeypatch, user, sudo):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    programs("sudo", sudo)
    provide(egl_until(apt_log))
    update, install = apt_log.read_text().splitlines()
    assert update.endswith("update")
    assert install.endswith("install --yes --no-install-recommends libegl1")


def test_an_owner_whose_sudo_wants_a_password_gets_the_command(programs, apt_log, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    programs("sudo", "exit 1")
    with pytest.raises(SetupError, match=r"sudo apt-get install libegl1$"):
        provide(egl_until(apt_log))
    assert not apt_log.exists()


def test_another_distribution_gets_the_name_of_the_library(programs):
    with pytest.raises(SetupError, match=r"lacks libEGL\.so\.1\. Install your distribution's"):
        provide(lambda: [Need("libEGL.so.1", "libegl1")])


def test_apt_is_left_alone_when_nothing_is_missing(apt_log):
    provide(list)
    assert not apt_log.exists()


@pytest.mark.parametrize("languages", ["eng", "eng spa"])
def test_what_the_tests_lack_is_installed_where_that_is_allowed(programs, apt_log, monkeypatch, languages):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    programs("git", "")
    programs("tesseract", f"printf '%s\\n' {languages}")
    system_packages.offer(system_packages.missing_for_tests, "")
    installed = apt_log.read_text().split()
    assert "bubblewrap" in installed
    assert not {"git", "tesseract-ocr"} & {*installed}
    assert ("tesseract-ocr-spa" in installed) is (languages == "eng")


def test_a_tesseract_that_cannot_be_installed_stops_nothing(programs, monkeypatch, capsys):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    programs("apt-get", "")
    system_packages.offer(system_packages.missing_for_scans, "Scans are not read.")
    assert "sudo apt-get install tesseract-ocr" in capsys.readouterr().err


def test_only_libraries_that_do_not_load_are_missing(monkeypatch):
    libraries = {"libc.so.6": "libc6", "libabsent.so.0": "libabsent0"}
    monkeypatch.setattr(system_packages, "qt_libraries", lambda variables: libraries)
    monkeypatch.setattr(system_packages, "_has_font", lambda: True)
    assert system_packages.missing_for_window() == [Need("libabsent.so.0", "libabsent0")]


@pytest.mark.parametrize(
    ("variables", "needed"),
    [({}, True), ({"QT_QPA_PLATFORM": "offscreen"}, False), ({"WAYLAND_DISPLAY": "wayland-0"}, False)],
)
def test_xcb_is_needed_only_for_a_window_on_x11(variables, needed):
    assert ("libxcb-cursor.so.0" in qt_libraries(variables)) is needed


def test_a_missing_compiler_names_its_package(programs):
    assert [need.debian_package for need in system_packages.missing_for_build()] == ["build-essential"]


def test_a_missing_ensurepip_names_this_pythons_package(monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    [need] = system_packages.missing_for_venv()
    assert need.debian_package == f"python3.{sys.version_info.minor}-venv"
