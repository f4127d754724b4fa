"""The one way out to the server. Whatever it turns down is left to the local model.

A grammar and a scored choice never leave: code relies on both being exact, and servers may ignore the
one, and show too few probabilities for the other.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from psos.core.governance.audit import OWNER
from psos.core.governance.budgets import Amounts
from psos.core.governance.guard import Guard
from psos.core.governance.policy import Reach, kept_from_server
from psos.core.inference.jobs import Prompt, Reply, Sampling
from psos.core.inference.remote.server import ACCOUNT, ModelServer, Offer
from psos.errors import PsosError
from psos.vault.library.library import Library, Scope
from psos.vault.vault import Domain

USE = "use model server"
WEIGHED = ("answer",)  # programs whose tokens' probabilities go into a stated confidence


@dataclass
class Outlet:
    _offer: Offer | None
    _guard: Guard
    _library: Library
    _scope: Scope
    wrote: ModelServer | None = None  # once any of its words have been passed on

    def generate(
        self,
        program: str,
        prompt: Prompt,
        sampling: Sampling,
        documents: Collection[str],
        on_partial: Callable[[Reply], None] | None,
    ) -> Reply | None:
        """`documents` are all that the request has drawn on."""
        if not self._offer or sampling.grammar or not self._offer.stands():
            return None
        from psos.core.inference.remote import client, completion

        server, trial_key, before = self._offer.server, self._offer.trial_key, self.wrote
        prompt, dropped = completion.fitted(prompt)
        is_weighed = program in WEIGHED and trial_key is None
        if completion.is_too_long(prompt) or (is_weighed and not server.gives_probabilities):
            return None
        domains = self._cleared(self._offer, documents) if trial_key is None else []
        if domains is None:
            return None
        ids = " ".join(sorted(domain.id for domain in domains))
        self._guard.record(USE, model=server.fingerprint, program=program, domains=ids)

        def show(partial: Reply) -> None:
            self.wrote = server
            if on_partial:
                on_partial(replace(partial, dropped=dropped))

        key = self._key(server) if trial_key is None else trial_key
        reply = client.generate(server, key, prompt, sampling, self._guard.watch, show)
        if not reply or (is_weighed and not reply.logprobs):
            self.wrote = before
            return None if trial_key is None else Reply("")  # the local model does not sit its test for it
        self.wrote = server
        if not reply.logprobs:  # by which written tokens are otherwise counted
            self._guard.spend(Amounts(tokens=len(reply.text) // completion.CHARS_PER_TOKEN))
        return replace(reply, dropped=dropped)

    def _cleared(self, offer: Offer, documents: Collection[str]) -> list[Domain] | None:
        """Every domain of the request, if each may go to the server."""
        homes = self._library.homes(documents := {*documents, *offer.documents})
        own = self._library.domains(Scope(domains=tuple(offer.homes)))
        domains = list(dict.fromkeys([*own, *self._library.domains(self._scope), *homes.values()]))
        reaches = [Reach(domain.name, domain.compartment, included=True) for domain in domains]
        is_traced = len(homes) == len(documents)
        is_kept = kept_from_server(self._guard.law(), offer.server.host, reaches)
        return domains if is_traced and not is_kept else None

    def _key(self, server: ModelServer) -> str:
        if not server.has_key:
            return ""
        credentials = self._guard.governance.credentials
        if not (account := credentials.accounts().get(ACCOUNT)) or account.host != server.address:
            raise PsosError("The key to your model server has been removed. Set the server up again.")
        return credentials.lease(ACCOUNT, OWNER, USE).redeem(USE)
