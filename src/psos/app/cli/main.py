"""The `psos` command. It imports little, so that the window can open at once."""

import sys

from psos.app.places import Places


def main() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the keys
    if sys.argv[1:] == ["--version"]:
        from importlib.metadata import version

        print(f"psos {version('personal-singularity')}")
        return
    from psos.app.cli.terminal import Terminal

    if sys.argv[1:] in ([], ["quick"], ["tray"]):  # the other commands take a second to load
        from psos.app.cli.opening import open_window
        from psos.app.desktop.bell import Wish

        wish = Wish(sys.argv[1]) if sys.argv[1:] else Wish.OPEN
        sys.exit(open_window(Places.from_environment(), wish, Terminal()))
    if sys.argv[1:] in (["stop"], ["stop", "--json"]):
        from psos.app.cli.stopping import stop

        sys.exit(stop(Places.from_environment(), Terminal(), as_json="--json" in sys.argv))
    from psos.app.cli.dispatch import run

    sys.exit(run(sys.argv[1:], Places.from_environment(), Terminal()))
