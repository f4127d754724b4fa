"""Reads a chat from its end, and further back as the owner scrolls."""

from dataclasses import dataclass, field

from psos.app.chatting.talk import Talk, Turn
from psos.app.ui.background import Latest
from psos.app.ui.chat import colouring
from psos.app.ui.chat.transcript import Transcript
from psos.app.ui.desk import Desk

TURNS_AT_ONCE = 50


@dataclass(frozen=True)
class Stretch:
    """A chat's turns, from `start` on."""

    talk: Talk
    chat: str | None = None
    start: int = 0
    turns: list[Turn] = field(default_factory=list)


class Reading:
    def __init__(self, desk: Desk, transcript: Transcript) -> None:
        self._transcript, self._loads, self._is_loading = transcript, Latest(desk.background), False
        self._shown = Stretch(desk.host.conversations)  # of which only the place is kept up
        transcript.earlier_wanted.connect(self._read_earlier)

    def latest(self, talk: Talk, chat: str, whole: bool = False) -> Stretch:
        """At least as many as were shown before. Not for the UI thread."""
        if not (length := talk.length(chat)):
            return Stretch(talk, chat)
        shown, start = self._shown, 0 if whole else max(0, length - TURNS_AT_ONCE)
        return _read(talk, chat, min(start, shown.start) if shown.chat == chat else start)

    def show(self, stretch: Stretch) -> None:
        self._loads.drop()
        self._shown, self._is_loading = stretch, False
        self._transcript.fill(stretch.turns)

    def _read_earlier(self) -> None:
        talk, chat, stop = self._shown.talk, self._shown.chat, self._shown.start

        def arrived(earlier: Stretch) -> None:
            self._shown, self._is_loading = earlier, False
            self._transcript.prepend(earlier.turns)

        if chat and stop and not self._is_loading:
            self._is_loading = True
            self._loads.run(lambda _: _read(talk, chat, max(0, stop - TURNS_AT_ONCE), stop), arrived)


def _read(talk: Talk, chat: str, start: int, stop: int | None = None) -> Stretch:
    turns = talk.turns(chat, start, stop)
    for turn in turns:
        colouring.get_ready_for(turn.answer.text)
    return Stretch(talk, chat, start, turns)
