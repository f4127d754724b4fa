"""The TrueType fonts of a PDF, which are found on the system, and what they can show."""

import os
import re
import unicodedata
from functools import cache
from pathlib import Path

import reportlab
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from psos.errors import PsosError

# Regular, bold, italic, and both. The last comes with ReportLab, and has only Latin letters.
_TEXT = (
    ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique", "DejaVuSans-BoldOblique"),
    ("LiberationSans-Regular", "LiberationSans-Bold", "LiberationSans-Italic", "LiberationSans-BoldItalic"),
    ("NotoSans-Regular", "NotoSans-Bold", "NotoSans-Italic", "NotoSans-BoldItalic"),
    ("Arial", "Arial Bold", "Arial Italic", "Arial Bold Italic"),
    ("arial", "arialbd", "ariali", "arialbi"),
    ("Vera", "VeraBd", "VeraIt", "VeraBI"),
)
_CODE = ("DejaVuSansMono", "LiberationMono-Regular", "NotoSansMono-Regular", "consola", "Courier New")
# ReportLab sets one letter after another from left to right, which garbles Hebrew, Arabic and the scripts
# of South Asia. It also records wrongly which character it drew, if that is beyond the first 65,536.
_GARBLED = re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc\U00010000-\U0010ffff]")
_UNSEEN = re.compile("[\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")


def _folders() -> list[Path]:
    return [
        *map(Path, ("/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts")),
        Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"),
        Path.home() / ".local/share/fonts",
        Path(reportlab.__file__).with_name("fonts"),
    ]


@cache
def _files() -> dict[str, Path]:
    return {path.stem: path for folder in _folders() for path in folder.rglob("*.ttf")}


@cache
def _characters(font: str) -> frozenset[str]:
    """Registers the font. It has no characters if it is missing or damaged."""
    try:
        loaded = TTFont(font, str(_files()[font]))
    except (KeyError, OSError, TTFError):
        return frozenset()
    pdfmetrics.registerFont(loaded)
    return frozenset(chr(code) for code, glyph in loaded.face.charToGlyph.items() if glyph)


def prepared(text: str) -> str:
    return re.sub(r"[^\S\n\xa0]", " ", _UNSEEN.sub("", unicodedata.normalize("NFC", text)))


def choose(text: str, bold: bool = False, italic: bool = False, code: bool = False) -> str:
    """The first font of that style with all of `text`. Failing that, the style gives way to the letters."""
    wanted = set(text) - {"\n"}
    styled = _CODE if code else [family[bold + 2 * italic] for family in _TEXT]
    regular = [family[0] for family in _TEXT]
    if not (garbled := _GARBLED.search(text)):
        for font in (*styled, *regular):
            if _characters(font) and wanted <= _characters(font):
                return font
    best = max(map(_characters, regular), key=lambda characters: len(wanted & characters))
    lacking = garbled[0] if garbled else min(wanted - best)
    raise PsosError(
        f'The PDF cannot show the character "{lacking}" (U+{ord(lacking):04X}) with the fonts here. '
        "Save the document as .docx instead."
    )
