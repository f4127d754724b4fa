"""The entry that starts this installation from a Linux desktop, after the freedesktop.org specification."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from psos import resources
from psos.app.places import Places
from psos.errors import PsosError
from psos.vault.durable import replace_file

NAME = "psos"  # of the entry and its icon. Desktops match a window to its entry by this name.
FILE_NAME = f"{NAME}.desktop"
LAUNCHER = "PSOS_LAUNCHER"  # A checkout's launcher and the bundle's put their own command line here.

_RESERVED = re.compile(r"""[\s"'\\><~|&;$*?#()`]""")
_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", "\t": r"\t", "\r": r"\r"})


def launch_command() -> list[str]:
    """What starts this installation from any folder, whether it is a checkout, a wheel or a bundle."""
    return shlex.split(os.environ.get(LAUNCHER, "")) or [sys.executable, "-P", "-m", "psos"]


def text(places: Places, *arguments: str) -> str:
    """An entry that runs `psos ARGUMENTS` on these places."""
    program, *rest = launch_command()
    if "=" in program:
        raise PsosError(f"A desktop cannot start a program with “=” in its path. Move {program} first.")
    command = ["env", *_variables(places), program, *rest]
    return f"""\
[Desktop Entry]
Type=Application
Name=Personal Singularity OS
GenericName=Private assistant
Comment=Ask your documents, and have your work done, on your own computer
Keywords=psos;assistant;chat;documents;tutor;
Categories=Office;
Icon={NAME}
StartupWMClass={NAME}
Terminal=false
TryExec={program.translate(_ESCAPES)}
Exec={_exec_value([*command, *arguments])}
Actions=quick;

[Desktop Action quick]
Name=Quick question
Exec={_exec_value([*command, "quick"])}
"""


def menu_entry() -> Path:
    return platformdirs.user_data_path() / "applications" / FILE_NAME


def menu_icon() -> Path:
    return platformdirs.user_data_path() / "icons/hicolor/scalable/apps" / f"{NAME}.svg"


def is_installed() -> bool:
    return menu_entry().exists()


def install(places: Places) -> list[Path]:
    """Put the entry in the owner's application menu, in place of any other installation's."""
    if sys.platform != "linux":
        raise PsosError("A menu entry can be made only on Linux.")
    files = {menu_icon(): (resources.FOLDER / "icon.svg").read_bytes(), menu_entry(): text(places).encode()}
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, content)
    return list(files)


def remove() -> list[Path]:
    present = [path for path in (menu_entry(), menu_icon()) if path.exists()]
    for path in present:
        path.unlink()
    return present


def _variables(places: Places) -> list[str]:
    """A desktop does not see what the owner's shell has set, and would open another vault."""
    folders = {"PSOS_HOME": places.home, "PSOS_MODELS": places.models}
    return [f"{name}={folder}" for name, folder in folders.items() if os.environ.get(name)]


def _exec_value(command: Sequence[str]) -> str:
    """A reader undoes the escapes of a string, then the quoting, and then expands what follows a %."""

    def quoted(word: str) -> str:
        return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"' if _RESERVED.search(word) else word

    return " ".join(quoted(word.replace("%", "%%")) for word in command).translate(_ESCAPES)
