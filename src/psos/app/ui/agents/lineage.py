"""An agent's lineage: its own versions, the file that gives it away, its upstream, and its standing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QFrame

from psos.app.improving import wording as improving
from psos.app.improving.evolving import Wish
from psos.app.improving.reports import Report
from psos.app.lineages import wording
from psos.app.lineages.lineages import Pedigree
from psos.app.ui.agents.lineage_file import facts
from psos.app.ui.agents.lineage_forms import give, trust_key
from psos.app.ui.agents.lineage_upstream import offers_card, upstream_card
from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.controls import Flow, fact, pill
from psos.app.ui.desk import Desk
from psos.app.ui.improve.version_card import TONES
from psos.app.ui.tabs import scroll_to
from psos.app.ui.widgets import Button, Label, ProgressRow, card, clear, column, frame, led_by
from psos.app.wording import moment
from psos.core.evaluation.run import Run
from psos.core.links import Link
from psos.core.release.pins import Pin
from psos.progress import Progress, Watch

MOST_VERSIONS = 8


@dataclass(frozen=True)
class Found:
    pedigree: Pedigree
    pins: dict[str, Pin]


class LineageTab(AgentTab[Found]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._cards, self._told = column(spacing=16), Label(selectable=True)
        self._testing, self._viewed = Watch(), (0, "")  # a release and a domain, if not the usual ones
        self._progress = ProgressRow(lambda: self._testing.cancel())
        self._notice = frame(column(self._told, margin=20), "notice")
        self._notice.hide()
        self.setLayout(column(self.problem, self._notice, self._progress, self._cards, spacing=16))

    def turn_to(self, agent: str) -> None:
        if agent != self.agent:
            self._viewed = (0, "")
            self._notice.hide()
        super().turn_to(agent)

    def load(self) -> Found:
        lineages = self.desk.host.lineages
        return Found(lineages.of(self.agent, *self._viewed), lineages.pins.all())

    def present(self, found: Found) -> None:
        clear(self._cards)
        for made in self._parts(found.pedigree, found.pins):
            self._cards.addWidget(made)

    def _parts(self, found: Pedigree, pins: dict[str, Pin]) -> Iterator[QFrame]:
        if found.upstream:
            yield offers_card(self, found, self._view, self._test)
        yield self._history(found)
        yield self._giving(found)
        yield upstream_card(self, found)
        yield _standing(found)
        yield self._keys(pins)

    def _history(self, found: Pedigree) -> QFrame:
        newest = found.versions[::-1]
        said = "" if newest else "Every skill runs as it was shipped. What it learns is its own."
        if found.agent.name != self.agent:
            said = f"A course's agent runs the skills of the {found.agent.name} agent. {said}"
        more = f"{len(newest) - MOST_VERSIONS:,} older ones are under Improve." * (
            len(newest) > MOST_VERSIONS
        )
        return card(
            "History", Label(said, "muted"), *map(self._version, newest[:MOST_VERSIONS]), Label(more, "small")
        )

    def _version(self, report: Report) -> QFrame:
        version, title = report.version, report.remit.title
        about = filter(None, (version.domain.capitalize(), improving.source(report), moment(version.made)))
        state = pill(
            improving.standing(report), "wary" if report.waits else TONES.get(report.standing, "neutral")
        )
        show = partial(self.desk.link_wanted.emit, Link(kind="version", id=version.id))
        said = column(Label(title, "strong"), Label(" · ".join(about), "small"), spacing=2)
        return frame(led_by(said, state, Button("Show", show, name=f"Show: {title}"), spacing=12))

    def _giving(self, found: Pedigree) -> QFrame:
        begin = partial(give, self, self.desk, found.agent.name, done=self._tell)
        publish = Button("Publish…", partial(begin, True))
        publish.setEnabled(not found.cannot_publish)
        known = {
            "Fingerprint": found.given.key,
            "Last exported": wording.release_line(found.given.newest) if found.given.sealed else "",
            "Published to": found.ties.outlet,
        }
        return card(
            "Give it to a friend",
            Label(
                f"A signed file with its goals, scope, prompts, settings and figures. {wording.NEVER_HELD}",
                "muted",
            ),
            facts((name, said) for name, said in known.items() if said),
            Flow([Button("Export…", partial(begin, False)), publish]),
            Label(found.cannot_publish, "small"),
        )

    def _keys(self, pins: dict[str, Pin]) -> QFrame:
        unpin = self.desk.host.lineages.pins.unpin
        rows = [
            led_by(
                column(
                    Label(key, selectable=True),
                    Label(f"{pin.label or 'No label'} · since {moment(pin.at)}", "small"),
                    spacing=2,
                ),
                Button(
                    "Stop trusting", partial(self.change, partial(unpin, key)), name=f"Stop trusting {key}"
                ),
            )
            for key, pin in pins.items()
        ]
        said = Label(
            "Only a file that one of these keys or one of your own agents signed is taken in.", "muted"
        )
        return card(
            "Keys that you trust",
            said,
            *rows,
            Flow([Button("Trust a key…", partial(trust_key, self, self.desk))]),
        )

    def _view(self, release: int, domain: str) -> None:
        self._viewed = (release, domain)
        self.refresh()

    def _test(self, wish: Wish, release: int) -> None:
        host = self.desk.host

        def outcome(run: Run) -> str:
            return improving.outcome(host.versions.run(run.id))

        def work(watch: Watch) -> str:
            return " ".join(map(outcome, host.lineages.offers.take(wish, release, watch)))

        def end(said: str) -> None:
            self._progress.hide()
            self._tell(said)
            self.desk.refresh()

        if self._progress.isHidden():
            self._notice.hide()
            self._progress.report(Progress("Getting ready"))
            scroll_to(self, top=True)
            self._testing = self.desk.background.run(work, end, end, self._progress.report)

    def _tell(self, said: str) -> None:
        self._told.say(said)
        self._notice.setVisible(bool(said))
        scroll_to(self, top=True)


def _standing(found: Pedigree) -> QFrame:
    lines = (
        fact(each.name, Label(each.seen), Label(each.claimed and f"{wording.CLAIMS} {each.claimed}", "small"))
        for each in found.standing
    )
    return card(
        "Standing", Label("From what was seen on this computer.", "muted"), frame(column(*lines, spacing=8))
    )
