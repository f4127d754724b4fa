"""Keeps recent prompts in the model's memory, so that only new tokens are read, and reads several at once.

Sequences that start alike share those cells. Those of background work give way first.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import llama_cpp as lc

from psos.core.inference.worker.native import Decoded, Model, Run

TOGETHER = 8  # jobs in one batch
SEQUENCES = 3 * TOGETHER + 1  # so many can have begun, at three priorities
CPU_BATCH, GPU_BATCH = 64, 512
WORTH_COPYING = 8  # tokens


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    most = min(len(first), len(second))
    if first[:most] == second[:most]:
        return most
    return next(at for at in range(most) if first[at] != second[at])


@dataclass(eq=False)
class Slot:
    sequence: int
    is_urgent: bool
    is_taken: bool = True
    tokens: list[int] = field(default_factory=list)


@dataclass(eq=False)
class Reading:
    """One job's place in the model. It yields this, and is resumed once what it wants is read."""

    is_urgent: bool
    slot: Slot | None = None
    wanted: list[int] = field(default_factory=list)
    outputs: int = 1  # how many of the last positions it needs logits for
    rows: range = range(0)  # of those logits, until the model reads anything else
    count: int = 0  # tokens read for it so far

    def up_to(self, tokens: list[int], outputs: int = 1) -> "Reading":
        self.wanted, self.outputs = tokens, outputs
        return self


class Prefixes:
    def __init__(self, model: Model) -> None:
        self._model, self._memory = model, lc.llama_get_memory(model.context)
        self.capacity: int = lc.llama_n_ctx(model.context)
        self._slots: list[Slot] = []  # least recently used first
        self._most_at_once = TOGETHER  # fewer once the memory has run out, until a job ends

    @contextmanager
    def reading(self, is_urgent: bool) -> Iterator[Reading]:
        reading = Reading(is_urgent)
        try:
            yield reading
        finally:
            self._most_at_once = min(TOGETHER, self._most_at_once + 1)
            if reading.slot:
                reading.slot.is_taken = False

    def holds(self, tokens: list[int]) -> bool:
        return any(slot.tokens[: len(tokens)] == tokens for slot in self._slots)

    def advance(self, readings: Sequence[Reading], interrupted: Callable[[], bool]) -> list[Reading]:
        """Reads one batch, and returns those that have reached their end."""
        room, runs = GPU_BATCH if self._model.on_gpu else CPU_BATCH, list[tuple[Reading, Slot, Run]]()
        for reading in readings[: self._most_at_once]:
            if room < reading.outputs:
                break
            slot = self._placed(reading)
            rest = reading.wanted[len(slot.tokens) :]
            is_last = len(rest) <= room
            tokens = rest if is_last else rest[: min(room, len(rest) - reading.outputs)]
            runs.append(
                (reading, slot, Run(slot.sequence, len(slot.tokens), tokens, reading.outputs * is_last))
            )
            room = room - len(tokens) if is_last else 0  # those behind it may start alike, and then copy
        while (decoded := self._model.read([run for _, _, run in runs], interrupted)) is Decoded.NO_ROOM:
            # The owner's prompts give way to background work only once that is down to one job.
            is_meek = len(runs) > 1 and not runs[0][0].is_urgent
            if not self.make_room([slot for _, slot, _ in runs], is_meek):
                self._cut(runs.pop()[1], 0)
                self._most_at_once = len(runs)
        row = 0
        for reading, slot, run in runs:
            if decoded is Decoded.DONE:
                slot.tokens += run.tokens
                row, reading.count = row + len(run.tokens), reading.count + len(run.tokens)
                reading.rows = range(row - run.outputs, row)
            else:
                self._remove_after(slot, len(slot.tokens))
        return [reading for reading, _, run in runs if run.outputs and decoded is Decoded.DONE]

    def empty_slot(self, reading: Reading) -> Slot:
        if not reading.slot:
            if len(self._slots) == SEQUENCES:
                self._drop(
                    min((slot for slot in self._slots if not slot.is_taken), key=lambda s: s.is_urgent)
                )
            free = min(set(range(SEQUENCES)) - {slot.sequence for slot in self._slots})
            reading.slot = Slot(free, reading.is_urgent)
            self._slots.append(reading.slot)
        self._cut(reading.slot, 0)
        return reading.slot

    def make_room(self, sparing: Sequence[Slot], is_meek: bool = False) -> bool:
        """Whether anything could give way. A job that loses its tokens reads them again."""
        others = [
            slot
            for slot in self._slots
            if slot.tokens and slot not in sparing and not (is_meek and slot.is_urgent)
        ]
        if not others:
            return False
        self._drop(min(others, key=lambda slot: (slot.is_urgent, slot.is_taken)))
        return True

    def _placed(self, reading: Reading) -> Slot:
        """Its slot, holding as much of what it wants as any slot does, but for its outputs."""
        wanted, slot = reading.wanted[: -reading.outputs], reading.slot
        kept = shared_length(slot.tokens, wanted) if slot else 0
        if not slot or len(wanted) - kept > WORTH_COPYING:
            lengths = {other: shared_length(other.tokens, wanted) for other in reversed(self._slots)}
            best = max(lengths, key=lambda other: (lengths[other], not other.is_taken), default=None)
            if not slot and best and self._may_take_over(best, lengths[best], reading):
                slot, kept, reading.slot, best.is_taken = best, lengths[best], best, True
            elif best and lengths[best] > kept + WORTH_COPYING:
                slot, kept = self._copy(best, reading), lengths[best]
        slot = slot or self.empty_slot(reading)
        self._cut(slot, kept)
        self._slots.remove(slot)
        self._slots.append(slot)
        return slot

    def _may_take_over(self, slot: Slot, shared: int, reading: Reading) -> bool:
        """Most of it serves again, so it is an earlier prompt of the same program or the same chat."""
        return not slot.is_taken and slot.is_urgent == reading.is_urgent and 4 * shared > 3 * len(slot.tokens)

    def _copy(self, source: Slot, reading: Reading) -> Slot:
        source.is_taken, was_taken = True, source.is_taken  # or it could be dropped for the new slot
        slot = self.empty_slot(reading)
        source.is_taken = was_taken
        lc.llama_memory_seq_cp(self._memory, source.sequence, slot.sequence, -1, -1)
        slot.tokens = list(source.tokens)
        return slot

    def _drop(self, slot: Slot) -> None:
        self._cut(slot, 0)
        if not slot.is_taken:
            self._slots.remove(slot)

    def _cut(self, slot: Slot, keep: int) -> None:
        if keep < len(slot.tokens) or not keep:
            self._remove_after(slot, keep)

    def _remove_after(self, slot: Slot, keep: int) -> None:
        if not lc.llama_memory_seq_rm(self._memory, slot.sequence, keep, -1):
            keep = 0  # recurrent models cannot step back
            lc.llama_memory_seq_rm(self._memory, slot.sequence, -1, -1)
        del slot.tokens[keep:]
