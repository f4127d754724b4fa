"""Bubblewrap's arguments: what a command in the sandbox sees, and what it may do."""

import site
import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from psos.core.effects.sandbox_pipes import MB

ROOM = 512 * MB  # in each of the working folder, /tmp and /dev/shm
_WORK, _DRIVER, PROGRAMS = "/sandbox/work", "/sandbox/driver.py", "/tmp/.programs"
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
# The rest of /etc names the machine and its users, and may hold passwords.
_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime")
_VARIABLES = {
    "PATH": f"{PROGRAMS}:/usr/local/bin:/usr/bin:/bin:/usr/local/go/bin",
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "TERM": "dumb",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONUNBUFFERED": "1",  # so that what is printed and what is raised stay in order
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",  # The installed plug-ins are this program's, not the project's.
    "CARGO_TARGET_DIR": "/tmp/target",
    "GOPROXY": "off",
    "NPM_CONFIG_UPDATE_NOTIFIER": "false",
}


def arguments(program: Iterable[Path]) -> list[str]:
    """They start the driver. `program` is shown beside the toolchain, to read."""
    shown = chain.from_iterable(("--ro-bind-try", str(path), str(path)) for path in program)
    return [*_walls(), *_toolchain(), *shown, *_rooms(), "--", sys.executable, "-I", "-S", _DRIVER]


def _walls() -> list[str]:
    variables = dict(_VARIABLES)
    if site.ENABLE_USER_SITE:
        variables["PYTHONUSERBASE"] = site.getuserbase()
    return [
        *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
        *("--uid", "1000", "--gid", "1000", "--hostname", "sandbox", "--die-with-parent", "--as-pid-1"),
        *chain.from_iterable(("--setenv", *variable) for variable in variables.items()),
        *("--proc", "/proc", "--dev", "/dev", *_memory("/dev/shm"), *_memory("/tmp")),
    ]


def _toolchain() -> list[str]:
    mounts: list[str] = []
    for name in (*_SYSTEM, *_SETTINGS):
        linked = name in _SYSTEM and Path(name).is_symlink()
        mounts += ["--symlink", str(Path(name).readlink()), name] if linked else ["--ro-bind-try", name, name]

    def in_system(path: Path) -> bool:
        return any(Path(folder) in path.parents for folder in _SYSTEM)

    checkout = [folder for folder in Path(__file__).resolve().parents[4:5] if (folder / "src/psos").is_dir()]
    hidden = [path for path in (Path.home().resolve(), *checkout) if in_system(path) and path.is_dir()]
    for path in hidden:
        mounts += _memory(str(path), MB)

    def unseen(path: Path) -> bool:
        return not in_system(path) or any(map(path.is_relative_to, hidden))

    # Never a whole prefix: it may be ~/.local, which also holds the vault.
    python, real_python = Path(sys.executable), Path(sys.executable).resolve()
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), real_python.parent.parent}
    parts = {real_python, *(prefix / name for prefix in prefixes for name in ("lib", "lib64", "pyvenv.cfg"))}
    if site.ENABLE_USER_SITE:
        parts.add(Path(site.getusersitepackages()))
    for path in sorted(filter(unseen, parts)):
        mounts += ["--ro-bind-try", str(path), str(path)]
    if python != real_python and unseen(python):
        mounts += ["--symlink", str(real_python), str(python)]
    return mounts


def _rooms() -> list[str]:
    return [
        *("--ro-bind", str(Path(__file__).with_name("sandbox_driver.py")), _DRIVER),
        *(*_memory(_WORK), "--chdir", _WORK),
        # These two are in memory as well, and have no limit of their own.
        *("--remount-ro", "/dev", "--remount-ro", "/"),
        # If this program runs as root, the kernel's settings would be writable there.
        *("--remount-ro", "/proc"),
    ]


def _memory(folder: str, size: int | None = None) -> list[str]:
    return ["--size", str(size or ROOM), "--tmpfs", folder]
