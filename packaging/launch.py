"""Set up what is missing, then become `psos ARGS`, or pytest if the first argument is `test`.

This file keeps to syntax that old Pythons can parse, so that they get as far as the message below.
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"psos: Python 3.11 or later is needed, and this is {sys.version.split()[0]}. Install a newer one "
        "(on Debian and Ubuntu, the packages python3.11 and python3.11-venv) and start this file with it."
    )

import os
import shlex
import signal
import subprocess
from pathlib import Path
from typing import NoReturn

import system_packages
from environment import Environment, base_python
from llama_wheel import cache_folder
from steps import SetupError, say

CHECKOUT = Path(__file__).resolve().parent.parent
IN_PARALLEL = ["--numprocesses=2", "--dist=loadfile"]


def main(arguments: "list[str]") -> NoReturn:
    environment = Environment(CHECKOUT)
    if arguments[:1] == ["test"]:
        run_tests(environment, arguments[1:])
    if not arguments:
        system_packages.provide(system_packages.missing_for_window)
    if not environment.python.exists():  # Only once, or each start would try again and complain.
        system_packages.offer(system_packages.missing_for_scans, "Scans and photos will not be read.")
    environment.prepare()
    # A desktop entry then starts the launcher too, and so still works after the checkout is updated.
    os.environ["PSOS_LAUNCHER"] = shlex.join([str(base_python()), str(Path(__file__).resolve())])
    become(environment.program("psos"), arguments)


def run_tests(environment: Environment, arguments: "list[str]") -> NoReturn:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    system_packages.provide(system_packages.missing_for_window)
    system_packages.offer(system_packages.missing_for_tests, "The tests that need them will be skipped.")
    environment.prepare(extras=["test"])
    models = Path(os.environ.get("PSOS_TEST_MODELS") or cache_folder() / "test-models")
    os.environ["PSOS_TEST_MODELS"] = str(models.absolute())
    os.environ["PATH"] = os.pathsep.join([str(environment.python.parent), *os.get_exec_path()])
    os.chdir(CHECKOUT)
    become(environment.python, ["-m", "pytest", *(arguments or IN_PARALLEL)])


def become(program: Path, arguments: "list[str]") -> NoReturn:
    command = [str(program), *arguments]
    if os.name != "nt":
        os.execv(program, command)
    # On Windows, exec returns to the shell at once. So wait, and leave Ctrl-C to the program.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (SetupError, OSError) as error:
        say(str(error))
        sys.exit(1)
    except KeyboardInterrupt:
        say("Set-up was interrupted. Run the same command to finish it.")
        sys.exit(130)
