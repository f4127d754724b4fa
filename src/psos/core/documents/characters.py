"""Text that every format can hold."""

import re

from psos.errors import PsosError

_BREAKS = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_CONTROLS = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


def encoded(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise PsosError("The text holds a broken character, which no file can store.") from None


def printable(text: str) -> str:
    """With one kind of line break, and without the control characters that XML forbids."""
    encoded(text)
    return _CONTROLS.sub("", _BREAKS.sub("\n", text))
