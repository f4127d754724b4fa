"""Arrays from files' bytes, and back. A file is known by its first bytes, whatever its name."""

import io
import math
import struct
import zipfile
import zlib
from collections.abc import Sequence
from typing import IO

import numpy as np
import tifffile
from numpy.lib import format as npy
from PIL import Image, ImageOps, ImageSequence

from psos.core.imaging.arrays import Array
from psos.errors import PsosError

MOST_VALUES = 50_000_000
PNG = b"\x89PNG\r\n\x1a\n"
TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
# Pillow keeps only the first byte of a 16-bit colour. Told the opposite order, it keeps the other.
OTHER_BYTES = {"RGB;16B": "RGB;16L", "RGBA;16B": "RGBA;16L"}


class Unfit(PsosError):
    """Its message follows the file's name."""


def decoded(name: str, data: bytes) -> Array:
    try:
        if data.startswith(npy.MAGIC_PREFIX):
            return _numpy(io.BytesIO(data))
        if data.startswith(b"PK"):
            return _zipped(data)
        return _tiff(data) if data.startswith(TIFF) else _picture(data)
    except Unfit as unfit:
        raise PsosError(f"{name} {unfit}") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise PsosError(f"{name} holds more than the limit of {MOST_VALUES:,} values.") from None
    except Exception:  # each decoder has its own ways to fail
        raise PsosError(f"{name} is damaged, or is not a PNG, TIFF, JPEG or NumPy file.") from None


def _require_small(shape: Sequence[int]) -> None:
    if math.prod(shape) > MOST_VALUES:
        raise Unfit(f"holds more than the limit of {MOST_VALUES:,} values. Crop it, or split it up.")


def _numpy(file: IO[bytes]) -> Array:
    header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = header(file)
    if dtype.kind not in "buifc":
        raise Unfit("holds objects or text, and not numbers. Pickled data is never loaded.")
    _require_small(shape)
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)


def _zipped(data: bytes) -> Array:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if len(names := [name for name in archive.namelist() if name.endswith(".npy")]) != 1:
            raise Unfit(f"holds {len(names)} arrays. Save the one that you mean by itself.")
        with archive.open(names[0]) as file:
            return _numpy(file)


def _tiff(data: bytes) -> Array:
    with tifffile.TiffFile(io.BytesIO(data)) as file:
        parts, page = file.series, file.pages.first
        if len({part.shape for part in parts}) > 1:
            raise Unfit("holds pictures of different sizes. Save those that you mean by themselves.")
        _require_small((len(parts), *parts[0].shape))
        is_plain = page.photometric in (tifffile.PHOTOMETRIC.MINISBLACK, tifffile.PHOTOMETRIC.RGB)
        has_codec = page.compression in tifffile.TIFF.DECOMPRESSORS and page.predictor < 3
        if not (is_plain and has_codec):
            if page.bitspersample > 8 and page.samplesperpixel > 1:
                raise Unfit("is compressed in a way that would lose colour depth. Save it with ZIP or none.")
            return _picture(data)
        values, axes = np.stack([part.asarray() for part in parts]), parts[0].axes
        return np.moveaxis(values, axes.index("S") + 1, -1) if "S" in axes else values


def _picture(data: bytes) -> Array:
    with Image.open(io.BytesIO(data), formats=("PNG", "TIFF", "JPEG", "BMP")) as image:
        count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)  # a phone's extra views
        _require_small((count, *image.size, len(image.getbands())))
        if other := image.format == "PNG" and OTHER_BYTES.get(str(image.tile[0][3])):
            with Image.open(io.BytesIO(data)) as again:
                again.tile = [again.tile[0]._replace(args=other)]
                return np.asarray(_frame(image).astype(np.uint16) << 8 | _frame(again))
        return np.stack([_frame(ImageSequence.Iterator(image)[at]) for at in range(count)])


def _frame(image: Image.Image) -> Array:
    image = ImageOps.exif_transpose(image)
    if image.mode in ("P", "PA", "CMYK", "YCbCr"):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    return np.asarray(image.convert("L") if image.mode == "1" else image)


def require_writable(name: str) -> None:
    """Before the work is done."""
    if name and not name.lower().endswith((".png", ".tif", ".tiff", ".npy")):
        raise PsosError(f"A result cannot be saved as {name}. Use .png, .tif or .npy.")


def encoded(name: str, values: Array, is_colour: bool) -> bytes:
    """The last axis holds the channels if it `is_colour`."""
    suffix, file = name.rpartition(".")[2].lower(), io.BytesIO()
    is_flat = values.ndim == 2 + is_colour and not np.iscomplexobj(values)
    if suffix == "png" and is_flat:
        return _png(_whole(values))
    if suffix in ("tif", "tiff"):
        is_rgb = is_colour and values.shape[-1] > 2
        layout = tifffile.PLANARCONFIG.CONTIG if is_colour else None
        tifffile.imwrite(file, values, photometric="rgb" if is_rgb else "minisblack", planarconfig=layout)
    elif suffix == "npy":
        np.save(file, values, allow_pickle=False)
    else:
        raise PsosError("A PNG holds one real picture. Save this result as .tif or .npy.")
    return file.getvalue()


def _whole(values: Array) -> Array:
    """Fractions of one keep their meaning, and any other scale is stretched over 16 bits."""
    if values.dtype in (np.uint8, np.uint16):
        return values
    low, high = float(values.min()), float(values.max())
    low, high = (0, 1) if low > -0.3 and 0.1 < high < 1.5 else (low, high)
    return np.asarray(((values - low) / (high - low or 1)).clip(0, 1) * 65535 + 0.5, np.uint16)


def _png(values: Array) -> bytes:
    """Pillow writes no 16-bit colour."""
    rows, columns, channels = np.atleast_3d(values).shape
    lines = np.ascontiguousarray(values, values.dtype.newbyteorder(">")).reshape(rows, -1).view(np.uint8)
    above = np.diff(lines, axis=0, prepend=np.uint8(0))  # filter 2: each byte less the one above it
    chunks = (
        b"IHDR" + struct.pack(">IIBB3x", columns, rows, 8 * values.itemsize, (0, 4, 2, 6)[channels - 1]),
        b"IDAT" + zlib.compress(np.pad(above, ((0, 0), (1, 0)), constant_values=2).tobytes(), 1),
        b"IEND",
    )
    return PNG + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )
