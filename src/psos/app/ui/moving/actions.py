"""What the owner can start from Settings, Today or the palette."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from psos.app.moving.backups import SUFFIX, Known, Made, dated_name, incomplete, verified
from psos.app.moving.export.exporter import NOT_ENCRYPTED
from psos.app.moving.schedule import Plan
from psos.app.ui.confirming import with_passphrase
from psos.app.ui.controls import whole_number
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing, file_kinds, listing, pick_file, pick_folder, pick_target
from psos.app.ui.moving.waiting import work_in_sight
from psos.app.ui.secrets import either_secret
from psos.app.ui.widgets import Label, frame, led_by
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.backup import archive
from psos.vault.backup.archive import Opening

OPENS_WITH = (
    "A backup opens only with your passphrase or your recovery key. Type it, to be sure that you know it."
)


def set_up_backups(parent: QWidget, desk: Desk) -> None:
    def chosen(folder: Path) -> None:
        desk.background.run(lambda _: desk.host.backup_schedule.plan, partial(_ask_how, parent, desk, folder))

    pick_folder(parent, "Choose a folder for backups, best on another drive", chosen)


def _ask_how(parent: QWidget, desk: Desk, folder: Path, plan: Plan | None) -> None:
    every, keep = whole_number(Plan, "every_days"), whole_number(Plan, "keep")
    if plan:
        every.setValue(plan.every_days)
        keep.setValue(plan.keep)

    def prepare() -> Callable[[], Plan]:
        days, kept = every.value(), keep.value()
        return lambda: desk.host.backup_schedule.set(folder.resolve(), days, kept)

    parts: list[QWidget] = [
        Label(f"To {folder}, while the app runs. If that drive is unplugged, the backup waits for it."),
        *(frame(led_by(Label(number.accessibleName()), number)) for number in (every, keep)),
        Label(OPENS_WITH, "muted"),
    ]
    with_passphrase(
        parent, desk, "Back up regularly", parts, "Start", prepare, lambda _: back_up_now(parent, desk)
    )


def back_up_now(parent: QWidget, desk: Desk) -> None:
    """To the folder of the regular backups or, without one, to a file."""

    def start(plan: Plan | None) -> None:
        if plan:
            work_in_sight(parent, desk, "Back up", lambda watch: _said(desk.host.backup_schedule.run(watch)))
        else:
            back_up_to_a_file(parent, desk)

    desk.background.run(lambda _: desk.host.backup_schedule.plan, start)


def back_up_to_a_file(parent: QWidget, desk: Desk) -> None:
    def chosen(file: Path) -> None:
        def start(_: object) -> None:
            make = desk.host.backups.make
            work_in_sight(parent, desk, "Back up", lambda watch: _said(make(file.resolve(), watch)))

        parts: list[QWidget] = [Label(f"To {file}."), Label(OPENS_WITH, "muted")]
        with_passphrase(parent, desk, "Back up to a file", parts, "Back up", lambda: file.resolve, start)

    name = dated_name(datetime.now().astimezone())
    pick_target(parent, "Save a backup", chosen, name, file_kinds("Backups", [SUFFIX]))


def _said(made: Made) -> str:
    if made.warning:
        raise PsosError(made.warning)
    return str(made)


def check_backups(parent: QWidget, desk: Desk) -> None:
    def check(watch: Watch) -> str:
        backups = desk.host.backups
        problems = {known: backups.problem_of(known, watch) for known in backups.all()}
        if faults := [f"{known.path}: {problem}" for known, problem in problems.items() if problem]:
            raise PsosError(
                "\n".join([f"{len(problems) - len(faults)} of {len(problems)} are whole.", *faults])
            )
        return "Every backup was read to its end, and is as it was written."

    work_in_sight(parent, desk, "Check the backups", check)


def verify_a_backup(parent: QWidget, desk: Desk) -> None:
    """A rehearsal of restoring, which also proves the secret. The file may be another vault's."""

    def verify(file: Path, opening: Opening, watch: Watch) -> str:
        contents = archive.read(file, opening.key, watch).contents
        if contents.damaged:
            raise PsosError(incomplete(contents.damaged))
        return verified(contents)

    def ask(file: Path) -> None:
        def opened(opening: Opening) -> None:
            form.finish()
            work_in_sight(parent, desk, "Try opening a backup", partial(verify, file, opening))

        def submit(form: Form) -> None:
            typed = secret.text()
            form.agree.setEnabled(False)
            desk.background.run(lambda _: archive.header_of(file).opened_by(typed), opened, form.complain)

        secret = either_secret()
        advice = Label(f"All of “{file.name}” is read, as for a restore. Nothing is changed.")
        form = Form(parent, "Try opening a backup", [advice, secret], "Open it", submit)

    pick_file(parent, "Choose a backup", ask, file_kinds("Backups", [SUFFIX]))


def offer_to_replace(parent: QWidget, desk: Desk) -> None:
    """If any backup holds a shredded domain."""

    def replace() -> None:
        backups = desk.host.backups
        work_in_sight(parent, desk, "Replace old backups", lambda watch: str(backups.replace_stale(watch)))

    def offer(stale: list[Known]) -> None:
        advice = Label(
            "These still hold a domain that you shredded. Each folder gets a new backup, and once that is "
            "verified, its old ones are deleted. Copies that you made of them are not reached."
        )
        if stale:
            parts = [advice, listing([str(known.path) for known in stale])]
            Form(parent, "Replace old backups?", parts, "Replace", closing(replace), danger=True)

    desk.background.run(lambda _: desk.host.backups.stale(), offer)


def fetch_models(parent: QWidget, desk: Desk) -> None:
    def fetch(watch: Watch) -> str:
        desk.host.model_finder.fetch(watch, desk.host.models.add)
        return "Every model is here."

    work_in_sight(parent, desk, "Fetch your models", fetch)


def export_everything(parent: QWidget, desk: Desk) -> None:
    def chosen(place: Path) -> None:
        target = place / f"psos export {datetime.now().astimezone():%Y-%m-%d %H%M%S}"

        def start(folder: Path) -> None:
            work_in_sight(parent, desk, "Export everything", partial(export, folder))

        parts: list[QWidget] = [Label(f"Into the new folder {target}."), Label(NOT_ENCRYPTED, "strong")]
        with_passphrase(parent, desk, "Export everything", parts, "Export", lambda: target.resolve, start)

    def export(folder: Path, watch: Watch) -> str:
        done = desk.host.exporter.export(folder, watch)
        if done.problems:
            raise PsosError("\n".join([str(done), *done.problems]))
        return f"{done}\n\n{NOT_ENCRYPTED}"

    pick_folder(parent, "Choose where to put the export", chosen)
