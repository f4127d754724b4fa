"""The dialogs that export a lineage, import one, and pin a key."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from psos.app.lineages import wording
from psos.app.ui.agents.lineage_file import KINDS, LineageFile, facts, fit
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, pick_folder, pick_target
from psos.app.ui.tabs import work_for
from psos.app.ui.widgets import Label, field
from psos.core.lineages import files
from psos.core.lineages.chain import Chain


def give(parent: QWidget, desk: Desk, agent: str, publishing: bool, done: Callable[[str], object]) -> None:
    """Shows the file word for word, and writes that and nothing else."""
    giving = desk.host.lineages.giving

    def look(_: object) -> tuple[Chain, str]:
        return (chain := giving.preview(agent)), files.encoded(chain).decode()

    def write(chain: Chain, form: Form, chosen: Path) -> None:
        def finish() -> None:
            form.finish()
            done(f"Release {len(chain.sealed)} is in {chosen}. Tell the fingerprint by another way.")

        # The file dialog has asked before naming a file that exists.
        work = giving.publish if publishing else partial(giving.export, replace=True)
        work_for(desk, partial(work, agent, chosen, chain), finish, form.complain)

    def ask_where(chain: Chain, form: Form) -> None:
        then = partial(write, chain, form)
        if publishing:
            pick_folder(form, "The folder that others follow", then)
        else:
            pick_target(form, "Export", then, f"{agent}{files.SUFFIX}", KINDS)

    def show(found: tuple[Chain, str]) -> None:
        chain, whole = found
        text = QPlainTextEdit(whole, readOnly=True, tabChangesFocus=True)
        text.setAccessibleName("The file, word for word")
        text.setFixedHeight(150)
        parts = [
            facts(wording.summary(chain, desk.host.doors.releases.base)),
            Label(wording.NEVER_HELD, "muted"),
            Label("The file, word for word", "strong"),
            text,
        ]
        verb = "Publish to a folder…" if publishing else "Save as…"
        fit(Form(parent, "What the file holds", parts, verb, partial(ask_where, chain)))

    desk.background.run(look, show)


def import_for(parent: QWidget, desk: Desk, agent: str) -> None:
    def submit(form: Form) -> None:
        if file.lack() or not file.chain:
            return form.complain(file.lack())
        work = partial(desk.host.lineages.taking.receive, file.chain, agent, file.to_pin())
        return work_for(desk, work, form.finish, form.complain)

    file = LineageFile(desk)
    said = Label(
        "Its releases become offers for this agent. Nothing changes until you test and approve one.", "muted"
    )
    fit(Form(parent, "Import a lineage file", [said, file], "Import", submit))


def trust_key(parent: QWidget, desk: Desk) -> None:
    def submit(form: Form) -> None:
        work_for(
            desk, partial(desk.host.lineages.pins.pin, key.text(), label.text()), form.finish, form.complain
        )

    key, label = field("Fingerprint"), field("Whose it is")
    said = Label(
        "Type the fingerprint as its maker told it to you. Files that it signed can then be imported.",
        "muted",
    )
    Form(parent, "Trust a key", [said, key, label], "Trust", submit)
