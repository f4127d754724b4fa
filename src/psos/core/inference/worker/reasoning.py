"""Separates a reasoning model's thoughts from its answer."""

import re

OPENING = re.compile(r"\s*(<think>|\[THINK\]|<\|channel>thought)")
CLOSING = re.compile(r"</think>|\[/THINK\]|<channel\|>")


def fold(output: str) -> tuple[str, str]:
    """Return (reasoning, answer). The opening tag may be missing, as some templates write it themselves."""
    opening, closing = OPENING.match(output), CLOSING.search(output)
    start = opening.end() if opening else 0
    if closing:
        return output[start : closing.start()].strip(), output[closing.end() :].lstrip()
    return (output[start:].strip(), "") if opening else ("", output.lstrip())
