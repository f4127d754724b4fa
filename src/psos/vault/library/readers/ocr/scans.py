"""The words of a scan or photo, however it was lit and turned."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np
from PIL import Image, ImageFilter

from psos.vault.library.content import Unreadable
from psos.vault.library.readers import limits, pacing
from psos.vault.library.readers.ocr import tesseract
from psos.vault.library.readers.ocr.tesseract import Line, Word

MOST_PIXELS = 12_000_000  # a little more than a page at 300 dpi
_SURE, _NOISE = 80, 45  # Tesseract's confidence
_UPRIGHT, _CLEAR = 0.6, 0.7  # the share of the letters that are in sure words
_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\ud7af]")  # in China, Japan and Korea, one sign may be a word
_ACCENT, _OTHER_SCRIPT = re.compile(r"[À-ÖØ-öø-ɏ]"), re.compile(r"[\u0370-\u1dff\u3040-\ud7af]")
_SMALLEST_SIDE = 24
# Signs, date stamps and cameras' watermarks make no document.
_WORDS_IN_A_SCENE = 8
_WORDS_ON_A_PAGE = 40


@dataclass(frozen=True)
class Scan:
    lines: list[Line] = field(default_factory=list)  # none if the picture shows no text
    size: tuple[int, int] = (1, 1)  # of the upright picture that the lines lie on
    turn: int = 0  # the degrees, anticlockwise, that set it upright
    is_clear: bool = True  # whether nearly all that looks like text could be read

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]


def read_pages(numbers: Sequence[int], picture_of: Callable[[int], Image.Image]) -> dict[int, Scan]:
    """A page that Tesseract fails on is unclear, unless it fails on every page so far."""
    if len(numbers) > limits.MAX_SCANS:
        raise Unreadable(
            f"The file has more than the limit of {limits.MAX_SCANS:,} scanned pages. Split it up."
        )
    if not (languages := tesseract.chosen_languages() if numbers else []):
        return {}
    scans, turn, failures = dict[int, Scan](), 0, 0
    for done, number in enumerate(numbers):
        pacing.begin_scan(done, len(numbers))
        try:
            scans[number] = _read(picture_of(number), languages, turn)
        except tesseract.Failed:
            failures += 1
            if failures == done + 1 == min(len(numbers), 3):
                raise
            scans[number] = Scan(is_clear=False)
        turn = scans[number].turn  # the next page most likely lies the same way
    return scans


def _read(picture: Image.Image, languages: Sequence[str], turn: int) -> Scan:
    if min(picture.size) < _SMALLEST_SIDE:
        return Scan()
    grey = _sized(picture.convert("L"))
    is_paper = _is_paper(grey)
    fewest = 1 if is_paper else _WORDS_IN_A_SCENE
    if not is_paper and picture.width * picture.height > MOST_PIXELS / 2:
        # Most photos show no page, which a small copy tells much sooner.
        glance = _upright(_ink(grey.reduce(2)), languages, turn, fewest)
        if len(glance.words) < _WORDS_ON_A_PAGE and _sure_words(glance) < fewest / 2:
            return Scan()
        turn = glance.turn
    scan = _upright(ink := _ink(grey), languages, turn, fewest)
    # Given several languages, Tesseract drifts between them, and reads "año" as the English "afio".
    if 0 < len(spoken := _accented_languages(scan)) < len(languages):
        scan = _upright(ink, spoken, scan.turn, fewest)
    kept = [line for line in scan.lines if not _is_speckle(line)]
    # A page of figures has no words.
    if kept and (_sure_words(scan) >= fewest or (is_paper and _legibility(scan) > _UPRIGHT)):
        return Scan(kept, scan.size, scan.turn, is_clear=_legibility(scan) > _CLEAR)
    return Scan(is_clear=not is_paper or len(scan.words) < _WORDS_ON_A_PAGE)


def _upright(ink: Image.Image, languages: Sequence[str], first_turn: int, fewest: int) -> Scan:
    """Text that lies another way still gives words, but doubtful ones."""

    def attempt(turn: int) -> Scan:
        turned = ink.rotate(turn, expand=True)
        return Scan(tesseract.lines_in(turned, languages), turned.size, turn % 360)

    best = attempt(first_turn)
    is_sideways = sum(not line.level for line in best.lines) * 2 > len(best.lines)
    for turn in (90, 270, 180) if is_sideways else (180, 270, 90):
        if len(best.words) < fewest or _legibility(best) > _UPRIGHT:
            break
        best = max(best, attempt(first_turn + turn), key=_sure_letters)
    return best


def _accented_languages(scan: Scan) -> list[str]:
    """Those that read the words with accents, if these are more than a few names in an English text."""
    sure = [word for word in scan.words if word.confidence >= _SURE]
    votes = Counter(word.language for word in sure if _ACCENT.search(word.text))
    if votes.total() < max(2, len(sure) / 40) or any(_OTHER_SCRIPT.search(word.text) for word in sure):
        return []
    return [language for language, count in votes.most_common() if count >= votes.total() / 3]


def _is_speckle(line: Line) -> bool:
    text = "".join(word.text for word in line.words)
    is_scrap = len(text) < 3 and not text.isdigit()
    return fmean(word.confidence for word in line.words) < (_SURE if is_scrap else _NOISE)


def _sure_words(scan: Scan) -> int:
    return sum(word.confidence >= _SURE and bool(_WORD.search(word.text)) for word in scan.words)


def _sure_letters(scan: Scan) -> int:
    level = (word for line in scan.lines if line.level for word in line.words)
    return sum(len(word.text) for word in level if word.confidence >= _SURE and len(word.text) > 1)


def _legibility(scan: Scan) -> float:
    return _sure_letters(scan) / (sum(len(word.text) for word in scan.words if len(word.text) > 1) or 1)


def _sized(grey: Image.Image) -> Image.Image:
    """The letters of screenshots are too small for Tesseract, and those of cameras needlessly large."""
    pixels = grey.width * grey.height
    scale = min(
        2 if pixels < MOST_PIXELS / 4 else 1, math.sqrt(MOST_PIXELS / pixels), 30_000 / max(grey.size)
    )
    return grey.resize((math.ceil(grey.width * scale), math.ceil(grey.height * scale)))


def _ink(grey: Image.Image) -> Image.Image:
    """What differs from its surroundings, dark on white. This evens out shadows and darkens light text."""
    small = grey.resize((grey.width // 16 + 1, grey.height // 16 + 1), Image.Resampling.NEAREST)
    around = small.filter(ImageFilter.MedianFilter(11)).resize(grey.size, Image.Resampling.BILINEAR)
    ground = np.asarray(around, np.float32)
    contrast = np.abs(np.asarray(grey) - ground) / np.maximum(ground, 255 - ground)
    return Image.fromarray((255 - 255 * contrast).astype(np.uint8))


def _is_paper(grey: Image.Image) -> bool:
    """Whether nearly all of it has one shade."""
    counts = grey.histogram()
    return max(sum(counts[shade : shade + 24]) for shade in range(256)) > 0.8 * sum(counts)
