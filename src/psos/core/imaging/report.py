"""What a study found, with all that is needed to run it again."""

from psos.core.imaging.protocol import Protocol
from psos.core.tasks.task import Grid
from psos.records import Record
from psos.vault.dossiers import Dossier

LIMITS = "It was computed on the CPU: no GPU is used. This is not a clinical reading."


class Section(Record):
    heading: str
    text: str = ""
    table: Grid | None = None
    figure: str = ""  # the digest of a PNG that is attached to the report


class Report(Dossier):
    """Its parent is the task that made it."""

    kind = "imaging report"
    heading: str
    summary: str
    protocol: Protocol
    sections: tuple[Section, ...]
    assumed: tuple[str, ...] = ()
    inputs: dict[str, str]  # by path: the file's SHA-256
    libraries: str
    fingerprint: str  # of every table, figure and result
    repeats: str = ""  # the report that it ran again

    @property
    def title(self) -> str:
        return self.heading

    @property
    def provenance(self) -> str:
        seed, short = self.protocol.seed, self.fingerprint[:12]
        return f"Seed {seed}; {self.libraries}; fingerprint {short}. {LIMITS}"
