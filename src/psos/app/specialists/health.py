"""The owner's view of their health records. It is read afresh each time, so there is no copy to protect."""

from dataclasses import dataclass

from psos.agents.specialists.health import explaining, limits, papers, timeline, visit
from psos.agents.specialists.health.instructions import Instruction, instructions
from psos.agents.specialists.health.settings import Settings
from psos.app.asking import checked
from psos.app.doors import Doors
from psos.app.tasks import Brief, Tasks
from psos.core.health.notes import kept_in
from psos.core.identity.profile import HEALTH
from psos.core.schedule.agenda import Item
from psos.core.sources import Excerpt, Source
from psos.core.tasks.task import Step, Task
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope

SCOPE = Scope(domains=(HEALTH,))


@dataclass(frozen=True)
class Chart:
    records: int
    entries: list[timeline.Entry]
    questions: list[visit.Question]
    instructions: list[Instruction]
    reminders: list[Item]
    unread: list[str]


class Health:
    def __init__(self, doors: Doors, tasks: Tasks) -> None:
        self._doors, self._tasks = doors, tasks

    def chart(self, watch: Watch) -> Chart:
        read, kept = self._papers(watch), self._kept()
        return Chart(
            len(read),
            timeline.timeline(read),
            visit.questions(read, kept, Settings.of(self._doors.releases.base).change),
            instructions(read),
            [item for item in kept if item.what == "reminder"],
            papers.unread(read),
        )

    def explain(self, typed: str, watch: Watch, agent: str = HEALTH) -> explaining.Explanation:
        """A term, or a question about one. What is neither, and beyond the agent's limits, is refused."""
        glossary = explaining.glossary_of(Settings.of(self._doors.releases.base).glossary)
        term = explaining.term_in(typed := checked(typed), glossary) or typed
        if len(typed.split()) > explaining.MOST_WORDS:
            pointer, refusal = self.screen(typed, watch, agent)
            if pointer or (refusal and not explaining.meaning_of(term, glossary)):
                raise PsosError(pointer or refusal)
        return explaining.explain(term, self._papers(watch), glossary)

    def screen(self, text: str, watch: Watch, agent: str = HEALTH) -> tuple[str, str]:
        """The pointer to urgent care, and the refusal, that it would get. Either may be ""."""
        door = self._doors.open(SCOPE, watch, agent)
        return limits.urgent(door, text := checked(text)), limits.declined(door, text)

    def open_worry(self, worry: str, agent: str = HEALTH) -> Task:
        return self._open(worry := checked(worry), agent, "health_worry", worry=worry)

    def open_reminder(self, words: str, agent: str = HEALTH, instruction: str = "", when: str = "") -> Task:
        """`instruction` is the key of one in the records. Without it, the `words` must say whose it is."""
        request = " ".join(filter(None, (words or f"Remind me of instruction {instruction}", when)))
        return self._open(request, agent, "health_reminder", instruction=instruction, when=when)

    def remove(self, item: str) -> Item:
        if not (found := next((kept for kept in self._kept() if kept.id == item.strip().lower()), None)):
            raise PsosError(f"There is no worry or health reminder “{item}”.")
        self._doors.records.agenda.items.remove(found.id)
        return found

    def _open(self, request: str, agent: str, tool: str, **given: str) -> Task:
        step = Step(tool=tool, words=request, arguments={slot: text for slot, text in given.items() if text})
        return self._tasks.open(request, Brief(agent=agent, domain=HEALTH, scope=SCOPE), step)

    def _kept(self) -> list[Item]:
        records = self._doors.records
        return kept_in(records.agenda, records.vault.domain(HEALTH))

    def _papers(self, watch: Watch) -> list[papers.Paper]:
        library, read = self._doors.library, []
        for document in library.documents(SCOPE):
            watch.check()
            text = library.opened(document).text(document.id)
            read.append(papers.read(Excerpt(Source.of(document), 0, text)))
        return read
