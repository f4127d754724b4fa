"""Ed25519 signatures: the owner's on policies, constitutions and profiles, and a key for each agent."""

from typing import Generic, TypeVar

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from psos.errors import PsosError
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.keys import Keys
from psos.vault.store import Store

R = TypeVar("R", bound=Record)


class Forged(PsosError):
    pass


class Signed(Record):
    body: str  # the very JSON that was signed
    signature: bytes


class Signer:
    def __init__(self, keys: Keys, holder: str = "owner") -> None:
        self._keys, self.purpose = keys, f"signing key of {holder}"

    def of_agent(self, identity: str) -> "Signer":
        return Signer(self._keys, f"agent {identity}")

    @property
    def public_key(self) -> str:
        return self._key().public_key().public_bytes_raw().hex()

    def sign(self, subject: str, record: Record) -> Signed:
        """`subject` is signed too, so that one record cannot be passed off as another."""
        body = record.model_dump_json()
        return Signed(body=body, signature=self._key().sign(f"{subject}\n{body}".encode()))

    def open(self, subject: str, signed: Signed, shape: type[R]) -> R:
        try:
            self._key().public_key().verify(signed.signature, f"{subject}\n{signed.body}".encode())
        except InvalidSignature:
            raise Forged(f"The signature on the {subject} is not valid, so agents may do nothing.") from None
        return shape.model_validate_json(signed.body)

    def _key(self) -> Ed25519PrivateKey:
        return Ed25519PrivateKey.from_private_bytes(self._keys.derived(self.purpose))


class _Mark(Record):
    """Says that there was such an entry."""


class SignedEntries(Generic[R]):
    """Named records that the owner has signed. Each is verified whenever it differs from its last reading."""

    def __init__(self, system: Store, signer: Signer, kind: str, shape: type[R]) -> None:
        self._entries = Entries(system, f"signed {kind}", Signed)
        self._marks = Entries(system, f"once signed {kind}", _Mark)
        self._signer, self._kind, self._shape = signer, kind, shape
        self._verified: dict[str, tuple[Signed, R]] = {}

    def names(self) -> list[str]:
        return self._entries.names()

    def get(self, name: str) -> R | None:
        if not (signed := self._entries.get(name)):
            return None
        if not (known := self._verified.get(name)) or known[0] != signed:
            known = signed, self._signer.open(f"{self._kind} {name}", signed, self._shape)
            self._verified[name] = known
        return known[1]

    def ever_held(self, name: str) -> bool:
        """So that an entry which is lost does not fall back to a default that allows more."""
        return self._marks.get(name) is not None

    def remove(self, name: str) -> None:
        self._entries.remove(name)

    def put(self, name: str, record: R) -> None:
        self._entries.put(name, self._signer.sign(f"{self._kind} {name}", record))
        self._marks.put(name, _Mark())
