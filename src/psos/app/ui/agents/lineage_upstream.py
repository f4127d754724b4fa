"""The cards of an agent's upstream: where it comes from, and what its releases offer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFrame

from psos.app.improving.evolving import Wish
from psos.app.lineages import wording
from psos.app.lineages.lineages import Pedigree
from psos.app.lineages.offers import LATER_DAYS, Offer
from psos.app.ui.agents.lineage_file import facts
from psos.app.ui.agents.lineage_forms import import_for
from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.controls import Choice, Flow
from psos.app.ui.dialogs import pick_folder
from psos.app.ui.improve.version_card import changes_view
from psos.app.ui.widgets import Button, Label, card, column, frame, led_by, row
from psos.core.links import Link

NONE_YET = (
    "It has none. A friend's file becomes a new agent under “New agent”, or you can import it here, "
    "to be offered its improvements for this one."
)
ONLY_OFFERS = "A release is tested on your own cases first, and then waits for your approval under Improve."


def upstream_card(tab: AgentTab[Any], found: Pedigree) -> QFrame:
    agent, taking = found.agent.name, tab.desk.host.lineages.taking
    buttons = [Button("Import a file…", partial(import_for, tab, tab.desk, agent))]
    if not found.upstream:
        return card("Upstream", Label(NONE_YET, "muted"), Flow(buttons))

    def follow(folder: Path) -> None:
        tab.change(partial(taking.follow, agent, folder))

    if found.ties.folder:
        buttons += [
            Button("Look now", partial(tab.change, partial(taking.check, agent))),
            Button("Stop following", partial(tab.change, partial(taking.unfollow, agent))),
        ]
    else:
        choose = partial(pick_folder, tab, "The folder to follow", follow)
        buttons.append(Button("Follow a folder…", choose))
    buttons[1].setEnabled(not found.cannot_receive)
    why_not = Label("" if found.ties.folder else found.cannot_receive, "small")
    return card("Upstream", facts(wording.upstream(found), most=1000), Flow(buttons), why_not)


def offers_card(
    tab: AgentTab[Any],
    found: Pedigree,
    view: Callable[[int, str], object],
    test: Callable[[Wish, int], object],
) -> QFrame:
    """`view` turns to another release or domain."""
    assert found.upstream
    agent, offers, number = found.agent.name, tab.desk.host.lineages.offers, found.release
    release = Choice(
        "Release", {str(r.number): f"Release {r.number}" for r in reversed(found.upstream.releases)}
    )
    domain = Choice("Tested on", {name: f"For {name}" for name in found.domains})
    release.choose(str(number))
    domain.choose(found.domain)
    domain.setEnabled(bool(found.domains))
    for choice in (release, domain):
        choice.activated.connect(lambda: view(int(release.value()), domain.value()))
    stay = QCheckBox("Stay on this release")
    stay.setChecked(found.ties.stays_on == number)
    stay.clicked.connect(lambda wanted: tab.change(partial(offers.stay, agent, number * wanted)))
    later = Button(
        "Later",
        partial(tab.change, partial(offers.later, agent)),
        name=f"Later: keep it off Today for {LATER_DAYS} days",
    )
    later.setEnabled(any(offer.is_open for offer in found.offers))
    rows = [_offer(tab, found, offer, test) for offer in found.offers]
    said = Label(ONLY_OFFERS if rows else "This release would change none of this agent's skills.", "muted")
    return card("Offers", row(release, domain, stay, None, later, spacing=10), said, *rows)


def _offer(tab: AgentTab[Any], found: Pedigree, offer: Offer, test: Callable[[Wish, int], object]) -> QFrame:
    title, buttons = offer.remit.title, []
    if offer.tested:
        link = Link(kind="version", id=offer.tested.id)
        buttons.append(Button("Show", partial(tab.desk.link_wanted.emit, link), name=f"Show: {title}"))
    elif offer.is_open:
        wish = Wish(offer.remit.name, domain=found.domain, agent=found.agent.name)
        start = partial(test, wish, offer.upstream.number)
        buttons.append(Button("Test it here", start, "primary", name=f"Test it here: {title}"))
    said = column(
        Label(title, "strong"),
        Label(wording.fate(found, offer)),
        Label(wording.claim(offer), "small"),
        spacing=3,
    )
    return frame(column(led_by(said, column(*buttons, None)), changes_view(offer.changes)))
