"""Imaging, as an agent may use it: each read is judged, and what a study finds is kept with its task."""

from dataclasses import dataclass

from psos.core.governance.budgets import MEGABYTE, Amounts
from psos.core.governance.guard import Guard
from psos.core.governance.policy import Deed
from psos.core.identity.profile import Action
from psos.core.imaging import extra
from psos.core.imaging.protocol import SUFFIXES, Protocol
from psos.core.imaging.report import Report
from psos.core.tasks.docket import Docket
from psos.core.tasks.files import Files
from psos.errors import PsosError
from psos.vault.dossiers import Dossiers, digest_of


@dataclass(frozen=True)
class Output:
    stem: str
    suffix: str
    data: bytes


class Darkroom:
    def __init__(self, docket: Docket, files: Files, guard: Guard, reports: Dossiers[Report]) -> None:
        self._docket, self._files, self._guard, self._reports = docket, files, guard, reports

    def require_libraries(self) -> None:
        extra.require()

    def earlier(self, report: str) -> Report:
        """One from this task's own domain."""
        if (found := self._reports.get(report)).domain != self._docket.task.domain:
            raise self._guard.refusal(Action.READ, "That report is kept in another domain.")
        self._judge(Action.READ)
        return found

    def run(self, protocol: Protocol, repeats: str = "") -> tuple[Report, list[Output]]:
        extra.require()
        from psos.core.imaging.formats import encoded, require_writable
        from psos.core.imaging.studies.catalogue import STUDIES
        from psos.core.imaging.studies.notebook import Notebook

        self._judge(Action.CALCULATE)
        require_writable(protocol.into)
        book = Notebook(protocol, self._guard.watch, self._files.data, self._pictures_in)
        heading, summary = STUDIES[protocol.aim](book)
        book.watch.report("Saving")
        outputs = [
            Output(r.stem, r.suffix, encoded((not at and protocol.into) or r.suffix, r.values, r.is_colour))
            for at, r in enumerate(book.results)
        ]
        parts = [
            summary,
            *(s.model_dump_json() for s in book.sections),
            *(digest_of(o.data) for o in outputs),
        ]
        report = Report(
            parent=self._docket.task.id,
            sources=frozenset(self._docket.sources),
            heading=heading,
            summary=summary,
            protocol=protocol,
            sections=tuple(book.sections),
            assumed=tuple(dict.fromkeys(book.assumed)),
            inputs=book.inputs,
            libraries=extra.libraries(),
            fingerprint=digest_of("\n".join(parts).encode()),
            repeats=repeats,
        )
        self._judge(Action.CALCULATE, cost := Amounts(storage_mb=sum(map(len, book.figures)) / MEGABYTE))
        report = self._reports.add(report)
        self._reports.attach(report.id, book.figures)
        self._guard.spend(cost)
        return report, outputs

    def _judge(self, action: Action, cost: Amounts | None = None) -> None:
        self._guard.judge(Deed(action, tool=self._docket.step.tool), [self._docket.home], cost)

    def _pictures_in(self, typed: str) -> list[str]:
        if not (found := self._files.find(typed)):
            raise PsosError(f"There is no {typed} in the task's folder.")
        if not found.is_folder:
            return [found.path]
        inside = (e for e in self._files.entries() if not found.path or e.path.startswith(f"{found.path}/"))
        return [entry.path for entry in inside if entry.suffix in SUFFIXES]
