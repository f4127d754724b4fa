"""The Specialists page: a tab for what each has made, and for giving it work."""

from typing import cast

from PySide6.QtWidgets import QWidget

from psos.app.ui.desk import Desk
from psos.app.ui.specialists.development import WeekTab
from psos.app.ui.specialists.health import HealthTab
from psos.app.ui.specialists.imaging.tab import ImagingTab
from psos.app.ui.specialists.process import ReviewsTab
from psos.app.ui.tabs import Revealing, Tabs
from psos.core.links import Link

# By the kind of link that leads there.
TAB_OF: dict[str, str] = {
    "review": "Reviews",
    "study": "Imaging",
    "health": "Health",
    "week": "Week",
}


class SpecialistsPage(Tabs):
    def __init__(self, desk: Desk) -> None:
        self.tabs: dict[str, QWidget] = {
            "Reviews": ReviewsTab(desk),
            "Imaging": ImagingTab(desk),
            "Health": HealthTab(desk),
            "Week": WeekTab(desk),
        }
        super().__init__("Specialists", self.tabs)

    def reveal(self, link: Link) -> None:
        self.turn_to(tab := self.tabs[TAB_OF[link.kind]])
        cast("Revealing", tab).reveal(link)
