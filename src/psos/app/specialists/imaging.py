"""What the owner does with imaging: install it, start a study, and read, rerun or export its report."""

import os
import threading
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from psos.agents.specialists.imaging.tools import AGAIN, TOOL_OF
from psos.app.doors import Doors
from psos.app.tasks import Brief, Tasks
from psos.core.governance.audit import OWNER
from psos.core.governance.patterns import whole_path
from psos.core.imaging import extra
from psos.core.imaging.page import as_page
from psos.core.imaging.protocol import KINDS, Aim, Protocol
from psos.core.imaging.report import Report
from psos.core.tasks.task import Step, Task
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.dossiers import Dossiers
from psos.vault.durable import replace_file
from psos.vault.library.library import Scope

AGENT = "imaging"
AIMS: dict[Aim, str] = {
    "restore": "Deblur or reconstruct a file",
    "compare": "Compare methods",
    "simulate": "Simulate a measurement",
    "fit": "Fit a prior",
    "design": "Choose a sampling pattern",
    "calibrate": "Calibrate an instrument",
    "diagnose": "Test a forward model",
    "leakage": "Find train and test leakage",
    "check": "Check the operators",
}
INSTRUMENT = (
    "kind",
    "spread",
    "width",
    "direction",
    "angles",
    "arc",
    "offset",
    "share",
    "bands",
    "dispersion",
)
SIMULATION = (*INSTRUMENT, "pattern", "noise", "size", "seed")
TAKES: dict[Aim, tuple[str, ...]] = {
    "restore": ("file", *INSTRUMENT, "pattern", "optics", "method", "target", "into", "seed"),
    "compare": ("file", *SIMULATION, "scenes"),
    "simulate": ("file", *SIMULATION, "into"),
    "fit": ("file", *SIMULATION, "scenes", "method"),
    "design": ("file", *INSTRUMENT, "noise", "size", "seed", "scenes", "method", "into"),
    "calibrate": ("file", "target", "optics", *SIMULATION),
    "diagnose": ("file", "target", "optics", *SIMULATION),
    "leakage": ("train", "test"),
    "check": (*INSTRUMENT, "pattern", "size", "seed"),
}
PATHS = ("file", "target", "optics", "train", "test", "into")
NEEDED: dict[Aim, dict[str, str]] = {
    "restore": {"file": "the file to restore"},
    "leakage": {"train": "the training pictures", "test": "the test pictures"},
}


class Imaging:
    def __init__(self, doors: Doors, tasks: Tasks) -> None:
        self._tasks, self._audit = tasks, doors.governance.audit
        self._reports, self._installing = Dossiers(doors.records.vault, Report), threading.Lock()

    @property
    def is_installed(self) -> bool:
        return extra.is_installed()

    def install(self, watch: Watch) -> None:
        """The owner's own act: no agent can reach it."""
        if not self._installing.acquire(blocking=False):
            raise PsosError("The imaging libraries are being installed already.")
        try:
            if not self.is_installed:
                self._audit.record(OWNER, "install", packages=" ".join(extra.REQUIREMENTS))
                extra.install(watch)
                self._audit.record(OWNER, "installed", versions=extra.libraries())
        finally:
            self._installing.release()

    def open(self, aim: Aim, given: Mapping[str, str], brief: Brief) -> Task:
        """A task, which `Tasks.resume` carries out. Files have whole paths, and lie in its folder."""
        extra.require()
        given = {name: value for name, value in given.items() if value}
        needed = NEEDED.get(aim, {"file": "the target's measurement too"} if "target" in given else {})
        if missing := [what for name, what in needed.items() if name not in given]:
            raise PsosError(f"Choose {missing[0]}.")
        paths = {name: os.path.realpath(whole_path(given[name])) for name in PATHS if name in given}
        folder = brief.workspace or _shared_folder(list(paths.values()))
        given |= {name: Path(os.path.relpath(path, folder)).as_posix() for name, path in paths.items()}
        protocol = Protocol.of(aim, given := {"seed": "0"} | given)
        kind = [KINDS[protocol.instrument.kind]] if "kind" in protocol.stated else []
        about = ", ".join([*kind, *(given[name] for name in paths)])
        request = f"{AIMS[aim]}: {about}" if about else AIMS[aim]
        step = Step(tool=TOOL_OF[aim], words=AIMS[aim], arguments=given)
        return self._tasks.open(request, replace(brief, workspace=folder), step)

    def open_again(self, report: str) -> Task:
        found = self.get(report)
        first, aim = self._tasks.get(found.parent or ""), found.protocol.aim
        folder = first.contract.workspace if found.inputs else ""
        brief = Brief(folder, agent=first.agent, domain=found.domain, scope=Scope(domains=(found.domain,)))
        step = Step(tool=TOOL_OF[aim], words=AIMS[aim], arguments={AGAIN: found.id})
        return self._tasks.open(f"Run again: {found.heading}", brief, step)

    def reports(self, task: str = "") -> list[Report]:
        """Newest first."""
        return self._reports.all(parent=task, limit=200)[::-1]

    def get(self, report: str) -> Report:
        return self._reports.get(report)

    def figures(self, report: Report) -> dict[str, bytes]:
        fetch = self._reports.attachments(report.id)
        return {section.figure: fetch(section.figure) for section in report.sections if section.figure}

    def export(self, report: str, path: Path) -> Path:
        found = self.get(report)
        if path.suffix.lower() not in (".html", ".htm"):
            raise PsosError("A report is exported as a web page. End the name with .html.")
        self._audit.record(OWNER, "export", report=found.id)
        replace_file(path, as_page(found, self.figures(found).__getitem__))
        return path

    def delete(self, report: str) -> None:
        self._audit.record(OWNER, "delete report", report=(found := self.get(report)).id)
        self._reports.remove(found.id)


def _shared_folder(paths: list[str]) -> str:
    try:
        return os.path.commonpath([Path(path).parent for path in paths]) if paths else ""
    except ValueError:
        raise PsosError("Those files are on different drives. Put them in one folder.") from None
