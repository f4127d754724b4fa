"""What a kind of trial came to."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from psos.errors import explain


@dataclass
class Tally:
    trials: int = 0
    failed: int = 0
    faults: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)  # that the owner was given

    def count(self, trial: str, faults: Iterable[str]) -> None:
        """An error in the midst of the trial is one of its faults."""
        found: list[str] = []
        try:
            found.extend(faults)
        except Exception as error:
            found.append(explain(error))
        self.trials += 1
        self.failed += bool(found)
        self.faults += (f"{trial}: {fault}" for fault in found)

    def hear(self, message: str, *causes: str) -> list[str]:
        """Returns a fault unless it names one of these causes."""
        self.messages += [message] * (message not in self.messages)
        return [] if any(cause in message for cause in causes) else [f"The message was “{message}”"]
