"""Uses the product as an owner would: the real window, with commands beside it, and then a new computer."""

import shlex
import tomllib
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QTimer

from psos.app.bench.faults.console import Quiet
from psos.app.bench.faults.stage import PASSPHRASES, write
from psos.app.bench.speed.window_driver import Driver, require
from psos.app.chatting.talk import Setup
from psos.app.cli import dispatch
from psos.app.cli.command import DONE, WAITING
from psos.app.cli.opening import open_window
from psos.app.desktop.bell import Wish
from psos.app.places import Places
from psos.app.ui import start
from psos.app.ui.sidebar import PICTURES
from psos.app.ui.window import Window

SCRIPT = Path(__file__).with_suffix(".toml")


class Tour:
    def __init__(self, places: Places, own: Path, word: str, after_each: Callable[[str], object]) -> None:
        self.used: set[str] = set()
        self.failures: list[str] = []
        self._places, self._own, self._word, self._after_each = places, own, word, after_each
        self._known = {
            "own": shlex.quote(str(own)),
            "word": word,
            "id": "none",
            "chat": "none",
            "task": "none",
            "approval": "none",
        }
        self._script = tomllib.loads(SCRIPT.read_text("utf-8"))

    def take(self) -> None:
        visit: Future[None] = Future()

        def go_in(window: Window) -> None:
            try:
                self._in_the(window)
                visit.set_result(None)
            except Exception as error:
                visit.set_exception(error)
            window.quit()

        def visited(places: Places) -> Window:
            window = Window(places)
            QTimer.singleShot(0, lambda: go_in(window))
            return window

        with patch.object(start, "Window", visited):
            open_window(self._places, Wish.OPEN, Quiet(PASSPHRASES[0]), False)
        visit.result()
        self._type("afterwards", self._places)
        self._type("on_the_next_computer", replace(self._places, home=self._places.home.with_name("next")))

    def _in_the(self, window: Window) -> None:
        driver, word = Driver(window, PASSPHRASES[0]), self._word
        with ThreadPoolExecutor(1) as terminal:
            typing = terminal.submit(self._type, "beside_the_window", self._places)
            require(typing.done, "serve the commands")
            typing.result()
        note = write(self._own / "watched" / f"{word} news.txt", f"The {word} bakery has moved.")
        library = driver.host.librarian.library
        require(lambda: library.added_from(str(note)), "follow a watched folder")
        driver.send(f"Who was the first keeper of the {word} light?", Setup())
        driver.settle()
        for page in PICTURES:
            driver.turn_to(page)
            window.grab()
            self._after_each(f"the {page} page")

    def _type(self, part: str, places: Places) -> None:
        for line in self._script[part].splitlines():
            typed, *lines = line.format_map(self._known).split(" < ")
            console, argv = Quiet(PASSPHRASES[0], lines), shlex.split(typed)
            name = dispatch.parser().parse_args(argv).command
            if console.run(argv, places) in (DONE, WAITING):
                self.used.add(name)
            else:
                self.failures.append(f"{name}: {' '.join(console.errors) or console.result}")
            if isinstance(result := console.result, dict):
                self._known |= {key: result[key] for key in ("id", "chat", "task") if result.get(key)}
                self._known["approval"] = next(iter(result.get("approvals", ())), self._known["approval"])
            self._after_each(name)
