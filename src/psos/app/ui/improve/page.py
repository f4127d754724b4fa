"""The Improve page: what waits and what is in use, how each run of practice went, and past versions."""

from psos.app.ui.desk import Desk
from psos.app.ui.improve.runs import Runs
from psos.app.ui.improve.versions import PAST, Current, Past
from psos.app.ui.tabs import Tabs
from psos.core.links import Link


class ImprovePage(Tabs):
    def __init__(self, desk: Desk) -> None:
        current, runs, past = Current(desk), Runs(desk), Past(desk)
        super().__init__("Improve", {"Now": current, "Practice": runs, "Past versions": past})
        self._desk, self.current, self.runs, self.past = desk, current, runs, past

    def reveal(self, link: Link) -> None:
        if link.kind == "run":
            self.turn_to(self.runs)
            self.runs.reveal(link.id)
        else:
            self._desk.background.run(
                lambda _: any(r.version.id == link.id for r in self._desk.host.versions.reports(*PAST)),
                lambda is_past: self.turn_to(self.past) if is_past else self._show_current(link.id),
            )

    def _show_current(self, version: str) -> None:
        self.turn_to(self.current)
        self.current.reveal(version)
