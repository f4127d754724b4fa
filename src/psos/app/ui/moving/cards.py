"""The cards for backups and export in Settings, and their notices on Today."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from psos.app.moving.arriving import not_here
from psos.app.moving.backups import Known
from psos.app.moving.schedule import Plan
from psos.app.ui.background import Latest
from psos.app.ui.desk import Desk, Feed
from psos.app.ui.moving import actions
from psos.app.ui.widgets import Button, Label, MenuButton, add_action, column, frame, led_by, row
from psos.progress import Watch
from psos.text.counting import counted

INVITATION = (
    "If this computer died today, your vault would go with it. Choose a folder, and it backs itself up."
)


@dataclass(frozen=True)
class Standing:
    plan: Plan | None
    problem: str
    known: list[Known]
    stale: int


class BackupSettings(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._standing = desk, Standing(None, "", [], 0)
        self._plan, self._last = Label(selectable=True), Label(kind="small", selectable=True)
        self._problem, self._held = Label(kind="error"), Label()
        replace = Button(
            "Replace…", partial(actions.offer_to_replace, self, desk), name="Replace old backups"
        )
        self._stale = frame(led_by(self._held, replace, margin=12), "notice")
        self._choose = Button("Choose a folder…", partial(actions.set_up_backups, self, desk))
        now = Button("Back up now", partial(actions.back_up_now, self, desk))
        buttons = row(self._choose, now, MenuButton("More", self._offer), None)
        lines = column(self._plan, self._last, spacing=4)
        self.setLayout(column(lines, self._problem, self._stale, buttons, spacing=12))
        self._stale.hide()
        self._feed = Feed(self, desk, self._load, self._present)

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.refresh()

    def _load(self, watch: Watch) -> Standing:
        schedule, backups = self._desk.host.backup_schedule, self._desk.host.backups
        return Standing(schedule.plan, schedule.problem(), backups.all(), len(backups.stale()))

    def _present(self, standing: Standing) -> None:
        self._standing = standing
        self._plan.say(str(standing.plan or INVITATION))
        self._last.say(
            f"Last backup: {standing.known[0].described} · {standing.known[0].path.name}"
            if standing.known
            else "A backup is one encrypted file. To restore it, choose it on a new computer's first screen."
        )
        self._problem.say(standing.problem)
        self._held.say(f"A domain that you shredded is still in {counted(standing.stale, 'old backup')}.")
        self._stale.setVisible(bool(standing.stale))
        self._choose.rename("Change…" if standing.plan else "Choose a folder…")

    def _offer(self, menu: QMenu) -> None:
        add_action(menu, "Back up to a file…", partial(actions.back_up_to_a_file, self, self._desk))
        if self._standing.known:
            add_action(menu, "Check the backups", partial(actions.check_backups, self, self._desk))
        add_action(menu, "Try opening a backup…", partial(actions.verify_a_backup, self, self._desk))
        if self._standing.plan:
            turn_off = self._desk.host.backup_schedule.turn_off
            add_action(menu, "Stop backing up regularly", partial(self._desk.change, turn_off))


class ExportSettings(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        advice = Label(
            "Your documents, chats, courses, agenda and all other records, in formats that other programs "
            "open. The copy is not encrypted.",
            "muted",
        )
        export = Button("Export everything…", partial(actions.export_everything, self, desk))
        self.setLayout(led_by(advice, export, spacing=14))


class MovingNotices(QWidget):
    """Models that are not on this computer, and the invitation to back up. Without either, it is hidden."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._absent, self._loads = desk, Label(), Latest(desk.background)
        fetch = Button("Fetch them", partial(actions.fetch_models, self, desk), "primary")
        self._models = frame(led_by(self._absent, fetch, margin=14), "notice")
        decline = Button("No, thanks", partial(desk.change, desk.host.backup_schedule.turn_off), "quiet")
        accept = Button("Set up backups…", partial(actions.set_up_backups, self, desk))
        self._invitation = frame(led_by(Label(INVITATION), decline, accept, margin=14), "card")
        self.setLayout(column(self._models, self._invitation))
        self.hide()
        desk.changed.connect(self._refresh)

    def _refresh(self) -> None:
        host, has_data = self._desk.host, bool(self._desk.overview.documents)

        def load(watch: Watch) -> tuple[str, bool]:
            invite = host.backup_schedule.should_invite and (
                has_data or bool(host.conversations.find(limit=1))
            )
            return not_here(host.model_finder.absent()), invite

        self._loads.run(load, self._present)

    def _present(self, found: tuple[str, bool]) -> None:
        absent, invite = found
        self._absent.say(absent)
        self._models.setVisible(bool(absent))
        self._invitation.setVisible(invite)
        self.setVisible(bool(absent or invite))
