"""Plain text."""

import re
from itertools import groupby

from psos.vault.library.content import Content
from psos.vault.library.readers.characters import decode
from psos.vault.library.readers.draft import Draft
from psos.vault.library.readers.wrapping import unwrap

_HEADING = re.compile(r"(#{1,6}) (.{1,120})")
_UNDERLINE = re.compile(r"={3,}|-{3,}")


def read(name: str, data: bytes) -> Content:
    draft = Draft()
    write(draft, decode(data))
    return draft.content()


def write(draft: Draft, text: str) -> None:
    for has_text, group in groupby((line.rstrip() for line in text.split("\n")), key=bool):
        if not has_text:
            continue
        lines = list(group)
        if heading := _HEADING.fullmatch(lines[0]):
            draft.heading(heading[2], len(heading[1]))
            del lines[0]
        elif len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]) and abs(len(lines[0]) - len(lines[1])) < 3:
            draft.heading(lines[0], 1 if "=" in lines[1] else 2)
            del lines[:2]
        if lines:
            draft.paragraph(unwrap(lines))
