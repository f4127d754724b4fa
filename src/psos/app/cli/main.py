"""The `psos` command. It imports little, so that the window can open at once."""

import sys

from psos.app.places import Places


def main() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the keys
    if len(sys.argv) == 1:
        from psos.app.ui.start import open_window

        sys.exit(open_window(Places.from_environment()))
    if sys.argv[1:] == ["--version"]:
        from importlib.metadata import version

        print(f"psos {version('personal-singularity')}")
        return
    from psos.app.cli.terminal import Terminal

    if sys.argv[1:] in (["stop"], ["stop", "--json"]):  # the other commands take a second to load
        from psos.app.cli.stopping import stop

        sys.exit(stop(Places.from_environment(), Terminal(), as_json="--json" in sys.argv))
    from psos.app.cli.dispatch import run

    sys.exit(run(sys.argv[1:], Places.from_environment(), Terminal()))
