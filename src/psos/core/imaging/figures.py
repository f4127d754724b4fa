"""Pictures side by side, and line charts, as PNG."""

import io
import math
from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from psos.core.imaging.arrays import Array

WIDTH, GAP, TEXT = 1400, 20, 25  # twice the size at which they are shown
PAPER, INK, FAINT = "#ffffff", "#30343f", "#dfe2ea"
COLOURS = ("#4458d8", "#c8551b", "#1b8a5a", "#8a4fbf")
Curve = Sequence[tuple[float, float]]


def _sheet(width: int, height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    pen = ImageDraw.Draw(sheet := Image.new("RGB", (width, height), PAPER))
    pen.font = ImageFont.load_default(TEXT)
    return sheet, pen


def _saved(sheet: Image.Image) -> bytes:
    sheet.save(file := io.BytesIO(), "PNG", compress_level=2)
    return file.getvalue()


def span_of(values: Array) -> tuple[float, float]:
    """Without the few wildest values."""
    low, high = np.quantile(values.ravel()[:: values.size // 100_000 | 1], (0.002, 0.998))
    return (float(low), float(high)) if high > low else (float(values.min()), float(values.max()))


def strip(panels: Mapping[str, Array], alike: int = 0) -> bytes:
    """The last `alike` panels share one grey scale. Three planes or more show as colour."""
    side = min(460, (WIDTH - GAP) // len(panels) - GAP)
    shared = span_of([*panels.values()][-alike]) if alike else None
    tiles = [
        _tile(values, shared if shared and at >= len(panels) - alike else span_of(values), side)
        for at, values in enumerate(panels.values())
    ]
    tall, lines = max(tile.height for tile in tiles), max(label.count("\n") for label in panels) + 1
    sheet, pen = _sheet(WIDTH, tall + 3 * GAP + lines * (TEXT + 5))
    for at, (label, tile) in enumerate(zip(panels, tiles, strict=True)):
        middle = WIDTH // 2 + round((at - (len(tiles) - 1) / 2) * (side + GAP))
        sheet.paste(tile, (middle - tile.width // 2, GAP + (tall - tile.height) // 2))
        pen.text((middle, tall + GAP + 12), label, INK, anchor="ma", align="center")
    return _saved(sheet)


def _tile(values: Array, span: tuple[float, float], side: int) -> Image.Image:
    step = max(1, max(values.shape[-2:]) // (3 * side))
    values = values[..., ::step, ::step]
    if values.ndim == 3:
        parts = np.array_split(values, 3) if len(values) >= 3 else [values] * 3
        values = np.stack([part.mean(axis=0) for part in parts], axis=-1)
    shades = ((values - span[0]) / (span[1] - span[0] or 1)).clip(0, 1) * 255
    picture = Image.fromarray(shades.round().astype(np.uint8))
    scale = side / max(picture.size)
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return picture.resize(size, Image.Resampling.NEAREST if scale > 2 else Image.Resampling.LANCZOS)


def chart(curves: Mapping[str, Curve], across: str, up: str, is_logarithmic: bool = False) -> bytes:
    left, top, right, bottom = 110, 75, WIDTH - 60, 480
    sheet, pen = _sheet(WIDTH, bottom + 95)
    points = {name: [(math.log10(x) if is_logarithmic else x, y) for x, y in c] for name, c in curves.items()}
    xs, ys = zip(*(point for curve in points.values() for point in curve), strict=True)
    columns, rows = _ticks(xs, 1 if is_logarithmic else 0), _ticks(ys, 0)

    def place(x: float, y: float) -> tuple[float, float]:
        return (
            float(np.interp(x, (columns[0], columns[-1]), (left, right))),
            float(np.interp(y, (rows[0], rows[-1]), (bottom, top))),
        )

    for y in rows:
        pen.line([place(columns[0], y), place(columns[-1], y)], FAINT, 2)
        pen.text((left - 16, place(0, y)[1]), f"{y:g}", INK, anchor="rm")
    for x in columns:
        pen.text((place(x, 0)[0], bottom + 14), f"{10**x if is_logarithmic else x:g}", INK, anchor="ma")
    pen.text(((left + right) / 2, bottom + 52), across, INK, anchor="ma")
    pen.text((GAP, GAP), up, INK)
    legend = float(right)
    for (name, curve), colour in zip(points.items(), COLOURS, strict=False):
        pen.line([place(*point) for point in curve], colour, 4, "curve")
        for point in curve:
            pen.circle(place(*point), 6, colour)
        pen.text((legend, GAP), name, colour, anchor="ra")
        legend -= pen.textlength(name) + 2 * GAP
    return _saved(sheet)


def _ticks(values: Sequence[float], least: float) -> list[float]:
    low, high = min(values), max(values)
    rough = (high - low or 1) / 6
    unit = 10 ** math.floor(math.log10(rough))
    step = max(least, next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough))
    first = math.floor(low / step + 1e-9)
    return [round(at * step, 9) for at in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]
