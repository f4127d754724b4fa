"""A text cut down to a title."""

import textwrap

TITLE_CHARS = 60


def titled(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= TITLE_CHARS else f"{textwrap.wrap(line, TITLE_CHARS - 1)[0]}…"
