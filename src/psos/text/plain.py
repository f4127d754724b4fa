"""A text file opened for editing, which is saved again in the encoding that it came in."""

import codecs
from dataclasses import dataclass

from psos.errors import PsosError

MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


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
        return "\r\n" if "\r\n" in self.text else "\n"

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
