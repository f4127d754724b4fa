"""Releases that are each signed with one agent's key, and name their parent. Pure."""

import json
from datetime import date
from functools import cached_property

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from pydantic import ValidationError

from psos.core.identity.signing import Signer
from psos.core.lineages.published import Content, Published
from psos.core.release.kernel import digest
from psos.core.release.pins import fingerprint
from psos.errors import PsosError
from psos.records import Record

MOST_RELEASES = 200
ALTERED = "It was altered after it was signed"


class Refused(PsosError):
    def __init__(self, why: str) -> None:
        super().__init__(f"The lineage file is refused. {why}")


class Replayed(Refused):
    pass


class _Seal(Record):
    digest: str


class Sealed(Record):
    body: str  # canonical
    signature: str

    @property
    def digest(self) -> str:
        return digest(self.body.encode())


def canonical(value: object) -> str:
    """So that a file which an editor or a mail program has laid out anew is still the same."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


class Chain(Record):
    public_key: str
    sealed: tuple[Sealed, ...] = ()

    @property
    def key(self) -> str:
        return fingerprint(self.public_key)

    @cached_property
    def releases(self) -> tuple[Published, ...]:
        return tuple(Published.model_validate_json(each.body, strict=True) for each in self.sealed)

    @property
    def newest(self) -> Published:
        return self.releases[-1]

    def release(self, number: int) -> Published:
        if not 1 <= number <= len(self.sealed):
            raise PsosError(f"There is no release {number}. The newest is {len(self.sealed)}.")
        return self.releases[number - 1]

    def extended(self, content: Content, signer: Signer, today: date) -> "Chain":
        """Itself, if nothing has changed."""
        if self.sealed and self.newest.content == content:
            return self
        if len(self.sealed) >= MOST_RELEASES:
            raise PsosError(
                f"A lineage has up to {MOST_RELEASES} releases. Clone the agent to begin another."
            )
        parent = self.sealed[-1].digest if self.sealed else ""
        release = Published(number=len(self.sealed) + 1, parent=parent, made=today, content=content)
        body = canonical(release.model_dump(mode="json"))
        signed = signer.sign(self._subject, _Seal(digest=digest(body.encode())))
        sealed = Sealed(body=body, signature=signed.signature.hex())
        return Chain(public_key=self.public_key, sealed=(*self.sealed, sealed))

    def verified(self) -> "Chain":
        """Signatures first, so that nothing is interpreted which its key did not sign."""
        for number, each in enumerate(self.sealed, 1):
            if not self._has_signed(each):
                raise Refused(f"{ALTERED}: the signature on release {number} does not hold.")
        try:
            links = [(release.number, release.parent) for release in self.releases]
        except ValidationError:
            raise Refused(
                "A release is malformed, too long, or from a newer version of this program."
            ) from None
        if links != list(enumerate(["", *(each.digest for each in self.sealed[:-1])], 1)):
            raise Refused(f"{ALTERED}: releases are missing, repeated or out of order.")
        return self

    def require_in_line_with(self, held: "Chain") -> None:
        """It must be what is held, or go on from it."""
        for number, (mine, theirs) in enumerate(zip(self.sealed, held.sealed, strict=False), 1):
            if mine.body != theirs.body:
                raise Refused(f"It forks from the chain that you hold: its release {number} is another.")
        if (count := len(self.sealed)) < len(held.sealed):
            raise Refused(f"It is a downgrade: it ends at release {count}, and you hold {len(held.sealed)}.")

    def require_newer_than(self, held: "Chain") -> None:
        self.require_in_line_with(held)
        if len(self.sealed) == len(held.sealed):
            raise Replayed(f"It is a replay: you hold release {len(held.sealed)} already.")

    @property
    def _subject(self) -> str:
        return f"release of the lineage {self.public_key}"

    def _has_signed(self, sealed: Sealed) -> bool:
        message = f"{self._subject}\n{_Seal(digest=sealed.digest).model_dump_json()}"
        try:
            key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.public_key))
            key.verify(bytes.fromhex(sealed.signature), message.encode())
        except (InvalidSignature, ValueError):
            return False
        return True
