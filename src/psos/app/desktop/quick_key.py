"""The key that opens the quick question from any program."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from psos.app.desktop import window_state
from psos.app.desktop.bell import Wish, ring
from psos.app.desktop.entries import launch_command
from psos.errors import PsosError

MODIFIERS = ("Meta", "Ctrl", "Alt", "Shift")  # in Qt's words and order
OTHER_NAMES = {"Super": "Meta", "Win": "Meta", "Control": "Ctrl"}
FUNCTION_KEY, TYPING_KEY = re.compile(r"F([1-9]|1[0-9]|2[0-4])"), re.compile(r"[A-Z0-9]|Space")


@dataclass(frozen=True)
class Chord:
    modifiers: tuple[str, ...]
    key: str

    @classmethod
    def of(cls, typed: str) -> Self:
        *held, key = (OTHER_NAMES.get(name := part.strip().title(), name) for part in typed.split("+"))
        is_safe = FUNCTION_KEY.fullmatch(key) or (TYPING_KEY.fullmatch(key) and set(held) - {"Shift"})
        if not is_safe or not set(held) <= set(MODIFIERS):
            raise PsosError(
                "Choose a function key, or Ctrl, Alt or Super with a letter, a digit or Space, "
                "such as Ctrl+Alt+Space."
            )
        if set(held) == {"Ctrl"} and len(key) == 1:
            raise PsosError(f"Other programs need Ctrl+{key}. Add Alt or Shift to it.")
        return cls(tuple(name for name in MODIFIERS if name in held), key)

    def __str__(self) -> str:
        return "+".join((*self.modifiers, self.key))


@dataclass(frozen=True)
class Standing:
    key: str
    held: bool  # by a window that runs
    problem: str


def binding_advice() -> str:
    command = shlex.join([*launch_command(), "quick"])
    return f"This desktop gives no program a key of its own. In its keyboard settings, bind one to: {command}"


def standing(home: Path) -> Standing:
    """The window tries for the key again, in case another program has let go of it."""
    key, problem = window_state.read(home).key, ring(home, Wish.KEY)
    return Standing(key, held=bool(key) and problem == "", problem=problem or "")


def choose(home: Path, typed: str) -> Standing:
    """An empty text turns it off. If the window cannot have the new key, the old one stays."""
    former = window_state.read(home).key
    window_state.change(home, key=typed and str(Chord.of(typed)))
    if (chosen := standing(home)).problem:
        window_state.change(home, key=former)
        ring(home, Wish.KEY)
        raise PsosError(chosen.problem)
    return chosen
