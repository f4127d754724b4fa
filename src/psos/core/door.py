"""The one door. All that an agent reads, computes or asks of a model passes policy, budget and audit here."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from psos.core.governance.budgets import Amounts
from psos.core.governance.constitution import Purpose
from psos.core.governance.guard import Guard
from psos.core.governance.policy import Deed, Denied, Verdict
from psos.core.identity.profile import Action
from psos.core.inference.jobs import Choice, Prompt, Reply, Role, Span
from psos.core.inference.models import Lineup
from psos.core.inference.remote.outlet import Outlet
from psos.core.inference.remote.server import ModelServer
from psos.core.memory.memories import Memories
from psos.core.memory.memory import Memory
from psos.core.release.release import Release
from psos.core.sources import Excerpt, Findings, Found, Labelled, Source
from psos.core.tables.sheet import Sheet
from psos.progress import Watch
from psos.text.chains import Chain
from psos.vault.dossiers import digest_of
from psos.vault.library.documents import Document
from psos.vault.library.library import Library, Scope
from psos.vault.rows import PassageRow
from psos.vault.vault import Domain

Value = str | Labelled


class Door:
    """One agent's handle, for one request of the owner."""

    def __init__(
        self,
        release: Release,
        guard: Guard,
        library: Library,
        scope: Scope,
        lineup: Lineup,
        memories: Memories,
    ) -> None:
        self.release, self.agent = release, guard.agent
        self.watch: Watch = lineup.watch
        self.prompt_tokens = 0
        self.derived_from: set[str] = set()  # the documents whose text has gone into a prompt
        self._guard, self._library, self._lineup, self._memories = guard, library, lineup, memories
        self._scope = scope if scope.domains else self._narrowed(scope)
        self._outlet = Outlet(lineup.offer, guard, library, self._scope)

    @property
    def server(self) -> ModelServer | None:
        """The owner's, if it has written anything for this request."""
        return self._outlet.wrote

    @property
    def domains(self) -> list[str]:
        return [domain.name for domain in self._library.domains(self._scope)]

    def held_tools(self) -> tuple[str, ...]:
        return self._guard.law().agent.scope.tools

    def use(self, value: Value) -> str:
        """The bare text. Whatever this request makes then derives from its documents."""
        if isinstance(value, str):
            return value
        self.derived_from |= value.documents
        return value.text

    def count(self) -> int:
        self._pass(Action.READ, self._library.domains(self._scope), part="count")
        return self._library.count(self._scope)

    def sources(self) -> list[Source]:
        self._pass(Action.READ, self._library.domains(self._scope), part="titles")
        return [Source.of(document) for document in self._library.documents(self._scope)]

    def search(self, query: str, limit: int, within: Sequence[Source] = ()) -> Findings:
        domains = self._library.domains(self._scope)
        self._pass(Action.READ, domains, query=" ".join(domain.digest(query) for domain in domains))
        embedder = replace(self._lineup.searcher(), embed=self.embed_as_library)
        narrowed = {"documents": tuple(self._granted(source).id for source in within)} if within else {}
        results = self._library.search(
            query, self._scope.model_copy(update=narrowed), embedder, limit, self._withholds
        )
        found = (
            Found(_excerpt(Source.of(hit.document), hit.passage), hit.score, hit.closeness)
            for hit in results.hits
        )
        return Findings(tuple(found), results.rarity)

    def passages(self, source: Source) -> list[Excerpt]:
        document = self._opened(Action.READ, source)
        return [_excerpt(source, row) for row in self._library.opened(document).passages(document.id)]

    def whole(self, source: Source) -> Excerpt:
        document = self._opened(Action.READ, source)
        return Excerpt(source, 0, self._library.opened(document).text(document.id))

    def sheets(self, source: Source) -> list[Sheet]:
        """A document's tables, ready to calculate with."""
        home = self._library.opened(document := self._opened(Action.CALCULATE, source))
        text = home.text(document.id)
        return [Sheet(source, table, text) for table in home.tables(document.id)]

    def memories(self) -> list[Memory]:
        """What this agent believes, in the domains of this request that may be used for memory."""
        constitution = self._guard.law().constitution
        domains = [
            domain
            for domain in self._library.domains(self._scope)
            if Purpose.MEMORY in constitution.purposes(domain.name, domain.compartment)
        ]
        if found := [m for m in self._memories.believed(domains) if m.keeper == self._guard.agent]:
            self._pass(Action.READ, domains, part="memories")
        return found

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        self._pass(Action.INFER, model=self._lineup.model(Role.EMBEDDING).fingerprint)
        return self._lineup.embedder().embed(texts)

    @property
    def is_multilingual(self) -> bool:
        return self._lineup.searcher().is_multilingual

    def embed_as_library(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """By the embedder of the library's index, which may know more languages."""
        if Role.SEARCH not in self._lineup.models:
            return self.embed(texts)
        self._pass(Action.INFER, model=self._lineup.model(Role.SEARCH).fingerprint)
        return self._lineup.searcher().embed(texts)

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        self._pass(Action.INFER, model=self._lineup.model(Role.RERANKING).fingerprint)
        return self._lineup.rerank(query, tuple(texts))

    def point(self, question: str, texts: Sequence[str]) -> list[Span]:
        self._pass(Action.INFER, model=self._lineup.model(Role.READING).fingerprint)
        return self._lineup.point(question, tuple(texts))

    def generate(
        self,
        program: str,
        values: dict[str, Value],
        on_partial: Callable[[Reply], None] | None = None,
        grammar: str = "",
        history: Sequence[tuple[str, Value]] = (),
    ) -> Reply:
        prompt = self._prompt(program, values, history)
        sampling = self.release.programs[program].sampling(grammar)
        reply = self._outlet.generate(program, prompt, sampling, self.derived_from, on_partial)
        reply = reply or self._lineup.generate(prompt, sampling, on_partial)
        self.prompt_tokens += reply.prompt_tokens
        self._guard.spend(Amounts(tokens=reply.prompt_tokens + len(reply.logprobs)))
        return reply

    def choose(self, program: str, values: dict[str, Value], choices: Sequence[str]) -> Choice:
        choice = self._lineup.choose(self._prompt(program, values), tuple(choices))
        self.prompt_tokens += choice.prompt_tokens
        self._guard.spend(Amounts(tokens=choice.prompt_tokens))
        return choice

    def fitted(self, name: str, fit: Callable[[], Chain]) -> Chain:
        """A small model made from the release's own examples, and kept under this name."""
        return self._lineup.engine.fits.get(name, fit)

    def embedded(self, examples: str, fit: Callable[[], NDArray[np.float32]]) -> NDArray[np.float32]:
        """What `fit` makes by embedding the release's own `examples`. It is kept for each embedder."""
        named = f"{self._lineup.model(Role.EMBEDDING).fingerprint} {examples}"
        return self._lineup.engine.fits.matrix(digest_of(named.encode())[:16], fit)

    def prepare(self, program: str) -> None:
        """Load the model and read a program's fixed part, ahead of its first use."""
        blank: dict[str, Value] = dict.fromkeys(self.release.programs[program].names, "")
        nothing = replace(self.release.programs[program].sampling(), max_tokens=0)
        self._lineup.generate(self._prompt(program, blank), nothing)

    def _prompt(
        self, program: str, values: dict[str, Value], history: Sequence[tuple[str, Value]] = ()
    ) -> Prompt:
        if program not in self.release.programs:  # before the audit log repeats its name
            raise self._guard.refusal(Action.INFER, "The release holds no such program.")
        labelled = [
            value
            for value in (*values.values(), *(said for _, said in history))
            if isinstance(value, Labelled)
        ]
        documents = {document for value in labelled for document in value.documents}
        model = self._lineup.model(Role.CHAT).fingerprint
        domains = set(self._library.homes(documents).values())
        self._pass(
            Action.INFER, list(domains), model=model, program=program, documents=" ".join(sorted(documents))
        )
        texts = {name: self.use(value) for name, value in values.items()}
        earlier = [(question, self.use(answer)) for question, answer in history]
        guidance = self._guidance() if self.release.programs[program].guided else ""
        return self.release.programs[program].render(program, texts, earlier, guidance)

    def _guidance(self) -> str:
        law = self._guard.law()
        goal = f"The owner's goal for you: {law.agent.goals.owner}" if law.agent.goals.owner else ""
        return f"{law.constitution.guidance} {goal}".strip()

    def _granted(self, source: Source) -> Document:
        """The document behind a label, which an agent could have made up."""
        if self._scope.documents == () or source.document in self._scope.documents:
            for document in self._library.documents(
                self._scope.model_copy(update={"documents": (source.document,)})
            ):
                return document
        raise self._guard.refusal(Action.READ, "That document is not among those that this question may use.")

    def _opened(self, action: Action, source: Source) -> Document:
        document = self._granted(source)
        self._pass(action, self._library.domains(Scope(domains=(document.domain,))), documents=document.id)
        return document

    def _pass(self, action: Action, domains: Sequence[Domain] = (), **facts: str) -> None:
        if (ruling := self._guard.judge(Deed(action), domains, None, **facts)).verdict is Verdict.ASK:
            self._must_ask(ruling.why)

    def _withholds(self, passage: PassageRow) -> bool:
        return False

    def _must_ask(self, why: str) -> None:
        """Only reading can need leave here, and the owner's own question about their library gives it."""

    def _narrowed(self, scope: Scope) -> Scope:
        """A request that names no domain gets those that the agent may use for its purpose."""
        law, usual = self._guard.law(), self._library.domains(scope)
        permitted = tuple(
            domain.name
            for domain in usual
            if law.agent.covers(domain.name)
            and self._guard.purpose in law.constitution.purposes(domain.name, False)
        )
        if not any(law.agent.covers(domain.name) for domain in usual):
            raise Denied(f"The {self.agent} agent may read no domain. Give it one on the Agents page.")
        if not permitted:
            raise Denied(f"Your constitution lets no domain be used for {self._guard.purpose}.")
        return scope if len(permitted) == len(usual) else scope.but(domains=permitted)


def _excerpt(source: Source, passage: PassageRow) -> Excerpt:
    return Excerpt(source, passage.start, passage.text, passage.heading)
