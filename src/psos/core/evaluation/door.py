"""The door of a skill on trial. It can change nothing, and what it has done once it only recalls."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from psos.core.door import Value
from psos.core.evaluation.case import Aspect, Case
from psos.core.governance.constitution import Purpose
from psos.core.governance.guard import Governance, Guard
from psos.core.identity.profile import Action
from psos.core.inference.jobs import Choice, Prompt, Reply, Span
from psos.core.inference.models import Lineup
from psos.core.learning.door import StudyDoor
from psos.core.memory.memories import Memories
from psos.core.release.release import Release
from psos.core.sources import Excerpt, Findings, Found, Source
from psos.text.terms import terms
from psos.vault.library.library import Library, Scope
from psos.vault.rows import PassageRow
from psos.vault.vault import Domain

T = TypeVar("T")
STAND_IN = Source("", "", "notes.txt", "Notes", date.min)


@dataclass
class Rig:
    """What all the doors of one run share."""

    governance: Governance
    library: Library
    lineup: Lineup
    memories: Memories
    agent: str
    home: Domain
    recalled: dict[Hashable, Any] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)  # the actions that were taken
    calls: int = 0  # of the chat model


class TrialDoor(StudyDoor):
    def __init__(self, rig: Rig, release: Release, case: Case | None = None) -> None:
        watch, scope = rig.lineup.watch, Scope(domains=(rig.home.name,))
        guard = Guard(rig.governance, rig.agent, Purpose.PRACTICE, [rig.home], watch, release=release.id)
        guard.is_metered = case is not None  # the run's own allowance bounds the making of cases
        super().__init__(release, guard, rig.library, scope, rig.lineup, rig.memories)
        self.tokens = 0  # written, whether now or recalled
        self._rig, self._passages = rig, case.passages if case else ()
        self._withheld = case.place if case and case.aspect is Aspect.MISSING else None

    def count(self) -> int:
        return len(self._passages) or self._once("count", super().count)

    def search(self, query: str, limit: int, within: Sequence[Source] = ()) -> Findings:
        if self._passages:
            return self._among_its_own(query, limit)
        search, key = super().search, ("search", query, limit, tuple(within), self._withheld)
        return self._once(key, lambda: search(query, limit, within))

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return np.array(self._each("embed", texts, super().embed))

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        rerank = super().rerank
        return self._each(("rerank", query), texts, lambda new: rerank(query, new))

    def point(self, question: str, texts: Sequence[str]) -> list[Span]:
        point = super().point
        return self._each(("point", question), texts, lambda new: point(question, new))

    def generate(
        self,
        program: str,
        values: dict[str, Value],
        on_partial: Callable[[Reply], None] | None = None,
        grammar: str = "",
        history: Sequence[tuple[str, Value]] = (),
    ) -> Reply:
        generate, key = super().generate, (*self._asked(program, values), grammar, tuple(history))
        if self.release.programs[program].temperature:
            self._rig.recalled.pop(key, None)
        reply = self._once(key, lambda: generate(program, values, None, grammar, history))
        self.tokens += len(reply.logprobs)
        return reply

    def choose(self, program: str, values: dict[str, Value], choices: Sequence[str]) -> Choice:
        choose, key = super().choose, (*self._asked(program, values), tuple(choices))
        return self._once(key, lambda: choose(program, values, choices))

    def run_python(self, code: str) -> str:
        run = super().run_python
        return self._once(("python", code), lambda: run(code))

    def _asked(self, program: str, values: dict[str, Value]) -> tuple[Hashable, ...]:
        """By the prompt itself, so that a change which this request is not shown costs nothing."""
        own, texts = self.release.programs[program], {name: self.use(value) for name, value in values.items()}
        return own.render(program, texts).messages, own.lead, own.sampling()

    def _prompt(
        self, program: str, values: dict[str, Value], history: Sequence[tuple[str, Value]] = ()
    ) -> Prompt:
        self._rig.calls += 1
        return super()._prompt(program, values, history)

    def _pass(self, action: Action, domains: Sequence[Domain] = (), **facts: str) -> None:
        self._rig.used.add(action)
        super()._pass(action, domains, **facts)

    def _withholds(self, passage: PassageRow) -> bool:
        if not (place := self._withheld) or passage.document != place.document:
            return False
        return passage.start < place.end and place.start < passage.start + len(passage.text)

    def _among_its_own(self, query: str, limit: int) -> Findings:
        vectors = self.embed([query, *self._passages])
        closeness = (vectors[1:] @ vectors[0]).tolist()
        found = [
            Found(Excerpt(STAND_IN, 0, text), near / max(*closeness, 1e-6), near)
            for text, near in zip(self._passages, closeness, strict=True)
        ]
        return Findings(
            tuple(sorted(found, key=lambda f: -f.score)[:limit]), dict.fromkeys(terms(query), 0.7)
        )

    def _once(self, key: Hashable, work: Callable[[], T]) -> T:
        self.watch.check()
        if key not in self._rig.recalled:
            self._rig.recalled[key] = work()
        result: T = self._rig.recalled[key]
        return result

    def _each(self, key: Hashable, texts: Sequence[str], work: Callable[[list[str]], Any]) -> list[Any]:
        self.watch.check()
        recalled = self._rig.recalled
        if new := [text for text in dict.fromkeys(texts) if (key, text) not in recalled]:
            recalled.update({(key, text): result for text, result in zip(new, work(new), strict=True)})
        return [recalled[key, text] for text in texts]
