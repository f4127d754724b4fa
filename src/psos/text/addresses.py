"""Mail and web addresses, as they are typed in a sentence."""

import ipaddress
import re

_URL = re.compile(r"\bhttps?://[^\s<>\"`“”‘«»]+", re.IGNORECASE)
_ADDRESS = re.compile(
    r"(?<![\w.%+-])\w(?:[\w.%+'-]{0,62}[\w+-])?@(?:localhost\b(?![.-]\w)|[\w-]+(?:\.[\w-]+)+)"
)
_PUNCTUATION = ".,;:!?'’*…。，"
_OPENER = {")": "(", "]": "[", "}": "{"}


def addresses(text: str) -> list[str]:
    """Each mail address once, in order. What only looks like one, inside a web address, is left out."""
    return list(dict.fromkeys(found.rstrip("-_") for found in _ADDRESS.findall(_URL.sub(" ", text))))


def urls(text: str) -> list[str]:
    """Each http or https address once, in order."""
    trimmed = (_without_punctuation(found) for found in _URL.findall(text))
    return list(dict.fromkeys(url for url in trimmed if url.partition("://")[2]))


def is_loopback(host: str) -> bool:
    """Whether a host is this machine, by its spelling alone."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _without_punctuation(url: str) -> str:
    while True:
        url = url.rstrip(_PUNCTUATION)
        last = url[-1]
        # A bracket that the address itself opened is part of it, as in wiki/Mercury_(planet).
        if last not in _OPENER or url.count(last) <= url.count(_OPENER[last]):
            return url
        url = url[:-1]
