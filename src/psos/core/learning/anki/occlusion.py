"""Draws the masks of an image occlusion card, which Anki draws with a script."""

import io
import math
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

from psos.core.learning.anki.cloze import Deletion

if TYPE_CHECKING:
    from PIL.ImageDraw import ImageDraw

ASKED, OTHER, OUTLINE = "#1d4ed8", "#ffeba2", "#212121"
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
LONGEST_SIDE = 1600
Point = tuple[float, float]


def masked(picture: bytes, masks: Sequence[Deletion], number: int) -> bytes | None:
    """As JPEG. None if the picture or a mask cannot be read."""
    from PIL import Image, ImageDraw, ImageOps

    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            original = Image.open(io.BytesIO(picture), formats=FORMATS)
        upright = ImageOps.exif_transpose(original).convert("RGBA")
        upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        canvas = Image.new("RGB", upright.size, "white")
        canvas.paste(upright, mask=upright)
        for mask in sorted(masks, key=lambda mask: number in mask.numbers):
            _draw(ImageDraw.Draw(canvas), canvas.size, mask.text, number in mask.numbers)
    except (OSError, SyntaxError, ValueError, KeyError, Image.DecompressionBombError, RuntimeWarning):
        return None
    saved = io.BytesIO()
    canvas.save(saved, "JPEG", quality=90)
    return saved.getvalue()


def _draw(pen: "ImageDraw", size: tuple[int, int], mask: str, is_asked: bool) -> None:
    """A mask reads "image-occlusion:rect:left=.1:top=.2:…", in fractions of the picture's size."""
    _, shape, *settings = mask.split(":")
    values = dict(setting.split("=", 1) for setting in settings if "=" in setting)
    if shape == "text" or not (is_asked or values.get("oi") == "1"):
        return
    width, height = size
    left, top = float(values["left"]) * width, float(values["top"]) * height
    turn = float(values.get("angle", 0)) / 10_000 * math.tau  # about its top left corner
    cos, sin = math.cos(turn), math.sin(turn)
    offsets = [(x * width, y * height) for x, y in _outline(shape, values)]
    corners = [(left + x * cos - y * sin, top + x * sin + y * cos) for x, y in offsets]
    if len(corners) < 3 or not all(abs(x) + abs(y) < 10 * LONGEST_SIDE for x, y in corners):
        raise ValueError("no shape on the picture")
    pen.polygon(corners, fill=ASKED if is_asked else OTHER, outline=OUTLINE)


def _outline(shape: str, values: dict[str, str]) -> list[Point]:
    """Measured from its top left corner."""
    if shape == "rect":
        width, height = float(values["width"]), float(values["height"])
        return [(0, 0), (width, 0), (width, height), (0, height)]
    if shape == "ellipse":
        across, down, steps = float(values["rx"]), float(values["ry"]), 72
        turns = (step * math.tau / steps for step in range(steps))
        return [(across * (1 + math.cos(turn)), down * (1 + math.sin(turn))) for turn in turns]
    points = [(float(x), float(y)) for x, y in (point.split(",") for point in values["points"].split())]
    left, top = min(x for x, _ in points), min(y for _, y in points)
    return [(x - left, y - top) for x, y in points]
