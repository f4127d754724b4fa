"""Setting up the owner's own model server, which must pass the same test as any model."""

import math

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.self_test import self_test
from psos.agents.answering.settings import logistic
from psos.app.doors import Doors
from psos.core.door import Door
from psos.core.governance.audit import OWNER
from psos.core.governance.constitution import Purpose
from psos.core.governance.credentials import Account
from psos.core.inference.jobs import Role
from psos.core.inference.remote.server import ACCOUNT, ModelServer, Offer, address_of, key_of, model_named
from psos.errors import PsosError
from psos.progress import Watch


class ServerSetup:
    def __init__(self, doors: Doors) -> None:
        self._doors, self._models, self._governance = doors, doors.models, doors.governance
        self._credentials = doors.governance.credentials

    def current(self) -> ModelServer | None:
        return self._models.server()

    def domains(self) -> list[str]:
        """Those that the constitution allows for it."""
        purposes = self._governance.charter.current().constitution.purposes
        domains = self._doors.records.vault.domains()
        return [d.name for d in domains if Purpose.SERVER in purposes(d.name, d.compartment)]

    def set(self, address: str, model: str, key: str, watch: Watch, is_private: bool = False) -> ModelServer:
        """If it fails its test, the server that was set before stays."""
        key = key_of(key)
        typed = ModelServer(address=address_of(address, is_private), model=model_named(model))
        server = self._tested(typed.but(has_key=bool(key)), key, watch)
        self._governance.audit.record(OWNER, "set model server", model=server.fingerprint)
        self._forget_key()
        if key:
            self._credentials.keep(Account(name=ACCOUNT, host=server.address, agents=(OWNER,)), key)
        self._models.set_server(server)
        return server

    def test(self, watch: Watch) -> ModelServer:
        server = self._required()
        key = self._credentials.lease(ACCOUNT, OWNER, "test").redeem("test") if server.has_key else ""
        tested = self._tested(server, key, watch)
        if self.current() == server:  # the owner may have changed it meanwhile
            self._models.set_server(tested)
        return tested

    def turn(self, on: bool) -> ModelServer:
        server = self._required().but(is_on=on)
        self._governance.audit.record(OWNER, f"turn model server {'on' if on else 'off'}")
        self._models.set_server(server)
        return server

    def remove(self) -> None:
        self._required()
        self._governance.audit.record(OWNER, "remove model server")
        self._models.set_server(None)
        self._forget_key()

    def _tested(self, server: ModelServer, key: str, watch: Watch) -> ModelServer:
        from psos.core.inference.remote.client import sounded_out

        if Role.CHAT not in (models := self._models.active()):
            raise PsosError("Add a model on this computer first. It does all that the server may not.")
        server = sounded_out(server, key, watch)
        result = self_test(self._doors.trial(models, watch, Offer(server, frozenset(), key)))
        if not result.passed:
            raise PsosError(f"{server} failed its test ({result})")
        return server.but(test=str(result), confidence_shift=round(result.shift, 2))

    def _required(self) -> ModelServer:
        if server := self.current():
            return server
        raise PsosError("No server is set. Set one with `psos model server set ADDRESS MODEL`.")

    def _forget_key(self) -> None:
        if ACCOUNT in self._credentials.accounts():
            self._credentials.remove(ACCOUNT)


def standing(server: ModelServer, domains: list[str]) -> list[str]:
    """What it is used for, in the owner's words."""
    if not server.is_on:
        use = "It is turned off, so nothing is sent to it."
    elif domains:
        use = f"It is used for requests that keep to these domains: {', '.join(domains)}."
    else:
        use = "Nothing is sent to it yet. In your constitution, allow a domain to be used for your server."
    unweighed = "It gives no token probabilities, so short answers from documents are still written here."
    return [server.test, use, *[unweighed] * (not server.gives_probabilities)]


def byline(door: Door) -> tuple[str, ...]:
    return (f"Written by your server: {door.server}.",) if door.server else ()


def credited(answer: Answer, door: Door) -> Answer:
    """If the server wrote it, it says so, and is no surer than the server's own test allows."""
    if not door.server or answer.status is Status.DECLINED:
        return answer
    sure, local = answer.confidence, float(str(door.release.settings["confidence_shift"]))
    if 0 < sure < 1 and door.server.confidence_shift < local:
        sure = logistic(math.log(sure / (1 - sure)) + door.server.confidence_shift - local)
    return answer.but(confidence=sure, note=" ".join(filter(None, [answer.note, *byline(door)])))
