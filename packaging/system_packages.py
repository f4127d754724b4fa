"""Find what the operating system lacks; install it where that is allowed, or tell the owner how to."""

import ctypes
import importlib
import importlib.util
import os
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from steps import SetupError, run, say, succeeds

# What PySide6's libraries and platform plug-ins link to, with the Debian package of each.
QT_LIBRARIES = {
    "libbrotlidec.so.1": "libbrotli1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libX11.so.6": "libx11-6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libzstd.so.1": "libzstd1",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
WAYLAND_LIBRARIES = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}

# Programs, with the Debian package of each.
FOR_SCANS = {"tesseract": "tesseract-ocr"}
FOR_TESTS = {
    "bwrap": "bubblewrap",
    "dbus-daemon": "dbus",
    "desktop-file-validate": "desktop-file-utils",
    "gio": "libglib2.0-bin",
    "git": "git",
    "Xvfb": "xvfb",
    "zsh": "zsh",
}


class Need(NamedTuple):
    what: str
    debian_package: str


def missing_for_venv() -> list[Need]:
    importlib.invalidate_caches()
    if importlib.util.find_spec("venv") and importlib.util.find_spec("ensurepip"):
        return []
    return [Need("Python's venv and ensurepip modules", f"python3.{sys.version_info.minor}-venv")]


def missing_for_build() -> list[Need]:
    # macOS has a stub named cc even without a compiler. On Windows only CMake knows where to look.
    if sys.platform == "darwin" and not succeeds(["xcode-select", "--print-path"]):
        raise SetupError("A C++ compiler is missing. Install it with:\n  xcode-select --install")
    compilers = [(os.environ.get(name) or usual).split()[0] for name, usual in (("CC", "cc"), ("CXX", "c++"))]
    if sys.platform == "win32" or all(map(shutil.which, compilers)):
        return []
    return [Need(f"C and C++ compilers ({', '.join(compilers)})", "build-essential")]


def missing_for_window() -> list[Need]:
    if sys.platform != "linux":
        return []
    needs = [Need(name, package) for name, package in qt_libraries(os.environ).items() if not _loads(name)]
    # Where fontconfig itself is missing, its package brings a font along.
    if _loads("libfontconfig.so.1") and not _has_font():
        needs.append(Need("a font", "fonts-dejavu-core"))
    return needs


def missing_for_scans() -> list[Need]:
    return _missing_programs(FOR_SCANS)


def missing_for_tests() -> list[Need]:
    needs = _missing_programs(FOR_SCANS | FOR_TESTS)
    if sys.platform == "linux" and "spa" not in _scan_languages():
        needs.append(Need("Tesseract's Spanish", "tesseract-ocr-spa"))
    return needs


def qt_libraries(variables: Mapping[str, str]) -> dict[str, str]:
    """The libraries for the display that Qt will choose, so that an unused one never blocks a start."""
    display = variables.get("QT_QPA_PLATFORM") or ("wayland" if variables.get("WAYLAND_DISPLAY") else "xcb")
    if display.startswith("xcb"):
        return QT_LIBRARIES | X11_LIBRARIES
    if display.startswith("wayland"):
        return QT_LIBRARIES | WAYLAND_LIBRARIES
    return QT_LIBRARIES


def provide(missing: Callable[[], list[Need]]) -> None:
    needs = missing()
    if needs and (apt_get := _apt_get()):
        packages = [need.debian_package for need in needs]
        say(f"Installing system packages: {' '.join(packages)}")
        # One dead source fails the update, though the others may hold all that is needed.
        succeeds([*apt_get, "update"])
        run(*apt_get, "install", "--yes", "--no-install-recommends", *packages)
        needs = missing()
    if needs:
        raise SetupError(_advice(needs))


def offer(missing: Callable[[], list[Need]], without: str) -> None:
    """Provide what the program can do without, or else say what is lost and go on."""
    try:
        provide(missing)
    except SetupError as error:
        say(f"{without} {error}")


def _advice(needs: list[Need]) -> str:
    lacking = ", ".join(need.what for need in needs)
    packages = " ".join(need.debian_package for need in needs)
    if shutil.which("apt-get"):
        return f"This system lacks {lacking}. Run this, then start again:\n  sudo apt-get install {packages}"
    return f"This system lacks {lacking}. Install your distribution's packages for Debian's: {packages}"


def _apt_get() -> list[str] | None:
    """The command that runs apt-get without asking anything, if there is one."""
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return None
    command = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=120"]
    if os.geteuid() == 0:
        return command
    return ["sudo", "-n", *command] if succeeds(["sudo", "-n", "true"]) else None


def _missing_programs(programs: Mapping[str, str]) -> list[Need]:
    if sys.platform != "linux":
        return []
    return [Need(program, package) for program, package in programs.items() if not shutil.which(program)]


def _scan_languages() -> list[str]:
    lines: list[str] = []
    with suppress(SetupError, OSError):
        run("tesseract", "--list-langs", on_line=lambda line: lines.append(line.strip()))
    return lines


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_font() -> bool:
    fontconfig = ctypes.CDLL("libfontconfig.so.1")
    fontconfig.FcInitReinitialize()  # A font may have been installed since the last look.
    fontconfig.FcConfigGetFonts.restype = ctypes.POINTER(ctypes.c_int)  # A set starts with its size.
    system_fonts = fontconfig.FcConfigGetFonts(None, 0)
    return bool(system_fonts and system_fonts[0])
