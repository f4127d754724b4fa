"""How many words of a clean scan are read right."""

import io
import textwrap
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from random import Random

import pypdfium2
from PIL import Image, ImageFilter
from rapidfuzz.distance import LCSseq
from reportlab.lib.pagesizes import A4
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from spellchecker import SpellChecker

from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.readers.ocr import tesseract
from psos.vault.library.readers.process import ReaderProcess

FONTS = ("Times-Roman", "Helvetica", "Courier", "Vera")
LANGUAGES = {"eng": "en", "deu": "de", "spa": "es"}
DPI = 300
METHOD = (
    "Each page holds seeded sentences of a language's 20,000 commonest words, drawn by frequency, with "
    "amounts and dates. It is set in 10 or 11 points, in one or two columns, tilted by up to a degree, "
    "blurred, and saved as a JPEG at 300 dpi in a PDF. A word is right if the library's reader gives it "
    "exactly, with its case and punctuation, and in order."
)


@dataclass(frozen=True)
class PageScore:
    language: str
    font: str
    columns: int
    words: int
    right: int
    seconds: float


@dataclass(frozen=True)
class Report:
    words: int
    share_right: float
    pages: list[PageScore]
    method: str = METHOD


def measure(seed: int, watch: Watch) -> Report:
    if not (installed := tesseract.chosen_languages()):
        raise PsosError(tesseract.MISSING)
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    random, scores = Random(seed), list[PageScore]()
    cases = list(product([name for name in LANGUAGES if name in installed] or ["eng"], FONTS))
    with closing(ReaderProcess()) as reader:
        for language, font in cases:
            watch.report("Reading scans", len(scores), len(cases))
            text, columns = _sentences(LANGUAGES[language], random), random.choice((1, 2))
            scan = _scanned(_printed(text, font, random.choice((10, 11)), columns), random)
            start = time.monotonic()
            read = reader.read("scan.pdf", scan, watch).text
            seconds, right = time.monotonic() - start, LCSseq.similarity(text.split(), read.split())
            scores.append(PageScore(language, font, columns, len(text.split()), right, round(seconds, 1)))
    words = sum(score.words for score in scores)
    return Report(words, round(sum(score.right for score in scores) / words, 4), scores)


def _sentences(language: str, random: Random) -> str:
    words, counts = zip(
        *Counter(SpellChecker(language).word_frequency.dictionary).most_common(20_000), strict=True
    )
    weights, sentences = [count**0.7 for count in counts], []
    for _ in range(25):
        drawn = random.choices(words, weights, k=random.randint(8, 16))
        amount, day = (
            f"{random.uniform(1, 5000):.2f}",
            f"{random.randint(1, 28)}/{random.randint(1, 12)}/2024",
        )
        drawn[4] = random.choice((f"{drawn[4]},", f"({drawn[4]})", drawn[4].title(), amount, day))
        sentences.append(" ".join((drawn[0].title(), *drawn[1:])) + ".")
    return " ".join(sentences)


def _printed(text: str, font: str, size: int, columns: int) -> bytes:
    canvas, room = Canvas(file := io.BytesIO(), pagesize=A4), 480 / columns
    canvas.setFont(font, size)
    letter = pdfmetrics.stringWidth(text, font, size) / len(text)
    lines = textwrap.wrap(text, int(0.86 * room / letter), break_on_hyphens=False)
    for at, line in enumerate(lines):
        column, row = divmod(at, -(-len(lines) // columns))
        canvas.drawString(60 + column * room, 770 - row * size * 1.3, line)
    canvas.save()
    return file.getvalue()


def _scanned(pdf: bytes, random: Random) -> bytes:
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        page = document[0].render(DPI / 72, grayscale=True).to_pil()
        page = page.rotate(random.uniform(-1, 1), Image.Resampling.BILINEAR, fillcolor=255)
    page.filter(ImageFilter.GaussianBlur(0.7)).save(file := io.BytesIO(), "PDF", resolution=DPI)
    return file.getvalue()
