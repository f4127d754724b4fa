"""The numbers that Word puts before clauses and list items. People cite them, but the text lacks them."""

import re

from psos.vault.library.readers.word.markup import Element, by_id, find, setting

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")),
    *((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


class Numbering:
    def __init__(self, root: Element | None) -> None:
        self._lists = by_id(root, "num", "numId")
        self._levels = {
            key: by_id(scheme, "lvl", "ilvl")
            for key, scheme in by_id(root, "abstractNum", "abstractNumId").items()
        }
        self._counts: dict[str, dict[int, int]] = {}  # lists that share a scheme count on together
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, list_id: str, depth: int) -> str:
        scheme = setting(self._lists.get(list_id), "abstractNumId")
        levels = self._levels.get(scheme, {})
        level = levels.get(str(depth))
        if level is None:
            return ""
        if setting(level, "numFmt") == "bullet":
            return "-"

        def start(at: int) -> int:
            return int(setting(levels.get(str(at)), "start") or 1)

        counts = {at: count for at, count in self._counts.get(scheme, {}).items() if at <= depth}
        counts[depth] = counts[depth] + 1 if depth in counts else start(depth)
        override = by_id(self._lists[list_id], "lvlOverride", "ilvl").get(str(depth))
        if (list_id, depth) not in self._begun and find(override, "startOverride") is not None:
            counts[depth] = int(setting(override, "startOverride"))
        self._begun.add((list_id, depth))
        self._counts[scheme] = counts

        def counter(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            return _spell(counts.get(at, start(at)), setting(levels.get(str(at)), "numFmt"))

        return re.sub(r"%([1-9])", counter, setting(level, "lvlText"))


def _spell(count: int, style: str) -> str:
    if style.endswith("Letter") and 0 < count < 1000:
        text = chr(ord("a") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    elif style.endswith("Roman") and 0 < count < 4000:
        text = ""
        for worth, letters in _ROMAN:
            times, count = divmod(count, worth)
            text += letters * times
    else:
        return "" if style == "none" else str(count)
    return text.upper() if style.startswith("upper") else text
