"""Opens the window, or reaches the one that is open. It stands apart so that it loads nothing else."""

import json

from psos.app.cli.terminal import Console
from psos.app.desktop.bell import Wish, sole_window
from psos.app.places import Places
from psos.errors import PsosError, explain


def open_window(places: Places, wish: Wish, console: Console, as_json: bool = False) -> int:
    """The process that becomes the window returns when that quits."""
    try:
        with sole_window(places.home, wish) as is_first:
            if as_json:
                console.out(json.dumps({"window": "new" if is_first else "running"}))
            if not is_first:
                return 0
            from psos.app.ui.start import run

            return run(places, wish)
    except (PsosError, OSError) as error:
        console.err(explain(error))
        return 1
