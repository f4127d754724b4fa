"""A reader that misbehaves as the file's name says. Kept apart, so that a child imports little."""

import os
import re
import sys
import time

from psos.vault.library.content import Content


def read(name, data):
    if name == "hang":
        re.match("(a+)+b", "a" * 99)  # holds the interpreter lock, as a stuck parser would
    if name == "crash":
        os.abort()
    if name == "eat":
        hoard = b"x" * 300 * 2**20
        time.sleep(len(hoard))
    if name == "tell":
        print(data, flush=True)
        print(data, file=sys.stderr, flush=True)
        raise ValueError(data)
    return Content(text=str(os.getpid()))
