"""Opens the vault in spite of a damaged domain, or says why its folder will not do."""

import os
from contextlib import suppress

from psos.app.host import Host
from psos.app.places import Places
from psos.errors import PsosError
from psos.vault.keys import Keys
from psos.vault.vault import SetAside


def open_host(places: Places, keys: Keys) -> Host:
    if not os.access(places.home, os.W_OK):
        raise PsosError(
            f"The vault folder {places.home} cannot be written to, and each use must be recorded there. "
            "Make it writable, or copy it to another disk. Nothing was changed."
        )
    while True:
        with suppress(SetAside):  # the next try leaves that domain out
            return Host(places, keys)
