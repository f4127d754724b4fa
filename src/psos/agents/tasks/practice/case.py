"""One step that the owner works on: its key, their folder, and what can be found about the two."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from psos.agents.learning.tutor.secrecy import gives_away
from psos.agents.tasks.practice.answers import secrets_of
from psos.agents.tasks.practice.methods import Method, Methods
from psos.agents.tools.job import Job
from psos.agents.tools.reading import DOCUMENTS
from psos.core.tasks.assignment import Way
from psos.core.tasks.key import Key, Since
from psos.core.tasks.practice_door import PracticeDoor
from psos.errors import Cancelled, Halted, PsosError
from psos.text.plain import decoded


@dataclass(frozen=True)
class Case:
    door: PracticeDoor
    key: Key

    @cached_property
    def job(self) -> Job:
        return Job(self.door, self.door.docket.step)

    @cached_property
    def since(self) -> Since:
        return self.door.since(self.key)

    @cached_property
    def method(self) -> Method | None:
        """None for work that the owner judges."""
        return None if self.key.way is Way.JUDGED else Methods.of(self.door.release).tools[self.key.tool]

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {path.casefold(): path for path in self.since.now}

    def spelt(self, path: str) -> str:
        """The file that now has this path, in whatever letter case, or ""."""
        return path if path in self.since.now else self._spellings.get(path.casefold(), "")

    def text(self, name: str, data: bytes) -> str | None:
        """None if it holds no text, or is not of the format that its name says."""
        try:
            if name.lower().endswith(DOCUMENTS):
                return self.door.content_of(name, data).text
            return decoded(name, data).text
        except (Cancelled, Halted):
            raise
        except PsosError:
            return None

    def text_now(self, path: str) -> str | None:
        return self.text(path, self.door.files.data(path))

    def safe(self, lines: Iterable[str]) -> tuple[str, ...]:
        """Those that do not give the answer away."""
        exercises = secrets_of(self.key)
        return tuple(line for line in lines if line and not any(gives_away(line, e) for e in exercises))
