"""Looks for a figure in records, whose random ids and timestamps may hold the same digits."""

import re


def holds(record, figure):
    return bool(re.search(rf"(?<![\w.]){re.escape(figure)}(?!\w|\.\d)", str(record)))
