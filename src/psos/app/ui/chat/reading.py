"""Reads a chat from its end, and further back as the owner scrolls."""

from psos.app.conversations import Turn
from psos.app.ui.background import Latest
from psos.app.ui.chat import colouring
from psos.app.ui.chat.transcript import Transcript
from psos.app.ui.desk import Desk

TURNS_AT_ONCE = 50


class Reading:
    def __init__(self, desk: Desk, transcript: Transcript) -> None:
        self._conversations, self._transcript = desk.host.conversations, transcript
        self._loads, self._is_loading = Latest(desk.background), False
        self._place: tuple[str | None, int] = (None, 0)  # a chat, and where the transcript's turns start
        transcript.earlier_wanted.connect(self._read_earlier)

    def latest(self, chat: str) -> tuple[int, list[Turn]]:
        """Where they start, and the turns: as many as were shown before. Not for the UI thread."""
        (shown, start), length = self._place, self._conversations.length(chat)
        start = start if shown == chat else max(0, length - TURNS_AT_ONCE)
        return (start, self._read(chat, start)) if length else (0, [])

    def show(self, chat: str | None, start: int, turns: list[Turn]) -> None:
        self._loads.drop()
        self._is_loading = False
        self._place = chat, start
        self._transcript.fill(turns)

    def _read_earlier(self) -> None:
        chat, stop = self._place
        start = max(0, stop - TURNS_AT_ONCE)

        def arrived(turns: list[Turn]) -> None:
            self._place, self._is_loading = (chat, start), False
            self._transcript.prepend(turns)

        if chat and stop and not self._is_loading:
            self._is_loading = True
            self._loads.run(lambda _: self._read(chat, start, stop), arrived)

    def _read(self, chat: str, start: int, stop: int | None = None) -> list[Turn]:
        turns = self._conversations.turns(chat, start, stop)
        for turn in turns:
            colouring.get_ready_for(turn.answer.text)
        return turns
