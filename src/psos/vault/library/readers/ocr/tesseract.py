"""The Tesseract program. Pictures and words go through pipes, so neither reaches the disk."""

import io
import locale
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lxml import etree
from PIL import Image

from psos.vault.library.content import Unreadable
from psos.vault.library.readers import limits

MISSING = (
    "Reading text in pictures needs the OCR program Tesseract, which is not installed. "
    "Install it (on Debian and Ubuntu, the package tesseract-ocr) and add the file again."
)
_MOST_LANGUAGES = 4  # each one slows the reading
_USUAL = ("eng", "deu", "spa", "fra")
_BY_LOCALE = {
    "ar": "ara", "bg": "bul", "ca": "cat", "cs": "ces", "da": "dan", "de": "deu", "el": "ell", "es": "spa",
    "fi": "fin", "fr": "fra", "he": "heb", "hi": "hin", "hr": "hrv", "hu": "hun", "id": "ind", "it": "ita",
    "ja": "jpn", "ko": "kor", "nb": "nor", "nl": "nld", "pl": "pol", "pt": "por", "ro": "ron", "ru": "rus",
    "sk": "slk", "sv": "swe", "th": "tha", "tr": "tur", "uk": "ukr", "vi": "vie", "zh": "chi_sim",
}  # fmt: skip

Box = tuple[float, float, float, float]  # left, top, right, bottom


class Failed(Unreadable):
    """Tesseract gave up on one picture, or took too long."""


@dataclass(frozen=True)
class Word:
    text: str
    box: Box
    confidence: float  # from 0 to 100
    language: str


@dataclass(frozen=True)
class Line:
    words: list[Word]
    left: float
    baseline: float  # at `left`
    slope: float
    size: float  # from the tallest letters to the lowest
    paragraph: int
    level: bool  # and not running up or down the picture


def languages() -> list[str]:
    """Those that are installed. There are none without Tesseract."""
    if not shutil.which("tesseract"):
        return []
    _, *names = _run(["--list-langs"]).decode(errors="replace").splitlines() or [""]
    return [name for name in names if name not in ("osd", "equ", "snum") and "/" not in name]


def chosen_languages() -> list[str]:
    """The system's language comes first. A short list is the owner's choice, and a long one a whole pack."""
    if not (installed := languages()):
        return []
    if named := os.environ.get("PSOS_OCR_LANGUAGES", "").replace("+", " ").split():
        if absent := [name for name in named if name not in installed]:
            raise Unreadable(f"PSOS_OCR_LANGUAGES names {absent[0]}, which Tesseract does not have.")
        return named
    own = _BY_LOCALE.get((locale.getlocale()[0] or "")[:2].lower())
    others = sorted(installed, key=lambda name: name in _USUAL) if len(installed) < 10 else _USUAL
    wanted = dict.fromkeys((own, "eng", *others))
    return [name for name in wanted if name in installed][:_MOST_LANGUAGES] or installed[:1]


def lines_in(picture: Image.Image, tongues: Sequence[str]) -> list[Line]:
    """For dark words on a light ground."""
    bitmap = io.BytesIO()
    picture.save(bitmap, "BMP")  # some builds pass other formats through a temporary file
    options = ["-l", "+".join(tongues), "--dpi", "300", "-c", "tessedit_do_invert=0"]
    hocr = _run(["stdin", "stdout", *options, "-c", "tessedit_create_hocr=1"], bitmap.getvalue())
    return list(_lines(etree.fromstring(hocr)))


def _run(arguments: list[str], given: bytes = b"") -> bytes:
    try:
        return subprocess.run(
            ["tesseract", *arguments],
            input=given,
            capture_output=True,
            check=True,
            timeout=limits.SECONDS_TO_RECOGNISE,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # more threads gain little, and starve the model
        ).stdout
    except subprocess.TimeoutExpired:
        raise Failed(f"OCR took longer than the limit of {limits.SECONDS_TO_RECOGNISE} seconds.") from None
    except (subprocess.CalledProcessError, OSError):
        raise Failed("The OCR program Tesseract failed. Check that it and its languages work.") from None


def _lines(page: etree._Element) -> Iterator[Line]:
    for number, paragraph in enumerate(page.iterfind(".//*[@class='ocr_par']")):
        for line in paragraph:
            if words := [word for each in line if (word := _word(each, paragraph.get("lang", ""))).text]:
                facts = _facts(line)
                (left, top, right, bottom), size = facts["bbox"], max(facts["x_size"][0], 1)
                level = "textangle" not in facts and bottom - top < 1.5 * size + 0.3 * (right - left)
                slope, rise = facts["baseline"] if level and "baseline" in facts else (0, 0)
                yield Line(words, left, bottom + rise, slope, size, number, level)


def _word(element: etree._Element, language: str) -> Word:
    facts = _facts(element)
    left, top, right, bottom = facts["bbox"]
    return Word(
        "".join(map(str, element.itertext())).strip(),
        (left, top, right, bottom),
        facts["x_wconf"][0],
        element.get("lang", language),
    )


def _facts(element: etree._Element) -> dict[str, list[float]]:
    """hOCR keeps them in the title: "bbox 1 2 3 4; x_wconf 96"."""
    parts = (part.split() for part in element.get("title", "").split(";"))
    return {name: [float(value) for value in values] for name, *values in parts}
