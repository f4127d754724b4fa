"""What a study is given, and where it writes down what it finds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from psos.core.imaging.arrays import Array
from psos.core.imaging.formats import decoded
from psos.core.imaging.pictures import Picture
from psos.core.imaging.protocol import Protocol
from psos.core.imaging.report import Section
from psos.core.tasks.task import Grid
from psos.progress import Watch
from psos.vault.dossiers import digest_of

Verdict = tuple[str, str]  # a heading and a summary


@dataclass(frozen=True)
class Result:
    stem: str  # of a name for its file
    suffix: str
    values: Array
    is_colour: bool = False


@dataclass
class Notebook:
    protocol: Protocol
    watch: Watch
    data: Callable[[str], bytes]
    files_in: Callable[[str], list[str]]  # the pictures in a folder, or the one that is named
    sections: list[Section] = field(default_factory=list)
    figures: list[bytes] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    inputs: dict[str, str] = field(default_factory=dict)

    def array(self, path: str) -> Array:
        self.inputs[path] = digest_of(data := self.data(path))
        return decoded(path, data)

    def picture(self, path: str) -> Picture:
        picture = Picture.of(path, self.array(path))
        self.assumed += picture.notes
        return picture

    def note(
        self,
        heading: str,
        text: str = "",
        header: Sequence[str] = (),
        rows: Iterable[Sequence[str]] = (),
        figure: bytes = b"",
    ) -> None:
        table = Grid(header=tuple(header), rows=tuple(map(tuple, rows))) if header else None
        self.figures += [figure] * bool(figure)
        digest = digest_of(figure) if figure else ""
        self.sections.append(Section(heading=heading, text=text, table=table, figure=digest))
