"""Worries and clinicians' reminders, on their way into the agenda of the health domain and no other."""

from collections.abc import Sequence
from dataclasses import dataclass

from psos.core.door import Door
from psos.core.governance.guard import Guard
from psos.core.governance.policy import Deed
from psos.core.identity.profile import HEALTH, Action
from psos.core.schedule.agenda import Agenda, Item
from psos.core.sources import Excerpt
from psos.core.tasks.acts import HealthNote
from psos.core.tasks.docket import Docket
from psos.core.tasks.gateway import Gateway
from psos.text.times import When
from psos.vault.vault import Domain

WORRY = "To ask at my next visit: "
CONFIRM = "A health reminder is set only once you confirm that it is what your clinician said."


def kept_in(agenda: Agenda, health: Domain) -> list[Item]:
    return agenda.items.all("open", "ringing", domains=[health])


def reminder_text(quote: Excerpt) -> str:
    return f"“{' '.join(quote.text.split()).lstrip('-*• ')}” ({quote.source.name})"


@dataclass(frozen=True)
class HealthNotes:
    door: Door
    docket: Docket
    guard: Guard
    gateway: Gateway
    agenda: Agenda

    def records(self) -> list[Excerpt]:
        """Each as a whole."""
        self._require_home()
        return [self.door.whole(source) for source in self.door.sources() if source.domain == HEALTH]

    def kept(self) -> list[Item]:
        self._require_home()
        self.guard.judge(Deed(Action.READ), [self.docket.home], part="agenda")
        return kept_in(self.agenda, self.docket.home)

    def propose_worry(self, words: str) -> str:
        return self._propose(Item(what="todo", text=WORRY + self._owners(words)))

    def propose_reminder(self, instruction: Excerpt | str, when: When, cautions: Sequence[str]) -> str:
        """Its words are a record's or the owner's, and so no dose in it can be the agent's."""
        if isinstance(instruction, str):
            item = Item(what="reminder", text=self._owners(instruction), when=when)
            return self._propose(item, CONFIRM, cautions)
        source = instruction.source
        if self.door.whole(source).slice(instruction.start, instruction.end).text != instruction.text:
            raise self.guard.refusal(Action.WRITE, "That instruction is not in the record.")
        self.docket.sources.add(source.document)
        item = Item(what="reminder", text=reminder_text(instruction), when=when)
        return self._propose(item.but(sources=frozenset({source.document})), CONFIRM, cautions)

    def _owners(self, words: str) -> str:
        if not self.docket.owner_said(words):
            raise self.guard.refusal(Action.WRITE, f"“{words[:60]}” is not from your own words.")
        return words

    def _propose(self, item: Item, must_ask: str = "", cautions: Sequence[str] = ()) -> str:
        self._require_home()
        item = item.but(domain=HEALTH, agent=self.docket.task.agent)
        return self.gateway.propose(
            HealthNote(item=item, must_ask=" ".join((must_ask, *cautions)).strip())
        ).id

    def _require_home(self) -> None:
        if self.docket.task.domain != HEALTH:
            raise self.guard.refusal(
                Action.READ, "Health work is done only in the health domain. Include it."
            )
