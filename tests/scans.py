"""Builders of scans and photos. They are small, since OCR takes its time."""

import io
import textwrap
from contextlib import closing

import pypdfium2
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tests import files

SIZE = (330, 110)
RENT = "The tenant pays a rent of 940 euros on the first working day of each month to the owner of the mill."


def picture(draw=None, text=RENT):
    """At 300 dpi."""
    canvas = Canvas(file := io.BytesIO(), pagesize=SIZE)
    if draw:
        draw(canvas)
    else:
        files.draw_lines(canvas, textwrap.wrap(text, 58), 20, 75)
    canvas.save()
    with closing(pypdfium2.PdfDocument(file.getvalue())) as document:
        return document[0].render(300 / 72).to_pil().convert("L")


def page(image):
    """For `files.drawn_pdf`."""

    def draw(canvas):
        size = [side * 72 / 300 for side in image.size]
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(image), 0, 0, *size)

    return draw
