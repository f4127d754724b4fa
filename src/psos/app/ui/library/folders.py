"""The watched folders, and how each stands."""

from functools import partial
from pathlib import PurePath

from PySide6.QtWidgets import QFrame, QWidget

from psos.app.ui.desk import Desk, Feed
from psos.app.ui.dialogs import Form, closing, listing
from psos.app.ui.library.indexing import Indexing
from psos.app.ui.widgets import Button, Label, Part, clear, column, frame, led_by, row, scrolling
from psos.app.watching import Standing
from psos.text.counting import counted

IF_MOVED = (
    "If it has moved, as to a new computer, watch it in its new place, and then say that it was deleted here."
)


def unplugged(away: list[str]) -> str:
    if len(away) > 1:
        return f"{len(away):,} folders look unplugged. Their documents are kept until they return."
    return f"“{PurePath(away[0]).name}” looks unplugged. Its documents are kept until it returns."


class WatchedFolders(Form):
    def __init__(self, parent: QWidget, desk: Desk, indexing: Indexing) -> None:
        self._desk, self._watching, self._cards = desk, desk.host.librarian.watching, column(spacing=8)
        advice = Label(
            "Edits, new files, renames and deletions are followed while the vault is open.", "muted"
        )
        area = scrolling(column(self._cards, None))
        area.setMinimumHeight(300)
        more = frame(row(Button("Watch a folder", indexing.watch_folder, picture="folder-plus"), None))
        super().__init__(parent, "Watched folders", [advice, area, more], "Close", cancellable=False)
        self.setMinimumWidth(720)
        self._cards.addWidget(Label("Looking…", "muted"))
        Feed(self, desk, self._watching.standings, self._present).refresh()

    def _present(self, standings: list[Standing]) -> None:
        clear(self._cards)
        for folder in standings:
            self._cards.addWidget(self._card(folder))
        if not standings:
            self._cards.addWidget(Label("No folder is watched yet.", "muted"))

    def _card(self, folder: Standing) -> QFrame:
        name = PurePath(folder.path).name or folder.path
        unwatch = partial(self._desk.change, partial(self._watching.unwatch, folder.path))
        facts = f"{counted(folder.documents, 'document')} · {folder.domain} · {folder.path}"
        stop = Button("Stop watching", unwatch, name=f"Stop watching {name}")
        parts: list[Part] = [led_by(column(Label(name), Label(facts, "small"), spacing=2), stop)]
        if folder.problem:
            parts.append(Label(folder.problem, "error"))
        elif folder.away:
            deleted = Button("It was deleted…", partial(self._confirm, folder.away))
            parts.append(led_by(Label(f"{unplugged(folder.away)} {IF_MOVED}", "muted"), deleted))
        for paths, why in (
            (folder.kept, "deleted, but kept for your chats, cards or collections"),
            (folder.left_out, "left out, as you removed it. Add it to bring it back"),
        ):
            if paths:
                title = f"{counted(len(paths), 'file')}: {why}."
                parts.append(
                    led_by(Label(title, "muted"), Button("Show", partial(self._list, title, paths), "quiet"))
                )
        return frame(column(*parts, spacing=6, margin=12), "card")

    def _list(self, title: str, paths: list[str]) -> None:
        Form(self, title, [listing(paths)], "Close", cancellable=False)

    def _confirm(self, away: list[str]) -> None:
        def follow() -> None:
            self._desk.background.run(
                lambda watch: self._watching.catch_up(watch, away), lambda _: desk.refresh()
            )

        desk = self._desk
        advice = Label(
            "What is missing here leaves the library. Your chats and cards stay, with their sources."
        )
        Form(
            self, "Were these files deleted?", [advice, listing(away)], "Yes, deleted", closing(follow), True
        )
