"""What the Library says above its list: a drive that is away, and a better embedder for its languages."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QWidget

from psos.app.reindexing import Searching
from psos.app.ui.desk import Desk, Feed
from psos.app.ui.library.folders import unplugged
from psos.app.ui.library.indexing import Indexing
from psos.app.ui.widgets import Button, Label, add_action, column, frame, led_by
from psos.core.inference.catalogue import ENGLISH, MULTILINGUAL, catalogue


class Notices(QWidget):
    def __init__(
        self, page: QWidget, desk: Desk, indexing: Indexing, show_folders: Callable[[], object]
    ) -> None:
        super().__init__()
        self._desk, self._indexing, reindexing = desk, indexing, desk.host.librarian.reindexing
        self._chosen, self._download = "", catalogue()[MULTILINGUAL].download_size
        self._away, self._offered = Label(), Label()
        self._folders = frame(
            led_by(self._away, Button("Show", show_folders, name="Show folders"), margin=8), "notice"
        )
        accept = Button("Search in many languages", lambda: self._choose(MULTILINGUAL))
        decline = Button("No, thanks", lambda: desk.change(reindexing.decline), "quiet")
        self._offer = frame(led_by(self._offered, accept, decline, margin=8), "notice")
        self.setLayout(column(self._folders, self._offer, spacing=8))
        self.hide()
        self.feed = Feed(page, desk, lambda _: reindexing.standing(), self._present)

    def offer_languages(self, menu: QMenu) -> None:
        many = f"Many languages ({self._download} to download)"
        add_action(menu, "English", lambda: self._choose(ENGLISH), self._chosen == ENGLISH)
        add_action(menu, many, lambda: self._choose(MULTILINGUAL), self._chosen == MULTILINGUAL)

    def _choose(self, model: str) -> None:
        if model != self._chosen:
            self._offer.hide()
            self.setVisible(self._folders.isVisibleTo(self))
            self._indexing.search_with(model)

    def _present(self, searching: Searching) -> None:
        host, self._chosen = self._desk.host, searching.next or searching.model
        away = list(host.librarian.watching.away)
        trouble = host.follower.problem and f"Watched folders are behind. {host.follower.problem}"
        self._away.say(trouble or (unplugged(away) if away else ""))
        self._offered.say(
            f"About {searching.foreign_share:.0%} of your library is not in English. Another model finds "
            f"such text by its meaning. It takes a download of {self._download}."
        )
        is_offered = bool(searching.offer) and not self._indexing.is_fetching
        self._folders.setVisible(bool(trouble or away))
        self._offer.setVisible(is_offered)
        self.setVisible(bool(trouble or away or is_offered))
