"""Markdown to the bytes of a document, in the format that its name asks for."""

import re
from collections.abc import Sequence
from importlib import import_module

from psos.core.documents.characters import encoded, printable

_WRITERS = {"docx": "word", "pdf": "pdf", "html": "web", "htm": "web"}
_INLINE = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#(?=#*(?:\s|$))")
_LINE_START = re.compile(r"^(?:(?=>|[-+=:](?![^\W_]))|\d+(?=[.)](?:\s|$)))", re.MULTILINE)
_INDENT = re.compile(r"^[ \t](?=[ \t]*\S)", re.MULTILINE)


def write_text(name: str, markdown: str, notes: Sequence[str] = ()) -> bytes:
    """A mark "[n]" in the text cites notes[n-1], which is plain text."""
    notes = [" ".join(printable(note).split()) for note in notes]
    if writer := _WRITERS.get(extension(name)):
        # Each format's library is slow to import.
        data: bytes = import_module(f"{__package__}.{writer}").write(printable(markdown), notes)
        return data
    if not notes:
        return encoded(markdown)
    if extension(name) in ("md", "markdown"):
        sources = ["## Sources", *(f"[{number}] {escaped(note)}" for number, note in enumerate(notes, 1))]
    else:
        sources = ["Sources", *(f"[{number}] {note}" for number, note in enumerate(notes, 1))]
    return encoded("\n\n".join([markdown.rstrip("\n"), *sources]) + "\n")


def escaped(text: str) -> str:
    """Markdown that shows as `text`. Only what could be markup is touched, so the source stays readable."""
    text = _LINE_START.sub(r"\g<0>\\", escaped_inline(printable(text)))
    return _INDENT.sub(lambda indent: f"&#{ord(indent[0])};", text)


def escaped_inline(text: str) -> str:
    """The same for text that does not start a line, such as a cell of a table."""
    return _INLINE.sub(r"\\\g<0>", text)


def extension(name: str) -> str:
    return name.rpartition(".")[2].lower() if "." in name else ""
