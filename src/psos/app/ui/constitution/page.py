"""The Constitution page: the owner's rules and guidance, a way to try them, and their signed versions."""

from functools import partial

from PySide6.QtWidgets import QScrollArea

from psos.app.ui.constitution.draft import Draft
from psos.app.ui.constitution.versions import Shelf, Versions, differences_view
from psos.app.ui.constitution.what_if import WhatIf
from psos.app.ui.constitution.words import Difference, checked, compared
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.tabs import MARGIN, WIDTH, Loaded, Tabs, work_for
from psos.app.ui.widgets import Button, Label, centred, column, frame, led_by, scrolling, set_kind
from psos.app.wording import moment
from psos.core.governance.charter import Edition
from psos.core.governance.constitution import Constitution
from psos.core.identity.signing import Forged
from psos.core.links import Link
from psos.errors import PsosError

MOST_REVIEW_HEIGHT = 380


class ConstitutionPage(Loaded[Shelf]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._rulebook, self._draft, self._versions = (
            desk.host.rulebook,
            Draft(self, desk),
            Versions(self._bring_back),
        )
        views = {
            "Rules": self._draft.rules_sheet,
            "Guidance": self._draft.guidance_sheet,
            "What would happen if…": WhatIf(desk, self._draft),
            "Versions": self._versions,
        }
        self._tabs, self._standing = Tabs("Constitution", views), Label(kind="muted", selectable=True)
        self._discard = Button("Discard", self._offer_to_discard, "quiet", name="Discard the edits")
        self._sign = Button("Review and sign", self._review, "primary")
        bar = centred(frame(led_by(column(self._standing, self.problem), self._discard, self._sign)), WIDTH)
        bar.setContentsMargins(MARGIN, 12, MARGIN, 12)
        self.setLayout(column(self._tabs, frame(bar, "bar"), spacing=0))
        self.setFocusProxy(self._tabs)
        self._draft.edited.connect(self._show_standing)
        for sheet in (self._draft.rules_sheet, self._draft.guidance_sheet):
            sheet.setEnabled(False)  # an edit made before the first load would replace what is signed
        self._show_standing()

    def reveal(self, link: Link) -> None:
        self._tabs.turn_to(self._versions)
        self._versions.reveal(int(link.id) if link.id.isdecimal() else 0)

    def load(self) -> Shelf:
        charter, vault = self._rulebook.charter, self.desk.host.vault
        domains = {d.name: d.compartment for d in vault.domains()} | dict.fromkeys(vault.damaged, True)

        def verified(version: int) -> Edition | None:
            try:
                return charter.edition(version)
            except Forged:
                return None

        editions = {version: verified(version) for version in charter.versions()}
        try:
            return Shelf(editions, charter.current(), "", domains)
        except PsosError as error:
            return Shelf(editions, None, str(error), domains)

    def present(self, found: Shelf) -> None:
        self._draft.rest_on(_footing(found), found.domains)
        self._versions.present(found)
        for sheet in (self._draft.rules_sheet, self._draft.guidance_sheet):
            sheet.setEnabled(True)

    def _show_standing(self, problem: str = "") -> None:
        shelf = self.found
        edited = bool(shelf) and self._draft.is_edited
        if problem or not shelf:
            standing = problem
        elif not shelf.in_force:
            standing = problem = f"{shelf.problem} Look these rules over, and sign them."
        elif edited:
            standing = f"Until you sign your edits, version {shelf.in_force.version} holds."
        else:
            standing = (
                f"Version {shelf.in_force.version} is in force, signed {moment(shelf.in_force.signed)}."
            )
        self._standing.setText(standing)
        self._standing.show()
        set_kind(self._standing, "error" if problem else "muted")
        self._discard.setVisible(edited)
        self._sign.setEnabled(edited or bool(shelf and not shelf.in_force))

    def _offer_to_discard(self) -> None:
        advice = Label("The page goes back to what you last signed.", "muted")
        Form(self, "Discard your edits?", [advice], "Discard", closing(self._draft.discard), danger=True)

    def _review(self) -> None:
        parts = self._draft.parts()
        self.desk.background.run(
            lambda _: (checked(parts), self.load()),
            lambda found: self._offer("Review and sign", *found, from_draft=True),
            self._show_standing,
        )

    def _bring_back(self, edition: Edition) -> None:
        def offer(shelf: Shelf) -> None:
            old = edition.constitution
            consent = {domain: uses for domain, uses in old.consent.items() if domain in shelf.domains}
            self._offer(
                f"Bring back version {edition.version}", old.but(consent=consent), shelf, from_draft=False
            )

        self.desk.background.run(lambda _: self.load(), offer)

    def _offer(self, title: str, constitution: Constitution, shelf: Shelf, from_draft: bool) -> None:
        """`shelf` is freshly read, so that the changes shown are those from what is in force right now."""

        def sign(form: Form) -> None:
            def signed() -> None:
                form.finish()
                if from_draft:
                    self._draft.rest_on(constitution, shelf.domains)
                    self._draft.discard()

            form.agree.setEnabled(False)
            work_for(self.desk, partial(self._rulebook.enact, constitution), signed, form.complain)

        if self.isVisible():  # the window may have been locked meanwhile
            changes = compared(_footing(shelf), constitution, shelf.domains)
            advice = Label("Once you sign, this holds at once, also for tasks that are at work.", "muted")
            Form(self, title, [_scrolled(changes), advice], "Sign", sign)


def _footing(shelf: Shelf) -> Constitution:
    """The one in force or, failing that, the newest whose signature holds."""
    edition = shelf.in_force or next(filter(None, reversed(shelf.editions.values())), None)
    return edition.constitution if edition else Constitution()


def _scrolled(changes: list[Difference]) -> QScrollArea:
    view = differences_view(changes, "No rule changes.")
    area = scrolling(column(view, None))
    area.setAccessibleName("What changes")
    area.setFixedHeight(min(MOST_REVIEW_HEIGHT, view.heightForWidth(440) + 16))
    return area
