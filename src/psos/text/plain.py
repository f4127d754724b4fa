"""A text file opened for editing, which is saved again in the encoding that it came in."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from psos.errors import PsosError

MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# `str.splitlines` would also break a line at a form feed, which joining the lines again would then lose.
LINE_END = re.compile(r"\r\n|\n|\r")


class Undecodable(PsosError):
    pass


@dataclass(frozen=True)
class Plain:
    name: str
    text: str  # with its own line ends
    encoding: str = "utf-8"
    mark: bytes = b""

    @property
    def line_end(self) -> str:
        first = LINE_END.search(self.text)
        return first[0] if first else "\n"

    @property
    def is_unended(self) -> bool:
        """Whether its last line lacks a line end."""
        return bool(self.text) and not self.text.endswith(("\n", "\r"))

    @cached_property
    def lines(self) -> list[str]:
        lines = LINE_END.split(self.text)
        return lines if self.is_unended else lines[:-1]

    def joined(self, lines: Sequence[str]) -> str:
        """Other lines, ended as its own are."""
        end = self.line_end
        return end.join(lines) + (end if lines and not self.is_unended else "")

    def with_line(self, line: str, at_top: bool = False) -> str:
        line = LINE_END.sub(self.line_end, line) + self.line_end
        if at_top:
            return line + self.text
        return self.text + (self.line_end if self.is_unended else "") + line

    def saved(self, text: str) -> bytes:
        try:
            return self.mark + text.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise PsosError(
                f"{self.name} is saved as Windows-1252, which has no “{text[error.start]}”. Save it as UTF-8."
            ) from None


def decoded(name: str, data: bytes) -> Plain:
    """Unlike the library's readers it tidies nothing, so that every byte outside an edit is kept."""
    mark = next((mark for mark in MARKS if data.startswith(mark)), b"")
    for encoding in [MARKS[mark]] if mark else ["utf-8", "cp1252"]:
        try:
            text = data[len(mark) :].decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text and not text.startswith(("%PDF-", "PK\x03\x04")):
            return Plain(name, text, encoding, mark)
    raise Undecodable(f"{name} is not a plain text file, so it cannot be edited as one.")
