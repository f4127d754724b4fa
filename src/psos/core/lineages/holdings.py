"""The chains that this vault has given and taken, and which agent follows which."""

import threading
import time

from psos.core.governance.audit import OWNER, Audit
from psos.core.identity.profile import Profile
from psos.core.identity.signing import SignedEntries, Signer
from psos.core.lineages.chain import Chain, Refused
from psos.core.release.pins import Pins, fingerprint
from psos.records import Record
from psos.vault.store import Store


class Held(Record):
    chain: Chain
    arrived: float  # when it last grew, by our own clock


class Ties(Record):
    """An agent's, with the world outside."""

    upstream: str = ""  # a key
    folder: str = ""  # that is followed
    checked: float = 0.0
    problem: str = ""  # that the last look at the folder found
    stays_on: int = 0  # a release, after which none is offered
    put_off: float = 0.0  # until then, Today does not mention its offers
    outlet: str = ""  # the folder that it last published to


class Holdings:
    def __init__(self, system: Store, signer: Signer, audit: Audit, pins: Pins) -> None:
        self.lock = threading.RLock()
        self._taken = SignedEntries(system, signer, "lineage taken", Held)
        self._given = SignedEntries(system, signer, "lineage given", Chain)
        self._ties = SignedEntries(system, signer, "lineage ties", Ties)
        self._audit, self._pins = audit, pins

    def held(self, key: str) -> Held | None:
        return self._taken.get(key)

    def admit(self, chain: Chain, again: bool = False, trusted: str = "") -> None:
        """Raises unless it may be taken. With `again`, it may be the very chain that is held."""
        if chain.key != trusted and not self._pins.trusts(chain.key):
            raise Refused(
                f"It is signed by an unknown key, {chain.key}. If its maker tells you the same fingerprint "
                "by another way, trust that key first."
            )
        if held := self.held(chain.key):
            (chain.require_in_line_with if again else chain.require_newer_than)(held.chain)

    def take(self, chain: Chain, again: bool = False) -> None:
        with self.lock:
            self.admit(chain, again)
            if not (held := self.held(chain.key)) or len(held.chain.sealed) < len(chain.sealed):
                self._audit.record(OWNER, "import lineage", key=chain.key, number=str(len(chain.sealed)))
                self._taken.put(chain.key, Held(chain=chain, arrived=time.time()))

    def given(self, agent: Profile) -> Chain:
        return self._given.get(fingerprint(agent.public_key)) or Chain(public_key=agent.public_key)

    def give(self, agent: Profile, chain: Chain) -> None:
        """Before it is written anywhere, so that the agent never signs two releases of one number."""
        self._audit.record(OWNER, "export lineage", agent=agent.name, number=str(len(chain.sealed)))
        self._given.put(chain.key, chain)

    def ties(self, agent: Profile) -> Ties:
        return self._ties.get(agent.identity) or Ties()

    def tie(self, agent: Profile, **changes: object) -> Ties:
        with self.lock:
            self._ties.put(agent.identity, ties := self.ties(agent).but(**changes))
        return ties
