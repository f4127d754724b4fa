"""The owner's server: where it is, and what its test showed."""

import hashlib
import ipaddress
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from pydantic import Field, JsonValue

from psos.errors import PsosError
from psos.records import Record
from psos.text.addresses import is_loopback

ACCOUNT = "model server"  # with a space, so that it is no web host's
MOST_CHARS = 300
# Those of homes, offices and private overlay networks.
PRIVATE = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7")


class ModelServer(Record):
    address: str
    model: str
    has_key: bool = False
    is_on: bool = True
    extras: dict[str, JsonValue] = Field(default_factory=dict)  # optional parts of a request that it takes
    gives_probabilities: bool = False
    test: str = ""
    confidence_shift: float = 0.0

    @property
    def host(self) -> str:
        return urlsplit(self.address).hostname or ""

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(f"{self.address} {self.model}".encode()).hexdigest()[:16]

    def __str__(self) -> str:
        return f"{self.model} at {self.host}"


@dataclass(frozen=True)
class Offer:
    """The server, for one request."""

    server: ModelServer
    homes: frozenset[str]  # the domains that the request's own words and files belong to
    trial_key: str | None = None  # set while it is tested, on cases that hold nothing of the owner's
    documents: frozenset[str] = frozenset()  # that it had drawn on before this door opened
    stands: Callable[[], bool] = lambda: True  # asked each time, so that turning it off takes effect at once


def address_of(typed: str, is_private: bool = False) -> str:
    """Where its API begins. `is_private` is the owner's word that plain http is safe on their network."""
    typed = typed.strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        parts, host, port = urlsplit(""), "", None
    is_plain = re.fullmatch(r"[\w.:-]+", host) and re.fullmatch(r"[\w./~%-]*", parts.path, re.ASCII)
    if not is_plain or parts.scheme not in ("", "http", "https") or port == 0 or len(typed) > MOST_CHARS:
        raise PsosError("That is not a server's address, such as https://models.example.org/v1.")
    if "@" in parts.netloc or parts.query:
        raise PsosError("The address must hold no user name, password or query. Give the key apart from it.")
    scheme = parts.scheme or ("http" if is_loopback(host) or _is_private(host) else "https")
    if scheme == "http" and not is_loopback(host):
        if not _is_private(host):
            raise PsosError("Use https. Plain http is only for this computer, or a private IP address.")
        if not is_private:
            raise PsosError(
                f"Over plain http, others on the network can read what goes to {host}. "
                "Use https, or confirm that you trust the network (--trust-network)."
            )
    path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}{f':{port}' if port else ''}{path}"


def model_named(typed: str) -> str:
    if not (name := typed.strip()) or not name.isprintable() or len(name) > MOST_CHARS:
        raise PsosError("Give the model's name as the server knows it, such as qwen3:32b.")
    return name


def key_of(typed: str) -> str:
    if not re.fullmatch(r"[!-~]{0,4000}", key := typed.strip()):
        raise PsosError("The key holds spaces or other characters that cannot be sent.")
    return key


def _is_private(host: str) -> bool:
    """By its number alone, since a name can come to mean any machine."""
    try:
        return any(ipaddress.ip_address(host) in ipaddress.ip_network(network) for network in PRIVATE)
    except ValueError:
        return False
