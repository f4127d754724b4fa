"""What the tabs of the Agents page share."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from psos.app.ui.desk import Desk
from psos.app.ui.tabs import Loaded
from psos.app.ui.widgets import Button
from psos.app.wording import shortened
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.links import Link

T = TypeVar("T")
LINK_CHARS = 56


class AgentTab(Loaded[T]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.agent = DEFAULT_AGENT
        self._changes: deque[Callable[[], object]] = deque()

    def turn_to(self, agent: str) -> None:
        if agent != self.agent:
            self.agent = agent
            self.renew()

    def refresh(self) -> None:
        if not self._changes:  # or a control would jump back to where it was
            super().refresh()

    def change(self, work: Callable[[], object]) -> None:
        """One at a time, so that the last of several quick changes is the one that holds."""
        self.drop_load()
        self._changes.append(work)
        if len(self._changes) == 1:
            self._make_next()

    def link_buttons(self, links: Iterable[Link]) -> list[Button]:
        return [
            Button(
                shortened(link.label or link.kind, LINK_CHARS),
                partial(self.desk.link_wanted.emit, link),
                "link",
            )
            for link in links
        ]

    def _make_next(self) -> None:
        def ended(problem: str) -> None:
            self.desk.background.complain(problem)
            self._changes.popleft()
            if self._changes:
                self._make_next()
            else:
                self.renew()  # after a refusal too, so that the controls show what holds

        work = self._changes[0]
        self.desk.background.run(lambda _: work(), lambda _: ended(""), ended)
