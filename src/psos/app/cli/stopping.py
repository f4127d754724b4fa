"""The `stop` command. It stands apart from the others so that it runs without loading them."""

import json

from psos.app.cli.terminal import Console
from psos.app.places import Places
from psos.core.governance.stop_request import request
from psos.errors import PsosError, explain
from psos.vault import keys


def stop(places: Places, console: Console, as_json: bool) -> int:
    try:
        keys.require(places.home)
        request(places.home)
    except (PsosError, OSError) as error:
        console.err(explain(error))
        return 1
    console.out(json.dumps({"stopped": True}) if as_json else "All agents are stopped until `psos resume`.")
    return 0
