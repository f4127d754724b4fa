"""What the computer is doing apart from this program, and what powers it."""

import time
from contextlib import suppress

import psutil

SAMPLE_SECONDS = 10  # a shorter one would take every blip for work


class Machine:
    def __init__(self) -> None:
        self._sample: tuple[float, float] | None = None
        self._load = 1.0  # until it is known

    def on_mains(self) -> bool:
        """One without a battery is. One whose battery does not say is taken not to be."""
        with suppress(AttributeError, OSError):  # not every system has the sensor
            if battery := psutil.sensors_battery():
                return bool(battery.power_plugged)
        return True

    def load(self) -> float:
        """The share of all processors that other programs have lately used."""
        now = time.monotonic()
        if not self._sample or now - self._sample[0] >= SAMPLE_SECONDS:
            before, self._sample = self._sample, (now, _others_seconds())
            if before:
                self._load = (self._sample[1] - before[1]) / (now - before[0]) / (psutil.cpu_count() or 1)
        return self._load


def _others_seconds() -> float:
    system, program = psutil.cpu_times(), psutil.Process()
    seconds: float = system.user + system.system + getattr(system, "nice", 0.0)
    for process in (program, *program.children(recursive=True)):
        with suppress(psutil.Error):  # it has just ended
            own = process.cpu_times()
            seconds -= own.user + own.system + own.children_user + own.children_system
    return seconds
