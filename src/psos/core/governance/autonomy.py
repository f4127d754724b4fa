"""The Auto-Index: how often an agent asks. It never adds a permission."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Self

from pydantic import Field

from psos.core.identity.profile import Action
from psos.core.identity.signing import SignedEntries, Signer
from psos.errors import PsosError
from psos.records import Record
from psos.vault.store import Store


class Cell(StrEnum):
    """Where a cell names a condition, the agent asks whenever that is not met."""

    NO = "no"
    ASK = "ask"
    NEW_FILES = "new files"
    UNDOABLE = "undoable"
    SANDBOX = "sandbox"
    IN_WORKSPACE = "in workspace"
    LISTED_HOSTS = "listed hosts"
    BY_GRANT = "by grant"
    YES = "yes"


LEVELS = ("Observe", "Interactive", "Hybrid", "Workspace", "Autonomous")
DEFAULT_LEVEL = 2
_NO, _ASK, _YES = Cell.NO, Cell.ASK, Cell.YES
# A cell for each level.
TABLE = {
    Action.PLAN: (_ASK, _ASK, _YES, _YES, _YES),
    Action.READ: (_ASK, _YES, _YES, _YES, _YES),
    Action.WRITE: (_NO, _ASK, Cell.NEW_FILES, Cell.UNDOABLE, Cell.UNDOABLE),
    Action.TEST: (_NO, _ASK, Cell.SANDBOX, Cell.SANDBOX, Cell.SANDBOX),
    Action.RECOVER: (_ASK, _ASK, _YES, _YES, _YES),
    Action.INSTALL: (_NO, _ASK, _ASK, Cell.IN_WORKSPACE, Cell.IN_WORKSPACE),
    Action.NETWORK: (_NO, _ASK, _ASK, Cell.LISTED_HOSTS, Cell.LISTED_HOSTS),
    Action.MESSAGE: (_NO, _ASK, _ASK, _ASK, Cell.BY_GRANT),
    Action.DEPLOY: (_NO, _ASK, _ASK, _ASK, Cell.BY_GRANT),
    Action.SPEND: (_NO, _ASK, _ASK, _ASK, Cell.BY_GRANT),
}


def choices(action: Action) -> list[Cell]:
    """What a cell can be set to, strictest first."""
    return list(dict.fromkeys((Cell.NO, *TABLE[action])))


class Autonomy(Record):
    level: int = Field(default=DEFAULT_LEVEL, ge=0, lt=len(LEVELS))
    adjusted: dict[Action, Cell] = Field(default_factory=dict)
    dormant: dict[Action, Cell] = Field(default_factory=dict)  # tightened, but this level is as strict

    @property
    def name(self) -> str:
        return LEVELS[self.level]

    @property
    def cells(self) -> dict[Action, Cell]:
        return {action: self.adjusted.get(action, row[self.level]) for action, row in TABLE.items()}

    def adjusting(self, action: Action, cell: Cell) -> Self:
        if cell not in choices(action):
            raise PsosError(f"The {action} cell can be: {', '.join(choices(action))}.")
        cells = self.cells | {action: cell}
        return self.but(
            adjusted={a: c for a, c in cells.items() if c is not TABLE[a][self.level]},
            dormant={a: c for a, c in self.dormant.items() if a is not action},
        )

    def at(self, level: int) -> Self:
        """The slider moved. A cell that the owner tightened stays so, and one they loosened is reset."""
        tightened = {a: c for a, c in self.adjusted.items() if _stricter(a, c, TABLE[a][self.level])}
        tightened |= self.dormant
        kept = {a: c for a, c in tightened.items() if _stricter(a, c, TABLE[a][level])}
        return type(self)(
            level=level, adjusted=kept, dormant={a: c for a, c in tightened.items() if a not in kept}
        )

    def within(self, ceiling: int | None) -> Self:
        """With the lower level that an agent has set for itself."""
        return self if ceiling is None or ceiling >= self.level else self.at(ceiling)


def _stricter(action: Action, cell: Cell, than: Cell) -> bool:
    return choices(action).index(cell) < choices(action).index(than)


def strictest(parents: Iterable[Autonomy]) -> Autonomy:
    """For a child: in each cell, no freer than any of its parents, or than a new agent is."""
    settings = [Autonomy(), *parents]
    child = Autonomy(level=min(setting.level for setting in settings))
    for action in TABLE:
        cells = (setting.cells[action] for setting in (child, *settings))
        child = child.adjusting(action, min(cells, key=choices(action).index))
    return child


class AutoIndex:
    def __init__(self, system: Store, signer: Signer) -> None:
        self._entries = SignedEntries(system, signer, "autonomy", Autonomy)

    def of(self, agent: str) -> Autonomy:
        """A setting that is lost counts as the lowest."""
        return self._entries.get(agent) or Autonomy(
            level=0 if self._entries.ever_held(agent) else DEFAULT_LEVEL
        )

    def set(self, agent: str, autonomy: Autonomy) -> None:
        self._entries.put(agent, autonomy)
