"""One spelling for each character, however the file was saved."""

import re
import unicodedata

from bs4.dammit import UnicodeDammit

from psos.vault.library.content import Unreadable

_BINARY = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_REPLACEMENTS = {
    **dict.fromkeys(map(chr, [*range(0x09), *range(0x0E, 0x20), 0x7F]), ""),
    # Mail and web pages that claim Latin-1 mean Windows-1252, which has "€" where Latin-1 has controls.
    **{chr(code): bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)},
    **dict.fromkeys("\xad\u200b\u2060\ufeff\ufffe\uffff", ""),
    **dict.fromkeys([*"\xa0\u202f", *map(chr, range(0x2000, 0x200B))], " "),
    **dict.fromkeys("\r\v\u2028", "\n"),
    **dict.fromkeys("\f\u2029", "\n\n"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
_REPLACED = re.compile(f"[{''.join(_REPLACEMENTS)}]")
_SURROGATES = re.compile(r"[\ud800-\udfff]+")


def decode(data: bytes, declared: str | None = None) -> str:
    """Tidy text from bytes. `declared` is the encoding that the file names for itself."""
    # A fixed order, because statistics take short Spanish texts for Central European ones.
    text = UnicodeDammit(data, user_encodings=[declared or "utf-8", "utf-8", "windows-1252"]).unicode_markup
    if text is None or _is_binary(text.rstrip("\0")[:8192]):
        raise Unreadable("The file holds binary data, not text. If it is text, save it again as UTF-8.")
    return tidy(text)


def _is_binary(sample: str) -> bool:
    return len(_BINARY.findall(sample)) > 2 + len(sample) // 20


def tidy(text: str) -> str:
    """NFC with Unix line ends and plain spaces, and without ligatures, controls or lone surrogates."""
    if text.isascii() and text.isprintable():
        return text
    text = _TERMINAL_COLOUR.sub("", text.replace("\r\n", "\n"))
    text = _REPLACED.sub(lambda found: _REPLACEMENTS[found[0]], text)
    text = _SURROGATES.sub(
        lambda found: found[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace"), text
    )
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    return " ".join(tidy(text).split())


def letters(text: str) -> str:
    """And digits, without case or accents: what two spellings of the same words have in common."""
    plain = unicodedata.normalize("NFKD", text).casefold()
    return "".join(character for character in plain if character.isalnum() and character not in "ˆˇ")
