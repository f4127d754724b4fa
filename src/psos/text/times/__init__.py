"""Times in everyday English, for reminders, to-dos and recurring tasks."""

from psos.text.times.finding import find_when
from psos.text.times.when import When

__all__ = ["When", "find_when"]
