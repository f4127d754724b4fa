"""The owner's settings. Each is declared once here, and its editor, command and validation follow."""

from pydantic import Field, ValidationError

from psos.errors import PsosError
from psos.records import Record
from psos.vault.entries import Entries
from psos.vault.store import Store


class Choices(Record):
    idle_minutes: int = Field(
        default=15, ge=0, le=1440, title="Lock after this many idle minutes (0 is never)"
    )
    gpu: bool = Field(default=True, title="Use the graphics card where that is possible")
    unload_minutes: int = Field(
        default=30, ge=0, le=1440, title="Free the models' memory after this many unused minutes (0 is never)"
    )
    practice_minutes: int = Field(
        default=30, ge=0, le=1440, title="Minutes a day to practise while you are away (0 is off)"
    )
    approve_prompts: bool = Field(
        default=False, title="Use a better prompt or setting without asking, once it is proven"
    )


class Preferences:
    def __init__(self, system: Store) -> None:
        self._entries = Entries(system, "preferences", Choices)
        self.current = self._entries.get("owner") or Choices()

    def set(self, name: str, value: object) -> None:
        if name not in Choices.model_fields:
            raise PsosError(f"There is no setting “{name}”. There are: {', '.join(Choices.model_fields)}.")
        try:
            changed = Choices.model_validate(self.current.model_dump() | {name: value})
        except ValidationError as error:
            raise PsosError(f"{name}: {error.errors()[0]['msg']}.") from None
        self._entries.put("owner", changed)
        self.current = changed
