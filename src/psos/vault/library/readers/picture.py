"""Photos and scans of pages."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PIL import Image, ImageOps

from psos.vault.library.content import Content, NoWords, Unreadable
from psos.vault.library.readers.ocr import layout, scans, tesseract, verdicts
from psos.vault.library.readers.pdf import prose


def read(name: str, data: bytes) -> Content:
    with opened(data) as file:
        found = scans.read_pages(range(1, page_count(file) + 1), partial(page_picture, file))
    if not found:
        raise NoWords(tesseract.MISSING)
    if not any(scan.lines for scan in found.values()):
        if all(scan.is_clear for scan in found.values()):
            raise NoWords("OCR found no text in this picture, or too little for a document.")
        raise Unreadable("OCR could not make out the text in this picture. Take a sharper one.")
    text, starts = prose.write(prose.lines_in([layout.page_of(scan) for scan in found.values()]), len(found))
    return Content(text=text, pages=starts, warning=verdicts.about_scans(found))


@contextmanager
def opened(data: bytes) -> Iterator[Image.Image]:
    # Pillow warns of large pictures and of odd EXIF records, which cameras make every day.
    with warnings.catch_warnings(action="ignore"):
        try:
            with Image.open(io.BytesIO(data)) as file:
                yield file
        except Image.DecompressionBombError:
            most = 2 * (Image.MAX_IMAGE_PIXELS or 0) // 10**6
            raise Unreadable(f"The picture has more than the limit of {most} megapixels.") from None


def page_count(file: Image.Image) -> int:
    """The further frames of other formats are previews, depth maps or animation."""
    return getattr(file, "n_frames", 1) if file.format == "TIFF" else 1


def page_picture(file: Image.Image, number: int) -> Image.Image:
    """As a picture viewer shows it."""
    file.seek(number - 1)
    across, down = file.info.get("dpi", (1, 1))
    picture = ImageOps.exif_transpose(file) or file
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda shade: shade / 256)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    picture = picture.convert("L" if picture.mode in ("1", "L", "I") else "RGB")
    if down and 1.5 < across / down < 2.5:  # a fax, whose dots are twice as high as wide
        picture = picture.resize((picture.width, picture.height * 2))
    return picture
