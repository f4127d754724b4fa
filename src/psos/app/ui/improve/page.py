"""The Improve page: what waits and what is in use, how each run of practice went, and past versions."""

from psos.app.ui.desk import Desk
from psos.app.ui.improve.runs import Runs
from psos.app.ui.improve.versions import Current, Past
from psos.app.ui.tabs import Tabs
from psos.core.links import Link


class ImprovePage(Tabs):
    def __init__(self, desk: Desk) -> None:
        current, runs, past = Current(desk), Runs(desk), Past(desk)
        super().__init__("Improve", {"Now": current, "Practice": runs, "Past versions": past})
        self.current, self.runs, self.past = current, runs, past

    def reveal(self, link: Link) -> None:
        if link.kind == "run":
            self.turn_to(self.runs)
            self.runs.reveal(link.id)
        else:
            self.turn_to(self.current)
